"""Offers, trips and deliveries."""

import polars as pl

from fiveboro.tasks.families.metric.oracle.facts import (
    Facts,
    columns,
    has,
    label,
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
from fiveboro.tasks.oracle_kit import Truth, seconds_between


def offers(truth: Truth) -> Facts:
    accepted, expired = pl.col("response") == "accepted", pl.col("response") == "expired"
    return Facts(
        truth["trip_offers"],
        "offered_at",
        measures={
            "acceptance_pct": percent(accepted),
            "expired_pct": percent(expired),
            "avg_response_seconds": mean(seconds_between("offered_at", "responded_at")),
        },
        dimensions=columns("response") | BY_COURIER,
        conditions={"accepted": accepted, "expired": expired},
        lookups=COURIER,
    )


def trips(truth: Truth) -> Facts:
    double, boosted = pl.col("is_batch"), has("surge_id")
    carried = 1 + double.cast(pl.Int64)
    route = Lookup("trip_details", "trip_id", {name: name for name in ("zone_id", "distance_m", "surge_id")})
    return Facts(
        truth["trips"],
        "accepted_at",
        measures={
            "metres": total("distance_m"),
            "deliveries_carried": total(carried),
            "double_pct": percent(double),
            "boosted_pct": percent(boosted),
            "avg_km": mean("distance_m", per=1_000),
        },
        dimensions={"delivery_count": carried, **columns("pickup_borough"), **BY_COURIER},
        conditions={"double": double, "boosted": boosted},
        lookups=[route, borough("pickup_borough"), *COURIER],
    )


def deliveries(truth: Truth) -> Facts:
    again = pl.col("is_redelivery")
    return Facts(
        truth["delivery_requests"],
        "requested_at",
        measures={"redelivery_pct": percent(again), "avg_km": mean("distance_m", per=1_000)},
        dimensions={
            "delivery_type": label(again, "redelivery", "original"),
            **columns("pickup_borough", "dropoff_borough"),
        },
        lookups=[borough("pickup_borough"), borough("dropoff_borough", "dropoff_zone_id")],
    )
