"""What stores were charged and paid."""

import polars as pl

from fiveboro.tasks.families.metric.oracle.facts import (
    Facts,
    columns,
    has,
    mean_money,
    money,
    percent,
    total,
)
from fiveboro.tasks.families.metric.oracle.sources.shared import (
    BY_STORE,
    STORE,
)
from fiveboro.tasks.oracle_kit import Truth


def error_charges(truth: Truth) -> Facts:
    appealed = has("decided_at")
    return Facts(
        truth["error_charges"],
        "charged_at",
        measures={
            "charged": money("amount_cents"),
            "net_charged": money(pl.col("amount_cents") - pl.col("reversed_cents").fill_null(0)),
            "avg_error_charge": mean_money("amount_cents"),
            "appealed_pct": percent(appealed),
        },
        dimensions=columns("reason", appeal_outcome="outcome") | BY_STORE,
        conditions={"appealed": appealed},
        lookups=STORE,
    )


def statements(truth: Truth) -> Facts:
    return Facts(
        truth["store_statements"],
        "week_start",
        measures={
            "stated_sales": money("sales_cents"),
            "billed_commission": money("commission_cents"),
            "released": money("payout_cents"),
            "stated_orders": total("orders"),
            "stated_ad_charges": money("ad_charge_cents"),
            "avg_payout": mean_money("payout_cents"),
            "held_pct": percent(pl.col("is_held")),
        },
        dimensions=BY_STORE,
        lookups=STORE,
    )
