"""The company's own rules. The simulation obeys the same rows that the warehouse shows."""

import numpy as np
import polars as pl
from numpy.typing import NDArray
from polars import col

from fiveboro.generator.engine.clock import FIRST_DAY, LAST_DAY, day_number
from fiveboro.generator.engine.facts import fact
from fiveboro.generator.engine.frames import Frame, counting, in_force, joined, literal, repeated
from fiveboro.generator.world.levers import LEVERS

ALWAYS = "2021-01-01"
MINIMUM_SUBTOTAL_CENTS = 1_000
STORED_VALUE_LIMIT_CENTS = 2_500
REFERRAL_REWARD_CENTS = 1_000
CREDIT_LIFE_DAYS = 90

# Each parameter's unit, meaning and values by date.
_POLICIES: dict[str, tuple[str, str, dict[str, int]]] = {
    "minimum_subtotal": ("cents", "The least subtotal of an order", {ALWAYS: MINIMUM_SUBTOTAL_CENTS}),
    "delivery_fee_base": ("cents", "The delivery fee up to 1 km", {ALWAYS: 129, "2024-04-01": 159, "2024-11-18": 169}),
    "delivery_fee_per_km": ("cents", "Added to the delivery fee for each further km begun", {ALWAYS: 50}),
    "service_fee_rate": (
        "basis_points",
        "The service fee on a delivery's subtotal",
        {ALWAYS: 1200, "2024-09-03": 1300},
    ),
    "member_service_fee_rate": ("basis_points", "A member's service fee on a delivery's subtotal", {ALWAYS: 900}),
    "member_free_delivery_from": ("cents", "The subtotal from which a member pays no delivery fee", {ALWAYS: 1500}),
    "small_order_below": (
        "cents",
        "A delivery under this subtotal is a small order",
        {ALWAYS: 1500, "2024-06-17": 1800},
    ),
    "small_order_fee": ("cents", "The fee on a small order", {ALWAYS: 200}),
    "regulatory_fee": ("cents", "The fee on each delivery towards minimum pay", {ALWAYS: 149, "2024-04-01": 199}),
    "priority_fee": ("cents", "The fee for a delivery that is never batched", {ALWAYS: 299}),
    "bag_fee": ("cents", "The fee for a paper bag, at stores that charge one", {ALWAYS: 5}),
    "stored_value_limit": (
        "cents",
        "The most wallet or gift card money on one order",
        {ALWAYS: STORED_VALUE_LIMIT_CENTS},
    ),
    "referral_reward": ("cents", "The referrer's credit for a first completed order", {ALWAYS: REFERRAL_REWARD_CENTS}),
    "credit_life": ("days", "How long a wallet's balance lasts after its latest credit", {ALWAYS: CREDIT_LIFE_DAYS}),
    "late_grace": (
        "minutes",
        "How far past its promise an order may be and not be late",
        {ALWAYS: 10, "2024-08-01": 5},
    ),
    "delivery_commission_cap": ("basis_points", "The city's cap on a delivery commission", {ALWAYS: 1500}),
    "other_commission_cap": ("basis_points", "The city's cap on all other commissions together", {ALWAYS: 500}),
    "card_processing_cap": ("basis_points", "The city's cap on card processing charged to a store", {ALWAYS: 300}),
}


@fact
def policies(lever_settings: Frame) -> Frame:
    """A lever that is set for each place has a `parameter` for each, such as `boost_pay_queens`."""
    rows = [
        (parameter, 1, "", day_number(since), value, unit, description)
        for parameter, (unit, description, values) in _POLICIES.items()
        for since, value in values.items()
    ]
    for lever, scope_id, scope, since, value in lever_settings.iter_rows():
        unit, _, meaning = LEVERS[lever]
        rows.append((lever, scope_id, scope, since, value, unit, meaning.format(scope)))
    frame = literal("lever scope_id scope effective_from value unit description", rows)
    place = col.scope.str.to_lowercase().str.replace_all(" ", "_")
    frame = frame.with_columns(parameter=(col.lever + "_" + place).str.strip_suffix("_"))
    return frame.sort("lever", "scope_id", "effective_from")


def daily(policies: Frame, lever: str) -> NDArray[np.int64]:
    """A lever's values, with a row for each day of the year and a column for each place."""
    rows = [row for row in policies.select("lever", "scope_id", "effective_from", "value").rows() if row[0] == lever]
    values = np.zeros((LAST_DAY - FIRST_DAY + 1, rows[-1][1]), dtype=np.int64)
    for _, scope_id, since, value in rows:
        values[max(0, since - FIRST_DAY) :, scope_id - 1] = value
    return values


def policy(policies: Frame, lever: str, day: pl.Expr = col.day, scope_id: pl.Expr | int = 1) -> pl.Expr:
    """The value in force on a business day of the year."""
    values = daily(policies, lever)
    return pl.lit(pl.Series(values.ravel())).gather((day - FIRST_DAY) * values.shape[1] + scope_id - 1)


@fact
def zone_surcharges(policies: Frame, territories: Frame, territory_demand: Frame, zones: Frame) -> Frame:
    """In the order of day and zone."""
    frame = repeated(counting("day", FIRST_DAY, LAST_DAY), len(zones), "zone_id").with_columns(col.zone_id + 1)
    frame = in_force(frame, joined(territories, territory_demand, "territory"), "zone_id", "day", "territory_id")
    return frame.select("day", "zone_id", cents=policy(policies, "delivery_surcharge", scope_id=col.territory_id))
