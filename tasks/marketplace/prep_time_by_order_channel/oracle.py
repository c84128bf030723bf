"""The fourth quarter's prep times against what each store stated at the time, by month and order channel."""

from datetime import date

import polars as pl

from fiveboro.tasks.oracle_kit import Truth, in_force


def _stated_times(truth: Truth) -> pl.LazyFrame:
    return (
        truth["store_attributes"]
        .filter(pl.col("attribute") == "stated_prep_minutes")
        .select("store_id", stated_at="recorded_at", stated=60 * pl.col("value").str.extract(r"(\d+)").cast(pl.Int64))
        .sort("stated_at")
    )


def oracle(truth: Truth) -> pl.LazyFrame:
    to_confirm = (pl.col("confirmed_at") - pl.col("placed_at")).dt.total_seconds()
    cooked = (
        truth["orders"]
        .filter(
            ~pl.col("is_internal"),
            pl.col("business_date").is_between(date(2024, 10, 1), date(2024, 12, 31)),
            pl.col("ready_at").is_not_null(),
        )
        .select(
            "store_id",
            "business_date",
            "placed_at",
            prep=(pl.col("ready_at") - pl.col("confirmed_at")).dt.total_seconds(),
            to_confirm=pl.when(pl.col("scheduled_for").is_null()).then(to_confirm),
        )
    )
    overrun = (pl.col("prep") - pl.col("stated")).clip(lower_bound=0).fill_null(0)
    return (
        in_force(cooked, truth["order_channels"], ["store_id"], "business_date")
        .sort("placed_at")
        .join_asof(
            _stated_times(truth), left_on="placed_at", right_on="stated_at", by="store_id", check_sortedness=False
        )
        .group_by(pl.col("business_date").dt.month_start().alias("month"), "channel")
        .agg(
            orders=pl.len(),
            stores=pl.col("store_id").n_unique(),
            median_prep_seconds=pl.col("prep").quantile(0.5, "lower").cast(pl.Int64),
            overran_pct=100 * (overrun > 0).mean(),
            overrun_minutes=overrun.sum() / 60,
            mean_confirm_seconds=pl.col("to_confirm").mean(),
        )
    )
