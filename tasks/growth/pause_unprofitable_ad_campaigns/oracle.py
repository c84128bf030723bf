"""Each current campaign's state and budget, from its store's return on advertising in two fortnights."""

from datetime import date

import polars as pl

from fiveboro.tasks.oracle_kit import Truth, dollars, latest, share

FIRST_DAY, SECOND_FORTNIGHT, LAST_DAY = date(2024, 10, 3), date(2024, 10, 17), date(2024, 10, 30)
IN_SPAN = pl.col("day").is_between(FIRST_DAY, LAST_DAY)


def _order_returns(truth: Truth) -> pl.LazyFrame:
    removed = (
        truth["lines"].filter(substitution="removed").group_by("order_id").agg(removed=pl.col("amount_cents").sum())
    )
    errors = (
        truth["error_charges"]
        .group_by("order_id")
        .agg(errors=pl.col("amount_cents").sum() - pl.col("reversed_cents").sum())
    )
    subtotal = pl.col("subtotal_cents")
    costs = pl.sum_horizontal("store_discount_cents", "commission_cents", "removed", "errors", share(subtotal, 5_500))
    return (
        truth["store_sales"]
        .filter(IN_SPAN)
        .join(truth["sponsored_orders"], on="order_id", how="semi")
        .join(removed, on="order_id", how="left")
        .join(errors, on="order_id", how="left")
        .select("store_id", "day", cents=subtotal - costs)
    )


def _judged_stores(truth: Truth) -> pl.LazyFrame:
    """The stores with an ad charge, each with its two returns and its median daily charge."""
    charges = truth["ad_charges"].filter(IN_SPAN).group_by("store_id", "day").agg(pl.col("amount_cents").sum())
    medians = charges.group_by("store_id").agg(median=pl.col("amount_cents").quantile(0.5, "lower").cast(pl.Int64))
    is_second = pl.col("day") >= SECOND_FORTNIGHT
    return (
        pl.concat([_order_returns(truth), charges.select("store_id", "day", cents=-pl.col("amount_cents"))])
        .group_by("store_id")
        .agg(first=pl.col("cents").filter(~is_second).sum(), second=pl.col("cents").filter(is_second).sum())
        .join(medians, on="store_id")
    )


def oracle(truth: Truth) -> dict[str, pl.LazyFrame]:
    day = date(2024, 10, 31)
    statuses = latest(truth["store_statuses"], "store_id", "occurred_at", "event_id").select("store_id", "status")
    is_holdout, budget = pl.col("campaign_id") % 10 == 0, pl.col("daily_budget_cents")
    total, state = pl.col("first") + pl.col("second"), pl.col("state")
    trimmed = pl.min_horizontal(budget, (pl.col("median") + 99) // 100 * 100)
    controls = (
        truth["ad_campaigns"]
        .filter(pl.col("start_day") <= day, pl.col("end_day") >= day)
        .join(statuses, on="store_id", how="left")
        .filter(is_holdout | (pl.col("status") == "live"))
        .join(_judged_stores(truth), on="store_id", how="left")
        .with_columns(
            state=pl.when(is_holdout)
            .then(pl.lit("holdout"))
            .when(pl.col("first") < 0, pl.col("second") < 0)
            .then(pl.lit("paused"))
            .when(total < 0)
            .then(pl.lit("trimmed"))
            .otherwise(pl.lit("running"))
        )
        .select(
            "campaign_id",
            "state",
            daily_budget=dollars(
                pl.when(state == "paused").then(0).when(state == "trimmed").then(trimmed).otherwise(budget)
            ),
            net_return=pl.when(~is_holdout).then(dollars(total)),
        )
    )
    return {"ad_controls": controls}
