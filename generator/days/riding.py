"""How long a trip takes from its first pickup, which depends on what the courier rides.

A trip has no courier until it has been timed and chained. So dispatch allows for the slowest vehicle, and the trip is
timed again once the vehicle is known. It can only end sooner, and the courier is on call for the difference.
The ride to the store takes as long on any vehicle, since dispatch calls a quicker courier from further away.
"""

import polars as pl
from polars import col, when

from fiveboro.generator.engine.frames import Frame, in_force

_MANHATTAN = 1
# Riding time, as a percentage of the usual that `ride_seconds` gives.
SLOWEST_PACE = 130
_PACES = {"bicycle": SLOWEST_PACE, "e_bike": 104, "moped": 86, "car": 78}
_CAR_PACE_IN_MANHATTAN = 122
LEGS = ("store_to_store", "store_to_door", "door_to_door")


def with_pace(trips: Frame, courier_vehicles: Frame) -> Frame:
    vehicles = courier_vehicles.select(
        "courier_id", "effective_from", pace=col.vehicle_type.replace_strict(_PACES), is_car=col.vehicle_type == "car"
    )
    frame = in_force(trips, vehicles, "courier_id", "day", "pace", "is_car")
    is_jammed = col.is_car & (col.borough_id == _MANHATTAN)
    return frame.with_columns(pace=when(is_jammed).then(_CAR_PACE_IN_MANHATTAN).otherwise("pace")).drop("is_car")


def ridden(trips: Frame) -> Frame:
    """Every instant after the first pickup, from each trip's `pace` and the usual seconds of its `LEGS`."""
    store_to_store, store_to_door, door_to_door = (col(leg) * col.pace // 100 for leg in LEGS)
    frame = trips.with_columns(next_arrived_at=col.picked_up_at + store_to_store)
    frame = frame.with_columns(
        next_picked_up_at=when(col.is_batch).then(pl.max_horizontal("next_arrived_at", "next_ready_at") + 50)
    )
    frame = frame.with_columns(at_door_at=pl.coalesce("next_picked_up_at", "picked_up_at") + store_to_door)
    frame = frame.with_columns(delivered_at=col.at_door_at + col.handoff_seconds)
    frame = frame.with_columns(next_at_door_at=col.delivered_at + door_to_door)
    frame = frame.with_columns(next_delivered_at=col.next_at_door_at + col.next_handoff_seconds)
    return frame.with_columns(
        ended_at=col.next_delivered_at.fill_null(col.delivered_at),
        wait_seconds=col.picked_up_at - col.arrived_at + (col.next_picked_up_at - col.next_arrived_at).fill_null(0),
    )


def spare_seconds() -> pl.Expr:
    """About how much sooner than dispatch allowed a trip ends at the usual pace."""
    return pl.sum_horizontal(LEGS) * (SLOWEST_PACE - 100) // 100
