"""Who makes each trip. Trips are chained into workdays first, so no courier is ever on two at once."""

import numpy as np
import polars as pl
from polars import col, when

from fiveboro.generator.days.dispatch import with_redeliveries_requested
from fiveboro.generator.days.riding import ridden, spare_seconds, with_pace
from fiveboro.generator.engine.clock import HOUR, MINUTE
from fiveboro.generator.engine.dice import Dice
from fiveboro.generator.engine.facts import fact
from fiveboro.generator.engine.frames import Frame, attach, enum_of, joined, stack
from fiveboro.generator.engine.ordering import ordered
from fiveboro.generator.engine.plan import Chunk, Size
from fiveboro.generator.world.calendar import PAY_RISE_DAY
from fiveboro.generator.world.manners import with_manners

_LONGEST_BREAK = 6 * HOUR
_LONGEST_PAUSE = HOUR
# Median seconds on call after a trip, or longer if it ends well ahead of the slowest vehicle's time.
# From the pay rise, reservations limit how many couriers are online.
ON_CALL_BEFORE_RISE, ON_CALL_AFTER_RISE = 215, 100
_ORDERS_PER_WORKER_WEEK = 45


def dispatch_area(size: Size) -> pl.Expr:
    """Where a courier stays for a day. Only a busy city has enough work to keep one in a neighbourhood."""
    return col.neighborhood_id if size.is_large else col.borough_id


