"""From the kitchen to the door: orders are paired into trips, and each trip is timed leg by leg."""

import polars as pl
from polars import col, when

from fiveboro.generator.days.checkouts import HANDOFF_SECONDS
from fiveboro.generator.dice import Dice
from fiveboro.generator.facts import fact
from fiveboro.generator.frames import Frame, attach, joined, stack
from fiveboro.generator.plan import Chunk
from fiveboro.generator.world.city import ride_seconds, road_metres

# From the first drop-off until support has heard the complaint and sent the food again.
REDELIVERY_DECISION_SECONDS = 720
_BATCHED_SHARE = 0.125
_LONGEST_BATCH_WAIT = 1_080
_STOP = ("order_id", "confirmed_at", "ready_at", "latitude", "longitude", "store_latitude", "store_longitude")


@fact
def routes(cooking: Frame, zones: Frame, dice: Dice) -> Frame:
    """A row for each trip. A batch's second order, ready at a near time and place, is in the `next_` columns."""
    frame = cooking.filter(~col.is_pickup, ~col.is_cancelled)
    frame = frame.select(*_STOP, "day", "courier_delay", zone_id="store_zone_id", is_direct=col.priority_fee_cents > 0)
    frame = attach(frame, zones, "zone_id", "neighborhood_id", "borough_id")
    frame = frame.sort("day", "neighborhood_id", "ready_at", "order_id")
    frame = frame.with_columns(col(*_STOP, "day", "neighborhood_id", "is_direct").shift(-1).name.prefix("next_"))
    wait = col.next_ready_at - col.ready_at
    can_pair = (col.day == col.next_day) & (col.neighborhood_id == col.next_neighborhood_id)
    can_pair &= ~col.is_direct & ~col.next_is_direct & (wait <= _LONGEST_BATCH_WAIT)
    detour = wait + ride_seconds(road_metres("", "next_")) + dice.by("order_id").uniform("luck", 0, 60)
    frame = frame.with_columns(detour=when(can_pair).then(detour).otherwise(float("inf")))
    # A pair that beats both its neighbours shares an order with no other such pair.
    is_best = (col.detour < col.detour.shift(1).fill_null(float("inf"))) & (col.detour < col.detour.shift(-1))
    place = when(is_best).then("detour").rank("ordinal").over("day")
    frame = frame.with_columns(is_batch=(place <= pl.len().over("day") * _BATCHED_SHARE + 0.5).fill_null(False))
    frame = frame.filter(~col.is_batch.shift(1, fill_value=False))
    return frame.with_columns(when(col.is_batch).then(col("^next_.*$")).name.keep())


@fact
def timed_trips(routes: Frame, business_days: Frame, street_closures: Frame, chunk: Chunk, dice: Dice) -> Frame:
    """Both pickups come first, then both drop-offs. Bad weather and closed streets slow every leg."""
    roll = dice.by("order_id")
    closures = street_closures.select("day", "zone_id", closed_from="starts_at", closed_to="ends_at")
    frame = joined(attach(routes, business_days, "day", "roughness"), closures, "day", "zone_id")
    is_blocked = col.ready_at.is_between("closed_from", "closed_to").fill_null(False)
    frame = frame.with_columns(traffic=(1 + 0.3 * col.roughness) * (1 + 0.5 * is_blocked))

    def leg(origin: str, destination: str) -> pl.Expr:
        usual = ride_seconds(road_metres(origin, destination))
        return roll.about(f"{origin} to {destination}", usual * col.traffic, 0.14)

    def handoff(which: str) -> pl.Expr:
        return roll.about(which, HANDOFF_SECONDS * 0.9, 0.4)

    approach = roll.about("approach", 430 * col.traffic, 0.45)
    planned = col.ready_at - col.kitchen_slack - approach + col.courier_delay
    frame = frame.with_columns(kitchen_slack=roll.between("slack", 0, 300))
    frame = frame.with_columns(
        accepted_at=pl.max_horizontal(planned, col.confirmed_at + 30, col.next_confirmed_at + 30)
    )
    frame = frame.with_columns(arrived_at=col.accepted_at + approach)
    frame = frame.with_columns(
        picked_up_at=pl.max_horizontal("arrived_at", "ready_at") + roll.about("counter", 85, 0.5)
    )
    frame = frame.with_columns(next_arrived_at=col.picked_up_at + leg("store_", "next_store_"))
    frame = frame.with_columns(
        next_picked_up_at=when(col.is_batch).then(pl.max_horizontal("next_arrived_at", "next_ready_at") + 50)
    )
    at_door = when(col.is_batch).then(col.next_picked_up_at + leg("next_store_", ""))
    frame = frame.with_columns(delivered_at=at_door.otherwise(col.picked_up_at + leg("store_", "")) + handoff("first"))
    frame = frame.with_columns(next_delivered_at=col.delivered_at + leg("", "next_") + handoff("second"))
    frame = frame.with_columns(ended_at=col.next_delivered_at.fill_null(col.delivered_at))
    return chunk.numbered(frame, "trip_id", "accepted_at", "order_id")


@fact
def deliveries(trips: Frame) -> Frame:
    """A row for each delivered order. `drop_position` is 2 for one that waited behind another."""
    steps = ("order_id", "arrived_at", "picked_up_at", "delivered_at")
    shared = ("trip_id", "courier_id", "accepted_at", "is_batch")
    first = trips.select(*shared, *steps, drop_position=1)
    second = trips.filter("is_batch").select(
        *shared, *(col(f"next_{step}").alias(step) for step in steps), drop_position=2
    )
    return stack(first, second).sort("order_id")
