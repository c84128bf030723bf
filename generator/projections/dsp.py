"""Dispatch's records."""

from polars import col, lit, when

from fiveboro.generator.facts import projection
from fiveboro.generator.frames import Frame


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
