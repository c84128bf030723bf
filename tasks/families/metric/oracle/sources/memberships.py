"""Memberships' bills."""

import polars as pl

from fiveboro.tasks.families.metric.oracle.facts import (
    Facts,
    columns,
    label,
    mean_money,
    money,
    percent,
)
from fiveboro.tasks.families.metric.oracle.lookup import Lookup
from fiveboro.tasks.families.metric.oracle.sources.shared import (
    ACCOUNT,
    BY_ACCOUNT,
)
from fiveboro.tasks.oracle_kit import Truth


def billing_attempts(truth: Truth) -> Facts:
    paid = pl.col("is_paid")
    return Facts(
        truth["membership_bills"],
        "occurred_at",
        measures={
            "collected": money(pl.col("amount_cents") * paid),
            "attempted": money("amount_cents"),
            "avg_bill": mean_money("amount_cents"),
            "declined_pct": percent(~paid),
        },
        dimensions={
            **columns("subscription_id", "plan_name"),
            "outcome": label(paid, "paid", "declined"),
            **BY_ACCOUNT,
        },
        conditions={"paid": paid, "declined": ~paid},
        lookups=[Lookup("membership_plans", "plan_id", {"plan_name": "name"}), *ACCOUNT],
    )
