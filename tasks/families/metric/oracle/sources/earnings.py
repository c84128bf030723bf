"""Courier pay."""

import polars as pl

from fiveboro.tasks.families.metric.oracle.facts import (
    Facts,
    columns,
    mean_money,
    money,
)
from fiveboro.tasks.families.metric.oracle.sources.shared import (
    BY_COURIER,
    COURIER,
)
from fiveboro.tasks.oracle_kit import Truth


def earning_lines(truth: Truth) -> Facts:
    amount, kind = money("amount_cents"), pl.col("line_type")
    return Facts(
        truth["earning_lines"],
        "day",
        measures={"earned": amount, "fares": amount, "net_tips": amount, "avg_line": mean_money("amount_cents")},
        dimensions=columns("line_type") | BY_COURIER,
        conditions={"fare": kind.is_in(["base", "boost", "wait"]), "tip": kind.is_in(["tip", "tip_change"])},
        lookups=COURIER,
    )


def cashouts(truth: Truth) -> Facts:
    return Facts(
        truth["courier_cashouts"],
        # The frame's own `day` is not always the business day of the request.
        "requested_at",
        measures={
            "cashed_out": money("amount_cents"),
            "cashout_fees": money("fee_cents"),
            "paid_out": money("net_cents"),
            "avg_cashout": mean_money("amount_cents"),
        },
        dimensions=BY_COURIER,
        lookups=COURIER,
    )
