"""Companies that pay for their employees' meals."""

from fiveboro.warehouse.schema.table import BasisPoints, Cents, Code, Date, Dollars, Flag, Int, Ref, Text, Utc, table

COMPANIES = table(
    "corp_companies",
    "a corporate customer",
    key="company_id",
    recorded="created_at",
    company_id=Int("The company"),
    name=Text("Its name"),
    industry=Code("Its industry", "finance legal technology media consulting nonprofit education healthcare"),
    billing_email=Text("Where its invoices go"),
    payment_terms_days=Int("Days from an invoice's date to its due date; one that warns of arrears gives 15"),
    service_fee_bps=BasisPoints("Our fee on the allowances that we invoice"),
    is_tax_exempt=Flag("Whether the orders that it pays towards are free of sales tax"),
    created_at=Utc("When it signed"),
)

EMPLOYEES = table(
    "corp_employees",
    "an account's link to a company from a date",
    key="roster_id",
    recorded="recorded_at",
    roster_id=Int("The roster entry"),
    company_id=Ref("corp_companies", "The company"),
    account_id=Ref("cust_accounts", "The employee's own account"),
    department=Text("The department that the company gave"),
    status=Code("Whether the account has the allowance from then on", "enrolled removed"),
    effective_from=Date("The first business day of that status"),
    recorded_at=Utc("When the company told us"),
)

MEAL_POLICIES = table(
    "corp_meal_policies",
    "a company's allowance rule from a date",
    key="meal_policy_id",
    recorded="recorded_at",
    meal_policy_id=Int("The rule"),
    company_id=Ref("corp_companies", "The company"),
    effective_from=Date("Its first business day"),
    meal=Code("The programme", "lunch late_dinner all_day"),
    from_hour=Int("The New York hour from which a weekday's order may be placed"),
    to_hour=Int("The New York hour before which it must be placed"),
    covered_bps=BasisPoints("The company's share of the subtotal less discounts"),
    cap_cents=Cents("The most that it pays on an order"),
    recorded_at=Utc("When it was agreed"),
)

ORDER_ALLOWANCES = table(
    "corp_order_allowances",
    "the company-paid part of an order",
    key="order_id",
    recorded="claimed_at",
    order_id=Ref("ord_orders", "The order"),
    company_id=Ref("corp_companies", "The company"),
    meal_policy_id=Ref("corp_meal_policies", "The rule applied"),
    amount_cents=Cents("The allowance, which is released if the order is cancelled"),
    claimed_at=Utc("When the order was placed"),
)

INVOICES = table(
    "corp_invoices",
    "an invoice or credit memo to a company",
    key="invoice_id",
    recorded="issued_at",
    invoice_id=Int("The document"),
    company_id=Ref("corp_companies", "The company"),
    document_type=Code("Its kind", "invoice credit_memo"),
    credited_invoice_id=Ref("corp_invoices", "The invoice that it reduces", null="for an invoice"),
    service_month=Date("The first day of the month whose orders it covers"),
    total=Dollars("The sum of its lines, negative for a credit memo"),
    due_date=Date("The last day to pay on time", null="for a credit memo"),
    issued_at=Utc("When it was issued"),
)

INVOICE_LINES = table(
    "corp_invoice_lines",
    "an invoiced order or fee",
    key="invoice_line_id",
    recorded="issued_at",
    invoice_line_id=Int("The line"),
    invoice_id=Ref("corp_invoices", "The invoice or credit memo"),
    line_type=Code("What it charges or credits", "allowance service_fee"),
    order_id=Ref("corp_order_allowances", "The order", null="for a service fee"),
    amount=Dollars("The amount, negative on a credit memo"),
    issued_at=Utc("When its document was issued"),
)

RECEIPTS = table(
    "corp_receipts",
    "a payment from a company",
    key="receipt_id",
    recorded="received_at",
    receipt_id=Int("The receipt"),
    company_id=Ref("corp_companies", "The payer"),
    payment_method=Code("How it came", "ach check wire"),
    reference=Text("The payer's check or trace number"),
    amount=Dollars("The amount"),
    received_at=Utc("When it reached our bank"),
)

RECEIPT_APPLICATIONS = table(
    "corp_receipt_applications",
    "a part of a receipt applied to an invoice",
    key="application_id",
    recorded="applied_at",
    application_id=Int("The application"),
    receipt_id=Ref("corp_receipts", "The receipt"),
    invoice_id=Ref("corp_invoices", "The invoice"),
    amount=Dollars("The amount applied"),
    applied_at=Utc("When a clerk matched them"),
)
