WITH progress AS (
    SELECT
        dispute_id,
        arg_max(status, occurred_at) AS status,
        min(occurred_at) FILTER (WHERE status = 'evidence_submitted') AS contested_at
    FROM pay_dispute_events
    GROUP BY dispute_id
),

chargebacks AS (
    -- Only orders' card payments are ever charged back.
    SELECT
        o.order_id,
        o.fulfillment,
        CASE WHEN d.reason = 'fraud' THEN 'fraud' ELSE 'service' END AS claim,
        d.amount,
        p.dispute_fee_cents * 0.01 AS fee,
        e.status,
        date_diff('second', d.opened_at, e.contested_at) // 3600 AS hours_to_contest
    FROM pay_disputes AS d
    JOIN progress AS e ON e.dispute_id = d.dispute_id
    JOIN pay_intents AS i ON i.intent_id = d.intent_id
    JOIN pay_processors AS p ON p.processor_id = i.processor_id
    JOIN ord_orders AS o ON o.order_id = i.source_id
    JOIN cust_accounts AS a ON a.account_id = o.account_id
    WHERE a.account_type = 'personal'
),

proofs AS (
    SELECT
        d.order_id,
        p.proof_type,
        power(111000 * (p.latitude - s.latitude), 2) + power(84000 * (p.longitude - s.longitude), 2) > 25 * 25
            AS is_away
    FROM dsp_deliveries AS d
    JOIN dsp_dropoff_proofs AS p ON p.delivery_id = d.delivery_id
    JOIN dsp_trip_stops AS s ON s.delivery_id = d.delivery_id AND s.stop_type = 'dropoff'
    WHERE d.delivery_type = 'original'
)

SELECT
    c.claim,
    CASE
        WHEN c.fulfillment = 'pickup' THEN 'pickup'
        WHEN p.order_id IS NULL THEN 'no proof'
        WHEN p.is_away THEN 'away from door'
        WHEN p.proof_type = 'photo' THEN 'photo'
        ELSE 'pin or signature'
    END AS evidence,
    count(*) AS chargebacks,
    count(c.hours_to_contest) AS contested,
    count(*) FILTER (WHERE c.status NOT IN ('won', 'lost')) AS still_open,
    count(*) FILTER (WHERE c.status = 'won') AS won,
    round(100 * won / nullif(count(c.hours_to_contest) FILTER (WHERE c.status IN ('won', 'lost')), 0), 2) AS win_pct,
    quantile_disc(c.hours_to_contest, 0.5) AS median_hours,
    coalesce(sum(c.amount) FILTER (WHERE c.status = 'lost' AND c.hours_to_contest IS NULL), 0) AS lost_uncontested,
    sum(c.fee + CASE WHEN c.status = 'won' THEN 0 ELSE c.amount END) AS out_of_pocket
FROM chargebacks AS c
LEFT JOIN proofs AS p ON p.order_id = c.order_id
GROUP BY c.claim, evidence
