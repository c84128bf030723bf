"""Referred accounts' first 90 days, by their root's channel and their distance from it."""

from datetime import date, timedelta

import polars as pl

from fiveboro.tasks.oracle_kit import Truth, dollars


def _lineages(accounts: pl.LazyFrame) -> pl.LazyFrame:
    """Each account's origin and generation, walking down from the roots."""
    referred = accounts.select("account_id", "referrer_id").drop_nulls().collect()
    origin = pl.when("is_internal").then(pl.lit("internal")).otherwise("signup_channel")
    level = accounts.filter(pl.col("referrer_id").is_null()).select("account_id", origin=origin, generation=0).collect()
    levels = [level]
    while not level.is_empty():
        level = referred.join(level, left_on="referrer_id", right_on="account_id").select(
            "account_id", "origin", pl.col("generation") + 1
        )
        levels.append(level)
    return pl.concat(levels).lazy()


def _is_early(instant: str) -> pl.Expr:
    return pl.col(instant).is_between(pl.col("opened_at"), pl.col("opened_at") + timedelta(days=90), closed="left")


def oracle(truth: Truth) -> pl.LazyFrame:
    accounts = truth["accounts"]
    cohort = accounts.filter(
        pl.col("referrer_id").is_not_null(),
        ~pl.col("is_internal"),
        pl.col("opened_day").is_between(date(2024, 1, 1), date(2024, 9, 30)),
    ).select("account_id", "opened_at")
    sales = (
        truth["orders"]
        .filter(pl.col("completed_at").is_not_null())
        .select("account_id", "placed_at", "subtotal_cents")
        .join(cohort, on="account_id")
        .filter(_is_early("placed_at"))
        .group_by("account_id")
        .agg(pl.col("subtotal_cents").sum())
    )
    onward = (
        accounts.select(account_id="referrer_id", referred_at="opened_at")
        .join(cohort, on="account_id")
        .filter(_is_early("referred_at"))
        .group_by("account_id")
        .agg(referrals=pl.len())
    )
    # A reward sits in the referrer's wallet, and names the referred account's order.
    rewards = (
        truth["wallet_entries"]
        .filter(entry_type="referral_reward")
        .select("order_id", "amount_cents")
        .join(truth["orders"].select("order_id", "account_id"), on="order_id")
        .group_by("account_id")
        .agg(pl.col("amount_cents").sum())
    )
    return (
        cohort.join(_lineages(accounts), on="account_id")
        .join(sales, on="account_id", how="left")
        .join(onward, on="account_id", how="left")
        .join(rewards, on="account_id", how="left")
        .group_by("origin", pl.col("generation").clip(upper_bound=3))
        .agg(
            accounts=pl.len(),
            activated=pl.col("subtotal_cents").count(),
            sales_90_days=dollars(pl.col("subtotal_cents").sum()),
            onward_referrals=pl.col("referrals").sum(),
            rewards=dollars(pl.col("amount_cents").sum()),
        )
    )
