WITH cancellations AS (
    SELECT
        order_id,
        reason_code,
        CAST((cancelled_at AT TIME ZONE 'UTC' AT TIME ZONE 'America/New_York') - INTERVAL 4 HOUR AS DATE) AS day
    FROM ord_cancellations
),

failures AS (
    -- Reasons were renumbered on 1 July. Only a complaint has a resolution.
    SELECT c.order_id, k.meaning AS failure
    FROM cancellations AS c
    ASOF JOIN (SELECT * FROM ref_codes WHERE code_set = 'cancellation_reason') AS k
        ON k.code = c.reason_code AND c.day >= k.effective_from
    UNION ALL
    SELECT r.order_id, t.topic AS failure
    FROM sup_resolutions AS r
    JOIN sup_tickets AS t ON t.ticket_id = r.ticket_id
),

failed_orders AS (
    SELECT f.order_id, f.failure
    FROM failures AS f
    JOIN ord_orders AS o ON o.order_id = f.order_id
    JOIN cust_accounts AS a ON a.account_id = o.account_id
    WHERE a.account_type = 'personal'
        AND o.placed_at >= TIMESTAMP '2024-06-01 08:00:00'
        AND o.placed_at < TIMESTAMP '2024-08-01 08:00:00'
),

final_tips AS (
    SELECT order_id, arg_max(new_amount, changed_at) AS amount
    FROM ord_tip_changes
    GROUP BY order_id
),

costs AS (
    SELECT order_id, remedy AS kind, amount
    FROM sup_resolutions
    UNION ALL
    SELECT d.order_id, 'redelivery_pay' AS kind, l.amount_cents * 0.01 AS amount
    FROM dsp_deliveries AS d
    JOIN dsp_trip_stops AS s ON s.delivery_id = d.delivery_id
    JOIN earn_lines AS l ON l.trip_id = s.trip_id
    WHERE d.delivery_type = 'redelivery' AND s.stop_type = 'dropoff'
    UNION ALL
    SELECT order_id, adjustment_type AS kind, amount
    FROM stl_adjustments
    UNION ALL
    SELECT
        i.source_id AS order_id,
        'chargeback' AS kind,
        p.dispute_fee_cents * 0.01 + CASE
            WHEN d.dispute_id IN (SELECT dispute_id FROM pay_dispute_events WHERE status = 'won') THEN 0
            ELSE d.amount
        END AS amount
    FROM pay_disputes AS d
    JOIN pay_intents AS i ON i.intent_id = d.intent_id
    JOIN pay_processors AS p ON p.processor_id = i.processor_id
    UNION ALL
    SELECT e.order_id, 'error_charge' AS kind, (e.amount_cents - coalesce(p.reversed_cents, 0)) * 0.01 AS amount
    FROM stl_error_charges AS e
    LEFT JOIN stl_error_charge_appeals AS p ON p.error_charge_id = e.error_charge_id
    UNION ALL
    SELECT t.order_id, 'cut_tip' AS kind, t.amount - f.amount AS amount
    FROM ord_tips AS t
    JOIN final_tips AS f ON f.order_id = t.order_id
    WHERE f.amount < t.amount
),

totals AS (
    SELECT
        o.failure,
        count(DISTINCT o.order_id) AS orders,
        sum(CASE WHEN c.kind = 'refund' THEN c.amount ELSE 0 END) AS refunds,
        sum(CASE WHEN c.kind = 'credit' THEN c.amount ELSE 0 END) AS credits,
        sum(CASE WHEN c.kind = 'redelivery_pay' THEN c.amount ELSE 0 END) AS redelivery_pay,
        sum(CASE WHEN c.kind = 'cancelled_food' THEN c.amount ELSE 0 END) AS cancelled_food,
        sum(CASE WHEN c.kind = 'chargeback' THEN c.amount ELSE 0 END) AS chargebacks,
        sum(CASE WHEN c.kind = 'error_charge' THEN c.amount ELSE 0 END) AS borne_by_stores,
        sum(CASE WHEN c.kind = 'cut_tip' THEN c.amount ELSE 0 END) AS borne_by_couriers
    FROM failed_orders AS o
    LEFT JOIN costs AS c ON c.order_id = o.order_id
    GROUP BY o.failure
)

SELECT
    failure,
    orders,
    refunds,
    credits,
    redelivery_pay,
    cancelled_food,
    chargebacks,
    borne_by_stores,
    refunds + credits + redelivery_pay + cancelled_food + chargebacks - borne_by_stores AS borne_by_us,
    borne_by_couriers
FROM totals
