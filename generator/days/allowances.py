"""The part of an order that an employer pays, and what that leaves to invoice."""

import polars as pl
from polars import col, lit, when

from fiveboro.generator.engine.clock import DAY, HOUR, as_date, instant_at, iso_weekday, month_start, wall_clock
from fiveboro.generator.engine.dice import Dice
from fiveboro.generator.engine.facts import fact, summary
from fiveboro.generator.engine.frames import Frame, attach, in_force
from fiveboro.generator.engine.ledger import booking

INVOICED_AT = instant_at(month_start(col.month, 1) + 1, 7 * HOUR)
CREDITED_AT = instant_at(month_start(col.month, 1) + 11, 7 * HOUR)


@fact
def sponsorships(placements: Frame, company_staff: Frame, meal_policies: Frame, companies: Frame, dice: Dice) -> Frame:
    """An employee's first claim of a weekday, within the company's hours and with no stored value on the order.

    After an order that used stored value, the app stays on personal payment for the day, and most forget to claim.
    """
    frame = placements.select(
        "order_id", "order_key", "account_id", "day", "placed_at", is_prepaid=col.wallet_cents + col.gift_cents > 0
    ).filter(iso_weekday(col.day) <= 5)
    frame = attach(frame, company_staff, "account_id", "company_id", "joined_day", "left_day").drop_nulls("company_id")
    frame = frame.filter(col.day.is_between("joined_day", "left_day", closed="left"))
    remembers = when(col.is_prepaid.any().over("account_id", "day")).then(0.2).otherwise(0.92)
    frame = frame.filter(~col.is_prepaid & dice.by("order_key").chance("claims", remembers))
    terms = "meal_policy_id", "covered_bps", "from_hour", "to_hour"
    frame = in_force(frame, meal_policies, "company_id", "day", *terms, allowance_cap_cents="cap_cents")
    hour = wall_clock(col.placed_at) % DAY // HOUR
    frame = frame.filter(hour.is_between("from_hour", "to_hour", closed="left"))
    frame = frame.filter(pl.struct("account_id", "day").is_first_distinct())
    return attach(frame, companies, "company_id", "is_tax_exempt").select(
        "order_id", "company_id", "meal_policy_id", "covered_bps", "allowance_cap_cents", "is_tax_exempt"
    )


@fact
def billable_allowances(orders: Frame, companies: Frame) -> Frame:
    """Those of completed orders. An invoice's id follows from its month and company, and its credit memo's is next."""
    frame = orders.filter(col.corporate_cents > 0, ~col.is_cancelled).select(
        "order_id",
        "company_id",
        "corporate_cents",
        "completed_at",
        month=month_start(col.day),
        is_troubled=col.complaint.is_not_null(),
        is_credited=col.complaint.eq_missing("never_arrived") & col.remedy.eq_missing("refund"),
    )
    months_passed = as_date(col.month).dt.month().cast(pl.Int64) - 1
    return frame.with_columns(invoice_id=(months_passed * len(companies) + col.company_id) * 2 - 1)


@summary
def company_invoice_parts(billable_allowances: Frame) -> Frame:
    return billable_allowances.group_by("invoice_id", "company_id", "month").agg(
        allowances_cents=col.corporate_cents.sum(),
        credited_cents=(col.corporate_cents * col.is_credited).sum(),
        orders=pl.len().cast(pl.Int64),
        troubled=col.is_troubled.sum().cast(pl.Int64),
    )


@booking("corp_order_allowances", debit={"corporate": 1210}, credit={"corporate": 1100})
def allowance_tendered(billable_allowances: Frame) -> Frame:
    return billable_allowances.select(
        "corporate_cents", source_id="order_id", at="completed_at", product_line=lit("corporate")
    )
