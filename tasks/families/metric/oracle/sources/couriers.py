"""Couriers' shifts and incidents."""

import polars as pl

from fiveboro.tasks.families.metric.oracle.facts import (
    Facts,
    Figure,
    columns,
    has,
    mean,
    percent,
    total,
)
from fiveboro.tasks.families.metric.oracle.lookup import Lookup
from fiveboro.tasks.families.metric.oracle.sources.shared import (
    BY_COURIER,
    COURIER,
    borough,
)
from fiveboro.tasks.oracle_kit import Truth, ratio


def shifts(truth: Truth) -> Facts:
    on_trips, reserved = pl.col("trip_seconds"), has("reservation_id")
    worked = on_trips + pl.col("on_call_seconds")
    return Facts(
        truth["worked_shifts"],
        "day",
        measures={
            "hours_worked": total(worked, per=3_600),
            "avg_hours_worked": mean(worked, per=3_600),
            "utilisation_pct": Figure(ratio(100 * on_trips.sum(), worked.sum())),
            "reserved_pct": percent(reserved),
        },
        dimensions=columns("start_borough") | BY_COURIER,
        conditions={"reserved": reserved},
        lookups=[borough("start_borough"), *COURIER],
    )


def incidents(truth: Truth) -> Facts:
    injured = pl.col("is_injured")
    return Facts(
        truth["courier_incidents"],
        "reported_at",
        measures={"injured_pct": percent(injured)},
        dimensions=columns("incident_type") | BY_COURIER,
        conditions={"injured": injured},
        lookups=[Lookup("trips", "trip_id", {"courier_id": "courier_id"}), *COURIER],
    )
