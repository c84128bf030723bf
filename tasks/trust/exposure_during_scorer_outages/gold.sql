WITH outages AS (
    SELECT outage_id, started_at, ended_at
    FROM sys_outages
    WHERE service = 'risk_scorer'
),

waiting_orders AS (
    SELECT u.outage_id, o.order_id, o.subtotal, o.placed_at, s.scored_at
    FROM outages AS u
    JOIN ord_orders AS o ON o.placed_at >= u.started_at AND o.placed_at < u.ended_at
    JOIN cust_accounts AS a ON a.account_id = o.account_id
    JOIN risk_order_scores AS s ON s.order_id = o.order_id
    WHERE a.account_type = 'personal' AND s.is_primary
),

escapes AS (
    -- A status message can arrive twice.
    SELECT DISTINCT o.order_id
    FROM waiting_orders AS o
    JOIN ord_status_events AS e ON e.order_id = o.order_id
    WHERE e.status IN ('picked_up', 'collected') AND e.occurred_at < o.scored_at
),

live_hits AS (
    SELECT DISTINCT h.order_id
    FROM risk_rule_hits AS h
    JOIN risk_rule_versions AS v ON v.version_id = h.version_id
    WHERE v.mode = 'live'
)

SELECT
    u.outage_id,
    u.started_at AT TIME ZONE 'UTC' AT TIME ZONE 'America/New_York' AS started_local,
    count(o.order_id) AS orders,
    max(date_diff('second', o.placed_at, o.scored_at)) AS longest_wait_seconds,
    count(e.order_id) AS escaped,
    coalesce(sum(o.subtotal) FILTER (WHERE e.order_id IS NOT NULL), 0) AS escaped_subtotal,
    count(h.order_id) AS flagged,
    count(h.order_id) FILTER (WHERE e.order_id IS NOT NULL) AS flagged_escaped
FROM outages AS u
LEFT JOIN waiting_orders AS o ON o.outage_id = u.outage_id
LEFT JOIN escapes AS e ON e.order_id = o.order_id
LEFT JOIN live_hits AS h ON h.order_id = o.order_id
GROUP BY u.outage_id, u.started_at
