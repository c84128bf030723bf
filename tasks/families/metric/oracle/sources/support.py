"""Support, and the loader's log."""

import polars as pl

from fiveboro.tasks.families.metric.oracle.facts import (
    Facts,
    columns,
    has,
    mean,
    money,
    percent,
    total,
)
from fiveboro.tasks.families.metric.oracle.lookup import History
from fiveboro.tasks.oracle_kit import Truth, seconds_between

_TARGET = History("sla_policies", "channel", {"wait_target": "wait_target_seconds"}, recorded="effective_from")


def tickets(truth: Truth) -> Facts:
    wait = seconds_between("opened_at", "assigned_at")
    reopened, transferred, prompt = has("reopened_at"), has("transferred_at"), wait <= pl.col("wait_target")
    return Facts(
        truth["support_tickets"],
        "business_date",
        measures={
            "avg_wait_seconds": mean(wait),
            "avg_close_minutes": mean(seconds_between("opened_at", "closed_at"), per=60),
            "avg_survey_score": mean("score"),
            "granted": money("amount_cents"),
            "satisfaction_pct": percent(pl.col("score") >= 4),
            "reopen_pct": percent(reopened),
            "transfer_pct": percent(transferred),
            "within_target_pct": percent(prompt),
        },
        dimensions=columns("channel", "topic", "requester_type", "remedy"),
        conditions={
            "closed": has("closed_at"),
            "surveyed": has("score"),
            "resolved": has("remedy"),
            "reopened": reopened,
            "transferred": transferred,
            "prompt": prompt,
        },
        lookups=[_TARGET],
    )


def loads(truth: Truth) -> Facts:
    return Facts(
        truth["warehouse_loads"],
        "day",
        measures={"rows_loaded": total("row_count"), "avg_rows_loaded": mean("row_count")},
        dimensions=columns("target_table"),
    )
