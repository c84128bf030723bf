"""What couriers' phones report: positions along the way, and proof at the door."""

import numpy as np
import polars as pl
from polars import col, when

from fiveboro.generator.engine.clock import iso_weekday
from fiveboro.generator.engine.dice import Dice
from fiveboro.generator.engine.facts import fact
from fiveboro.generator.engine.frames import Frame, attach, repeated
from fiveboro.generator.engine.ordering import ordered
from fiveboro.generator.engine.plan import Chunk
from fiveboro.generator.world.city import road_metres
from fiveboro.generator.world.courier_conduct import USUAL_PROOF_SHARE, with_courier_habits

_PING_SECONDS = 110
METRES_PER_DEGREE = {"latitude": 111_000, "longitude": 84_000}
_METRES_PER_SECOND = 4.6
# Each instant of a trip, with the prefix of the place where the courier then is.
_WAYPOINTS = {
    "accepted_at": "start_",
    "arrived_at": "store_",
    "picked_up_at": "store_",
    "next_arrived_at": "next_store_",
    "next_picked_up_at": "next_store_",
    "at_door_at": "",
    "delivered_at": "",
    "next_at_door_at": "next_",
    "next_delivered_at": "next_",
}
# With no satellites in sight, a phone states one of a few round figures.
_INDOOR_ACCURACIES = {65: 6, 100: 3, 165: 1}
# Longer than any trip, so that all trips lie end to end on one axis.
_TRIP_SPAN = 2**17
# The longest-serving couriers have the lowest ids.
_OLD_HANDS, _HURRIED_DROPS, _SHORT_CUT_METRES = 45, 5, (520, 900)


@fact
def trip_signals(trips: Frame, courier_conduct: Frame, dice: Dice) -> Frame:
    """A faked position mostly claims to be exact. A weak signal is as far out, and mostly says so."""
    roll = dice.by("trip_id")
    frame = attach(
        trips.select("trip_id", "courier_id", "day"), courier_conduct, "courier_id", spoofs=col.role == "spoofer"
    )
    frame = with_courier_habits(frame, courier_conduct, "strays", "admits", "stray_metres", "door_metres")
    is_out = roll.chance("strays", col.strays)
    return frame.select(
        *("trip_id", "stray_metres", "door_metres"),
        is_spoofed=is_out & col.spoofs,
        is_weak=is_out & ~col.spoofs,
        is_admitted=is_out & roll.chance("admits", col.admits),
    )


def _moved(axis: str, bearing: pl.Expr, metres: pl.Expr) -> pl.Expr:
    """Degrees along one axis for a move in a direction given in radians."""
    return (bearing.cos() if axis == "latitude" else bearing.sin()) * metres / METRES_PER_DEGREE[axis]


def _with_starts(trips: Frame, dice: Dice) -> Frame:
    """A courier comes from the direction of the last drop-off, and from no further than the ride allows."""
    places = [f"{prefix}{axis}" for prefix in ("", "next_", "store_", "next_store_") for axis in METRES_PER_DEGREE]
    frame = trips.select("trip_id", "shift_id", "pace", *_WAYPOINTS, *places)
    reach = (col.arrived_at - col.accepted_at) * _METRES_PER_SECOND * 100 / col.pace
    bearing = dice.by("trip_id").uniform("from", 0, 2 * np.pi)
    frame = ordered(frame, "shift_id", "trip_id").with_columns(
        when(col.shift_id == col.shift_id.shift())
        .then(pl.coalesce(f"next_{axis}", axis).shift())
        .otherwise(col(f"store_{axis}") + _moved(axis, bearing, reach / 2))
        .alias(f"start_{axis}")
        for axis in METRES_PER_DEGREE
    )
    ridden = (reach / road_metres("start_", "store_")).clip(0, 1)
    return ordered(frame, "trip_id").with_columns(
        (col(f"start_{axis}") * ridden + col(f"store_{axis}") * (1 - ridden)).alias(f"start_{axis}")
        for axis in METRES_PER_DEGREE
    )


@fact
def location_pings(trips: Frame, trip_signals: Frame, chunk: Chunk, dice: Dice) -> Frame:
    route = _with_starts(trips, dice)
    instants = route.select(col(at) - col.accepted_at + col.trip_id * _TRIP_SPAN for at in _WAYPOINTS)
    along = instants.to_numpy().ravel()
    is_visited = ~np.isnan(along)
    phones = trips.select(
        "trip_id", "courier_id", "accepted_at", pings=(col.ended_at - col.accepted_at) // _PING_SECONDS
    )
    frame = chunk.numbered(repeated(phones, col.pings, "nth"), "ping_id")
    roll = dice.by("ping_id")
    frame = frame.with_columns(elapsed_ms=(col.nth + 1) * _PING_SECONDS * 1_000 - roll.between("jitter", 1, 9_000))
    moments = frame.select(col.trip_id * _TRIP_SPAN + col.elapsed_ms / 1_000).to_series().to_numpy()
    frame = frame.select("ping_id", "trip_id", "courier_id", pinged_at_ms=col.accepted_at * 1_000 + col.elapsed_ms)
    frame = frame.with_columns(accuracy_m=(roll.uniform("accuracy") ** 2 * 30).cast(pl.Int64) + 4)
    for axis, metres in METRES_PER_DEGREE.items():
        places = route.select(col(prefix + axis).alias(at) for at, prefix in _WAYPOINTS.items()).to_numpy().ravel()
        exact = pl.Series(np.interp(moments, along[is_visited], places[is_visited]))
        frame = frame.with_columns((roll.uniform(axis, -0.7, 0.7) * col.accuracy_m / metres + exact).alias(axis))
    return _with_strays(frame, trip_signals, roll).with_columns(col(*METRES_PER_DEGREE).round(5))


