"""Stores' weekly statements, and the transfers that they release."""

import polars as pl
from polars import col, lit, when

from fiveboro.generator.engine.clock import DAY, HOUR, business_day, day_number, instant_at, week_of
from fiveboro.generator.engine.dice import Dice
from fiveboro.generator.engine.facts import fact
from fiveboro.generator.engine.frames import Frame, attach, joined, latest, numbered, repeated, stack
from fiveboro.generator.engine.ledger import booking
from fiveboro.generator.world.banking_days import banking_day_after

# The last week whose statement is issued before the extract.
_LAST_WEEK = day_number("2025-01-20")
_DEDUCTIONS = ("discount_cents", "commission_cents", "removed_cents", "error_charge_cents", "ad_charge_cents")


@fact
def store_weeks(store_week_parts: Frame, store_adjustments: Frame, ad_charges: Frame) -> Frame:
    """Every week of each store from its first entry on, quiet or not, in order."""
    parts = stack(
        store_week_parts,
        store_adjustments.select(
            "store_id", week=week_of(business_day(col.recorded_at)), adjustment_cents="amount_cents"
        ),
        ad_charges.select("store_id", week=week_of(business_day(col.charged_at)), ad_charge_cents="amount_cents"),
    ).filter(col.week <= _LAST_WEEK)
    totals = parts.group_by("store_id", "week").agg(col("orders", "^.*_cents$").sum())
    firsts = totals.group_by("store_id").agg(col.week.min()).sort("store_id")
    grid = repeated(firsts, (_LAST_WEEK - col.week) // 7 + 1, "nth").select("store_id", week=col.week + 7 * col.nth)
    return joined(grid, totals, "store_id", "week").fill_null(0)


@fact
def store_statements(
    store_weeks: Frame,
    known_owners: Frame,
    merchant_bank_accounts: Frame,
    payout_holds: Frame,
    calendar: Frame,
    dice: Dice,
) -> Frame:
    """A positive balance is paid unless it is held. A transfer that bounces is back in time for the next statement."""
    weeks = store_weeks.select(col.week.unique()).with_columns(
        issued_at=instant_at(col.week + 7, 6 * HOUR),
        sent_at=instant_at(banking_day_after(calendar, col.week + 7), 8 * HOUR),
        returned_at=instant_at(banking_day_after(calendar, col.week + 7, 3), 11 * HOUR),
    )
    frame = latest(joined(store_weeks, weeks, "week"), known_owners, "store_id", "issued_at", "known_from", "entity_id")
    account = ("bank_account_id", "fingerprint", "purpose", "closed_at")
    frame = latest(frame, merchant_bank_accounts, "entity_id", "sent_at", "added_at", *account)
    holds = payout_holds.join(weeks, how="cross").filter(col.issued_at.is_between(col.placed_at, col.lifted_at, "left"))
    frame = joined(frame, holds.select("store_id", "week", is_held=True).unique(), "store_id", "week")
    # A levy freezes the account at the bank too, which is a week slower to free it.
    levies = payout_holds.filter(reason="tax_levy").join(weeks, how="cross")
    levies = levies.filter((col.issued_at - col.lifted_at).is_between(0, 7 * DAY, "left"))
    frame = joined(frame, levies.select("store_id", "week", is_levied=True).unique(), "store_id", "week")
    frame = frame.with_columns(
        col.is_held.fill_null(False),
        return_reason=when(col.purpose == "mistyped")
        .then(lit("no_account"))
        .when(col.closed_at < col.sent_at)
        .then(lit("account_closed"))
        .when(col.is_levied | dice.by("bank_account_id", "week").chance("frozen", 0.002))
        .then(lit("account_frozen")),
        to_date=(col.sales_cents + col.adjustment_cents - pl.sum_horizontal(_DEDUCTIONS)).cum_sum().over("store_id"),
    )
    # What a store has received is the most that it had earned by any week whose transfer went through.
    goes_through = ~col.is_held & col.return_reason.is_null()
    received = (col.to_date * goes_through).clip(0).cum_max().shift(fill_value=0).over("store_id")
    frame = frame.with_columns(due=col.to_date - received).with_columns(payout_cents=col.due.clip(0) * ~col.is_held)
    frame = frame.with_columns(closing_cents=col.due - col.payout_cents).with_columns(
        opening_cents=col.closing_cents.shift(fill_value=0).over("store_id"),
        returned_cents=(col.payout_cents * col.return_reason.is_not_null()).shift(fill_value=0).over("store_id"),
    )
    frame = frame.filter(pl.any_horizontal(col("^.*_cents$") != 0))
    return numbered(frame, "statement_id", "week", "store_id").with_columns(week_start="week", week_end=col.week + 6)


@fact
def store_payouts(store_statements: Frame, stores: Frame) -> Frame:
    frame = attach(store_statements.filter(col.payout_cents > 0), stores, "store_id", "borough_id")
    return numbered(frame, "payout_id").with_columns(
        amount_cents="payout_cents",
        returned_at=when(col.return_reason.is_not_null()).then("returned_at"),
        is_diverted=col.purpose == "diverted",
    )


@booking("stl_payouts", debit={"amount": 2000}, credit={"amount": 1010})
def store_paid(store_payouts: Frame) -> Frame:
    return store_payouts.select("amount_cents", "borough_id", source_id="payout_id", at="sent_at")


@booking("stl_payout_returns", debit={"amount": 1010}, credit={"amount": 2000})
def store_payout_returned(store_payouts: Frame) -> Frame:
    returned = store_payouts.drop_nulls("returned_at")
    return returned.select("amount_cents", "borough_id", source_id="payout_id", at="returned_at")
