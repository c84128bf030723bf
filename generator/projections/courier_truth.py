"""Truth frames about couriers that resolve a fact further."""

from polars import col

from fiveboro.generator.days.shifts import ON_CALL_AFTER_RISE, ON_CALL_BEFORE_RISE
from fiveboro.generator.days.tracking import METRES_PER_DEGREE
from fiveboro.generator.engine.facts import projection
from fiveboro.generator.engine.frames import Frame, attach, joined, literal
from fiveboro.generator.world.care import labelled
from fiveboro.generator.world.couriers import SCHEMES


@projection
def truth_couriers(couriers: Frame, boroughs: Frame) -> Frame:
    return attach(labelled(couriers, SCHEMES), boroughs, "borough_id", borough="name")


@projection
def truth_trip_details(trips: Frame, trip_signals: Frame) -> Frame:
    return attach(trips, trip_signals, "trip_id", "is_spoofed", "is_weak")


@projection
def truth_fast_legs(location_pings: Frame) -> Frame:
    legs = location_pings.with_columns(
        north_degrees=col.latitude.diff(),
        east_degrees=col.longitude.diff(),
        elapsed_ms=col.pinged_at_ms.diff(),
        from_accuracy_m=col.accuracy_m.shift(),
        to_accuracy_m="accuracy_m",
    )
    north, east = col.north_degrees * METRES_PER_DEGREE["latitude"], col.east_degrees * METRES_PER_DEGREE["longitude"]
    km_per_hour = (north**2 + east**2).sqrt() * 3_600 / col.elapsed_ms
    return legs.filter(col.trip_id == col.trip_id.shift(), km_per_hour > 30)


@projection
def truth_delivery_requests(delivery_requests: Frame, dropoff_proofs: Frame, couriers: Frame, accounts: Frame) -> Frame:
    proofs = dropoff_proofs.select(
        "delivery_id", "proof_type", "accuracy_m", "captured_at", proof_latitude="latitude", proof_longitude="longitude"
    )
    frame = attach(joined(delivery_requests, proofs, "delivery_id"), couriers, "courier_id", "partner_group_id")
    frame = attach(frame, accounts, "account_id", "group_id")
    return frame.with_columns(
        is_for_partner=col.partner_group_id.eq_missing(col.group_id),
        due_at="promised_at",
        door_latitude="latitude",
        door_longitude="longitude",
    )


@projection
def truth_eta_errors(eta_predictions: Frame) -> Frame:
    errors = eta_predictions.with_columns(error=col.predicted_delivery_at - col.delivered_at)
    at_pickup = errors.filter(stage="picked_up").select("delivery_id", "model_id", pickup_error_seconds="error")
    frame = joined(errors.filter(stage="assigned"), at_pickup, "delivery_id", "model_id")
    return frame.with_columns(assignment_error_seconds="error")


@projection
def truth_courier_effects() -> Frame:
    rows = [
        ("median_on_call_seconds_before_pay_rise", ON_CALL_BEFORE_RISE),
        ("median_on_call_seconds_after_pay_rise", ON_CALL_AFTER_RISE),
    ]
    return literal("effect size", rows)
