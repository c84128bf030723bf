"""Each arm's lost exposures, and its lift among everyone assigned beside its lift among the exposed."""

from datetime import date

import polars as pl

from fiveboro.tasks.oracle_kit import Truth, ratio

RUN = ("experiment", "experiment_id", "first_day", "last_day")
IS_LOGGED = pl.col("is_logged")
ELIGIBLE = {
    "reorder_shelf": pl.lit(True),
    "tip_prompt": ~pl.col("is_pickup"),
    "priority_upsell": ~pl.col("is_pickup") & pl.col("scheduled_for").is_null(),
    "savings_recap": pl.col("is_member").fill_null(False),
}


def _orders(truth: Truth, experiment: str, experiment_id: int, first_day: date, last_day: date) -> pl.LazyFrame:
    """Everyone's orders of the experiment's days."""
    exposures = truth["exposures"].filter(experiment_id=experiment_id).select("order_id", is_logged=True)
    orders = (
        truth["orders"]
        .set_sorted("order_id")
        .filter(pl.col("business_date").is_between(first_day, last_day))
        .select("order_id", "account_id", "placed_at", "is_pickup", "scheduled_for")
        .join(exposures.sort("order_id"), on="order_id", how="left")
    )
    if experiment == "savings_recap":
        statuses = (
            truth["subscription_events"]
            .select("account_id", "occurred_at", "event_id", is_member=pl.col("status").is_in(["trialing", "active"]))
            .sort("occurred_at", "event_id")
        )
        orders = orders.sort("placed_at").join_asof(
            statuses, left_on="placed_at", right_on="occurred_at", by="account_id", check_sortedness=False
        )
    return orders.select("account_id", "placed_at", IS_LOGGED.fill_null(False), is_eligible=ELIGIBLE[experiment])


def _arms(truth: Truth, arms: pl.DataFrame) -> pl.DataFrame:
    """The totals of one experiment's arms."""
    orders = _orders(truth, *arms.select(RUN).row(0)).collect(engine="streaming").lazy()
    is_eligible, placed_at = pl.col("is_eligible"), pl.col("placed_at")
    firsts = orders.filter(IS_LOGGED).group_by("account_id").agg(exposed_at=placed_at.min())
    accounts = (
        orders.join(firsts, on="account_id", how="left")
        .group_by("account_id")
        .agg(
            orders=pl.len(),
            eligible=is_eligible.sum(),
            lost=(is_eligible & ~IS_LOGGED).sum(),
            is_exposed=IS_LOGGED.any(),
            orders_once_exposed=(placed_at >= pl.col("exposed_at")).sum(),
        )
    )
    return (
        truth["experiment_assignments"]
        .filter(pl.col("variant_id").is_in(arms["variant_id"].to_list()))
        .join(accounts, on="account_id", how="left")
        .group_by("variant_id")
        .agg(
            pl.col("orders", "orders_once_exposed").sum(),
            assigned=pl.len(),
            eligible_orders=pl.col("eligible").sum(),
            lost_exposures=pl.col("lost").sum(),
            exposed_accounts=pl.col("is_exposed").sum(),
            missed_accounts=((pl.col("eligible") > 0) & ~pl.col("is_exposed")).sum(),
        )
        .collect(engine="streaming")
        .join(arms, on="variant_id")
    )


def _lift_pct(metric: pl.Expr) -> pl.Expr:
    return 100 * (ratio(metric, metric.filter("is_control").first().over("experiment")) - 1)


def oracle(truth: Truth) -> pl.LazyFrame:
    variants = truth["experiment_variants"].filter(pl.col("experiment").is_in(list(ELIGIBLE))).collect()
    totals = pl.concat(_arms(truth, arms) for arms in variants.partition_by(RUN)).lazy()
    return totals.select(
        "experiment",
        pl.col("variant").alias("arm"),
        pl.col("assigned", "eligible_orders", "lost_exposures", "exposed_accounts", "missed_accounts"),
        lift_pct=_lift_pct(pl.col("orders") / pl.col("assigned")),
        dashboard_lift_pct=_lift_pct(ratio(pl.col("orders_once_exposed"), pl.col("exposed_accounts"))),
    )
