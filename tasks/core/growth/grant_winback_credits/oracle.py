"""The pilot's grants, then lapsed customers' credits in order of sales until each borough's budget runs out."""

from datetime import date

import polars as pl

from fiveboro.tasks.oracle_kit import Truth, customers, dollars

LAST_ORDER_DAY = date(2024, 8, 31)
BUDGET_CENTS = 37_000


def _quiet_orders(truth: Truth, recent: pl.LazyFrame) -> pl.LazyFrame:
    """The orders of the personal accounts that have placed none lately."""
    return (
        truth["orders"]
        .filter(pl.col("business_date") <= LAST_ORDER_DAY, ~pl.col("is_internal"))
        .join(recent, on="account_id", how="anti")
        .with_columns(is_counted=pl.col("completed_at").is_not_null() & (pl.col("business_date") >= date(2024, 1, 1)))
        .select("order_id", "account_id", "placed_at", "subtotal_cents", "is_late", "is_counted")
        .collect(engine="streaming")
        .lazy()
    )


def _pilot(orders: pl.LazyFrame, homes: pl.LazyFrame) -> pl.LazyFrame:
    return (
        orders.group_by("account_id")
        .agg(orders=pl.len())
        .join(homes, on="account_id")
        .sort("orders", "account_id", descending=[True, False])
        .filter(pl.int_range(pl.len()).over("borough") < 3)
        .select("account_id", "borough", amount=10.0, granted_on=date(2024, 10, 15))
    )


def _lapsed(orders: pl.LazyFrame, recent: pl.LazyFrame, owners: pl.LazyFrame) -> pl.LazyFrame:
    """Customers with enough completed orders, and no order of any kind lately."""
    return (
        orders.filter("is_counted")
        .join(owners, on="account_id")
        .join(recent.join(owners, on="account_id"), on="customer_id", how="anti")
        .sort("placed_at", "order_id")
        .group_by("customer_id")
        .agg(orders=pl.len().cast(pl.Int64), sales=pl.col("subtotal_cents").sum(), was_late=pl.col("is_late").last())
        .filter(pl.col("orders") >= 3)
    )


def _last(events: pl.LazyFrame, by: str, *order: str) -> pl.LazyFrame:
    return events.sort(order).group_by(by).last()


def _reachable(truth: Truth) -> pl.LazyFrame:
    """Active accounts that consent to email and are not members."""
    statuses = _last(truth["account_statuses"], "account_id", "occurred_at", "event_id")
    consents = _last(truth["consents"].filter(channel="email"), "account_id", "recorded_at", "consent_id")
    subscriptions = _last(truth["subscription_events"], "subscription_id", "occurred_at", "event_id")
    return (
        statuses.filter(status="active")
        .join(consents.filter("is_granted"), on="account_id", how="semi")
        .join(subscriptions.filter(pl.col("status").is_in(["trialing", "active"])), on="account_id", how="anti")
    )


def oracle(truth: Truth) -> dict[str, pl.LazyFrame]:
    owners = customers(truth)
    homes = truth["addresses"].filter(label="home").select("account_id", "borough")
    recent = truth["orders"].filter(pl.col("business_date") > LAST_ORDER_DAY).select("account_id").unique()
    recent = recent.collect(engine="streaming").lazy()
    orders = _quiet_orders(truth, recent)
    pilot = _pilot(orders, homes).collect().lazy()
    disputing = truth["disputes"].filter(pl.col("outcome").ne_missing("won"))
    barred = pl.concat([pilot.select("account_id"), disputing.select("account_id")]).join(owners, on="account_id")
    wallets = truth["wallet_entries"].group_by("account_id").agg(balance=pl.col("amount_cents").sum())

    # 40% of the mean in cents is sales / (250 * orders) in dollars, and negating twice rounds it up.
    base_dollars = (-(-pl.col("sales") // (250 * pl.col("orders")))).clip(10, 20)
    credit = pl.col("credit")
    grants = (
        _lapsed(orders, recent, owners)
        .join(barred, on="customer_id", how="anti")
        .rename({"customer_id": "account_id"})
        .join(_reachable(truth), on="account_id", how="semi")
        .join(homes, on="account_id")
        .join(wallets, on="account_id", how="left")
        .with_columns(
            credit=100 * base_dollars + pl.when("was_late").then(500).otherwise(0) - pl.col("balance").fill_null(0)
        )
        .filter(credit > 0)
        .sort("sales", "account_id", descending=[True, False])
        .with_columns(cents=pl.min_horizontal(credit, BUDGET_CENTS - (credit.cum_sum().over("borough") - credit)))
        .filter(pl.col("cents") > 0)
        .collect(engine="streaming")
        .lazy()
    )
    budgets = (
        truth["boroughs"]
        .select(borough="name")
        .join(grants, on="borough", how="left")
        .group_by("borough")
        .agg(remaining=dollars(BUDGET_CENTS - pl.col("cents").sum()))
    )
    added = grants.select("account_id", "borough", amount=dollars(pl.col("cents")), granted_on=date(2024, 11, 1))
    return {"grants": pl.concat([pilot, added]), "budgets": budgets}
