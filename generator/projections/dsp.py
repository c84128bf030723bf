"""Dispatch's records."""

import polars as pl
from polars import col, lit, when

from fiveboro.generator.days.offers import OFFER_SECONDS
from fiveboro.generator.engine.dice import Dice
from fiveboro.generator.engine.facts import projection
from fiveboro.generator.engine.frames import Frame, enum_of, stack
from fiveboro.generator.engine.plan import Chunk

_STOP = enum_of(["pickup", "dropoff"])
_EVENTS = {
    "assigned": "accepted_at",
    "arrived_at_store": "arrived_at",
    "picked_up": "picked_up_at",
    "arrived_at_door": "at_door_at",
    "delivered": "delivered_at",
    "cancelled": "cancelled_at",
}


@projection
def dsp_deliveries(delivery_requests: Frame) -> Frame:
    return delivery_requests.with_columns(
        delivery_type=when(col.is_redelivery).then(lit("redelivery")).otherwise(lit("original")),
        pickup_zone_id="zone_id",
        is_priority=col.is_direct | col.is_redelivery,
        due_at="promised_at",
    )


@projection
def dsp_trips(trips: Frame) -> Frame:
    return trips.with_columns(delivery_count=1 + col.is_batch)


@projection
def dsp_surge_windows(surge_windows: Frame) -> Frame:
    return surge_windows


@projection
def dsp_trip_stops(delivery_requests: Frame, chunk: Chunk) -> Frame:
    carried = delivery_requests.select(
        *("trip_id", "delivery_id", "accepted_at", "drop_position", "is_batch"), "^.*(zone_id|latitude|longitude)$"
    ).drop_nulls("trip_id")
    shared = ("trip_id", "delivery_id", col.accepted_at.alias("planned_at"))
    pickups = carried.select(
        *shared,
        "zone_id",
        stop_number="drop_position",
        stop_type=lit("pickup", _STOP),
        latitude="store_latitude",
        longitude="store_longitude",
    )
    dropoffs = carried.select(
        *shared,
        "latitude",
        "longitude",
        zone_id="dropoff_zone_id",
        stop_number=col.drop_position + 1 + col.is_batch,
        stop_type=lit("dropoff", _STOP),
    )
    return chunk.numbered(stack(pickups, dropoffs), "stop_id", col.trip_id * 8 + col.stop_number)


@projection
def dsp_offers(trip_offers: Frame) -> Frame:
    return trip_offers.with_columns(expires_at=col.offered_at + OFFER_SECONDS)


@projection
def dsp_delivery_events(delivery_requests: Frame, chunk: Chunk, dice: Dice) -> Frame:
    """A phone that hears no reply sends its message again, and one with no signal sends it late."""
    steps = (
        delivery_requests.select(
            "delivery_id", "courier_id", event_type=lit(event, pl.Enum(list(_EVENTS))), occurred_at=at
        ).drop_nulls("occurred_at")
        for event, at in _EVENTS.items()
    )
    roll = dice.by("delivery_id", "occurred_at")
    frame = stack(*steps).with_columns(received_at=col.occurred_at + (0.7 / roll.uniform("lag", 0.002)).cast(pl.Int64))
    repeats = frame.filter(roll.chance("repeated", 0.02)).with_columns(col.received_at + roll.between("retry", 5, 90))
    return chunk.numbered(stack(frame, repeats), "event_id", "received_at")


@projection
def dsp_offer_responses(trip_offers: Frame) -> Frame:
    return trip_offers


@projection
def dsp_reassignments(reassignments: Frame) -> Frame:
    return reassignments


@projection
def dsp_location_pings(location_pings: Frame) -> Frame:
    return location_pings


@projection
def dsp_eta_predictions(eta_predictions: Frame) -> Frame:
    return eta_predictions


@projection
def dsp_dropoff_proofs(dropoff_proofs: Frame) -> Frame:
    return dropoff_proofs


@projection
def dsp_zone_supply_hours(zone_supply_hours: Frame) -> Frame:
    return zone_supply_hours
