"""Changes to a store's balance that come from no sale."""

import polars as pl
from polars import col, lit, when

from fiveboro.generator.engine.clock import FIRST_DAY, business_day, month_start
from fiveboro.generator.engine.dice import Dice
from fiveboro.generator.engine.facts import fact
from fiveboro.generator.engine.frames import Frame, attach, counting, in_force, numbered, share, stack
from fiveboro.generator.engine.ledger import booking
from fiveboro.generator.world.payout_holds import on_weekday, staff

_COOKED_FOOD_BPS = 8_000
_TABLET_CENTS = 19_900
_DAYS_TO_RETURN_A_TABLET = 14


@fact
def store_adjustments(
    true_up_parts: Frame,
    cooked_cancellations: Frame,
    store_week_parts: Frame,
    order_channels: Frame,
    stores: Frame,
    employees: Frame,
    dice: Dice,
) -> Frame:
    """Goodwill goes mostly to stores that have just been charged for errors, and only tablets get broken."""
    week, roll = dice.by("store_id", "week"), dice.by("store_id", "day", "contract_id", "order_id", "amount_cents")
    true_ups = true_up_parts.group_by("contract_id", "store_id", "recorded_at").agg(col.extra_cents.sum())
    weeks = store_week_parts.group_by("store_id", "week").agg(col("orders", "error_charge_cents").sum())
    weeks = weeks.filter(col.orders > 0).with_columns(day=col.week + week.between("day", 6, 10))
    weeks = in_force(weeks, order_channels, "store_id", "day", "channel")
    frame = stack(
        true_ups.select(
            "store_id",
            "contract_id",
            adjustment_type=lit("commission_true_up"),
            amount_cents=-col.extra_cents,
            day=business_day(col.recorded_at),
        ),
        cooked_cancellations.select(
            "store_id",
            "order_id",
            "day",
            adjustment_type=lit("cancelled_food"),
            amount_cents=share(col.subtotal_cents, _COOKED_FOOD_BPS),
        ),
        weeks.filter(week.chance("goodwill", when(col.error_charge_cents > 0).then(0.03).otherwise(0.004))).select(
            "store_id",
            "day",
            adjustment_type=lit("goodwill"),
            amount_cents=week.about("gesture", 5, 0.6).clip(2) * 500,
        ),
        weeks.filter(week.chance("broken", 0.004), channel="tablet").select(
            "store_id",
            "day",
            adjustment_type=lit("equipment"),
            amount_cents=-week.choice("part", {2_500: 3, 8_900: 3, _TABLET_CENTS: 4}),
        ),
        _unreturned_tablets(stores, order_channels, dice),
    ).filter(col.amount_cents != 0)
    finance, operations = (roll.pick("clerk", staff(employees, team)) for team in ("finance", "operations"))
    frame = attach(frame, stores, "store_id", "borough_id").with_columns(
        recorded_at=roll.time_on("at", on_weekday(col.day + roll.between("backlog", 1, 4))),
        entered_by=when(col.contract_id.is_not_null()).then(finance).otherwise(operations),
    )
    return numbered(frame, "adjustment_id", "recorded_at", "store_id", "adjustment_type", "order_id", "amount_cents")


def _unreturned_tablets(stores: Frame, order_channels: Frame, dice: Dice) -> Frame:
    """A count in the last week of every second month finds the tablets that closed stores have kept."""
    counts = counting("nth", 1, 6).select(month_start(FIRST_DAY + 62 * col.nth) - 7).to_series()
    closed = stores.select("store_id", day=col.closed_day + _DAYS_TO_RETURN_A_TABLET).filter(col.day <= counts[-1])
    closed = in_force(closed, order_channels, "store_id", "day", "channel")
    return closed.filter(dice.by("store_id").chance("kept", 0.8), channel="tablet").select(
        "store_id",
        day=lit(counts).gather(lit(counts).search_sorted(col.day)),
        adjustment_type=lit("equipment"),
        amount_cents=lit(-_TABLET_CENTS, pl.Int64),
    )


@booking("stl_adjustments", debit={"amount": 4000}, credit={"amount": 2000})
def commission_trued_up(store_adjustments: Frame) -> Frame:
    return store_adjustments.drop_nulls("contract_id").with_columns(source_id="adjustment_id", at="recorded_at")


@booking("stl_adjustments", debit={"amount": 5200}, credit={"amount": 2000})
def store_adjusted(store_adjustments: Frame) -> Frame:
    return store_adjustments.filter(col.contract_id.is_null()).with_columns(
        source_id="adjustment_id", at="recorded_at", cost_center=lit("operations")
    )
