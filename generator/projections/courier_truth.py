"""Truth frames about couriers that resolve a fact further."""

from polars import col

from fiveboro.generator.days.shifts import ON_CALL_AFTER_RISE, ON_CALL_BEFORE_RISE
from fiveboro.generator.days.tracking import SPOOFED_SHARE
from fiveboro.generator.facts import projection
from fiveboro.generator.frames import Frame, attach, joined, literal


@projection
def truth_couriers(couriers: Frame, boroughs: Frame) -> Frame:
    return attach(couriers, boroughs, "borough_id", borough="name")


@projection
def truth_trip_details(trips: Frame, trip_signals: Frame) -> Frame:
    return attach(trips, trip_signals, "trip_id", "is_spoofed", "is_weak")


@projection
def truth_delivery_requests(delivery_requests: Frame, dropoff_proofs: Frame, couriers: Frame, accounts: Frame) -> Frame:
    proofs = dropoff_proofs.select("delivery_id", "proof_type", "metres_from_door", "accuracy_m", "captured_at")
    frame = attach(joined(delivery_requests, proofs, "delivery_id"), couriers, "courier_id", "partner_group_id")
    frame = attach(frame, accounts, "account_id", "group_id")
    return frame.with_columns(is_for_partner=col.partner_group_id.eq_missing(col.group_id))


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
        ("spoofed_trips_bps", round(SPOOFED_SHARE * 10_000)),
    ]
    return literal("effect size", rows)
