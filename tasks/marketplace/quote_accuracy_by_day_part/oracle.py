"""How far the third quarter's quotes were out, and the padding that would have kept 95% of them."""

from datetime import date

import polars as pl

from fiveboro.tasks.oracle_kit import Truth, completed_orders, in_force, new_york


def _day_part(instant: pl.Expr) -> pl.Expr:
    hour = new_york(instant).dt.hour()
    hours = {"morning": (4, 11), "lunch": (11, 14), "afternoon": (14, 17), "dinner": (17, 21)}
    parts = [
        pl.when(hour.is_between(start, end, closed="left")).then(pl.lit(part)) for part, (start, end) in hours.items()
    ]
    return pl.coalesce(*parts, pl.lit("night"))


def oracle(truth: Truth) -> pl.LazyFrame:
    days = truth["days"].select(business_date="day", parameter=pl.lit("late_grace"))
    grace = in_force(days, truth["policies"], ["parameter"], "business_date").select("business_date", grace="value")
    error, shortfall = pl.col("error"), pl.col("shortfall")
    return (
        completed_orders(truth, date(2024, 7, 1), date(2024, 9, 30))
        .filter(pl.col("scheduled_for").is_null())
        .select(
            "business_date",
            "quoted_minutes",
            fulfillment=pl.when("is_pickup").then(pl.lit("pickup")).otherwise(pl.lit("delivery")),
            day_part=_day_part(pl.col("placed_at")),
            error=(pl.col("completed_at") - pl.col("placed_at")).dt.total_seconds() - 60 * pl.col("quoted_minutes"),
        )
        .join(grace, on="business_date")
        # The whole minutes that the quote lacked for the order not to be late.
        .with_columns(shortfall=((error + 59) // 60 - pl.col("grace")).clip(lower_bound=0))
        .group_by("fulfillment", "day_part")
        .agg(
            orders=pl.len(),
            mean_quoted_minutes=pl.col("quoted_minutes").mean(),
            mean_error_minutes=error.mean() / 60,
            mean_absolute_error_minutes=error.abs().mean() / 60,
            late_pct=100 * (shortfall > 0).mean(),
            padding_minutes=shortfall.sort(descending=True).get(pl.len() // 20),
        )
    )
