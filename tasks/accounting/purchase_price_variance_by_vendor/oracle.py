"""What matched invoice lines billed beyond their receipts, by vendor record, and how much of it came back."""

from datetime import date

import polars as pl

from fiveboro.tasks.oracle_kit import Truth, business_date, dollars


def oracle(truth: Truth) -> pl.LazyFrame:
    documents = truth["vendor_invoices"]
    invoices = documents.filter(~pl.col("is_credit"), business_date(pl.col("entered_at")).dt.year() == 2024).select(
        "invoice_id", "vendor_id", is_paid=business_date(pl.col("paid_at")) <= date(2024, 12, 31)
    )
    credit_notes = (
        documents.filter("is_credit").group_by(invoice_id="original_id").agg(credited=-pl.col("total_cents").sum())
    )
    receipts = (
        truth["purchase_receipts"]
        .join(truth["purchase_order_lines"].select("order_line_id", ordered_price="unit_cents"), on="order_line_id")
        .select("receipt_id", "ordered_price", accrued=pl.col("quantity") * pl.col("ordered_price"))
    )
    variance = pl.col("amount_cents") - pl.col("accrued")
    matched = (
        truth["vendor_invoice_lines"]
        .join(receipts, on="receipt_id")
        .group_by("invoice_id")
        .agg(
            lines=pl.len(),
            varied=(variance != 0).sum(),
            accrued=pl.col("accrued").sum(),
            variance=variance.sum(),
            price=(pl.col("quantity") * (pl.col("unit_cents") - pl.col("ordered_price"))).sum(),
        )
    )
    return (
        invoices.join(matched, on="invoice_id")
        .join(credit_notes, on="invoice_id", how="left")
        .with_columns(pl.col("credited").fill_null(0))
        .group_by("vendor_id")
        .agg(
            matched_lines=pl.col("lines").sum(),
            lines_with_variance=pl.col("varied").sum(),
            accrued=dollars(pl.col("accrued").sum()),
            price_variance=dollars(pl.col("price").sum()),
            quantity_variance=dollars((pl.col("variance") - pl.col("price")).sum()),
            credited=dollars(pl.col("credited").sum()),
            overpaid=dollars((pl.col("variance") - pl.col("credited")).filter("is_paid").sum()),
        )
    )
