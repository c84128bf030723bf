"""Memberships: their events, their bills, and the revenue that each paid term earns."""

import polars as pl
from polars import col, when

from fiveboro.generator.engine.clock import BUSINESS_DAY_STARTS, HOUR, MINUTE, day_number, instant_at, month_start
from fiveboro.generator.engine.dice import Dice
from fiveboro.generator.engine.facts import fact
from fiveboro.generator.engine.frames import Frame, attach, in_force, repeated
from fiveboro.generator.engine.ledger import booking
from fiveboro.generator.engine.plan import Chunk
from fiveboro.generator.world.mealtimes import waking_instant
from fiveboro.warehouse.timeline import EXTRACTED_ON

# From raising a charge that nothing holds up until its capture.
CAPTURE_SECONDS = 20
_BILLED = ["started", "trial_converted", "renewed", "plan_changed", "resumed", "recovered", "payment_failed"]
_REASONS = {"too_expensive": 52, "not_using_it": 20, "poor_service": 4, "moving_away": 9, "other": 15}


@fact
def subscription_events(membership_steps: Frame, chunk: Chunk, dice: Dice) -> Frame:
    """The billing run is over before any store opens. Someone who joins does so just before the order's quote."""
    roll = dice.by("subscription_id", "day")
    is_request = col.event == "cancel_requested"
    in_run = instant_at(col.day, BUSINESS_DAY_STARTS + 5 * MINUTE) + roll.between("queue", 0, 40 * MINUTE)
    events = membership_steps.with_columns(
        occurred_at=when(is_request)
        .then(waking_instant(col.day, roll.uniform("hour", 0.02, 1)))
        .otherwise((col.checkout_at - 58).fill_null(in_run)),
        reason=when(is_request).then(col.motive.fill_null(roll.choice("reason", _REASONS))),
    )
    return chunk.numbered(events, "event_id", "occurred_at", "subscription_id")


@fact
def membership_bills(
    subscription_events: Frame, membership_prices: Frame, habits: Frame, chunk: Chunk, dice: Dice
) -> Frame:
    bills = subscription_events.filter(col.event.is_in(_BILLED))
    bills = in_force(bills, membership_prices, "plan_id", "day", amount_cents="price_cents")
    bills = attach(bills, habits, "account_id", "^.*_method_id.*$").with_columns(
        attempted_at=col.occurred_at - CAPTURE_SECONDS, is_paid=col.event != "payment_failed"
    )
    # A declined bill is most often put right with the other card.
    prefers_second = dice.by("account_id").chance("new card", 0.65) | (col.event == "recovered")
    has_switched = (col.second_method_id_at < col.attempted_at) & prefers_second
    return chunk.numbered(bills, "billing_attempt_id").with_columns(
        method_id=when(has_switched).then("second_method_id").otherwise("first_method_id"),
        term_first_day=when(col.is_paid).then("day"),
        term_last_day=when(col.is_paid).then(col.due_day - 1),
    )


@fact
def membership_revenue(membership_bills: Frame) -> Frame:
    """What each paid term earns in each month, by its days. Rounding the running total leaves no cent over."""
    terms = membership_bills.filter("is_paid").select(
        "billing_attempt_id", "subscription_id", "plan_id", "amount_cents", "occurred_at", "^term_.*$"
    )
    days = col.term_last_day - col.term_first_day + 1
    months = repeated(terms, days // 28 + 2, "nth").with_columns(
        month=month_start(month_start(col.term_first_day) + col.nth * 31)
    )
    months = months.filter(col.month <= col.term_last_day.clip(upper_bound=day_number(EXTRACTED_ON))).with_columns(
        last_day=pl.min_horizontal(month_start(col.month, 1) - 1, "term_last_day")
    )

    def earned_before(day: pl.Expr) -> pl.Expr:
        return (2 * col.amount_cents * (day - col.term_first_day).clip(0) + days) // (2 * days)

    return months.with_columns(
        earned_cents=earned_before(col.last_day + 1) - earned_before(col.month),
        earned_at=pl.max_horizontal(instant_at(col.last_day, 23 * HOUR), col.occurred_at + MINUTE),
    )


@booking("mem_billing_attempts", debit={"amount": 1100}, credit={"amount": 2220})
def membership_billed(membership_bills: Frame) -> Frame:
    return membership_bills.filter("is_paid").select(
        "amount_cents", source_id="billing_attempt_id", at="occurred_at", product_line=pl.lit("membership")
    )


@booking("mem_billing_attempts", debit={"earned": 2220}, credit={"earned": 4200})
def membership_earned(membership_revenue: Frame) -> Frame:
    return membership_revenue.select(
        "earned_cents", source_id="billing_attempt_id", at="earned_at", product_line=pl.lit("membership")
    )
