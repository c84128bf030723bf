"""Who makes each trip. Trips are chained into shifts first, so no courier is ever on two at once."""

import numpy as np
import polars as pl
from polars import col, when

from fiveboro.generator.clock import HOUR, MINUTE
from fiveboro.generator.dice import Dice
from fiveboro.generator.facts import fact
from fiveboro.generator.frames import Frame, attach, joined, stack
from fiveboro.generator.plan import Chunk

_LONGEST_BREAK = 150 * MINUTE


@fact
def chained_trips(timed_trips: Frame, dice: Dice) -> Frame:
    """Each trip goes to the courier in its borough who came free last. `lead_trip_id` is its shift's first trip."""
    frame = timed_trips.with_columns(free_at=col.ended_at + 30 + dice.by("trip_id").about("on call", 180, 0.7))
    frame = frame.with_columns(chain=_first_of_chain(_predecessors(frame)))
    roll = dice.by("chain")
    since_start = col.accepted_at - col.accepted_at.min().over("chain")
    frame = frame.with_columns(stint=since_start // roll.between("stamina", 6 * HOUR, 11 * HOUR))
    return frame.with_columns(lead_trip_id=col.trip_id.min().over("chain", "stint"))


def _predecessors(trips: Frame) -> Frame:
    """Last in, first out is bracket matching: a courier coming free opens a bracket and a new trip closes it."""
    trips = trips.with_row_index("row")
    events = stack(
        trips.select("row", "day", "borough_id", at="free_at", step=1),
        trips.select("row", "day", "borough_id", at="accepted_at", step=-1),
    ).sort("day", "borough_id", "at", "step", "row")
    events = events.with_columns(depth=col.step.cum_sum() + (col.step < 0)).sort("depth", maintain_order=True)
    follows = pl.all_horizontal(col(name) == col(name).shift() for name in ("day", "borough_id", "depth"))
    is_matched = follows & (col.at - col.at.shift() <= _LONGEST_BREAK)
    matched = events.with_columns(previous=when(is_matched).then(col.row.shift()).otherwise("row"))
    return matched.filter(col.step < 0).sort("row").select("previous", trip_id=trips["trip_id"])


def _first_of_chain(links: Frame) -> pl.Series:
    first = links["previous"].to_numpy()
    while not np.array_equal(further := first[first], first):
        first = further
    return links["trip_id"].gather(first)


@fact
def shifts(chained_trips: Frame, couriers: Frame, chunk: Chunk, dice: Dice) -> Frame:
    """The day's longest shifts go to its keenest couriers, one shift each."""
    frame = chained_trips.group_by("lead_trip_id", "day", "borough_id").agg(
        started_at=col.accepted_at.min(), ended_at=col.free_at.max(), trips=pl.len()
    )
    frame = frame.sort("day", "borough_id", col.started_at - col.ended_at, "lead_trip_id")
    frame = frame.with_columns(place=pl.int_range(pl.len()).over("day", "borough_id"))
    roster = couriers.join(frame.select("day", "borough_id").unique(), on="borough_id")
    roster = roster.filter(col.day.is_between("first_day", "last_day"))
    this_week = dice.by("courier_id", (col.day + 3) // 7).normal("week", 0.9)
    roster = roster.with_columns(eagerness=col.keenness + this_week + dice.by("courier_id", "day").normal("day", 0.4))
    roster = roster.sort("day", "borough_id", -col.eagerness, "courier_id").select(
        "day", "borough_id", "courier_id", place=pl.int_range(pl.len()).over("day", "borough_id")
    )
    return chunk.numbered(joined(frame, roster, "day", "borough_id", "place"), "shift_id", "lead_trip_id")


@fact
def trips(chained_trips: Frame, shifts: Frame) -> Frame:
    frame = joined(chained_trips, shifts.select("lead_trip_id", "shift_id"), "lead_trip_id")
    return attach(frame, shifts, "shift_id", "courier_id")


@fact
def shift_segments(trips: Frame, chunk: Chunk) -> Frame:
    """A shift is trip time and on-call time by turns, and paused wherever the next trip is long in coming."""
    frame = trips.select("shift_id", "courier_id", "trip_id", "day", "borough_id", "accepted_at", "ended_at", "free_at")
    frame = frame.with_columns(next_at=col.accepted_at.shift(-1).over("shift_id"))
    idle_until = when(col.next_at - col.free_at < MINUTE).then("next_at").otherwise("free_at")
    frame = frame.with_columns(idle_until=idle_until)
    spans = {
        "trip": ("accepted_at", "ended_at"),
        "on_call": ("ended_at", "idle_until"),
        "paused": ("idle_until", "next_at"),
    }
    shared = "shift_id", "courier_id", "trip_id", "day", "borough_id"
    segments = stack(
        *(
            frame.select(*shared, state=pl.lit(state), started_at=start, ended_at=end)
            for state, (start, end) in spans.items()
        )
    )
    return chunk.numbered(segments.filter(col.ended_at > col.started_at), "segment_id", "started_at", "shift_id")
