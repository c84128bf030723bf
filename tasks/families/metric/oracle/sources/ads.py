"""Stores' advertising."""

import polars as pl

from fiveboro.tasks.families.metric.oracle.facts import (
    Facts,
    Figure,
    columns,
    mean_money,
    money,
    percent,
    total,
)
from fiveboro.tasks.families.metric.oracle.sources.shared import (
    BY_STORE,
    STORE,
)
from fiveboro.tasks.oracle_kit import Truth, ratio


def ad_clicks(truth: Truth) -> Facts:
    valid = pl.col("is_valid")
    return Facts(
        truth["sponsored_clicks"],
        "clicked_at",
        measures={
            "click_prices": money("price_cents"),
            "avg_click_price": mean_money("price_cents"),
            "invalid_pct": percent(~valid),
        },
        dimensions=columns("slot") | BY_STORE,
        conditions={"valid": valid, "invalid": ~valid},
        lookups=STORE,
    )


def ad_charges(truth: Truth) -> Facts:
    return Facts(
        truth["ad_charges"],
        "day",
        measures={
            "ad_revenue": money("amount_cents"),
            "valid_clicks": total("valid_clicks"),
            "avg_ad_charge": mean_money("amount_cents"),
            "revenue_per_click": Figure(ratio(pl.col("amount_cents").sum(), pl.col("valid_clicks").sum()), per=100),
        },
        dimensions=columns("campaign_id") | BY_STORE,
        lookups=STORE,
    )
