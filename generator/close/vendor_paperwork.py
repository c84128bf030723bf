"""What follows a vendor's bill: a copy that is keyed in again, or a credit note."""

import polars as pl
from polars import col, when

from fiveboro.generator.engine.clock import LAST_DAY, day_number
from fiveboro.generator.engine.dice import Dice
from fiveboro.generator.engine.frames import Frame, stack
from fiveboro.generator.world.banking_days import banking_day_from

BILL = ("supplier_id", "bill")
CLOSELY_WATCHED = ["rent", "advertising", "licenses", "insurance", "equipment"]
NUMBER_STYLES = 4
_FEWEST_DUPLICATES = 12
_REMINDER_DAYS = [day_number(day) for day in ("2024-04-30", "2024-07-31", "2024-10-31")]


def duplicates_of(bills: Frame, calendar: Frame, dice: Dice) -> Frame:
    """The system refuses a number that it already has, so only a copy that is typed differently gets in."""
    bill = dice.by(*BILL)
    is_easy_to_miss = ~col.category.is_in(CLOSELY_WATCHED) & (col.billing != "weekly")
    candidates = bills.filter(is_easy_to_miss, col.entered_day < LAST_DAY - 60, col.overbilled_cents == 0)
    wariness = bill.uniform("resent") * pl.len().over("supplier_id") * when(col.twin_id.is_null()).then(4).otherwise(1)
    resent = candidates.filter(wariness.rank("ordinal") <= max(_FEWEST_DUPLICATES, len(bills) // 70)).with_columns(
        entered_day=banking_day_from(calendar, col.entered_day + 1 + bill.about("resent after", 9, 0.7).clip(0, 40))
    )
    return stack(resent, *(_reminders(bills, day) for day in _REMINDER_DAYS)).with_columns(
        is_duplicate=True,
        has_order=False,
        style=(col.style + bill.between("retyped", 1, NUMBER_STYLES - 1)) % NUMBER_STYLES,
    )


def _reminders(bills: Frame, day: int) -> Frame:
    """Every three months, a firm that bills weekly sends its latest overdue bill again. Its bills all look alike."""
    overdue = bills.filter(col.invoice_day + col.terms_days < day, col.entered_day < day, billing="weekly")
    return overdue.filter(col.supplier_id.is_last_distinct()).with_columns(entered_day=day)


def credit_notes_of(bills: Frame, calendar: Frame, dice: Dice) -> Frame:
    """A note bears its invoice's number. That for a standing order comes with the next bill, and bears that one's."""
    bill = dice.by(*BILL)
    standing = bills.filter("is_standing").with_columns(col("invoice_day", "serial").shift(-1).over("supplier_id"))
    contested = bills.filter(~col.is_standing, bill.chance("contested", 0.55)).with_columns(
        invoice_day=col.entered_day + bill.between("agreed", 3, 20)
    )
    notes = stack(standing.drop_nulls("serial"), contested).filter(col.overbilled_cents > 0)
    return notes.with_columns(
        is_credit=True,
        total_cents=-col.overbilled_cents,
        entered_day=banking_day_from(calendar, col.invoice_day + ~col.is_standing),
    )
