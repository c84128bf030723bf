"""What planners expect of the year before it starts: from the size of the business, its payroll and its contracts."""

import polars as pl
from polars import col, lit, when

from fiveboro.generator.engine.dice import Dice
from fiveboro.generator.engine.facts import fact
from fiveboro.generator.engine.frames import Frame, joined, literal, stack
from fiveboro.generator.engine.plan import Size
from fiveboro.generator.world.books import EQUIPMENT
from fiveboro.generator.world.chart import combination, segments_of

# Account, cost centre, product line, whether it is planned by borough, and cents an order, positive for a debit.
_RATIOS = [
    (4000, "corporate", "delivery", True, -490.0),
    (4000, "corporate", "pickup", True, -27.0),
    (4100, "corporate", "delivery", True, -600.0),
    (4200, "corporate", "membership", False, -45.0),
    (4300, "sales", "advertising", True, -32.0),
    (4400, "corporate", "corporate", False, -1.2),
    (4500, "corporate", "delivery", False, -2.6),
    (4800, "corporate", "delivery", True, 68.0),
    (4800, "corporate", "pickup", True, 9.0),
    (4800, "marketing", "shared", False, 4.0),
    (4810, "corporate", "delivery", True, 36.0),
    (4810, "corporate", "pickup", True, 3.3),
    (4820, "support", "shared", False, 15.0),
    (4830, "corporate", "delivery", True, -16.5),
    (4830, "corporate", "pickup", True, -2.6),
    (5000, "operations", "delivery", True, 575.0),
    (5010, "operations", "delivery", True, 50.0),
    (5020, "operations", "delivery", True, 18.0),
    (5100, "corporate", "shared", False, 95.0),
    (5110, "risk", "shared", False, 16.0),
    (5200, "operations", "shared", True, 6.5),
    (6000, "marketing", "shared", False, 100.0),
    (6300, "finance", "shared", False, 2.0),
]
_WAGES, _BENEFITS, _DEPRECIATION = 6100, 6110, 6400
_PREPAID_AS = {"licenses": 6200, "insurance": 6230}
_RAISES_AND_BONUSES = 1.05
_EMPLOYER_TAXES, _HEALTH_PLAN_CENTS = 0.09, 690_000
_EQUIPMENT_LIFE_YEARS = 3


@fact
def december_plan(
    budget_versions: Frame,
    neighborhoods: Frame,
    office_seats: Frame,
    job_assignments: Frame,
    suppliers: Frame,
    opening_balances: Frame,
    size: Size,
    dice: Dice,
) -> Frame:
    """The year's total for each combination, positive for a debit. Every account and segment is a little misjudged."""
    is_known = col.recorded_at <= budget_versions["approved_at"].min()
    frame = stack(
        _trading(neighborhoods, size, dice),
        _people(office_seats, job_assignments.filter(is_known)),
        _contracts(suppliers, opening_balances),
    )
    frame = frame.select(
        combination_id=combination(col.account, segments_of(col.cost_center, col.borough_id, col.product_line)),
        year_cents=col.cents.round().cast(pl.Int64),
    )
    account, segment = dice.by(col.combination_id // 1_000), dice.by("combination_id")
    misjudged = account.skewed("account", 1, 0.04) * segment.skewed("segment", 1, 0.05)
    frame = frame.group_by("combination_id").sum().sort("combination_id")
    return frame.with_columns((col.year_cents * misjudged).cast(pl.Int64))


def _trading(neighborhoods: Frame, size: Size, dice: Dice) -> Frame:
    """Planning ratios, times a guess at the year's orders that leans to hope. Nobody plans the smallest segment."""
    ratios = literal("account cost_center product_line is_local order_cents", _RATIOS)
    boroughs = neighborhoods.group_by("borough_id", maintain_order=True).agg(col.demand.sum())
    boroughs = boroughs.select("borough_id", part=col.demand / col.demand.sum())
    local = ratios.filter("is_local").join(boroughs, how="cross")
    local = local.filter((col.product_line != "pickup") | (col.part > col.part.min()))
    frame = stack(local, ratios.filter(~col.is_local))
    orders = dice.by(col.account * 0).skewed("orders", 1.02 * size.orders, 0.03)
    return frame.with_columns(cents=col.order_cents * orders * col.part.fill_null(1))


def _people(office_seats: Frame, assignments: Frame) -> Frame:
    """Every seat is filled all year, at the mean cost of its department's present staff."""
    staff = assignments.filter(col.employee_id.is_last_distinct(), col.weekly_hours > 0)
    staff = staff.group_by("cost_center").agg(
        weekly_cents=(col.weekly_hours * col.hourly_cents).mean(), full_time=(col.weekly_hours == 40).mean()
    )
    frame = joined(staff, office_seats.group_by("cost_center").agg(seats=pl.len()), "cost_center")
    wages = col.seats * col.weekly_cents * 52 * _RAISES_AND_BONUSES
    benefits = wages * _EMPLOYER_TAXES + col.seats * col.full_time * _HEALTH_PLAN_CENTS
    return stack(
        frame.select("cost_center", account=_WAGES, cents=wages),
        frame.select("cost_center", account=_BENEFITS, cents=benefits),
    )


def _contracts(suppliers: Frame, opening_balances: Frame) -> Frame:
    """What each vendor is expected to bill. Equipment that is bought during the year wears for half of it."""
    is_equipment = col.account == EQUIPMENT
    bought = suppliers.filter(col.yearly_cents > 0).select(
        account=when(is_equipment)
        .then(_DEPRECIATION)
        .otherwise(col.category.replace_strict(_PREPAID_AS, default=col.account)),
        cost_center=when(~is_equipment).then("cost_center"),
        cents=when(is_equipment).then(col.yearly_cents / 2 / _EQUIPMENT_LIFE_YEARS).otherwise("yearly_cents"),
    )
    owned = opening_balances.filter(is_equipment)
    return stack(bought, owned.select(col.cents / _EQUIPMENT_LIFE_YEARS, account=lit(_DEPRECIATION)))
