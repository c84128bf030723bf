"""Accounts and their wallets."""

import polars as pl

from fiveboro.tasks.families.metric.oracle.facts import (
    Facts,
    columns,
    has,
    mean_money,
    money,
    percent,
)
from fiveboro.tasks.families.metric.oracle.sources.shared import (
    ACCOUNT,
    BY_ACCOUNT,
)
from fiveboro.tasks.oracle_kit import Truth


def signups(truth: Truth) -> Facts:
    return Facts(
        truth["accounts"],
        "opened_day",
        measures={"merged_pct": percent(has("merged_into_id"))},
        dimensions=columns("signup_channel"),
    )


def wallet_entries(truth: Truth) -> Facts:
    return Facts(
        truth["wallet_entries"],
        "recorded_at",
        measures={
            "net_change": money("amount_cents"),
            "credit_given": money("amount_cents"),
            "avg_entry": mean_money("amount_cents"),
        },
        dimensions=columns("entry_type") | BY_ACCOUNT,
        conditions={"credit": pl.col("entry_type").is_in(["support_credit", "referral_reward"])},
        lookups=ACCOUNT,
    )
