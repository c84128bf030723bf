"""How companies pay their invoices. Habits are dealt in turn, so that even a short list of companies has each."""

import polars as pl
from polars import col, lit, when

from fiveboro.generator.engine.clock import FIRST_DAY, month_start
from fiveboro.generator.engine.dice import Dice
from fiveboro.generator.engine.frames import Frame, joined, literal

_COMPANIES_IN_A_ROUND = 40
# A company's turn, its habit, its terms, its usual days late, the month that it signs in if that is this year,
# and the month whose invoice it first fails to pay.
_HABITS = [
    (1, "arrears", 30, 0, None, 5),
    (2, "arrears", 30, 0, None, 6),
    (3, "arrears", 30, 0, None, 7),
    (4, "monthly_run", 15, 15, None, 3),
    (5, "cent_short", 15, 0, None, None),
    (6, "last_day", 15, 30, None, None),
    (7, "steady", 28, 20, None, None),
    (12, "haggles", 30, -2, None, None),
    (13, "steady", 28, 0, 9, None),
    (14, "cent_short", 15, 0, 10, None),
]
# Enough staff to be invoiced every month.
_LEAST_HEFT = 1.5
_PILOT_HEFT = 0.15


def with_habits(companies: Frame, roll: Dice) -> Frame:
    """`slowness_days` is how long after the due date a company usually pays. One with no `habit` is irregular."""
    habits = literal("turn habit payment_terms_days slowness_days signs_in lapses_in", _HABITS)
    frame = joined(companies.with_columns(turn=col.slot % _COMPANIES_IN_A_ROUND * ~col.is_pilot), habits, "turn")
    slowness = when(roll.chance("slow", 0.3)).then(roll.between("slowness", 10, 50)).otherwise(-4)
    established = when(col.habit.is_not_null()).then(FIRST_DAY - roll.between("age", 20, 700))
    return frame.with_columns(
        col.payment_terms_days.fill_null(roll.choice("terms", {15: 2, 28: 1, 30: 5, 45: 2})),
        col.slowness_days.fill_null(slowness),
        created_day=pl.coalesce(_first_day_of(col.signs_in) + roll.between("start", 1, 4), established, "created_day"),
        lapse_month=_first_day_of(col.lapses_in),
        heft=when("is_pilot")
        .then(_PILOT_HEFT)
        .otherwise(roll.skewed("heft", 1, 0.8).clip(_LEAST_HEFT * col.habit.is_not_null())),
    ).drop("turn", "signs_in", "lapses_in")


def _first_day_of(month_number: pl.Expr) -> pl.Expr:
    return month_start(lit(FIRST_DAY) + (month_number - 1) * 31)
