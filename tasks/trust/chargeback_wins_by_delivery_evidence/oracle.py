"""Chargebacks and how they ended, by claim and by the proof taken at the original delivery."""

import polars as pl

from fiveboro.tasks.oracle_kit import Truth, dollars, ratio


def _evidence() -> pl.Expr:
    north = (pl.col("proof_latitude") - pl.col("door_latitude")).cast(pl.Float64) * 111_000
    east = (pl.col("proof_longitude") - pl.col("door_longitude")).cast(pl.Float64) * 84_000
    return (
        pl.when("is_pickup")
        .then(pl.lit("pickup"))
        .when(pl.col("proof_type").is_null())
        .then(pl.lit("no proof"))
        .when((north**2 + east**2).sqrt() > 25)
        .then(pl.lit("away from door"))
        .when(pl.col("proof_type") == "photo")
        .then(pl.lit("photo"))
        .otherwise(pl.lit("pin or signature"))
    )


def oracle(truth: Truth) -> pl.LazyFrame:
    disputes = truth["disputes"]
    orders = (
        truth["orders"]
        .filter(~pl.col("is_internal"), pl.col("business_date").dt.year() == 2024)
        .select("order_id", "is_pickup")
    )
    deliveries = (
        truth["delivery_requests"]
        .filter(~pl.col("is_redelivery"))
        .join(disputes, on="order_id", how="semi")
        .select("order_id", "proof_type", "proof_latitude", "proof_longitude", "door_latitude", "door_longitude")
    )
    is_contested, is_won = pl.col("contested_at").is_not_null(), pl.col("outcome").eq_missing("won")
    hours = (pl.col("contested_at") - pl.col("opened_at")).dt.total_seconds() // 3_600
    return (
        orders.join(disputes, on="order_id")
        .join(deliveries, on="order_id", how="left")
        .group_by(
            claim=pl.when(pl.col("reason") == "fraud").then(pl.lit("fraud")).otherwise(pl.lit("service")),
            evidence=_evidence(),
        )
        .agg(
            chargebacks=pl.len(),
            contested=is_contested.sum(),
            still_open=pl.col("outcome").null_count(),
            won=is_won.sum(),
            win_pct=ratio(100.0 * is_won.sum(), (is_contested & pl.col("outcome").is_not_null()).sum()),
            median_hours=hours.quantile(0.5, "lower").cast(pl.Int64),
            lost_uncontested=dollars(pl.col("amount_cents").filter(pl.col("outcome") == "lost", ~is_contested).sum()),
            out_of_pocket=dollars(pl.col("amount_cents").filter(~is_won).sum() + pl.col("fee_cents").sum()),
        )
    )
