"""Accounts payable."""

from fiveboro.warehouse.schema.table import Code, Date, Dollars, Int, Ref, Text, Utc, table
from fiveboro.warehouse.tables.hr import COST_CENTERS

CATEGORIES = (
    "hosting software licenses rent insurance cleaning outsourced_support professional courier_gear office_supplies "
    "equipment advertising"
)

VENDORS = table(
    "ap_vendors",
    "a vendor record; one firm may have two",
    key="vendor_id",
    recorded="created_at",
    vendor_id=Int("The record"),
    name=Text("The firm's name, as typed"),
    category=Code("What it sells", CATEGORIES),
    tax_id=Text("Its employer number, as typed", null="if none is on file"),
    bank_last4=Text("The last four digits of its bank account"),
    terms_days=Int("Days from an invoice's date to its due date"),
    created_at=Utc("When the record was set up"),
)

PURCHASE_ORDERS = table(
    "ap_purchase_orders",
    "a purchase order",
    key="purchase_order_id",
    recorded="ordered_at",
    purchase_order_id=Int("The purchase order"),
    vendor_id=Ref("ap_vendors", "The vendor"),
    cost_center=Code("The cost centre that buys", COST_CENTERS),
    requested_by=Ref("hr_employees", "Who asked for it"),
    approved_by=Ref("hr_employees", "Who approved it"),
    needed_by=Date("When it should arrive"),
    ordered_at=Utc("When it was sent"),
)

PURCHASE_ORDER_LINES = table(
    "ap_purchase_order_lines",
    "a line of a purchase order",
    key="order_line_id",
    recorded="ordered_at",
    order_line_id=Int("The line"),
    purchase_order_id=Ref("ap_purchase_orders", "The purchase order"),
    description=Text("The goods or service"),
    gl_account=Int("The number of the account to charge"),
    quantity=Int("Units ordered"),
    unit_price=Dollars("The agreed price of a unit"),
    amount=Dollars("Quantity times price"),
    ordered_at=Utc("When the order was sent"),
)

RECEIPTS = table(
    "ap_receipts",
    "goods or services received for a line of a purchase order",
    key="receipt_id",
    recorded="received_at",
    receipt_id=Int("The receipt"),
    order_line_id=Ref("ap_purchase_order_lines", "The line ordered"),
    quantity=Int("Units received this time"),
    received_by=Ref("hr_employees", "Who signed for them"),
    received_at=Utc("When they came"),
)

INVOICES = table(
    "ap_invoices",
    "a vendor's invoice or credit note, as keyed in",
    key="invoice_id",
    recorded="entered_at",
    invoice_id=Int("The document"),
    vendor_id=Ref("ap_vendors", "The vendor record that it was keyed under"),
    document_type=Code("Its kind", "invoice credit_note"),
    invoice_number=Text("The vendor's number for it, as typed; a credit note bears its invoice's, or a later one's"),
    credited_invoice_id=Ref("ap_invoices", "The invoice that a credit note corrects", null="for an invoice"),
    invoice_date=Date("The date on it"),
    due_date=Date("When it falls due", null="for a credit note"),
    cost_center=Code("The cost centre charged", COST_CENTERS),
    total=Dollars("The sum of its lines, negative for a credit note"),
    entered_by=Ref("hr_employees", "Who keyed it in"),
    approved_by=Ref("hr_employees", "Who approved it"),
    entered_at=Utc("When it was keyed in and booked"),
)

INVOICE_LINES = table(
    "ap_invoice_lines",
    "a line of a vendor's invoice or credit note",
    key="invoice_line_id",
    recorded="entered_at",
    invoice_line_id=Int("The line"),
    invoice_id=Ref("ap_invoices", "The document"),
    receipt_id=Ref("ap_receipts", "The receipt that it is matched to", null="without a purchase order"),
    campaign_id=Ref("mkt_campaigns", "The campaign billed", null="unless it is advertising"),
    description=Text("The goods or service"),
    gl_account=Int("The number of the account that it is coded to"),
    service_from=Date("The first day covered", null="for a single purchase"),
    service_to=Date("The last day covered", null="for a single purchase"),
    quantity=Int("Units billed; 1 on a credit note"),
    unit_price=Dollars("The price billed for a unit"),
    amount=Dollars("Quantity times price, negative on a credit note"),
    entered_at=Utc("When the document was keyed in"),
)

PAYMENTS = table(
    "ap_payments",
    "a payment of a vendor's invoice",
    key="payment_id",
    recorded="paid_at",
    payment_id=Int("The payment"),
    invoice_id=Ref("ap_invoices", "The invoice"),
    payment_method=Code("How it was paid", "ach wire check"),
    reference=Text("Our reference on the remittance advice"),
    amount=Dollars("The invoice's total, net of its credit note"),
    paid_at=Utc("When it left the operating account"),
)
