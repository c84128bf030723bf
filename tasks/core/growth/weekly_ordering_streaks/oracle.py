"""Each customer's longest run of weeks with a completed order, banded by its length."""

from datetime import date

import polars as pl

from fiveboro.tasks.oracle_kit import Truth, completed_orders, dollars

BANDS = {1: "1 week", 2: "2-3 weeks", 4: "4-7 weeks", 8: "8-12 weeks", 13: "13+ weeks"}
FIRST_DAY, LAST_DAY, LAST_WEEK = date(2024, 1, 1), date(2024, 12, 29), 52


def _kept_streaks(orders: pl.LazyFrame) -> pl.LazyFrame:
    """A customer's `ends` has a bit for each week in which `length` weeks in a row of theirs end."""
    ends = pl.col("ends")
    runs = orders.group_by("customer_id").agg(ends=pl.lit(2, pl.Int64).pow("week").bitwise_or()).collect()
    longer, earliest = ends & (ends * 2), ends.bitwise_trailing_zeros().cast(pl.Int32)
    kept = []
    for length in range(1, LAST_WEEK + 1):
        kept.append(runs.filter(longer == 0).select("customer_id", length=length, last_week=earliest))
        runs = runs.with_columns(longer).filter(ends != 0)
    return pl.concat(kept).lazy()


def oracle(truth: Truth) -> pl.LazyFrame:
    changed_tips = (
        truth["tip_changes"]
        .sort("changed_at", "tip_change_id")
        .unique("order_id", keep="last")
        .select("order_id", "new_tip_cents")
    )
    week = (pl.col("business_date") - FIRST_DAY).dt.total_days() // 7 + 1
    orders = completed_orders(truth, FIRST_DAY, LAST_DAY).with_columns(week=week)
    last_week = pl.col("last_week")
    kept = _kept_streaks(orders)
    figures = (
        orders.join(kept, on="customer_id", build_side="force_right")
        .filter(pl.col("week").is_between(last_week - pl.col("length") + 1, last_week))
        .join(changed_tips, on="order_id", how="left", build_side="force_right")
        .group_by("length")
        .agg(pl.col("subtotal_cents").sum(), tips=pl.coalesce("new_tip_cents", "tip_cents").sum(), orders=pl.len())
    )
    band = pl.coalesce(pl.when(pl.col("length") >= start).then(pl.lit(name)) for start, name in reversed(BANDS.items()))
    return (
        kept.group_by("length")
        .agg(customers=pl.len(), still_running=(last_week == LAST_WEEK).sum())
        .join(figures, on="length")
        .group_by(band=band)
        .agg(
            pl.col("customers", "still_running", "orders").sum(),
            shortest=pl.col("length").min(),
            sales=dollars(pl.col("subtotal_cents").sum()),
            final_tips=dollars(pl.col("tips").sum()),
        )
        .sort("shortest")
        .drop("shortest")
    )
