"""Fraud rules, cases and identity checks."""

import polars as pl

from fiveboro.tasks.families.metric.oracle.facts import (
    Facts,
    columns,
    distinct,
    mean,
    percent,
)
from fiveboro.tasks.families.metric.oracle.sources.shared import (
    ACCOUNT,
    BY_ACCOUNT,
    BY_COURIER,
    COURIER,
)
from fiveboro.tasks.oracle_kit import Truth


def rule_hits(truth: Truth) -> Facts:
    return Facts(
        truth["rule_hits"],
        "fired_at",
        measures={"flagged_orders": distinct("order_id")},
        dimensions=columns("mode", rule_name="rule") | BY_ACCOUNT,
        lookups=ACCOUNT,
    )


def cases(truth: Truth) -> Facts:
    return Facts(
        truth["investigations"],
        "opened_at",
        measures={"high_priority_pct": percent(pl.col("priority") == "high")},
        dimensions=columns("source", "priority"),
    )


def selfies(truth: Truth) -> Facts:
    return Facts(
        truth["identity_checks"],
        "checked_at",
        measures={"avg_similarity": mean("similarity"), "selfie_failure_pct": percent(pl.col("result") == "failed")},
        dimensions=columns("result", "attempt_number") | BY_COURIER,
        conditions={"first_attempt": pl.col("attempt_number") == 1},
        lookups=COURIER,
    )
