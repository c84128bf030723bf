"""Stores and their menus."""

import polars as pl

from fiveboro.tasks.families.metric.oracle.facts import (
    Facts,
    columns,
    mean,
    percent,
    total,
)
from fiveboro.tasks.families.metric.oracle.lookup import Lookup
from fiveboro.tasks.families.metric.oracle.sources.shared import (
    BY_STORE,
    STORE,
)
from fiveboro.tasks.oracle_kit import Truth, new_york


def stockouts(truth: Truth) -> Facts:
    return Facts(
        truth["stockouts"],
        "out_at",
        dimensions=columns("item_id", "course") | BY_STORE,
        lookups=[Lookup("items", "item_id", {"store_id": "store_id", "course": "course"}), *STORE],
    )


def pauses(truth: Truth) -> Facts:
    on_the_clock = new_york(pl.col("ended_at")) - new_york(pl.col("started_at"))
    return Facts(
        truth["pauses"],
        "started_at",
        measures={"avg_pause_minutes": mean(on_the_clock.dt.total_seconds(), per=60)},
        dimensions=columns("reason") | BY_STORE,
        lookups=STORE,
    )


def inspections(truth: Truth) -> Facts:
    return Facts(
        truth["inspections"],
        "inspected_on",
        measures={
            "avg_points": mean("score"),
            "points": total("score"),
            "grade_a_pct": percent(pl.col("grade") == "A"),
        },
        dimensions=columns("grade", "inspection_type") | BY_STORE,
        lookups=STORE,
    )