@fact
def chained_trips(timed_trips: Frame, size: Size, dice: Dice) -> Frame:
    """Each trip goes to the courier in its area who came free last.

    `workday` and `lead_trip_id` are the first trips of the courier's day and of the shift.
    """
    trip = dice.by("order_key", "is_redelivery")
    on_call = when(col.day < PAY_RISE_DAY).then(ON_CALL_BEFORE_RISE).otherwise(ON_CALL_AFTER_RISE)
    frame = timed_trips.with_columns(
        area_id=dispatch_area(size),
        online_at=col.accepted_at - trip.between("waited", 30, 120),
        free_at=col.ended_at + 15 + (trip.about("on call", on_call, 0.7) - spare_seconds()).clip(0),
    )
    frame = frame.with_columns(chain=_first_of_chain(_predecessors(frame)))
    since_start = col.accepted_at - col.accepted_at.min().over("chain")
    frame = attach(frame, frame.select("order_key", chain="trip_id"), "chain", chain_key="order_key")
    frame = frame.with_columns(stint=since_start // dice.by("chain_key").between("stamina", 8 * HOUR, 13 * HOUR))
    frame = frame.with_columns(workday=col.trip_id.min().over("chain", "stint"))
    turns = ordered(frame.select("workday", "trip_id", "online_at", "free_at"), "workday", "trip_id")
    carries_on = (col.workday == col.workday.shift()) & (col.online_at - col.free_at.shift() <= _LONGEST_PAUSE)
    leads = turns.select("trip_id", lead_trip_id=when(carries_on).then(None).otherwise("trip_id").forward_fill())
    return joined(frame, leads, "trip_id")


def _predecessors(trips: Frame) -> Frame:
    """Last in, first out is bracket matching: a courier coming free opens a bracket and a new trip closes it."""
    trips = trips.with_row_index("row")
    events = ordered(
        stack(
            trips.select("row", "day", "area_id", at="free_at", step=1),
            trips.select("row", "day", "area_id", at="online_at", step=-1),
        ),
        "day",
        "area_id",
        "at",
        "step",
        "row",
    )
    events = ordered(events.with_columns(depth=col.step.cum_sum() + (col.step < 0)), "depth")
    follows = pl.all_horizontal(col(name) == col(name).shift() for name in ("day", "area_id", "depth"))
    is_matched = follows & (col.at - col.at.shift() <= _LONGEST_BREAK)
    matched = events.with_columns(previous=when(is_matched).then(col.row.shift()).otherwise("row"))
    return ordered(matched.filter(col.step < 0), "row").select("previous", trip_id=trips["trip_id"])


def _first_of_chain(links: Frame) -> pl.Series:
    first = links["previous"].to_numpy()
    while not np.array_equal(further := first[first], first):
        first = further
    return links["trip_id"].gather(first)


@fact
def workdays(chained_trips: Frame, couriers: Frame, accounts: Frame, manners: Frame, size: Size, dice: Dice) -> Frame:
    """The day's longest stretches of work go to its most eager couriers, after colluders have taken their pick."""
    frame = chained_trips.group_by("workday", "day", "borough_id").agg(busy=(col.free_at - col.online_at).sum())
    roster = _roster(couriers, frame.select("day", "borough_id").unique(), size, dice)
    arranged = _arranged(chained_trips, roster, accounts, manners, dice)
    in_line = pl.int_range(pl.len()).over("day", "borough_id")
    frame = ordered(frame.join(arranged, on="workday", how="anti"), "day", "borough_id", -col.busy, "workday")
    roster = roster.join(arranged, on=["day", "courier_id"], how="anti", maintain_order="left")
    frame = joined(frame.with_columns(place=in_line), roster.with_columns(place=in_line), "day", "borough_id", "place")
    return stack(frame, arranged).select("workday", "courier_id")


def _roster(couriers: Frame, days: Frame, size: Size, dice: Dice) -> Frame:
    """Each day's couriers, the most eager first. A week's crew is sized to its work, and the rest are reserves."""
    is_suspended = col.day.is_between("suspended_day", "resumed_day").fill_null(False)
    frame = couriers.select("courier_id", "borough_id", "borough_share", "keenness", "partner_group_id", "^.*_day$")
    frame = frame.join(days, on="borough_id").filter(col.day.is_between("first_day", "last_day"), ~is_suspended)
    frame = frame.with_columns(this_week=col.keenness + dice.by("courier_id", (col.day + 3) // 7).normal("week", 0.9))
    crew = col.borough_share * size.orders * 7 / 366 / _ORDERS_PER_WORKER_WEEK
    is_crew = col.this_week.rank("ordinal", descending=True).over("day", "borough_id") <= crew
    today = 100 + 0.6 * col.keenness + dice.by("courier_id", "day").normal("day")
    is_fated = (col.day == pl.coalesce("hurt_day", "exposed_day")).fill_null(False)
    eagerness = when(is_fated).then(1_000).when(is_crew).then(today).otherwise("this_week")
    frame = ordered(frame, "day", "borough_id", -eagerness, "courier_id")
    return frame.select("day", "borough_id", "courier_id", "partner_group_id")


def _arranged(trips: Frame, roster: Frame, accounts: Frame, manners: Frame, dice: Dice) -> Frame:
    """A colluder works the stretch in which a partner's order falls, above all when the partner means to claim."""
    shared, claim = ("workday", "day", "borough_id"), ("order_id", "order_key", "account_id", "is_false_claim")
    carried = stack(
        trips.select(*shared, *claim),
        trips.filter("is_batch").select(*shared, **{name: f"next_{name}" for name in claim}),
    )
    carried = attach(carried, accounts, "account_id", partner_group_id="group_id")
    frame = carried.join(roster.drop_nulls("partner_group_id"), on=["day", "borough_id", "partner_group_id"])
    odds = when(col.is_false_claim).then("arranges").otherwise(0.4)
    frame = with_manners(frame, manners, "arranges").filter(dice.by("order_key").chance("arranged", odds))
    frame = ordered(frame, ~col.is_false_claim, "order_id", "workday").filter(col.workday.is_first_distinct())
    return frame.unique(["day", "courier_id"], keep="first", maintain_order=True).select("workday", "day", "courier_id")


@fact
def shifts(chained_trips: Frame, workdays: Frame, chunk: Chunk) -> Frame:
    frame = chained_trips.group_by("lead_trip_id", "workday", "day", "borough_id").agg(
        col.zone_id.first(), started_at=col.online_at.min(), ended_at=col.free_at.max(), trips=pl.len()
    )
    return chunk.numbered(joined(frame, workdays, "workday"), "shift_id", "started_at", "lead_trip_id")


@fact
def trips(chained_trips: Frame, shifts: Frame, courier_vehicles: Frame, surge_windows: Frame, chunk: Chunk) -> Frame:
    """A trip goes at its courier's pace, and earns the boost in force in its first store's zone when accepted."""
    frame = joined(chained_trips, shifts.select("lead_trip_id", "shift_id", "courier_id"), "lead_trip_id")
    frame = with_redeliveries_requested(ridden(with_pace(frame, courier_vehicles)))
    surges = surge_windows.filter(chunk.holds(col.day))
    surges = surges.select("day", "zone_id", "surge_id", "boost_cents", "starts_at", "ends_at")
    is_boosted = col.accepted_at.is_between("starts_at", "ends_at", closed="left")
    return (
        joined(frame, surges, "day", "zone_id")
        .with_columns(
            surge_id=when(is_boosted).then("surge_id"), boost_cents=when(is_boosted).then("boost_cents").otherwise(0)
        )
        .drop("starts_at", "ends_at")
    )


@fact
def shift_segments(trips: Frame, chunk: Chunk) -> Frame:
    """A shift is on-call time and trip time by turns, and paused wherever the next trip is long in coming."""
    shared = "shift_id", "courier_id", "trip_id", "day", "borough_id", "zone_id"
    frame = ordered(trips.select(*shared, "online_at", "accepted_at", "ended_at", "free_at"), "shift_id", "trip_id")
    frame = frame.with_columns(back_at=when(col.shift_id == col.shift_id.shift(-1)).then(col.online_at.shift(-1)))
    stays_on = (col.back_at - col.free_at < MINUTE).fill_null(False)
    frame = frame.with_columns(
        idle_until=when(stays_on).then(col.accepted_at.shift(-1)).otherwise("free_at"),
        online_at=when(~stays_on.shift(fill_value=False)).then("online_at"),
    )
    spans = (
        ("on_call", "online_at", "accepted_at"),
        ("trip", "accepted_at", "ended_at"),
        ("on_call", "ended_at", "idle_until"),
        ("paused", "idle_until", "back_at"),
    )
    states = enum_of(state for state, _, _ in spans)
    kinds = (
        frame.select(*shared, state=pl.lit(state, states), started_at=start, ended_at=end)
        for state, start, end in spans
    )
    segments = stack(*(kind.filter(col.ended_at > col.started_at) for kind in kinds))
    return chunk.numbered(segments, "segment_id", "started_at", "shift_id")
