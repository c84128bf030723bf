"""The books and the bank."""

import polars as pl

from fiveboro.tasks.families.metric.oracle.facts import (
    Facts,
    columns,
    has,
    money,
    percent,
)
from fiveboro.tasks.families.metric.oracle.lookup import Lookup
from fiveboro.tasks.oracle_kit import Truth


def journal_lines(truth: Truth) -> Facts:
    debit, account = pl.col("cents"), pl.col("account")
    return Facts(
        truth["journal_lines"].filter(has("posted_at")),
        "day",
        measures={
            "debits": money(debit.clip(lower_bound=0)),
            "net_revenue": money(-debit * account.is_between(4000, 4999)),
            "contribution": money(-debit * account.is_between(4000, 5999)),
            "operating_result": money(-debit * account.is_between(4000, 6999)),
            "operating_expenses": money(debit),
        },
        dimensions=columns("account_type", "product_line", "journal_type", account_number="account"),
        conditions={
            "revenue": account.is_between(4000, 4999),
            "margin": account.is_between(4000, 5999),
            "income": account.is_between(4000, 6999),
            "overheads": account.is_between(6000, 6999),
        },
        lookups=[Lookup("ledger_accounts", "account", {"account_type": "account_type"})],
    )


def bank_lines(truth: Truth) -> Facts:
    cents, unreconciled = pl.col("cents"), ~has("matched_at")
    return Facts(
        truth["bank_lines"],
        "day",
        measures={
            "net_flow": money(cents),
            "cash_in": money(cents),
            "cash_out": money(-cents),
            "unreconciled_pct": percent(unreconciled),
        },
        dimensions=columns("purpose"),
        conditions={"money_in": cents > 0, "money_out": cents < 0, "unreconciled": unreconciled},
    )
