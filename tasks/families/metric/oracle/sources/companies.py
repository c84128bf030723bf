"""Corporate customers."""

from fiveboro.tasks.families.metric.oracle.facts import Facts, columns, mean_money, money
from fiveboro.tasks.families.metric.oracle.lookup import Lookup
from fiveboro.tasks.oracle_kit import Truth

_COMPANY = (Lookup("companies", "company_id", {"industry": "industry", "terms_days": "payment_terms_days"}),)
_BY_COMPANY = columns("company_id", "industry", "terms_days")


def company_documents(truth: Truth) -> Facts:
    return Facts(
        truth["company_invoices"],
        "issued_at",
        measures={"net_invoiced": money("total_cents"), "avg_document": mean_money("total_cents")},
        dimensions=columns("document_type") | _BY_COMPANY,
        lookups=_COMPANY,
    )


def company_receipts(truth: Truth) -> Facts:
    return Facts(
        truth["company_receipts"],
        "received_at",
        measures={"received": money("amount_cents"), "avg_receipt": mean_money("amount_cents")},
        dimensions=columns("payment_method") | _BY_COMPANY,
        lookups=_COMPANY,
    )
