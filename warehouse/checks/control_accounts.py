"""At the extract, each control account in the subledger equals the operational tables behind it."""

from fiveboro.warehouse.checks.ledger import SUBLEDGER
from fiveboro.warehouse.checks.processors import LEGACY_DAYS
from fiveboro.warehouse.timeline import EXTRACTED_ON
from fiveboro.warehouse.verification.check import Check, Step

_EXTRACT = f"DATE '{EXTRACTED_ON}'"


def _control(account: int, name: str, *parts: str, steps: tuple[Step, ...] = ()) -> Check:
    """The parts select cents that add up to the balance: what is owed to us for an asset, or by us for a liability."""
    balance = "debit_cents - credit_cents" if account < 2000 else "credit_cents - debit_cents"
    return Check(
        f"account {account} equals {name}",
        f"""
        SELECT ledger, operations
        FROM (
            SELECT coalesce(sum({balance}), 0) AS ledger
            FROM subledger JOIN gl_account_combinations USING (combination_id)
            WHERE account_number = {account}
        ), (SELECT coalesce(sum(cents), 0) AS operations FROM ({" UNION ALL ".join(parts)}) AS parts(cents))
        WHERE ledger <> operations
        """,
        steps=(SUBLEDGER, *steps),
    )


CLEARING = _control(1100, "zero, because every tender has paid for something", "SELECT 0")

PROCESSORS = _control(
    1110,
    "captures less refunds, chargebacks, fees and deposits",
    "SELECT amount_cents FROM pay_captures",
    "SELECT -amount_cents FROM pay_refunds",
    "SELECT cents FROM legacy_days",
    "SELECT -100 * amount FROM pay_disputes",
    "SELECT 100 * amount FROM pay_disputes JOIN pay_dispute_events USING (dispute_id) WHERE status = 'won'",
    "SELECT -amount_cents FROM pay_processor_fees",
    f"SELECT -100 * net_amount FROM pay_settlement_batches WHERE deposit_date <= {_EXTRACT}",
    steps=(LEGACY_DAYS,),
)

COMPANIES = _control(
    1200,
    "corporate invoices less receipts",
    "SELECT 100 * total FROM corp_invoices",
    "SELECT -100 * amount FROM corp_receipts",
)

UNINVOICED = _control(
    1210,
    "the allowances of completed orders less those invoiced",
    "SELECT amount_cents FROM corp_order_allowances ANTI JOIN ord_cancellations USING (order_id)",
    "SELECT -100 * amount FROM corp_invoice_lines WHERE line_type = 'allowance' AND amount > 0",
)

STORES = _control(
    2000,
    "what stores earned less what they were charged and paid",
    "SELECT amount_cents FROM stl_payables",
    "SELECT -amount_cents FROM stl_error_charges",
    "SELECT reversed_cents FROM stl_error_charge_appeals",
    "SELECT 100 * amount FROM stl_adjustments",
    "SELECT -amount_cents FROM ads_daily_charges",
    "SELECT -100 * amount FROM stl_payouts",
    "SELECT 100 * amount FROM stl_payout_returns",
)

COURIERS = _control(
    2010,
    "what couriers earned less what they were paid",
    "SELECT amount_cents FROM earn_lines",
    "SELECT amount_cents FROM earn_quest_awards",
    "SELECT amount_cents FROM earn_minimum_pay_adjustments",
    "SELECT -100 * amount FROM earn_payouts",
    "SELECT 100 * amount FROM earn_payout_returns",
    f"SELECT -100 * if(settles_on <= {_EXTRACT}, amount, fee) FROM earn_instant_cashouts",
)

TIPS = _control(
    2020,
    "the final tips of completed orders less those passed on",
    "SELECT 100 * amount FROM ord_tips ANTI JOIN ord_cancellations USING (order_id) "
    "ANTI JOIN ord_tip_changes USING (order_id)",
    "SELECT 100 * arg_max(new_amount, changed_at) FROM ord_tip_changes GROUP BY order_id",
    "SELECT -amount_cents FROM earn_lines WHERE line_type IN ('tip', 'tip_change')",
)

SALES_TAX = _control(
    2100,
    "sales tax charged less what was refunded and remitted",
    "SELECT tax_cents FROM tax_order_lines",
    f"SELECT -100 * tax FROM tax_filings WHERE due_on <= {_EXTRACT}",
)

WALLETS = _control(2200, "the wallets' balances", "SELECT amount_cents FROM cust_wallet_entries")

GIFT_CARDS = _control(
    2210,
    "the gift cards' balances",
    "SELECT 100 * if(entry_type = 'redemption', -amount, amount) FROM cust_gift_card_entries",
)

MEMBERSHIPS = _control(
    2220,
    "the unexpired part of paid membership terms",
    f"""
    SELECT amount_cents - (2 * amount_cents * ({_EXTRACT} - term_first_date + 1) + days) // (2 * days)
    FROM (SELECT *, term_last_date - term_first_date + 1 AS days FROM mem_billing_attempts)
    WHERE term_last_date > {_EXTRACT}
    """,
)

VENDORS = _control(
    2300,
    "vendors' invoices less payments",
    "SELECT 100 * total FROM ap_invoices",
    "SELECT -100 * amount FROM ap_payments",
)

UNBILLED_RECEIPTS = _control(
    2310,
    "what was received and is not invoiced, at the ordered price",
    "SELECT 100 * r.quantity * unit_price FROM ap_receipts AS r JOIN ap_purchase_order_lines USING (order_line_id) "
    "ANTI JOIN ap_invoice_lines USING (receipt_id)",
)

NET_PAY = _control(
    2400,
    "net pay that is not yet due",
    f"SELECT 100 * amount FROM hr_payroll_lines WHERE category = 'net' AND pay_date > {_EXTRACT}",
)
