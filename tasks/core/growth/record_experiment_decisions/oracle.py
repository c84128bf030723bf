"""A decision for each pending arm of a finished experiment, and the accounts that each shipped arm has yet to reach."""

from datetime import date

import polars as pl

from fiveboro.tasks.oracle_kit import Truth, dollars, latest, ratio

UNIT = ["variant_id", "account_id"]
ARM = ["experiment", "arm"]


def _account_figures(truth: Truth, granted: pl.LazyFrame, first_day: date, last_day: date) -> pl.LazyFrame:
    sales = truth["store_sales"].filter(pl.col("day").is_between(first_day, last_day))
    take = (
        pl.col("charges_cents") + pl.col("commission_cents") - pl.sum_horizontal("platform_discount_cents", "granted")
    )
    return (
        truth["orders"]
        .filter(pl.col("business_date").is_between(first_day, last_day))
        .set_sorted("order_id")
        .join(sales.select("order_id", "commission_cents").sort("order_id"), on="order_id", how="left")
        .join(granted, on="order_id", how="left")
        .group_by("account_id")
        .agg(
            take=pl.when(pl.col("completed_at").is_not_null()).then(take).sum(),
            orders=pl.len(),
            failed=pl.col("cancel_fault").is_in(["store", "platform"]).sum(),
        )
    )


def _arm_figures(truth: Truth, arms: pl.DataFrame) -> pl.LazyFrame:
    """The arms that ran on the same days are taken together."""
    grants = truth["support_tickets"].drop_nulls("amount_cents")
    granted = grants.group_by("order_id").agg(granted=pl.col("amount_cents").sum()).collect().lazy()
    take = dollars(pl.col("take").fill_null(0))
    # With no arms, any span gives the empty frame.
    spans = list(arms.group_by("first_day", "last_day")) or [((truth.as_of, truth.as_of), arms)]
    figures = [
        truth["experiment_assignments"]
        .filter(pl.col("variant_id").is_in(together["variant_id"].to_list()))
        .join(_account_figures(truth, granted, *days), on="account_id", how="left")
        .group_by("variant_id")
        .agg(
            mean=take.mean(),
            variance=take.var() / pl.len(),
            failure_rate=ratio(pl.col("failed").sum(), pl.col("orders").sum()),
        )
        .collect(engine="streaming")
        for days, together in spans
    ]
    return pl.concat(figures).join(arms, on="variant_id").lazy()


def _verdicts(truth: Truth, arms: pl.LazyFrame) -> pl.LazyFrame:
    finished = arms.filter(pl.col("last_day") < truth.as_of, pl.col("experiment") != "green_button", unit="account")
    figures = _arm_figures(truth, finished.collect())
    gain = pl.col("mean") - pl.col("mean_control")
    z = ratio(gain, (pl.col("variance") + pl.col("variance_control")).sqrt())
    harm_pct = 100 * (ratio(pl.col("failure_rate"), pl.col("failure_rate_control")) - 1)
    decision = (
        pl.when((gain <= 0) | (harm_pct > 35))
        .then(pl.lit("stop"))
        .when(z >= 1.28)
        .then(pl.lit("ship"))
        .otherwise(pl.lit("hold"))
    )
    return (
        figures.filter(~pl.col("is_control"))
        .join(figures.filter("is_control"), on="experiment", suffix="_control")
        .select("variant_id", decision=decision, gain=gain, z=z, harm_pct=harm_pct)
    )


def _rollouts(truth: Truth, shipped: pl.LazyFrame) -> pl.LazyFrame:
    active = latest(truth["account_statuses"], "account_id", "occurred_at", "event_id").filter(status="active")
    assigned = truth["experiment_assignments"].join(shipped, on="variant_id", how="semi")
    waiting = (
        truth["addresses"]
        .filter(label="home")
        .select("account_id", "borough")
        .join(active, on="account_id", how="semi")
        .join(truth["accounts"].filter("is_internal"), on="account_id", how="anti")
        .join(shipped.select("variant_id"), how="cross")
        .join(assigned, on=UNIT, how="anti")
        .group_by("variant_id", "borough")
        .agg(accounts=pl.len())
    )
    return (
        shipped.join(truth["boroughs"].select(borough="name"), how="cross")
        .join(waiting, on=["variant_id", "borough"], how="left")
        .select(*ARM, "borough", pl.col("accounts").fill_null(0))
    )


def oracle(truth: Truth) -> dict[str, pl.LazyFrame]:
    arms = truth["experiment_variants"].rename({"variant": "arm"})
    at_start = pl.when(experiment="green_button").then(pl.lit("stop")).otherwise(pl.lit("pending"))
    decisions = (
        arms.filter(~pl.col("is_control"))
        .join(_verdicts(truth, arms), on="variant_id", how="left")
        .with_columns(pl.col("decision").fill_null(at_start))
    )
    drafts = decisions.filter(decision="pending").select(*ARM, borough=pl.lit("Manhattan"))
    return {
        "decisions": decisions.select(*ARM, "decision", "gain", "z", "harm_pct"),
        "rollouts": pl.concat([_rollouts(truth, decisions.filter(decision="ship")), drafts], how="diagonal"),
    }
