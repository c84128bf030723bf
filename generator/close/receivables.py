"""What companies are invoiced each month, and the receipts that are applied to it."""

import polars as pl
from polars import col, lit, when

from fiveboro.generator.days.allowances import CREDITED_AT, INVOICED_AT
from fiveboro.generator.engine.clock import business_day, month_start
from fiveboro.generator.engine.dice import Dice
from fiveboro.generator.engine.facts import fact
from fiveboro.generator.engine.frames import Frame, attach, joined, numbered, share, stack
from fiveboro.generator.engine.ledger import booking

_WARNING_TERMS_DAYS = 15
_CORPORATE = lit("corporate").alias("product_line")


@fact
def company_bills(company_invoice_parts: Frame, companies: Frame, dice: Dice) -> Frame:
    """A company's month. The more of its orders drew a complaint, the likelier we are to waive some of the fee."""
    roll = dice.by("invoice_id")
    months = company_invoice_parts.group_by("invoice_id", "company_id", "month").agg(pl.all().sum()).sort("invoice_id")
    terms = "service_fee_bps", "payment_terms_days", "slowness_days", "habit", "lapse_month"
    months = attach(months, companies, "company_id", *terms)
    months = months.with_columns(fee_cents=share(col.allowances_cents, col.service_fee_bps), issued_at=INVOICED_AT)
    is_waived = col.habit.eq_missing("haggles") | roll.chance("waived", 0.03 + 1.5 * col.troubled / col.orders)
    # The first invoice after another has gone a month overdue is a warning, on short terms.
    is_warning = (col.habit == "arrears") & (col.month == month_start(col.lapse_month, 2))
    days_to_pay = when(is_warning).then(_WARNING_TERMS_DAYS).otherwise("payment_terms_days")
    return months.with_columns(
        waived_cents=share(col.fee_cents, roll.choice("part", {5_000: 1, 10_000: 1})) * is_waived,
        due_day=business_day(col.issued_at) + days_to_pay,
    )


@fact
def company_invoices(company_bills: Frame) -> Frame:
    """Invoices, and credit memos with negative amounts."""
    shared = "company_id", "month"
    invoices = company_bills.select(
        *shared, "invoice_id", "allowances_cents", "fee_cents", "issued_at", "due_day", document_type=lit("invoice")
    )
    memos = company_bills.filter(col.credited_cents + col.waived_cents > 0).select(
        *shared,
        invoice_id=col.invoice_id + 1,
        credited_invoice_id="invoice_id",
        allowances_cents=-col.credited_cents,
        fee_cents=-col.waived_cents,
        issued_at=CREDITED_AT,
        document_type=lit("credit_memo"),
    )
    return stack(invoices, memos).sort("invoice_id").with_columns(total_cents=col.allowances_cents + col.fee_cents)


@fact
def company_receipts(company_instalments: Frame, companies: Frame, dice: Dice) -> Frame:
    roll = dice.by("company_id", "day")
    receipts = company_instalments.group_by("company_id", "day").agg(col.amount_cents.sum())
    receipts = attach(receipts, companies, "company_id", "payment_method").with_columns(
        received_at=roll.time_on("received", col.day, 9, 13), reference=roll.digits("reference", 8)
    )
    return numbered(receipts, "receipt_id", "received_at", "company_id")


@fact
def company_applications(company_instalments: Frame, company_receipts: Frame, calendar: Frame, dice: Dice) -> Frame:
    """A clerk matches a receipt to its invoices that afternoon, or some banking days later."""
    roll = dice.by("receipt_id")
    frame = joined(company_instalments, company_receipts.drop("amount_cents"), "company_id", "day")
    banking_days = lit(calendar.filter("is_banking_day")["day"])
    backlog = roll.choice("backlog", {0: 60, 1: 25, 2: 10, 5: 5})
    frame = frame.with_columns(day=banking_days.gather(banking_days.search_sorted(col.day) + backlog))
    frame = frame.with_columns(applied_at=roll.time_on("applied", col.day, 13, 18))
    return numbered(frame, "application_id", "applied_at", "receipt_id", "invoice_id")


@booking("corp_invoices", debit={"total": 1200}, credit={"allowances": 1210, "fee": 4400})
def company_invoiced(company_invoices: Frame) -> Frame:
    return _documents(company_invoices, "invoice")


@booking("corp_invoices", debit={"total": 1200}, credit={"allowances": 4810, "fee": 4400})
def company_credited(company_invoices: Frame) -> Frame:
    return _documents(company_invoices, "credit_memo")


@booking("corp_receipts", debit={"amount": 1000}, credit={"amount": 1200})
def company_paid(company_receipts: Frame) -> Frame:
    return company_receipts.select("amount_cents", _CORPORATE, source_id="receipt_id", at="received_at")


def _documents(invoices: Frame, kind: str) -> Frame:
    return invoices.filter(document_type=kind).select("^.*_cents$", _CORPORATE, source_id="invoice_id", at="issued_at")
