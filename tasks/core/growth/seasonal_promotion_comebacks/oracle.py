"""Lapsed customers who came back in each seasonal promotion's run, against the same span three weeks earlier."""

from datetime import date, timedelta

import polars as pl

from fiveboro.tasks.oracle_kit import Truth, completed_orders, customers, dollars, ratio

DAY = pl.col("business_date")
ONE_DAY, LAPSE, BASELINE_SHIFT = timedelta(days=1), timedelta(days=28), timedelta(days=21)


def _figures(truth: Truth, owners: pl.LazyFrame, code: str, first_day: date, last_day: date) -> pl.DataFrame:
    """One promotion's counts. `since` is the day of an account's first order."""
    baseline_day = first_day - BASELINE_SHIFT
    spans = {
        "before_run": (first_day - LAPSE, first_day - ONE_DAY),
        "in_run": (first_day, last_day),
        "again": (last_day + ONE_DAY, last_day + LAPSE),
        "before_baseline": (baseline_day - LAPSE, baseline_day - ONE_DAY),
        "in_baseline": (baseline_day, last_day - BASELINE_SHIFT),
    }
    activity = (
        completed_orders(truth, baseline_day - LAPSE, last_day + LAPSE)
        .group_by("account_id")
        .agg(DAY.is_between(*span).any().alias(name) for name, span in spans.items())
    )
    people = (
        owners.join(activity, on="account_id", how="left")
        .group_by("customer_id")
        .agg(pl.col(*spans).any(), pl.col("since").min())
        .with_columns(
            is_lapsed=(pl.col("since") < first_day) & ~pl.col("before_run"),
            was_lapsed=(pl.col("since") < baseline_day) & ~pl.col("before_baseline"),
        )
        .collect(engine="streaming")
    )
    came_back = pl.col("is_lapsed") & pl.col("in_run")
    first_orders = (
        completed_orders(truth, first_day, last_day)
        .select("order_id", "account_id", "placed_at", used=pl.col("promo_code").eq_missing(code))
        .join(owners.join(people.lazy().filter(came_back), on="customer_id", how="semi"), on="account_id")
        .sort("placed_at", "order_id")
        .unique("customer_id", keep="first")
    )
    return people.select(
        lapsed=pl.col("is_lapsed").sum(),
        comebacks=came_back.sum(),
        baseline_lapsed=pl.col("was_lapsed").sum(),
        baseline_comebacks=(pl.col("was_lapsed") & pl.col("in_baseline")).sum(),
        used_promotion=first_orders.select(pl.col("used").sum()).collect(engine="streaming").item(),
        ordered_again=(came_back & pl.col("again")).sum(),
    )


def oracle(truth: Truth) -> pl.LazyFrame:
    promotions = (
        truth["promotion_terms"]
        .filter(pl.col("first_day").is_between(date(2024, 3, 1), date(2024, 11, 30)), promotion_type="seasonal")
        .select("promo_code", "first_day", "last_day")
        .collect()
    )
    orders = completed_orders(truth, date(2024, 1, 1), truth.as_of)
    firsts = orders.group_by("account_id").agg(since=DAY.min())
    owners = customers(truth).join(firsts, on="account_id").collect(engine="streaming").lazy()
    figures = pl.concat(_figures(truth, owners, *promotion) for promotion in promotions.iter_rows())
    uses = orders.drop_nulls("promo_code").join(promotions.lazy(), on="promo_code")
    cost, extra = pl.col("platform_discount_cents") * DAY.le(pl.col("last_day") + LAPSE), pl.col("extra_comebacks")
    expected = ratio(pl.col("lapsed").cast(pl.Int64) * pl.col("baseline_comebacks"), pl.col("baseline_lapsed"))
    return (
        promotions.hstack(figures)
        .lazy()
        .join(uses.group_by(promotions.columns).agg(our_cost=dollars(cost.sum())), on=promotions.columns, how="left")
        .with_columns(pl.col("our_cost").fill_null(0))
        .with_columns(extra_comebacks=pl.col("comebacks") - expected)
        .with_columns(cost_per_extra=pl.when(extra > 0).then(pl.col("our_cost") / extra))
        .drop("first_day", "last_day")
    )
