"""Vendors and payroll."""

import polars as pl

from fiveboro.tasks.families.metric.oracle.facts import (
    Facts,
    columns,
    label,
    mean_money,
    money,
    percent,
)
from fiveboro.tasks.oracle_kit import Truth


def vendor_documents(truth: Truth) -> Facts:
    credit = pl.col("is_credit")
    return Facts(
        truth["vendor_invoices"],
        "invoice_day",
        measures={
            "net_billed": money("total_cents"),
            "avg_vendor_document": mean_money("total_cents"),
            "credit_note_pct": percent(credit),
        },
        dimensions=columns("vendor_id", "cost_center", "category")
        | {"document_type": label(credit, "credit_note", "invoice")},
    )


def payslips(truth: Truth) -> Facts:
    return Facts(
        truth["payslips"],
        "pay_day",
        measures={
            "people_cost": money(pl.col("gross_cents") + pl.col("employer_cents")),
            "gross_pay": money("gross_cents"),
            "net_pay": money("net_pay_cents"),
            "avg_net_pay": mean_money("net_pay_cents"),
        },
        dimensions=columns("employee_id", "cost_center"),
    )
