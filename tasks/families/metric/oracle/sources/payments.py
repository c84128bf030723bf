"""Cards, refunds and processors' deposits."""

import polars as pl

from fiveboro.tasks.families.metric.oracle.facts import (
    Facts,
    columns,
    distinct,
    mean_money,
    money,
)
from fiveboro.tasks.families.metric.oracle.sources.shared import (
    ACCOUNT,
    BY_ACCOUNT,
)
from fiveboro.tasks.oracle_kit import Truth


def refunds(truth: Truth) -> Facts:
    return Facts(
        truth["card_transactions"].filter(pl.col("kind") == "refund"),
        "business_date",
        measures={"refunded": money("amount_cents"), "avg_refund": mean_money("amount_cents")},
        dimensions=columns("refund_reason", "card_type") | BY_ACCOUNT,
        lookups=ACCOUNT,
    )


def saved_cards(truth: Truth) -> Facts:
    return Facts(
        truth["cards"],
        "added_at",
        measures={"different_cards": distinct("fingerprint")},
        dimensions=columns("card_type", "network") | BY_ACCOUNT,
        lookups=ACCOUNT,
    )


def batches(truth: Truth) -> Facts:
    return Facts(
        truth["settlement_batches"],
        "batch_day",
        measures={
            "gross": money("gross_cents"),
            "net_deposited": money("net_cents"),
            "processor_fees": money("fee_cents"),
            "avg_deposit": mean_money("net_cents"),
        },
        dimensions=columns(platform="processor"),
    )
