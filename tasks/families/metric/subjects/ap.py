"""Vendors' invoices."""

from fiveboro.tasks.families.metric.subject import Subject
from fiveboro.tasks.families.metric.terms import Condition, Dimension, Measure, Party, mean, percent

_CREDIT = Condition("credit_note", "t.document_type = 'credit_note'", "", about="document_type", rarity=0.04)

INVOICES = Subject(
    "vendor_documents",
    "accounting",
    "ap_invoices",
    "vendors' invoices and credit notes",
    "with an invoice date {}",
    "t.invoice_date",
    450,
    joins={"vendor": "JOIN ap_vendors AS vendor ON vendor.vendor_id = t.vendor_id"},
    notes={"duplicates": "Take them as keyed in, duplicates too."},
    terms=(
        Measure("net_billed", "sum(t.total)", "the signed sum of their totals | the net amount billed", "net"),
        mean("avg_vendor_document", "t.total", "the average signed total"),
        percent("credit_note_pct", _CREDIT, "the percentage that are credit notes"),
        Party("vendor_id", "t.vendor_id", "vendor record"),
        Dimension(
            "cost_center",
            "t.cost_center",
            "cost centre",
            "that were charged to the {} cost centre",
            ("people", "engineering", "finance"),
            rarity=0.1,
        ),
        Dimension("document_type", "t.document_type", "type of document"),
        Dimension("category", "vendor.category", "category of vendor"),
    ),
)

SUBJECTS = (INVOICES,)
