"""From the kitchen to the door: orders are paired into trips, and each trip is timed leg by leg."""

import polars as pl
from polars import col, when

from fiveboro.generator.days.quotes import HANDOFF_SECONDS
from fiveboro.generator.days.riding import SLOWEST_PACE, ridden
from fiveboro.generator.engine.dice import Dice
from fiveboro.generator.engine.facts import fact
from fiveboro.generator.engine.frames import Frame, attach, joined, stack
from fiveboro.generator.engine.ordering import ordered
from fiveboro.generator.engine.plan import Chunk
from fiveboro.generator.world.city import ride_seconds, road_metres

# From the first drop-off until support has heard the complaint and sent the food again.
REDELIVERY_DECISION_SECONDS = 720
_BATCHED_SHARE = 0.125
_LONGEST_BATCH_WAIT = 1_080
_REQUEST_SECONDS = 20
_PLACES = ("latitude", "longitude", "store_latitude", "store_longitude")
_ORDER = ("order_id", "order_key", "account_id", "is_false_claim", "is_resent")
_STOP = (*_ORDER, "requested_at", "confirmed_at", "ready_at", *_PLACES)


@fact
def dispatched_orders(cooking: Frame, zones: Frame) -> Frame:
    """Dispatch hears of an order once it is paid for and released to the kitchen, unless it is cancelled by then."""
    frame = cooking.select(
        *("order_id", "account_id", "store_id", "day", "is_pickup", "is_false_claim", "courier_delay", *_PLACES),
        *("confirmed_at", "ready_at", "promised_at", "cancelled_at", "cancel_reason", "dropoff_zone_id", "distance_m"),
        "order_key",
        "complaint",
        zone_id="store_zone_id",
        requested_at=col.released_at + _REQUEST_SECONDS,
        is_direct=col.priority_fee_cents > 0,
        is_resent=col.remedy.eq_missing("redelivery"),
    ).filter(~col.is_pickup, (col.cancelled_at > col.requested_at).fill_null(True))
    return attach(frame, zones, "zone_id", "neighborhood_id", "borough_id")


@fact
def routes(dispatched_orders: Frame, dice: Dice) -> Frame:
    """A row for each trip. A batch's second order, ready at a near time and place, is in the `next_` columns."""
    frame = dispatched_orders.filter(col.cancelled_at.is_null())
    frame = frame.select(*_STOP, "day", "courier_delay", "zone_id", "neighborhood_id", "borough_id", "is_direct")
    frame = ordered(frame, "day", "neighborhood_id", "ready_at", "order_id")
    frame = frame.with_columns(col(*_STOP, "day", "neighborhood_id", "is_direct").shift(-1).name.prefix("next_"))
    wait = col.next_ready_at - col.ready_at
    can_pair = (col.day == col.next_day) & (col.neighborhood_id == col.next_neighborhood_id)
    can_pair &= ~col.is_direct & ~col.next_is_direct & (wait <= _LONGEST_BATCH_WAIT)
    detour = wait + ride_seconds(road_metres("", "next_")) + dice.by("order_key").uniform("luck", 0, 60)
    frame = frame.with_columns(detour=when(can_pair).then(detour).otherwise(float("inf")))
    # A pair that beats both its neighbours shares an order with no other such pair.
    is_best = (col.detour < col.detour.shift(1).fill_null(float("inf"))) & (col.detour < col.detour.shift(-1))
    place = when(is_best).then("detour").rank("ordinal").over("day", "borough_id")
    wanted = pl.len().over("day", "borough_id") * _BATCHED_SHARE + 0.5
    frame = frame.with_columns(is_batch=(place <= wanted).fill_null(False))
    frame = frame.filter(~col.is_batch.shift(1, fill_value=False))
    return frame.with_columns(when(col.is_batch).then(col("^next_.*$")).name.keep())


