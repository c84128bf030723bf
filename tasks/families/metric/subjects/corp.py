"""What companies are invoiced, and what they pay."""

from fiveboro.tasks.families.metric.subject import Subject, business_day
from fiveboro.tasks.families.metric.terms import WHOLE, Dimension, Measure, Party, mean, total

_JOINS = {"company": "JOIN corp_companies AS company ON company.company_id = t.company_id"}
_COMPANY = (
    Party("company_id", "t.company_id", "corporate customer"),
    Dimension("industry", "company.industry", "industry"),
    Dimension("terms_days", "company.payment_terms_days", "length of the company's payment terms in days", type=WHOLE),
)

INVOICES = Subject(
    "company_documents",
    "finance",
    "corp_invoices",
    "corporate invoices and credit memos",
    "issued {}",
    business_day("t.issued_at"),
    400,
    joins=_JOINS,
    terms=(
        Measure("net_invoiced", "sum(t.total)", "the total invoiced net of credit memos", "net", about="document_type"),
        mean("avg_document", "t.total", "the average signed total"),
        Dimension("document_type", "t.document_type", "type of document"),
        *_COMPANY,
    ),
)

RECEIPTS = Subject(
    "company_receipts",
    "finance",
    "corp_receipts",
    "receipts from companies | payments from corporate customers",
    "received {}",
    business_day("t.received_at"),
    300,
    joins=_JOINS,
    terms=(
        total("received", "t.amount", "the amount received | the total amount"),
        mean("avg_receipt", "t.amount", "the average amount | the mean size of a receipt"),
        Dimension(
            "payment_method", "t.payment_method", "payment method", "that came by {}", ("ach", "check"), rarity=0.15
        ),
        *_COMPANY,
    ),
)

SUBJECTS = (INVOICES, RECEIPTS)
