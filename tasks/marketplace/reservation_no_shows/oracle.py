"""No-shows and the fill rate of reserved slots, by month and by the tier earned the month before."""

from datetime import date

import polars as pl

from fiveboro.tasks.oracle_kit import Truth, business_date


def _seconds(start: str, end: str) -> pl.Expr:
    return (pl.col(end) - pl.col(start)).dt.total_seconds()


def _slots(truth: Truth) -> pl.LazyFrame:
    """Every reservation, with the business day on which it begins."""
    used = truth["worked_shifts"].select("reservation_id").drop_nulls().unique().with_columns(is_used=True)
    return (
        truth["shift_reservations"]
        .join(used, on="reservation_id", how="left")
        .with_columns(pl.col("is_used").fill_null(False), day=business_date(pl.col("starts_at")))
        .with_columns(is_no_show=~pl.col("is_used") & (pl.col("ends_at") < truth.cutoff))
    )


def oracle(truth: Truth) -> pl.LazyFrame:
    tiers = truth["courier_tiers"].select("courier_id", "tier", pl.col("month").dt.offset_by("1mo"))
    worked = (
        truth["worked_shifts"]
        .group_by("reservation_id")
        .agg(worked=(pl.col("trip_seconds") + pl.col("on_call_seconds")).sum())
    )
    reserved = _seconds("starts_at", "ends_at")
    return (
        _slots(truth)
        .filter(pl.col("day").is_between(date(2024, 3, 1), date(2024, 8, 30)))
        .with_columns(month=pl.col("day").dt.month_start())
        .join(tiers, on=["courier_id", "month"], how="left")
        .join(worked, on="reservation_id", how="left")
        .group_by("month", pl.col("tier").fill_null("none"), "courier_id")
        .agg(
            slots=pl.len(),
            no_shows=pl.col("is_no_show").sum(),
            missed=(reserved * pl.col("is_no_show")).sum(),
            reserved=reserved.sum(),
            worked=pl.col("worked").sum(),
        )
        .group_by("month", "tier")
        .agg(
            pl.col("slots", "no_shows").sum(),
            repeat_couriers=(pl.col("no_shows") >= 2).sum(),
            no_show_hours=pl.col("missed").sum() / 3_600,
            fill_rate=pl.col("worked").sum() / pl.col("reserved").sum(),
        )
    )
