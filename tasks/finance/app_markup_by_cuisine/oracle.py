"""What each order's supplied lines cost in the app above the counter, summed by primary cuisine."""

from datetime import date

import polars as pl

from fiveboro.tasks.oracle_kit import Truth, dollars


def oracle(truth: Truth) -> pl.LazyFrame:
    orders = truth["orders"].filter(
        pl.col("completed_at").is_not_null(),
        ~pl.col("is_internal"),
        pl.col("business_date").is_between(date(2024, 4, 1), date(2024, 6, 30)),
    )
    compared_lines = truth["lines"].filter(
        pl.col("substitution").is_null(), pl.col("in_store_price_cents").is_not_null()
    )
    order_markups = (
        compared_lines.join(orders.select("order_id", "store_id"), on="order_id")
        .group_by("order_id", "store_id")
        .agg(
            markup_cents=(pl.col("quantity") * (pl.col("unit_price_cents") - pl.col("in_store_price_cents"))).sum(),
            counter_cents=(pl.col("quantity") * pl.col("in_store_price_cents")).sum(),
        )
    )

    markup = pl.col("markup_cents")
    return (
        order_markups.join(truth["stores"].select("store_id", "cuisine"), on="store_id")
        .group_by("cuisine")
        .agg(
            orders=pl.len(),
            markup=dollars(markup.sum()),
            markup_pct=100 * markup.sum() / pl.col("counter_cents").sum(),
            median_order_markup=dollars(markup.quantile(0.5, interpolation="lower")),
        )
    )
