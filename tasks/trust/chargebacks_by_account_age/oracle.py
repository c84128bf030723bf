"""Chargebacks and their cost so far, by the account's age when it placed the order."""

from datetime import date

import polars as pl

from fiveboro.tasks.oracle_kit import Truth, dollars

BANDS = {0: "0 days", 1: "1-6 days", 7: "7-29 days", 30: "30-179 days", 180: "180+ days"}


def oracle(truth: Truth) -> pl.LazyFrame:
    age_days = (pl.col("placed_at") - pl.col("opened_at")).dt.total_days()
    band = pl.coalesce(pl.when(age_days >= start).then(pl.lit(name)) for start, name in reversed(BANDS.items()))
    orders = (
        truth["orders"]
        .filter(
            ~pl.col("is_internal"),
            pl.col("completed_at").is_not_null(),
            pl.col("business_date").is_between(date(2024, 1, 1), date(2024, 10, 30)),
        )
        .join(truth["accounts"].select("account_id", "opened_at"), on="account_id")
        .select("order_id", account_age=band)
    )
    is_open, is_won, is_lost = pl.col("outcome").is_null(), pl.col("outcome") == "won", pl.col("outcome") == "lost"
    amount_cents, fee_cents = pl.col("amount_cents"), pl.col("fee_cents")
    chargebacks = (
        orders.join(truth["disputes"], on="order_id")
        .group_by("account_age")
        .agg(
            chargebacks=pl.len(),
            open_cases=is_open.sum(),
            won_cases=is_won.sum(),
            lost_cases=is_lost.sum(),
            open_amount=dollars(amount_cents.filter(is_open).sum()),
            fees=dollars(fee_cents.sum()),
            loss=dollars(amount_cents.filter(is_lost).sum() + fee_cents.sum()),
        )
    )
    return (
        orders.group_by("account_age")
        .agg(orders=pl.len())
        .join(chargebacks, on="account_age", how="left")
        .fill_null(0)
        .select(
            "account_age",
            "orders",
            "chargebacks",
            (1000.0 * pl.col("chargebacks") / pl.col("orders")).alias("per_1000_orders"),
            pl.col("open_cases", "won_cases", "lost_cases", "open_amount", "fees", "loss"),
        )
    )
