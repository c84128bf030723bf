"""When companies pay their invoices, and in what parts."""

import polars as pl
from polars import col, when

from fiveboro.generator.days.allowances import CREDITED_AT
from fiveboro.generator.engine.clock import business_day, month_start
from fiveboro.generator.engine.dice import Dice
from fiveboro.generator.engine.facts import fact
from fiveboro.generator.engine.frames import Frame, share, stack
from fiveboro.generator.world.banking_days import banking_day_after, banking_day_from
from fiveboro.generator.world.books import EXTRACT_DAY

# From the start of the first month that a company leaves unpaid to the day on which it clears its arrears.
_ARREARS_DAYS = 212


@fact
def company_instalments(company_bills: Frame, calendar: Frame, dice: Dice) -> Frame:
    bills = company_bills.with_columns(
        owed_cents=col.allowances_cents + col.fee_cents - col.credited_cents - col.waived_cents
    )
    bills = stack(_irregular(bills.filter(col.habit.is_null()), dice), _habitual(bills.drop_nulls("habit"), calendar))
    parts = stack(
        bills.select("invoice_id", "company_id", "day", amount_cents="first_cents"),
        bills.select("invoice_id", "company_id", day="rest_day", amount_cents=col.owed_cents - col.first_cents),
    ).filter(col.amount_cents > 0, col.day <= EXTRACT_DAY)
    parts = parts.with_columns(day=banking_day_from(calendar, col.day))
    return parts.group_by("invoice_id", "company_id", "day").agg(col.amount_cents.sum())


def _irregular(bills: Frame, dice: Dice) -> Frame:
    """An invoice may be held over to the next one's payment, paid in two parts, or never paid in full."""
    roll = dice.by("invoice_id")
    usual_day = col.due_day + col.slowness_days + roll.about("dawdle", 5, 0.9) - 5
    bills = bills.with_columns(day=pl.max_horizontal(usual_day, business_day(CREDITED_AT) + 1))
    part = share(col.owed_cents, roll.between("part", 40, 90), 100)
    bills = bills.filter(~roll.chance("ignored", 0.04 * (col.slowness_days > 0))).with_columns(
        day=when(roll.chance("held over", 0.13)).then(_next_payment_day()).otherwise("day"),
        first_cents=when(roll.chance("short", 0.1)).then(part).otherwise("owed_cents"),
    )
    return bills.with_columns(
        rest_day=when(roll.chance("made up", 0.85)).then(col.day + roll.between("chased", 10, 50))
    )


def _habitual(bills: Frame, calendar: Frame) -> Frame:
    """A monthly run pays on the first, and has lost one invoice. A payer whose own sum comes a cent short makes that
    up the next time. One that takes all the grace it can pays on the last banking day within it."""
    usual_day = col.due_day + col.slowness_days
    is_in_arrears = (col.habit == "arrears") & (col.month >= col.lapse_month)
    day = (
        when(is_in_arrears)
        .then(pl.max_horizontal(usual_day, col.lapse_month + _ARREARS_DAYS))
        .when(col.habit == "monthly_run")
        .then(month_start(col.due_day, 1))
        .when(col.habit == "last_day")
        .then(banking_day_after(calendar, usual_day, 0))
        .otherwise(usual_day)
    )
    bills = bills.filter((col.habit != "monthly_run") | (col.month != col.lapse_month)).with_columns(
        day=day, first_cents=(col.owed_cents - (col.habit == "cent_short")).clip(0)
    )
    return bills.with_columns(rest_day=_next_payment_day())


def _next_payment_day() -> pl.Expr:
    return col.day.shift(-1).over("company_id").fill_null(col.day + 30)
