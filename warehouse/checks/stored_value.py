"""Nobody spends or gets back money that was not there."""

from fiveboro.warehouse.verification.check import Check

WALLETS = Check(
    "no wallet is ever overdrawn",
    """
    SELECT entry_id, account_id FROM cust_wallet_entries
    QUALIFY sum(amount_cents) OVER (PARTITION BY account_id ORDER BY recorded_at, entry_id) < 0
    """,
)

GIFT_CARDS = Check(
    "no gift card is ever overdrawn",
    """
    SELECT entry_id, gift_card_id FROM cust_gift_card_entries
    QUALIFY sum(if(entry_type = 'redemption', -amount, amount))
        OVER (PARTITION BY gift_card_id ORDER BY recorded_at, entry_id) < 0
    """,
)

REFUNDS = Check(
    "a payment's refunds never pass what it captured",
    """
    WITH refunds AS (
        SELECT intent_id, -r.amount_cents AS cents
        FROM pay_refunds AS r JOIN pay_captures USING (capture_id) JOIN pay_attempts USING (attempt_id)
    ),
    refunded AS (SELECT intent_id FROM refunds UNION SELECT intent_id FROM pay_legacy_transactions WHERE amount < 0)
    SELECT intent_id, sum(cents) AS cents_left
    FROM (
        FROM refunds
        UNION ALL SELECT intent_id, c.amount_cents
        FROM pay_captures AS c JOIN (FROM pay_attempts SEMI JOIN refunded USING (intent_id)) USING (attempt_id)
        UNION ALL SELECT any_value(intent_id), any_value(amount) * 100
        FROM pay_legacy_transactions SEMI JOIN refunded USING (intent_id)
        WHERE txn_type IN ('SALE', 'CREDIT') GROUP BY reference
    )
    GROUP BY intent_id HAVING sum(cents) < 0
    """,
)
