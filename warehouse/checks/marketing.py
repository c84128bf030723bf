"""Marketing writes only to those who agreed, and its money matches orders and invoices."""

from fiveboro.warehouse.verification.check import Check, band, spells

REDEMPTIONS = Check(
    "redemptions equal discounts, and are given back on cancellation",
    """
    WITH discounts AS (
        SELECT order_id, promo_code, -sum(amount_cents) AS cents,
            -sum(if(funded_by = 'store', amount_cents, 0)) AS store_cents
        FROM ord_discounts GROUP BY ALL
    ),
    expected AS (
        SELECT order_id, promo_code, 'redeemed' AS entry_type, cents, store_cents FROM discounts
        UNION ALL
        SELECT order_id, promo_code, 'returned', -cents, -store_cents
        FROM discounts JOIN ord_cancellations USING (order_id)
    ),
    entries AS (
        SELECT order_id, main_code AS promo_code, entry_type,
            sum(amount_cents) AS amount, sum(store_funded_cents) AS funded
        FROM mkt_redemptions JOIN mkt_promo_codes USING (code_id) JOIN mkt_promotions USING (promotion_id)
        GROUP BY ALL
    )
    FROM expected FULL JOIN entries USING (order_id, promo_code, entry_type)
    WHERE cents IS DISTINCT FROM amount OR store_cents IS DISTINCT FROM funded
    """,
)

TERMS = Check(
    "a redemption keeps to its promotion's dates, stores, rate and cap",
    """
    WITH rules AS (
        SELECT promotion_id, max(value) FILTER (rule_type = 'max_discount_cents')::BIGINT AS cap,
            bool_or(rule_type = 'stores' AND value = 'enrolled') AS needs_enrollment
        FROM mkt_promotion_rules GROUP BY ALL
    )
    SELECT redemption_id, business_date(placed_at) AS day
    FROM mkt_redemptions JOIN ord_orders USING (order_id) JOIN mkt_promo_codes USING (code_id)
    JOIN mkt_promotions AS p USING (promotion_id) JOIN rules USING (promotion_id)
    LEFT JOIN mkt_promotion_stores AS s USING (promotion_id, store_id)
    WHERE day NOT BETWEEN p.starts_on AND p.ends_on
        OR (needs_enrollment AND NOT coalesce(day BETWEEN s.starts_on AND s.ends_on, false))
        OR abs(amount_cents) <> least(cap, ((subtotal * 100)::BIGINT * rate_bps + 5000) // 10000)
    """,
)

CONSENT = Check(
    "no message is sent without consent",
    f"""
    SELECT message_id FROM mkt_messages AS m
    ANTI JOIN (FROM {spells("cust_consents", "account_id, channel", "recorded_at")} WHERE is_granted) AS c
        ON c.account_id = m.account_id AND c.channel = m.channel AND sent_at >= recorded_at AND sent_at < until
    """,
)

ACTIVE = Check(
    "no message is sent to an account that is not active",
    f"""
    SELECT message_id FROM mkt_messages AS m
    ANTI JOIN (FROM {spells("cust_account_events", "account_id", "occurred_at")} WHERE status = 'active') AS e
        ON e.account_id = m.account_id AND sent_at >= occurred_at AND sent_at < until
    """,
)

RESPONSES = Check(
    "a message's events follow it, and an unsubscribe withdraws the consent",
    """
    SELECT event_id FROM mkt_message_events JOIN mkt_messages USING (message_id) WHERE occurred_at < sent_at
    UNION ALL
    SELECT event_id
    FROM (FROM mkt_message_events JOIN mkt_messages USING (message_id) WHERE event_type = 'unsubscribe') AS e
    ANTI JOIN (FROM cust_consents WHERE NOT is_granted) AS c
        ON c.account_id = e.account_id AND c.channel = e.channel AND recorded_at = occurred_at
    """,
)

FLIGHTS = Check(
    "touches and messages fall within their campaign's dates",
    """
    SELECT campaign_id, earliest, latest
    FROM (
        SELECT campaign_id, min(touched_at) AS earliest, max(touched_at) AS latest FROM mkt_touches GROUP BY ALL
        UNION ALL SELECT campaign_id, min(sent_at), max(sent_at) FROM mkt_messages GROUP BY ALL
    )
    JOIN mkt_campaigns USING (campaign_id)
    WHERE earliest < utc(starts_on + INTERVAL 4 HOUR) OR latest >= utc(ends_on + INTERVAL 28 HOUR)
    """,
)

SPEND = Check(
    "a campaign's restated spend equals the platform's invoices",
    """
    WITH days AS (
        SELECT campaign_id, spend_date, arg_max(spend_micros, version) AS micros FROM mkt_daily_spend GROUP BY ALL
    ),
    spent AS (
        SELECT campaign_id, date_trunc('month', spend_date)::DATE AS month, sum(micros) AS micros
        FROM days GROUP BY ALL
    ),
    billed AS (
        SELECT campaign_id, service_from AS month, sum(amount) * 1000000 AS billed
        FROM ap_invoice_lines WHERE campaign_id IS NOT NULL GROUP BY ALL
    )
    FROM spent FULL JOIN billed USING (campaign_id, month) WHERE micros IS DISTINCT FROM billed
    """,
)

ACQUISITION_COST = band(
    "acquisition spend per paid sign-up, in dollars,",
    28,
    48,
    """
    SELECT sum(amount) / (
        SELECT count(*) FROM cust_accounts
        WHERE signup_channel IN ('paid_search', 'paid_social', 'partner')
            AND business_date(opened_at) >= DATE '2024-01-01'
    ) AS value
    FROM ap_invoice_lines JOIN mkt_campaigns USING (campaign_id) WHERE objective = 'acquisition'
    """,
)
