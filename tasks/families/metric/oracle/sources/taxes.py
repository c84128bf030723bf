"""Sales tax."""

import polars as pl

from fiveboro.tasks.families.metric.oracle.facts import (
    Facts,
    columns,
    distinct,
    money,
)
from fiveboro.tasks.oracle_kit import Truth

_JURISDICTIONS = {"NYS": "state_tax_cents", "NYC": "city_tax_cents", "MCTD": "mctd_tax_cents"}


def tax_lines(truth: Truth) -> Facts:
    entries = truth["tax_entries"]
    lines = (
        entries.select("order_id", "line_type", "day", jurisdiction=pl.lit(code), tax_cents=column)
        for code, column in _JURISDICTIONS.items()
    )
    return Facts(
        pl.concat(lines),
        "day",
        measures={
            "net_tax": money("tax_cents"),
            "tax_charged": money("tax_cents"),
            "taxed_orders": distinct("order_id"),
        },
        dimensions=columns("line_type", "jurisdiction"),
        conditions={"sale": pl.col("line_type") == "sale"},
    )
