WITH completed_orders AS (
    SELECT o.order_id, date_diff('second', a.opened_at, o.placed_at) // 86400 AS age_days
    FROM ord_orders AS o
    JOIN cust_accounts AS a ON a.account_id = o.account_id
    WHERE a.account_type = 'personal'
        AND o.order_id IN (SELECT order_id FROM ord_status_events WHERE status IN ('delivered', 'collected'))
        AND CAST((o.placed_at AT TIME ZONE 'UTC' AT TIME ZONE 'America/New_York') - INTERVAL 4 HOUR AS DATE)
            <= DATE '2024-10-30'
),

chargebacks AS (
    -- A chargeback has one outcome at most, and its fee is that of the processor that took the payment.
    SELECT i.source_id AS order_id, d.amount, coalesce(e.status, 'open') AS outcome, p.dispute_fee_cents AS fee_cents
    FROM pay_disputes AS d
    JOIN pay_intents AS i ON i.intent_id = d.intent_id
    JOIN pay_processors AS p ON p.processor_id = i.processor_id
    LEFT JOIN pay_dispute_events AS e ON e.dispute_id = d.dispute_id AND e.status IN ('won', 'lost')
    WHERE i.source_type = 'order'
),

bands AS (
    SELECT
        CASE
            WHEN o.age_days < 1 THEN '0 days'
            WHEN o.age_days < 7 THEN '1-6 days'
            WHEN o.age_days < 30 THEN '7-29 days'
            WHEN o.age_days < 180 THEN '30-179 days'
            ELSE '180+ days'
        END AS account_age,
        count(DISTINCT o.order_id) AS orders,
        count(c.order_id) AS chargebacks,
        count(*) FILTER (WHERE c.outcome = 'open') AS open_cases,
        count(*) FILTER (WHERE c.outcome = 'won') AS won_cases,
        count(*) FILTER (WHERE c.outcome = 'lost') AS lost_cases,
        coalesce(sum(c.amount) FILTER (WHERE c.outcome = 'open'), 0) AS open_amount,
        coalesce(sum(c.amount) FILTER (WHERE c.outcome = 'lost'), 0) AS lost_amount,
        coalesce(sum(c.fee_cents), 0) * 0.01 AS fees
    FROM completed_orders AS o
    LEFT JOIN chargebacks AS c ON c.order_id = o.order_id
    GROUP BY account_age
)

SELECT
    account_age,
    orders,
    chargebacks,
    round(1000 * chargebacks / orders, 2) AS per_1000_orders,
    open_cases,
    won_cases,
    lost_cases,
    open_amount,
    fees,
    lost_amount + fees AS loss
FROM bands
