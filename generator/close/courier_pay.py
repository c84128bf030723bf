"""A courier's week: the quests taken up and won, and the top-ups that the city's minimum pay rule calls for."""

import polars as pl
from polars import col, lit

from fiveboro.generator.engine.clock import HOUR, day_number, instant_at
from fiveboro.generator.engine.dice import Dice
from fiveboro.generator.engine.facts import fact
from fiveboro.generator.engine.frames import Frame, attach, joined, numbered, stack
from fiveboro.generator.engine.ledger import booking
from fiveboro.generator.world.pay_terms import pay_period, quest_round

WEEK = ("courier_id", "pay_period_id")
# In the periods that ended on these days, the top-up run passed over whoever had cashed out during the week.
_FAULTY_RUNS = day_number("2024-06-09"), day_number("2024-09-29")


@fact
def courier_days(courier_earning_days: Frame) -> Frame:
    days = courier_earning_days.group_by("courier_id", "day").agg(
        col("trips", "^.*_cents$").sum(), col.finished_at.max()
    )
    return days.sort("courier_id", "day").with_columns(pay_period_id=pay_period(col.day))


@fact
def quest_enrollments(courier_days: Frame, couriers: Frame, quests: Frame, dice: Dice) -> Frame:
    """Those who mean to work enough are likelier to opt in. Some who worked just before opt in and stay home."""
    roll = dice.by("courier_id", "round")
    worked = courier_days.filter(col.trips > 0).select("courier_id", "trips", round=quest_round(col.day))
    frame = stack(worked, worked.with_columns(col("round") + 1, trips=0)).group_by("courier_id", "round").sum()
    frame = attach(frame, couriers, "courier_id", "borough_id", "first_day", "last_day", "suspended_day", "resumed_day")
    frame = frame.join(quests.drop("name", "borough"), on=["borough_id", "round"]).filter(
        col.first_day < col.starts_on - 2,
        col.last_day >= col.starts_on,
        ~col.starts_on.is_between("suspended_day", col.resumed_day + 2).fill_null(False),
        roll.chance("opts in", 0.2 + 0.5 * (col.trips / col.target_trips).clip(0, 1)),
    )
    opted_at = roll.time_on("hour", col.starts_on - roll.between("days ahead", 1, 2), 10, 24)
    frame = frame.with_columns(enrolled_at=opted_at, judged_at=instant_at(col.ends_on + 1, 6 * HOUR))
    return numbered(frame, "enrollment_id", "enrolled_at", "quest_id", "courier_id")


@fact
def quest_awards(quest_enrollments: Frame) -> Frame:
    return quest_enrollments.filter(col.trips >= col.target_trips).with_columns(
        amount_cents="bonus_cents", awarded_at="judged_at"
    )


@fact
def courier_earning_weeks(courier_days: Frame, quest_awards: Frame) -> Frame:
    frame = stack(
        courier_days.select(*WEEK, "trips", "tip_cents", trip_pay_cents=col.fare_cents + col.correction_cents),
        quest_awards.select(*WEEK, quest_cents="amount_cents"),
    )
    return frame.group_by(WEEK).sum()


@fact
def courier_work_weeks(
    courier_time_days: Frame, courier_earning_weeks: Frame, courier_cashouts: Frame, courier_pay_periods: Frame
) -> Frame:
    """The standard method: each courier's own trip time first, then what the whole fleet's time still lacks."""
    frame = courier_time_days.group_by("courier_id", pay_period_id=pay_period(col.day)).agg(
        col("^.*_seconds$").sum(), days_worked=col.day.n_unique()
    )
    frame = joined(frame.sort("pay_period_id", "courier_id"), courier_earning_weeks, *WEEK)
    frame = joined(frame, courier_cashouts.group_by(WEEK).agg(cashouts=pl.len()), *WEEK)
    frame = attach(frame, courier_pay_periods, "pay_period_id", "ends_on", "closed_at", "minimum_hourly_cents")
    frame = frame.with_columns(col("trips", "trip_pay_cents", "quest_cents", "tip_cents").fill_null(0))
    earned = col.trip_pay_cents + col.quest_cents
    shortfall = (_minimum_for(col.trip_seconds) - earned).clip(0)
    is_passed_over = col.ends_on.is_between(*_FAULTY_RUNS) & col.cashouts.is_not_null()
    frame = frame.with_columns(
        individual_cents=shortfall * ~is_passed_over, missed_top_up_cents=shortfall * is_passed_over
    )
    frame = frame.with_columns(
        fleet_seconds=(col.trip_seconds + col.on_call_seconds).sum().over("pay_period_id"),
        fleet_pay_cents=(earned + col.individual_cents).sum().over("pay_period_id"),
        weight=col.on_call_seconds * (col.missed_top_up_cents == 0),
    )
    # Differences of a rounded running total add up to the pool exactly. Its products outgrow 64 bits in a large fleet.
    pool = (_minimum_for(col.fleet_seconds) - col.fleet_pay_cents).clip(0).cast(pl.Int128)
    running, whole = col.weight.cum_sum().over("pay_period_id"), col.weight.sum().over("pay_period_id").clip(1)
    fleet_share = pool * running // whole - pool * (running - col.weight) // whole
    return frame.with_columns(fleet_cents=fleet_share.cast(pl.Int64))


def _minimum_for(seconds: pl.Expr) -> pl.Expr:
    return (seconds * col.minimum_hourly_cents + HOUR - 1) // HOUR


@fact
def courier_top_ups(courier_work_weeks: Frame) -> Frame:
    parts = (
        courier_work_weeks.select(*WEEK, requirement=lit(test), amount_cents=f"{test}_cents", credited_at="closed_at")
        for test in ("individual", "fleet")
    )
    frame = stack(*parts).filter(col.amount_cents > 0)
    return numbered(frame, "adjustment_id", "pay_period_id", "requirement", "courier_id")


@booking("earn_quest_awards", debit={"amount": 5010}, credit={"amount": 2010})
def quest_bonus_earned(quest_awards: Frame) -> Frame:
    return _delivery_costs(quest_awards, "enrollment_id", "awarded_at")


@booking("earn_minimum_pay_adjustments", debit={"amount": 5020}, credit={"amount": 2010})
def minimum_pay_topped_up(courier_top_ups: Frame, couriers: Frame) -> Frame:
    frame = attach(courier_top_ups, couriers, "courier_id", "borough_id")
    return _delivery_costs(frame, "adjustment_id", "credited_at")


def _delivery_costs(frame: Frame, source_id: str, at: str) -> Frame:
    return frame.select(
        "amount_cents",
        "borough_id",
        source_id=source_id,
        at=at,
        cost_center=lit("operations"),
        product_line=lit("delivery"),
    )
