"""Bills as the payables clerks key them in, a few of them twice, and their payment."""

import polars as pl
from polars import col, lit, when

from fiveboro.generator.close.vendor_paperwork import (
    BILL,
    CLOSELY_WATCHED,
    NUMBER_STYLES,
    credit_notes_of,
    duplicates_of,
)
from fiveboro.generator.engine.clock import HOUR, instant_at, iso_weekday
from fiveboro.generator.engine.dice import Dice
from fiveboro.generator.engine.facts import fact
from fiveboro.generator.engine.frames import Frame, attach, joined, numbered, stack
from fiveboro.generator.world.banking_days import banking_day_from
from fiveboro.generator.world.books import EXTRACT_DAY

_THURSDAY = 4


@fact
def vendor_invoices(
    billed_lines: Frame, suppliers: Frame, vendor_records: Frame, lasting_staff: Frame, calendar: Frame, dice: Dice
) -> Frame:
    """`original_id` is the invoice that a credit note corrects, or that a duplicate repeats."""
    entry = dice.by(*BILL, "is_duplicate", "is_credit")
    bills = _bills(billed_lines, suppliers, calendar, dice)
    twins = vendor_records.filter(col.vendor_id != col.supplier_id)
    bills = joined(bills, twins.select("supplier_id", twin_id="vendor_id", twin_at="created_at"), "supplier_id")
    frame = stack(bills, duplicates_of(bills, calendar, dice), credit_notes_of(bills, calendar, dice))
    # The day's credit notes are keyed in before its invoices.
    entered_at = when(col.is_credit).then(entry.time_on("note", col.entered_day, 9, 10))
    frame = frame.filter(col.entered_day <= EXTRACT_DAY).with_columns(
        entered_at=entered_at.otherwise(entry.time_on("entered", col.entered_day, 10, 18))
    )
    frame = numbered(frame, "invoice_id", "entered_at", *BILL, "is_duplicate")

    heads = lasting_staff.filter(place=0).select("cost_center", approved_by="employee_id")
    clerks = lasting_staff.filter(col.cost_center == "finance", col.place > 0)["employee_id"]
    under_twin = (col.twin_at < col.entered_at) & ~col.has_order & entry.chance("twin", 0.35 + 0.35 * col.is_duplicate)
    return joined(frame, heads, "cost_center").with_columns(
        vendor_id=when(under_twin).then("twin_id").otherwise("supplier_id"),
        invoice_number=_typed_number(),
        document_type=when(col.is_credit).then(lit("credit_note")).otherwise(lit("invoice")),
        original_id=when(col.is_credit | col.is_duplicate).then(col.invoice_id.min().over(BILL)),
        due_day=when(~col.is_credit).then(col.invoice_day + col.terms_days),
        entered_by=entry.pick("clerk", clerks),
    )


def _bills(billed_lines: Frame, suppliers: Frame, calendar: Frame, dice: Dice) -> Frame:
    firm, bill = dice.by("supplier_id"), dice.by(*BILL)
    frame = billed_lines.group_by(*BILL, "invoice_day", "is_standing").agg(
        total_cents=col.amount_cents.sum(),
        has_order=col.receipt_id.is_not_null().any(),
        overbilled_cents=((col.amount_cents - col.matched_cents) * col.receipt_id.is_not_null()).sum(),
    )
    terms = "category", "cost_center", "billing", "is_linked", "terms_days", "payment_method"
    frame = attach(frame, suppliers, "supplier_id", *terms)
    # A vendor's numbers jump, because it has other customers.
    issued = bill.between("others", 1, 40).cum_sum().over("supplier_id")
    usual_style, any_style = (roll.between("style", 0, NUMBER_STYLES - 1) for roll in (firm, bill))
    is_automatic = col.is_linked | col.is_standing
    longest_wait = when(is_automatic).then(0).when(col.category.is_in(CLOSELY_WATCHED)).then(6).otherwise(45)
    return frame.sort("supplier_id", "invoice_day", "bill").with_columns(
        serial=firm.between("first number", 1_000, 60_000) + issued,
        style=when(bill.chance("as usual", 0.7)).then(usual_style).otherwise(any_style),
        entered_day=banking_day_from(
            calendar, col.invoice_day + bill.about("in the tray", 4, 0.9).clip(0, longest_wait)
        ),
        is_duplicate=False,
        is_credit=False,
    )


def _typed_number() -> pl.Expr:
    prefix = col.style.replace_strict({0: "INV-", 1: "INV", 2: "#", 3: ""})
    digits = col.serial.cast(pl.String)
    number = prefix + when(col.style < 2).then(digits.str.zfill(6)).otherwise(digits)
    return when(col.is_credit).then("CN-" + digits).otherwise(number)


@fact
def vendor_invoice_lines(billed_lines: Frame, vendor_invoices: Frame) -> Frame:
    """A duplicate is keyed without its purchase order. A credit note gives back what a line overbilled."""
    headers = vendor_invoices.select(*BILL, "invoice_id", "entered_at", "is_duplicate", "is_credit")
    frame = billed_lines.with_row_index("row").join(headers, on=BILL)
    excess = col.amount_cents - col.matched_cents
    frame = stack(
        frame.filter(~col.is_credit, ~col.is_duplicate),
        frame.filter("is_duplicate").drop("receipt_id", "order_line_id").with_columns(matched_cents=0),
        frame.filter("is_credit", excess > 0).with_columns(
            description="Overbilled: " + col.description,
            quantity=1,
            unit_cents=-excess,
            amount_cents=-excess,
            matched_cents=0,
        ),
    )
    return numbered(frame, "invoice_line_id", "invoice_id", "row")


@fact
def vendor_payments(vendor_invoices: Frame, calendar: Frame, dice: Dice) -> Frame:
    """Thursday's run pays what falls due within the week, net of credit notes. Some invoices miss a run or more."""
    roll = dice.by("invoice_id")
    credits = vendor_invoices.filter("is_credit").select(
        invoice_id="original_id", credit_cents="total_cents", credited_day="entered_day"
    )
    frame = joined(vendor_invoices.filter(~col.is_credit), credits, "invoice_id")
    ready = pl.max_horizontal(col.due_day - 6, col.entered_day + 1, col.credited_day + 1)
    ready += roll.choice("held", {0: 82, 7: 11, 14: 5, 28: 2})
    frame = frame.with_columns(paid_day=banking_day_from(calendar, ready + (_THURSDAY - iso_weekday(ready)) % 7))
    frame = frame.filter(col.paid_day <= EXTRACT_DAY).with_columns(
        amount_cents=col.total_cents + col.credit_cents.fill_null(0), paid_at=instant_at(col.paid_day, 11 * HOUR)
    )
    return numbered(frame, "payment_id", "paid_at", "invoice_id")
