"""Each arm's primary and guardrail metrics against its control, with delta-method errors by account."""

from datetime import date

import polars as pl

from fiveboro.tasks.oracle_kit import Truth, ratio

IS_MEMBER = pl.col("status").is_in(["trialing", "active"])
IS_DELIVERY = ~pl.col("is_pickup")
IS_UNSCHEDULED = IS_DELIVERY & pl.col("scheduled_for").is_null()
# Each metric's numerator and denominator.
METRICS = {
    "orders_per_account": ("orders", "accounts"),
    "cancellation_rate": ("cancelled", "orders"),
    "tip_rate": ("tipped", "deliveries"),
    "priority_rate": ("prioritized", "unscheduled"),
    "join_rate": ("joins", "joinable_days"),
    "member_churn": ("requests", "loyal_days"),
}


def _states(truth: Truth) -> pl.LazyFrame:
    """Each subscription event, with the days that begin in the state that it left: `from_day` to `to_day`."""
    return (
        truth["subscription_events"]
        .select("event_id", "subscription_id", "account_id", "event", "status", "day", "occurred_at")
        .sort("occurred_at", "event_id")
        .with_columns(
            has_asked=(pl.col("event") == "cancel_requested").cum_sum().over("subscription_id") > 0,
            from_day=pl.col("day") + pl.duration(days=1),
            to_day=pl.col("day").shift(-1).over("account_id"),
        )
    )


def _order_counts(orders: pl.LazyFrame) -> pl.LazyFrame:
    return orders.group_by("account_id").agg(
        orders=pl.len(),
        cancelled=pl.col("cancelled_at").count(),
        deliveries=IS_DELIVERY.sum(),
        tipped=(IS_DELIVERY & (pl.col("tip_cents") > 0)).sum(),
        unscheduled=IS_UNSCHEDULED.sum(),
        prioritized=(IS_UNSCHEDULED & (pl.col("priority_fee_cents") > 0)).sum(),
    )


def _joinable_days(orders: pl.LazyFrame, states: pl.LazyFrame) -> pl.LazyFrame:
    mornings = states.select("account_id", "from_day", is_member=IS_MEMBER)
    return (
        orders.select("account_id", "business_date")
        .unique()
        .sort("business_date")
        .join_asof(mornings, left_on="business_date", right_on="from_day", by="account_id", check_sortedness=False)
        .group_by("account_id")
        .agg(joinable_days=(~pl.col("is_member").fill_null(False)).sum())
    )


def _membership_counts(states: pl.LazyFrame, first_day: date, last_day: date) -> pl.LazyFrame:
    is_inside = pl.col("day").is_between(first_day, last_day)
    overlap = (pl.min_horizontal("to_day", last_day) - pl.max_horizontal("from_day", first_day)).dt.total_days() + 1
    return states.group_by("account_id").agg(
        joins=(is_inside & pl.col("event").is_in(["trial_started", "started"])).sum(),
        requests=(is_inside & (pl.col("event") == "cancel_requested")).sum(),
        loyal_days=(overlap.clip(lower_bound=0) * (IS_MEMBER & ~pl.col("has_asked"))).sum(),
    )


def _estimate(metric: str) -> pl.Expr:
    y, x = (pl.col(name).fill_null(0).cast(pl.Int64) for name in METRICS[metric])
    rate = ratio(y.sum(), x.sum())
    variance = pl.len() / (pl.len() - 1) * ((y - rate * x) ** 2).sum() / x.sum() ** 2
    return pl.struct(numerator=y.sum(), denominator=x.sum(), rate=rate, variance=variance).alias(metric)


def _estimates(truth: Truth, states: pl.LazyFrame, arms: pl.DataFrame) -> pl.DataFrame:
    """For arms that run on the same days, from only the counts that their metrics need."""
    days = arms.select("first_day", "last_day").row(0)
    metrics = [metric for metric in METRICS if metric in {*arms["primary_metric"], *arms["guardrail_metric"]}]
    orders = truth["orders"].filter(pl.col("business_date").is_between(*days))
    accounts = truth["experiment_assignments"].filter(pl.col("variant_id").is_in(arms["variant_id"].to_list()))
    for counts in (_order_counts(orders), _joinable_days(orders, states), _membership_counts(states, *days)):
        if any(name in counts.collect_schema() for metric in metrics for name in METRICS[metric]):
            accounts = accounts.join(counts, on="account_id", how="left")
    return (
        accounts.with_columns(accounts=1)
        .group_by("variant_id")
        .agg(_estimate(metric) for metric in metrics)
        .unpivot(index="variant_id", variable_name="metric")
        .unnest("value")
        .collect(engine="streaming")
    )


def oracle(truth: Truth) -> pl.LazyFrame:
    arms, states = truth["experiment_variants"].filter(unit="account"), _states(truth).collect().lazy()
    runs = arms.collect().partition_by("first_day", "last_day")
    estimates = pl.concat(_estimates(truth, states, run) for run in runs).lazy()
    readings = (
        arms.rename({"primary_metric": "primary", "guardrail_metric": "guardrail"})
        .unpivot(
            ["primary", "guardrail"],
            index=["experiment", "variant_id", "variant", "is_control"],
            variable_name="role",
            value_name="metric",
        )
        .join(estimates, on=["variant_id", "metric"])
    )
    rate, control_rate = pl.col("rate"), pl.col("rate_control")
    return (
        readings.filter(~pl.col("is_control"))
        .join(readings.filter("is_control"), on=["experiment", "role"], suffix="_control")
        .select(
            "experiment",
            pl.col("variant").alias("arm"),
            "role",
            "metric",
            "numerator",
            "denominator",
            control_numerator="numerator_control",
            control_denominator="denominator_control",
            lift_pct=100 * (ratio(rate, control_rate) - 1),
            z=ratio(rate - control_rate, (pl.col("variance") + pl.col("variance_control")).sqrt()),
        )
    )
