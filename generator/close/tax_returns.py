"""What we file with the tax authorities: monthly sales tax, and the year's 1099 forms."""

import polars as pl
from polars import col, lit, when

from fiveboro.generator.engine.clock import DAY, FIRST_DAY, HOUR, LAST_DAY, instant_at, month_start, wall_clock
from fiveboro.generator.engine.dice import Dice
from fiveboro.generator.engine.facts import fact
from fiveboro.generator.engine.frames import Frame, latest, numbered, stack
from fiveboro.generator.engine.ledger import booking
from fiveboro.generator.world.banking_days import banking_day_after
from fiveboro.generator.world.payout_holds import staff

_FORMS_FILED, _FORMS_CORRECTED = LAST_DAY + 15, LAST_DAY + 29
_LEAST_CENTS = {"1099-NEC": 60_000, "1099-K": 500_001}


@fact
def sales_tax_filings(tax_month_parts: Frame, employees: Frame, calendar: Frame, dice: Dice) -> Frame:
    """Filed a few days early, and paid on the day that it is due."""
    roll = dice.by("month")
    months = tax_month_parts.filter(col.month <= LAST_DAY).group_by("month").agg(col("^.*_cents$").sum())
    following = month_start(col.month, 1)
    return numbered(months, "filing_id", "month").with_columns(
        period_start="month",
        period_end=following - 1,
        due_on=banking_day_after(calendar, following + 18),
        tax_cents=pl.sum_horizontal("^.*_tax_cents$"),
        filed_at=roll.time_on("at", banking_day_after(calendar, following + roll.between("day", 9, 13))),
        filed_by=roll.pick("preparer", staff(employees, "finance").head(2)),
        confirmation_number="SW" + roll.digits("confirmation", 10),
    )


@booking("tax_filings", debit={"tax": 2100}, credit={"tax": 1000})
def sales_tax_remitted(sales_tax_filings: Frame) -> Frame:
    return sales_tax_filings.select(
        "tax_cents", source_id="filing_id", at=instant_at(col.due_on, 9 * HOUR), cost_center=lit("finance")
    )


@fact
def information_returns(
    courier_payments: Frame, store_statements: Frame, payee_tax_profiles: Frame, ownerships: Frame, dice: Dice
) -> Frame:
    """The first run misses some payees' last days of December. That and a new tax number bring corrections."""
    paid = stack(
        courier_payments.select("amount_cents", form=lit("1099-NEC"), payee=col.courier_id * 2 + 1, at="paid_at"),
        store_statements.select(
            amount_cents="sales_cents", form=lit("1099-K"), payee=col.entity_id * 2, at="issued_at"
        ),
    ).with_columns(day=wall_clock(col.at) // DAY)
    least = col.form.replace_strict(_LEAST_CENTS)
    due = (
        paid.filter(col.day.is_between(FIRST_DAY, LAST_DAY))
        .group_by("payee", "form")
        .agg(col.amount_cents.sum(), early_cents=(col.amount_cents * (col.day <= LAST_DAY - 7)).sum())
        .filter(col.amount_cents >= least)
    )

    def run(day: int) -> Frame:
        frame = due.with_columns(day=day).with_columns(filed_at=instant_at(col.day, 15 * HOUR))
        profile = ("profile_id", "entity_id", "courier_id")
        return latest(frame, payee_tax_profiles, "payee", "filed_at", "recorded_at", *profile)

    # The form of an owner who bought a store during the year is put together by hand, ahead of the others.
    buyers = ownerships.filter(col.effective_from > col.effective_from.min().over("store_id"))["entity_id"] * 2
    haste = when(col.payee.is_in(buyers.implode())).then(0.6).otherwise(0.04)
    is_cut_short = dice.by("payee").chance("cut short", haste) & (col.early_cents >= least)
    originals = run(_FORMS_FILED).with_columns(
        amount_cents=when(is_cut_short).then("early_cents").otherwise("amount_cents")
    )
    originals = numbered(originals, "return_id", "form", "payee")
    corrections = run(_FORMS_CORRECTED).join(originals, on="payee", suffix="_filed")
    reason = (
        when(col.amount_cents != col.amount_cents_filed)
        .then(lit("amount"))
        .when(col.profile_id != col.profile_id_filed)
        .then(lit("tax_number"))
    )
    corrections = corrections.with_columns(corrects_return_id="return_id", correction_reason=reason)
    corrections = numbered(
        corrections.drop_nulls("correction_reason"), "return_id", "return_id", first=len(originals) + 1
    )
    return stack(originals, corrections).with_columns(tax_year=2024)
