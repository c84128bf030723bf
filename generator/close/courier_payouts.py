"""Paying couriers: instant cash-outs, weekly statements, their payouts, and those that the bank sends back."""

import polars as pl
from polars import col, lit, when

from fiveboro.generator.close.courier_bounces import with_destination
from fiveboro.generator.close.courier_pay import WEEK
from fiveboro.generator.engine.clock import (
    DAY,
    HOUR,
    LAST_DAY,
    MINUTE,
    business_day,
    instant_at,
    month_start,
    wall_clock,
)
from fiveboro.generator.engine.dice import Dice
from fiveboro.generator.engine.facts import fact
from fiveboro.generator.engine.frames import Frame, attach, joined, numbered, stack
from fiveboro.generator.engine.ledger import booking
from fiveboro.generator.world.banking_days import banking_day_after

_CASHOUT_FEE_CENTS = 149
_LEAST_CASHOUT_CENTS = 1_000
_EARNINGS = ("trip_pay_cents", "tip_cents", "quest_cents", "top_up_cents")


@fact
def courier_cashouts(
    courier_days: Frame, courier_time_days: Frame, courier_pay_periods: Frame, calendar: Frame, dice: Dice
) -> Frame:
    """After a day's work, a courier may draw the week's fares so far, unless something taken back is still owed.

    Some do so by habit. Anyone whose week has so far paid less than the minimum is short of money, and likely to.
    So is everyone in a month's last days, with the rent due.
    """
    roll = dice.by("courier_id", "day")
    frame = joined(courier_days, courier_time_days.select("courier_id", "day", "trip_seconds"), "courier_id", "day")
    frame = attach(frame, courier_pay_periods, "pay_period_id", "minimum_hourly_cents").with_columns(
        seconds=col.trip_seconds.fill_null(0).cum_sum().over(WEEK),
        extras=(col.tip_cents + col.correction_cents).cum_sum().over("courier_id"),
        fares=col.fare_cents.cum_sum().over(WEEK),
    )
    was_clear = (col.extras == col.extras.cum_max().clip(0)).shift(fill_value=True).over("courier_id")
    habit = dice.by("courier_id").choice("habit", {0.0: 45, 0.1: 25, 0.6: 30})
    is_short = col.fares * HOUR < col.seconds * col.minimum_hourly_cents
    is_rent_due = month_start(col.day, 1) - col.day <= 4
    draws = roll.chance("draws", when(is_short | is_rent_due).then(0.75).otherwise(habit))
    frame = frame.filter(was_clear, col.taken_back_cents == 0, col.fare_cents >= _LEAST_CASHOUT_CENTS, draws)
    frame = frame.with_columns(requested_at=col.finished_at + MINUTE + roll.about("wait", 12 * MINUTE, 0.9))
    # After New Year's Eve, some leave it until the morning.
    sleeps_first = (col.day == LAST_DAY) & roll.chance("sleeps first", 0.3)
    frame = frame.filter(business_day(col.requested_at) == col.day).with_columns(
        requested_at=when(sleeps_first).then(roll.time_on("morning", col.day + 1, 9, 13)).otherwise("requested_at")
    )
    frame = frame.select(
        *WEEK,
        "day",
        "requested_at",
        amount_cents=col.fares - col.fares.shift(fill_value=0).over(WEEK),
        fee_cents=lit(_CASHOUT_FEE_CENTS, pl.Int64),
        settles_on=banking_day_after(calendar, wall_clock(col.requested_at) // DAY),
    )
    frame = frame.with_columns(net_cents=col.amount_cents - col.fee_cents)
    return numbered(frame, "cashout_id", "requested_at", "courier_id")


@fact
def courier_statements(
    courier_earning_weeks: Frame,
    courier_top_ups: Frame,
    courier_cashouts: Frame,
    courier_pay_periods: Frame,
    courier_bank_accounts: Frame,
    dice: Dice,
) -> Frame:
    """`due_cents` is sent in the next period. If it comes back it is sent again, so work leaves two more statements."""
    frame = stack(
        courier_earning_weeks,
        courier_top_ups.select(*WEEK, top_up_cents="amount_cents"),
        courier_cashouts.select(*WEEK, cashed_out_cents="amount_cents"),
        *(courier_earning_weeks.select("courier_id", col.pay_period_id + later) for later in (1, 2)),
    )
    frame = attach(
        frame.group_by(WEEK).sum(),
        courier_pay_periods,
        "pay_period_id",
        "pay_date",
        issued_at=col.closed_at + HOUR,
        sent_at=instant_at(col.pay_date, 11 * HOUR),
    )
    frame = with_destination(frame, courier_bank_accounts, dice)

    def before(value: pl.Expr) -> pl.Expr:
        return when(col.courier_id == col.courier_id.shift()).then(value.shift()).otherwise(0)

    # What has reached the courier for good is the most that was ever owed in all at a payout that did not come back.
    bounces = col.return_reason.is_not_null()
    frame = frame.with_columns(owed=(pl.sum_horizontal(_EARNINGS) - col.cashed_out_cents).cum_sum().over("courier_id"))
    frame = frame.with_columns(received=(col.owed.clip(0) * ~bounces).cum_max().over("courier_id"))
    frame = frame.with_columns(closing_cents=col.owed - before(col.received))
    frame = frame.with_columns(due_cents=col.closing_cents.clip(0))
    frame = frame.with_columns(
        opening_cents=before(col.closing_cents),
        paid_out_cents=before(col.due_cents),
        returned_cents=before(col.due_cents * bounces),
    )
    has_moved = pl.any_horizontal(col(*_EARNINGS, "cashed_out_cents", "paid_out_cents") != 0)
    return numbered(frame.filter(has_moved), "statement_id", "pay_period_id", "courier_id")


@fact
def courier_payouts(courier_statements: Frame, calendar: Frame, dice: Dice) -> Frame:
    roll = dice.by("statement_id")
    back_on = banking_day_after(calendar, col.pay_date, roll.between("days", 1, 2))
    frame = courier_statements.filter(col.due_cents > 0).select(
        *WEEK,
        "statement_id",
        "bank_account_id",
        "sent_at",
        "return_reason",
        amount_cents="due_cents",
        returned_at=when(col.return_reason.is_not_null()).then(roll.time_on("hour", back_on, 9, 16)),
    )
    return numbered(frame, "payout_id")


@fact
def courier_payments(courier_payouts: Frame, courier_cashouts: Frame) -> Frame:
    """Every amount that reached a courier, with returns as negatives."""
    returns = courier_payouts.drop_nulls("returned_at")
    return stack(
        courier_payouts.select("courier_id", "amount_cents", paid_at="sent_at"),
        returns.select("courier_id", -col.amount_cents, paid_at="returned_at"),
        courier_cashouts.select("courier_id", amount_cents="net_cents", paid_at="requested_at"),
    )


@booking("earn_payouts", debit={"amount": 2010}, credit={"amount": 1010})
def courier_paid(courier_payouts: Frame) -> Frame:
    return courier_payouts.select("amount_cents", source_id="payout_id", at="sent_at")


@booking("earn_payout_returns", debit={"amount": 1010}, credit={"amount": 2010})
def courier_payout_returned(courier_payouts: Frame) -> Frame:
    return courier_payouts.drop_nulls("returned_at").select("amount_cents", source_id="payout_id", at="returned_at")


@booking("earn_instant_cashouts", debit={"fee": 2010}, credit={"fee": 4500})
def cashout_fee_charged(courier_cashouts: Frame) -> Frame:
    return courier_cashouts.select("fee_cents", source_id="cashout_id", at="requested_at", product_line=lit("delivery"))


@booking("earn_instant_cashouts", debit={"net": 2010}, credit={"net": 1010})
def cashout_settled(courier_cashouts: Frame) -> Frame:
    return courier_cashouts.select("net_cents", source_id="cashout_id", at=instant_at(col.settles_on, 9 * HOUR))