@fact
def timed_trips(
    routes: Frame, dispatched_orders: Frame, business_days: Frame, street_closures: Frame, chunk: Chunk, dice: Dice
) -> Frame:
    """Timed at the slowest vehicle's pace. Food that is sent again is cooked afresh, and rides alone."""
    roll = dice.by("order_key", "is_redelivery")
    first = _timed(routes.with_columns(is_redelivery=False), business_days, street_closures, roll)
    resent = stack(
        first.filter("is_resent").select("order_id", "delivered_at"),
        first.filter("next_is_resent").select(order_id="next_order_id", delivered_at="next_delivered_at"),
    ).join(dispatched_orders, on="order_id")
    requested_at = col.delivered_at + REDELIVERY_DECISION_SECONDS
    resent = resent.with_columns(
        requested_at=requested_at,
        confirmed_at=requested_at + 30,
        ready_at=requested_at + 30 + dice.by("order_key").about("remake", 420, 0.3),
        courier_delay=0,
        is_batch=False,
    )
    resent = stack(routes.clear(), resent).select(routes.columns).with_columns(is_redelivery=True)
    frame = stack(first, _timed(resent, business_days, street_closures, roll))
    return chunk.numbered(frame, "trip_id", "accepted_at", "order_id")


def _timed(routes: Frame, business_days: Frame, street_closures: Frame, roll: Dice) -> Frame:
    """Both pickups come first, then both drop-offs. Bad weather and closed streets slow every leg."""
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
    batch_metres = road_metres("store_", "next_store_") + road_metres("next_store_", "") + road_metres("", "next_")
    frame = frame.with_columns(
        store_to_store=leg("store_", "next_store_"),
        store_to_door=when(col.is_batch).then(leg("next_store_", "")).otherwise(leg("store_", "")),
        door_to_door=leg("", "next_"),
        handoff_seconds=handoff("first"),
        next_handoff_seconds=handoff("second"),
        distance_m=batch_metres.fill_null(road_metres("store_", "")),
        pace=SLOWEST_PACE,
    )
    return ridden(frame)


def with_redeliveries_requested(trips: Frame) -> Frame:
    """Support asks for a redelivery a set time after the first drop-off, so a quicker ride brings that forward."""
    first = trips.filter(~col.is_redelivery & (col.is_resent | col.next_is_resent))
    resent = stack(
        first.select("order_id", complained_at="delivered_at"),
        first.filter("is_batch").select(order_id="next_order_id", complained_at="next_delivered_at"),
    )
    requested_at = when(col.is_redelivery).then(col.complained_at + REDELIVERY_DECISION_SECONDS)
    frame = joined(trips, resent, "order_id").with_columns(requested_at=requested_at.otherwise("requested_at"))
    return frame.drop("complained_at")


@fact
def handovers(trips: Frame) -> Frame:
    """A row for each delivery that was carried. `drop_position` is 2 for one that waited behind another."""
    own = ("order_id", "requested_at", "arrived_at", "picked_up_at", "at_door_at", "delivered_at")
    shared = ("trip_id", "courier_id", "accepted_at", "is_batch", "is_redelivery", "roughness")
    first = trips.select(*shared, *own, drop_position=1)
    second = trips.filter("is_batch").select(
        *shared, *(col(f"next_{name}").alias(name) for name in own), drop_position=2
    )
    return ordered(stack(first, second), "order_id", "is_redelivery")


@fact
def deliveries(handovers: Frame) -> Frame:
    """The first delivery of each delivered order."""
    return handovers.filter(~col.is_redelivery).drop("requested_at", "at_door_at", "is_redelivery", "roughness")


@fact
def delivery_requests(dispatched_orders: Frame, handovers: Frame, chunk: Chunk) -> Frame:
    """Every delivery that was asked for. One that was cancelled has no trip."""
    cancelled = dispatched_orders.drop_nulls("cancelled_at").select("order_id", "requested_at", is_redelivery=False)
    frame = joined(stack(handovers, cancelled), dispatched_orders.drop("requested_at"), "order_id")
    frame = frame.with_columns(promised_at=when(~col.is_redelivery).then("promised_at"))
    return chunk.numbered(frame, "delivery_id", "requested_at", "order_id")
