"""Each prepaid line and its renewal, rolled forward month by month and summed by vendor category."""

from datetime import date

import polars as pl

from fiveboro.tasks.oracle_kit import Truth, business_date, divided, dollars

FIRST_MONTH, LAST_MONTH = date(2024, 1, 1), date(2025, 6, 1)


def _month_number(day: pl.Expr) -> pl.Expr:
    return day.dt.year().cast(pl.Int64) * 12 + day.dt.month()


def _added_by(month: pl.Expr) -> pl.Expr:
    return pl.when(pl.col("added") <= month).then("amount_cents").otherwise(0)


def _expensed_by(month: pl.Expr) -> pl.Expr:
    return pl.col("amount_cents") * (month - pl.col("starts") + 1).clip(0, 12) // 12


def oracle(truth: Truth) -> pl.LazyFrame:
    booked_on = business_date(pl.col("entered_at")).clip(lower_bound=FIRST_MONTH)
    lines = (
        truth["vendor_invoice_lines"]
        .filter(pl.col("account") == 1300)
        .join(truth["vendor_invoices"].select("invoice_id", "vendor_id"), on="invoice_id")
        .join(truth["vendor_records"].select("vendor_id", "category"), on="vendor_id")
        .select(
            "category", "amount_cents", added=_month_number(booked_on), starts=_month_number(pl.col("service_from"))
        )
    )
    renewals = lines.with_columns(
        amount_cents=divided(pl.col("amount_cents") * 107, 100),
        added=pl.col("starts") + 12,
        starts=pl.col("starts") + 12,
    )
    months = pl.LazyFrame({"month": pl.date_range(FIRST_MONTH, LAST_MONTH, "1mo", eager=True)})
    now = _month_number(pl.col("month"))
    return (
        pl.concat([lines, renewals])
        .join(months, how="cross")
        .select(
            "month",
            "category",
            opening=_added_by(now - 1) - _expensed_by(now - 1),
            additions=_added_by(now) - _added_by(now - 1),
            expense=_expensed_by(now) - _expensed_by(now - 1),
            closing=_added_by(now) - _expensed_by(now),
            # A line that is yet to be added is no part of the closing balance.
            due_in_three_months=pl.when(pl.col("added") <= now).then(_expensed_by(now + 3) - _expensed_by(now)),
        )
        .group_by("month", "category")
        .agg(dollars(pl.all().sum()))
    )
