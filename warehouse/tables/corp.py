"""Companies that pay for their employees' meals."""

from fiveboro.warehouse.schema import BasisPoints, Code, Flag, Int, Text, Utc, table

COMPANIES = table(
    "corp_companies",
    "a corporate customer",
    key="company_id",
    recorded="created_at",
    company_id=Int("The company"),
    name=Text("Its name"),
    industry=Code("Its industry", "finance legal technology media consulting nonprofit education healthcare"),
    billing_email=Text("Where its invoices go"),
    payment_terms_days=Int("Days from an invoice's date to its due date"),
    service_fee_bps=BasisPoints("Our fee on the allowances that we invoice"),
    is_tax_exempt=Flag("Whether the orders that it pays towards are free of sales tax"),
    created_at=Utc("When it signed"),
)
