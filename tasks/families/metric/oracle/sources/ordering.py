"""Orders, their lines and their ratings."""

import polars as pl

from fiveboro.tasks.families.metric.oracle.facts import (
    Facts,
    columns,
    has,
    label,
    mean,
    mean_money,
    money,
    percent,
    total,
)
from fiveboro.tasks.families.metric.oracle.lookup import Lookup
from fiveboro.tasks.families.metric.oracle.sources.shared import (
    ACCOUNT,
    BY_ACCOUNT,
    BY_STORE,
    STORE,
)
from fiveboro.tasks.oracle_kit import Truth, seconds_between

_ORDER = Lookup("orders", "order_id", {name: name for name in ("account_id", "is_internal", "store_id")})


def orders(truth: Truth) -> Facts:
    pickup, completed = pl.col("is_pickup"), has("completed_at")
    conditions = {
        "completed": completed,
        "cancelled": has("cancelled_at"),
        "pickup": pickup,
        "delivery": ~pickup,
        "scheduled": has("scheduled_for"),
        "unscheduled": ~has("scheduled_for"),
        "promoted": has("promotion_type"),
        "tipped": pl.col("tip_cents") > 0,
        "late": pl.col("is_late"),
    }
    rates = ("cancelled", "late", "pickup", "scheduled", "tipped", "promoted")
    return Facts(
        truth["orders"],
        "business_date",
        measures={
            "sales": money(pl.col("subtotal_cents") * completed),
            "order_value": money("total_cents"),
            "avg_subtotal": mean_money("subtotal_cents"),
            "avg_total": mean_money("total_cents"),
            "customer_fees": money(pl.col("charges_cents") * completed),
            "discounts": money(pl.col("platform_discount_cents") + pl.col("store_discount_cents")),
            "tips": money("tip_cents"),
            "avg_quoted_minutes": mean("quoted_minutes"),
            "avg_door_minutes": mean(seconds_between("placed_at", "completed_at"), per=60),
            **{f"{name}_pct": percent(conditions[name]) for name in rates},
        },
        dimensions={
            "fulfillment": label(pickup, "pickup", "delivery"),
            **columns("customer_id", "platform", "dropoff_borough", "promotion_type", "cancelled_by"),
            **columns(fault="cancel_fault", cancellation_reason="cancel_reason"),
            **BY_ACCOUNT,
            **BY_STORE,
        },
        conditions=conditions,
        lookups=[*ACCOUNT, *STORE],
    )


def order_lines(truth: Truth) -> Facts:
    several = pl.col("quantity") > 1
    return Facts(
        truth["lines"],
        "placed_at",
        measures={
            "units": total("quantity"),
            "line_amount": money("amount_cents"),
            "avg_unit_price": mean_money("unit_price_cents"),
            "several_units_pct": percent(several),
        },
        dimensions=columns("item_id", "course") | BY_STORE,
        conditions={"several_units": several},
        lookups=[_ORDER, *STORE],
    )


def ratings(truth: Truth) -> Facts:
    five, low = pl.col("stars") == 5, pl.col("stars") <= 2
    return Facts(
        truth["ratings"],
        "rated_at",
        measures={"avg_stars": mean("stars"), "five_star_pct": percent(five), "low_star_pct": percent(low)},
        dimensions=columns("subject", "stars") | BY_ACCOUNT,
        conditions={"five_stars": five, "low_stars": low},
        lookups=[_ORDER, *ACCOUNT],
    )
