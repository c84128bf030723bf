WITH quarters AS (
    SELECT 2 AS quarter, DATE '2024-04-01' AS first_day, DATE '2024-06-30' AS last_day
    UNION ALL
    SELECT 3 AS quarter, DATE '2024-07-01' AS first_day, DATE '2024-09-30' AS last_day
),

placed_orders AS (
    -- In summer a business day starts at 08:00 UTC.
    SELECT o.order_id, CASE WHEN o.placed_at < TIMESTAMP '2024-07-01 08:00:00' THEN 2 ELSE 3 END AS quarter
    FROM ord_orders AS o
    JOIN cust_accounts AS a ON a.account_id = o.account_id
    WHERE a.account_type = 'personal'
        AND o.placed_at >= TIMESTAMP '2024-04-01 08:00:00'
        AND o.placed_at < TIMESTAMP '2024-10-01 08:00:00'
),

completed_orders AS (
    SELECT order_id, quarter
    FROM placed_orders
    WHERE order_id IN (SELECT order_id FROM ord_status_events WHERE status IN ('delivered', 'collected'))
),

order_intents AS (
    SELECT intent_id, source_id AS order_id
    FROM pay_intents
    WHERE source_type = 'order'
    UNION ALL
    SELECT i.intent_id, t.order_id
    FROM pay_intents AS i
    JOIN ord_tip_changes AS t ON t.tip_change_id = i.source_id
    WHERE i.source_type = 'tip_change'
),

captures AS (
    SELECT c.capture_id, a.intent_id
    FROM pay_captures AS c
    JOIN pay_attempts AS a ON a.attempt_id = c.attempt_id
),

legacy_refunds AS (
    -- A replayed load repeats a row under the same reference.
    SELECT DISTINCT reference, intent_id, reason_code, amount, processed_local
    FROM pay_legacy_transactions
    WHERE txn_type = 'CREDIT'
),

refunds AS (
    SELECT
        c.intent_id,
        r.reason_code,
        r.amount_cents,
        CAST((r.refunded_at AT TIME ZONE 'UTC' AT TIME ZONE 'America/New_York') - INTERVAL 4 HOUR AS DATE) AS day
    FROM pay_refunds AS r
    JOIN captures AS c ON c.capture_id = r.capture_id
    UNION ALL
    SELECT
        intent_id,
        reason_code,
        CAST(-amount * 100 AS BIGINT) AS amount_cents,
        CAST(processed_local - INTERVAL 4 HOUR AS DATE) AS day
    FROM legacy_refunds
),

payment_entries AS (
    -- The code that meant a removed line came to mean a cut tip.
    SELECT r.intent_id, 'refunds' AS line, -r.amount_cents AS cents
    FROM refunds AS r
    ASOF JOIN (SELECT * FROM ref_codes WHERE code_set = 'refund_reason') AS k
        ON k.code = r.reason_code AND r.day >= k.effective_from
    WHERE k.meaning <> 'tip_reduced'
    UNION ALL
    SELECT c.intent_id, 'processing' AS line, -f.amount_cents AS cents
    FROM pay_processor_fees AS f
    JOIN captures AS c ON c.capture_id = f.source_id
    WHERE f.source_table = 'pay_captures'
    UNION ALL
    SELECT t.intent_id, 'processing' AS line, -f.amount_cents AS cents
    FROM pay_processor_fees AS f
    JOIN pay_legacy_transactions AS t ON t.row_id = f.source_id
    WHERE f.source_table = 'pay_legacy_transactions'
    UNION ALL
    SELECT intent_id, 'chargebacks' AS line, CAST(-amount * 100 AS BIGINT) AS cents
    FROM pay_disputes
    WHERE dispute_id NOT IN (SELECT dispute_id FROM pay_dispute_events WHERE status = 'won')
    UNION ALL
    SELECT d.intent_id, 'chargebacks' AS line, -p.dispute_fee_cents AS cents
    FROM pay_disputes AS d
    JOIN pay_intents AS i ON i.intent_id = d.intent_id
    JOIN pay_processors AS p ON p.processor_id = i.processor_id
),

order_entries AS (
    SELECT
        order_id,
        CASE WHEN entry_type = 'removed_line' THEN 'refunds' ELSE 'merchant_fees' END AS line,
        -amount_cents AS cents
    FROM stl_payables
    WHERE entry_type NOT IN ('sale', 'store_discount')
    UNION ALL
    SELECT order_id, 'customer_fees' AS line, amount_cents AS cents
    FROM ord_charges
    UNION ALL
    SELECT e.order_id, 'net_error_charges' AS line, e.amount_cents - coalesce(p.reversed_cents, 0) AS cents
    FROM stl_error_charges AS e
    LEFT JOIN stl_error_charge_appeals AS p ON p.error_charge_id = e.error_charge_id
    UNION ALL
    SELECT order_id, 'promotions' AS line, amount_cents AS cents
    FROM ord_discounts
    WHERE funded_by = 'platform'
    UNION ALL
    SELECT order_id, 'refunds' AS line, -tax_cents AS cents
    FROM tax_order_lines
    WHERE line_type = 'refund'
    UNION ALL
    SELECT order_id, 'credits' AS line, -amount_cents AS cents
    FROM cust_wallet_entries
    WHERE entry_type = 'support_credit'
),