def _with_strays(pings: Frame, trip_signals: Frame, roll: Dice) -> Frame:
    """Few pings stray, so they are redrawn by themselves and put back."""
    frame = attach(pings, trip_signals, "trip_id", "is_spoofed", "is_weak").with_row_index("row")
    strays = frame.filter(col.is_spoofed | col.is_weak).filter(roll.chance("strays", 0.25))
    strays = attach(strays, trip_signals, "trip_id", "stray_metres", "is_admitted")
    strays = strays.with_columns(
        metres=roll.about("out by", col.stray_metres, 0.3), bearing=roll.uniform("bearing", 0, 2 * np.pi)
    )
    strays = strays.select(
        "row",
        *(col(axis) + _moved(axis, col.bearing, col.metres) for axis in METRES_PER_DEGREE),
        accuracy_m=when(col.is_admitted).then(roll.about("admitted", col.metres * 1.2, 0.2)).otherwise("accuracy_m"),
    )
    return pings.with_columns(pings[column.name].scatter(strays["row"], column) for column in strays.drop("row"))


def _short_cuts(proofs: Frame, dice: Dice) -> list[int]:
    """Old hands sometimes close a troubled delivery from down the road. Each week one does so to get home early."""
    frame = proofs.filter(col.courier_id <= _OLD_HANDS, courier_role="ordinary")
    troubled = frame.filter(col.complaint.is_not_null(), dice.by("delivery_id").chance("cuts short", 0.15))
    hurried = frame.filter(iso_weekday(col.day) == 5).filter(pl.len().over("day", "courier_id") >= _HURRIED_DROPS)
    hurried = hurried.with_columns(haste=dice.by("day", "courier_id").uniform("haste"))
    hurried = hurried.filter(col.haste == col.haste.max().over("day"))
    hurried = hurried.filter(col.delivered_at.rank("ordinal", descending=True).over("day") <= _HURRIED_DROPS)
    return [*troubled["delivery_id"], *hurried["delivery_id"]]


@fact
def dropoff_proofs(
    delivery_requests: Frame,
    trip_signals: Frame,
    couriers: Frame,
    courier_conduct: Frame,
    accounts: Frame,
    chunk: Chunk,
    dice: Dice,
) -> Frame:
    """Food that really went astray was left up the street. A colluder seldom proves what a partner will deny."""
    roll = dice.by("delivery_id")
    frame = attach(delivery_requests.drop_nulls("trip_id"), trip_signals, "trip_id", "^is_.*$", "door_metres")
    frame = with_courier_habits(frame, courier_conduct, "proves")
    frame = attach(
        attach(frame, couriers, "courier_id", "partner_group_id", courier_role="role"),
        accounts,
        "account_id",
        "group_id",
    )
    is_arranged = col.is_false_claim & (col.partner_group_id == col.group_id)
    frame = frame.filter(roll.chance("proves", when(is_arranged).then("proves").otherwise(USUAL_PROOF_SHARE)))
    is_astray = col.complaint.eq_missing("never_arrived") & ~col.is_false_claim
    usual = when(col.is_spoofed | col.is_weak).then("door_metres").when(is_astray).then(110).otherwise(12)
    frame = frame.with_columns(
        metres_from_door=when(col.delivery_id.is_in(_short_cuts(frame, dice)))
        .then(roll.between("short cut", *_SHORT_CUT_METRES))
        .otherwise(roll.about("out by", usual, 0.55))
    )
    bearing = roll.uniform("bearing", 0, 2 * np.pi)
    frame = frame.select(
        *("delivery_id", "courier_id", "order_id", "is_redelivery", "metres_from_door"),
        *((col(axis) + _moved(axis, bearing, col.metres_from_door)).round(5) for axis in METRES_PER_DEGREE),
        proof_type=when(is_astray | col.is_spoofed & roll.chance("unattended", 0.3))
        .then(pl.lit("photo"))
        .otherwise(roll.choice("type", {"photo": 80, "pin": 15, "signature": 5})),
        accuracy_m=when(col.is_admitted)
        .then(roll.about("accuracy", col.metres_from_door * 1.3, 0.3))
        .when(roll.chance("indoors", 0.01))
        .then(roll.choice("coarse", _INDOOR_ACCURACIES))
        .otherwise(roll.about("accuracy", 14, 0.3)),
        captured_at=col.delivered_at - roll.between("before", 1, 20),
    )
    return chunk.numbered(frame, "proof_id", "captured_at", "delivery_id")
