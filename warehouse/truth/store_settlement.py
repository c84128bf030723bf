"""What stores earned, were charged and were paid."""

from fiveboro.warehouse.schema.table import Cents, Code, Date, Flag, Int, Text, Utc, table
from fiveboro.warehouse.tables.stl import ADJUSTMENT_TYPES, APPEAL_OUTCOMES, ERROR_REASONS, HOLD_REASONS

STORE_SALES = table(
    "store_sales",
    "a completed order, as it was billed to its store",
    key="order_id",
    recorded="completed_at",
    order_id=Int("The order"),
    store_id=Int("The store"),
    day=Date("The business day on which it was placed"),
    completed_day=Date("The business day on which it was completed"),
    is_pickup=Flag("False for a delivery"),
    contract_id=Int("The contract as known when it was placed"),
    subtotal_cents=Cents("The sale"),
    store_discount_cents=Cents("The discount that the store funds"),
    delivery_commission_cents=Cents("The delivery commission billed"),
    pickup_commission_cents=Cents("The pickup commission billed"),
    marketing_commission_cents=Cents("The marketing commission billed"),
    card_processing_commission_cents=Cents("The card processing billed"),
    commission_cents=Cents("All four"),
    completed_at=Utc("When it was completed"),
)

REFUND_SPLITS = table(
    "refund_splits",
    "a card refund, in its four parts",
    key="transaction_id",
    recorded="at",
    transaction_id=Int("The card transaction"),
    order_id=Int("The order"),
    store_id=Int("The store"),
    reason=Text("Why it was refunded"),
    amount_cents=Cents("The whole refund"),
    goodwill_cents=Cents("The part that we bear, before any error charge"),
    removed_cents=Cents("The part that is a removed line"),
    tax_cents=Cents("The part that is sales tax"),
    tip_cents=Cents("The part that is a cut tip"),
    refund_day=Date("The business day of the refund"),
    at=Utc("When it was refunded"),
)

ERROR_CHARGES = table(
    "error_charges",
    "a refund charged back to a store, with its appeal",
    key="error_charge_id",
    recorded="charged_at",
    error_charge_id=Int("The charge"),
    order_id=Int("The order"),
    store_id=Int("The store"),
    reason=Code("The complaint", ERROR_REASONS),
    is_false_claim=Flag("Whether the customer made it up"),
    goods_cents=Cents("The refund without its tax"),
    amount_cents=Cents("The charge"),
    charged_at=Utc("When it was charged"),
    filed_at=Utc("When the store appealed", null="if it did not", known_at="decided_at"),
    decided_at=Utc("When the appeal was decided", null="with no appeal", known_at="decided_at"),
    outcome=Code("The decision", APPEAL_OUTCOMES, null="with no appeal", known_at="decided_at"),
    reversed_cents=Cents("What the store got back", null="with no appeal", known_at="decided_at"),
)

STORE_ADJUSTMENTS = table(
    "store_adjustments",
    "an adjustment to a store's balance",
    key="adjustment_id",
    recorded="recorded_at",
    adjustment_id=Int("The adjustment"),
    store_id=Int("The store"),
    adjustment_type=Code("What it is for", ADJUSTMENT_TYPES),
    contract_id=Int("The backdated amendment", null="unless it is a true-up"),
    order_id=Int("The cancelled order", null="unless it pays for cancelled food"),
    amount_cents=Cents("The amount, negative where the store owes it"),
    entered_by=Int("The employee"),
    recorded_at=Utc("When it was entered"),
)

PAYOUT_HOLDS = table(
    "payout_holds",
    "a hold on a store's payouts",
    key="hold_id",
    recorded="placed_at",
    hold_id=Int("The hold"),
    store_id=Int("The store"),
    reason=Code("Why it was placed", HOLD_REASONS),
    placed_at=Utc("When it was placed"),
    lifted_at=Utc("When it was lifted", known_at="lifted_at"),
)

STORE_STATEMENTS = table(
    "store_statements",
    "a store's weekly statement",
    key="statement_id",
    recorded="issued_at",
    statement_id=Int("The statement"),
    store_id=Int("The store"),
    entity_id=Int("The owner as known when it was issued"),
    week_start=Date("The week's Monday"),
    orders=Int("Orders completed"),
    opening_cents=Cents("The balance brought forward"),
    sales_cents=Cents("Subtotals"),
    discount_cents=Cents("Discounts that the store funds"),
    commission_cents=Cents("Commission as billed"),
    removed_cents=Cents("Removed lines"),
    error_charge_cents=Cents("Error charges less reversals"),
    adjustment_cents=Cents("Signed adjustments"),
    ad_charge_cents=Cents("Advertising"),
    returned_cents=Cents("Transfers that came back"),
    payout_cents=Cents("The transfer released"),
    closing_cents=Cents("The balance carried over"),
    is_held=Flag("Whether a hold was open"),
    issued_at=Utc("When it was issued"),
)

STORE_PAYOUTS = table(
    "store_payouts",
    "a transfer to a store's owner",
    key="payout_id",
    recorded="sent_at",
    payout_id=Int("The transfer"),
    statement_id=Int("The statement"),
    store_id=Int("The store"),
    entity_id=Int("The owner that it was meant for"),
    bank_account_id=Int("The payout account"),
    fingerprint=Text("The account at the bank"),
    amount_cents=Cents("The amount"),
    is_diverted=Flag("Whether it was sent to a thief"),
    sent_at=Utc("When it was sent"),
    returned_at=Utc("When it came back", null="if it did not", known_at="returned_at"),
    return_reason=Code("Why", "account_closed no_account account_frozen", null="if it did not", known_at="returned_at"),
)

MERCHANT_BANK_ACCOUNTS = table(
    "merchant_bank_accounts",
    "an owner's payout account from an instant",
    key="bank_account_id",
    recorded="added_at",
    bank_account_id=Int("The payout account"),
    entity_id=Int("The owner"),
    fingerprint=Text("The account at the bank, which a chain's franchisees or a thief's victims may share"),
    purpose=Code(
        "Why it was added; only 'diverted' is theft", "first switched reentered temporary mistyped diverted restored"
    ),
    added_at=Utc("When it was added"),
    routing_number=Text("Its bank"),
    care_pct=Int("A label: how careful its thief is, from 0 for clumsy to 100 for clean", null="unless it is theft"),
    wary_from=Date("A label: the day on which that thief changed habits", null="if no thief did"),
)