-- The next steps are materialized so that their large joins are not all in memory at once.
order_totals AS MATERIALIZED (
    SELECT o.quarter, e.line, sum(e.cents) AS cents
    FROM order_entries AS e
    JOIN completed_orders AS o ON o.order_id = e.order_id
    GROUP BY o.quarter, e.line
),

quarter_intents AS MATERIALIZED (
    SELECT i.intent_id, o.quarter
    FROM order_intents AS i
    JOIN completed_orders AS o ON o.order_id = i.order_id
),

term_progress AS (
    -- The days of each paid term that had passed when the quarter began, and when it ended.
    SELECT
        q.quarter,
        b.amount_cents,
        b.term_last_date - b.term_first_date + 1 AS term_days,
        greatest(q.first_day - b.term_first_date, 0) AS days_before,
        least(q.last_day, b.term_last_date) - b.term_first_date + 1 AS days_after
    FROM mem_billing_attempts AS b
    JOIN mem_subscriptions AS s ON s.subscription_id = b.subscription_id
    JOIN cust_accounts AS h ON h.account_id = s.account_id
    JOIN quarters AS q ON b.term_first_date <= q.last_day AND b.term_last_date >= q.first_day
    WHERE h.account_type = 'personal'
),

period_extras AS (
    SELECT q.pay_period_id, w.amount_cents
    FROM earn_quest_awards AS w
    JOIN earn_quest_enrollments AS n ON n.enrollment_id = w.enrollment_id
    JOIN earn_quests AS q ON q.quest_id = n.quest_id
    UNION ALL
    SELECT pay_period_id, amount_cents
    FROM earn_minimum_pay_adjustments
),

dated_entries AS (
    SELECT business_date AS day, 'ad_revenue' AS line, amount_cents AS cents
    FROM ads_daily_charges
    UNION ALL
    SELECT i.service_month AS day, 'company_fees' AS line, CAST(l.amount * 100 AS BIGINT) AS cents
    FROM corp_invoice_lines AS l
    JOIN corp_invoices AS i ON i.invoice_id = l.invoice_id
    WHERE l.line_type = 'service_fee'
    UNION ALL
    SELECT CAST(earned_at - INTERVAL 8 HOUR AS DATE) AS day, 'courier_trips' AS line, -amount_cents AS cents
    FROM earn_lines
    WHERE line_type NOT IN ('tip', 'tip_change')
    UNION ALL
    SELECT p.ends_on AS day, 'courier_extras' AS line, -e.amount_cents AS cents
    FROM period_extras AS e
    JOIN earn_pay_periods AS p ON p.pay_period_id = e.pay_period_id
),

entries AS (
    SELECT quarter, line, cents
    FROM order_totals
    UNION ALL
    SELECT i.quarter, e.line, e.cents
    FROM payment_entries AS e
    JOIN quarter_intents AS i ON i.intent_id = e.intent_id
    UNION ALL
    SELECT o.quarter, 'cancelled_food' AS line, CAST(-j.amount * 100 AS BIGINT) AS cents
    FROM stl_adjustments AS j
    JOIN placed_orders AS o ON o.order_id = j.order_id
    UNION ALL
    SELECT
        quarter,
        'membership' AS line,
        (2 * amount_cents * days_after + term_days) // (2 * term_days)
        - (2 * amount_cents * days_before + term_days) // (2 * term_days) AS cents
    FROM term_progress
    UNION ALL
    SELECT q.quarter, e.line, e.cents
    FROM dated_entries AS e
    JOIN quarters AS q ON e.day BETWEEN q.first_day AND q.last_day
),

line_totals AS (
    SELECT
        line,
        sum(cents) FILTER (WHERE quarter = 2) * 0.01 AS q2_amount,
        sum(cents) FILTER (WHERE quarter = 3) * 0.01 AS q3_amount
    FROM entries
    GROUP BY line
),

statement AS (
    SELECT line, q2_amount, q3_amount
    FROM line_totals
    UNION ALL
    SELECT 'contribution' AS line, sum(q2_amount) AS q2_amount, sum(q3_amount) AS q3_amount
    FROM line_totals
),

volumes AS (
    SELECT count(*) FILTER (WHERE quarter = 2) AS q2_orders, count(*) FILTER (WHERE quarter = 3) AS q3_orders
    FROM completed_orders
)

SELECT
    line,
    q2_amount,
    q3_amount,
    round(q2_amount / q2_orders, 4) AS q2_per_order,
    round(q3_amount / q3_orders, 4) AS q3_per_order,
    round(q3_amount / q3_orders - q2_amount / q2_orders, 4) AS change_per_order
FROM statement
CROSS JOIN volumes
