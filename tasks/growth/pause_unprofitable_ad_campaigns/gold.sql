DELETE FROM desk.ad_controls
WHERE state = 'running'
    AND campaign_id IN (
        SELECT c.campaign_id
        FROM ads_campaigns AS c
        JOIN mer_store_status_events AS e ON e.store_id = c.store_id
        GROUP BY c.campaign_id
        HAVING arg_max(e.status, e.occurred_at) <> 'live'
    );

CREATE TEMP TABLE store_returns AS
WITH orders AS (
    -- In October a business day begins at 08:00 UTC.
    SELECT order_id, store_id, CAST(placed_at - INTERVAL 8 HOUR AS DATE) AS day
    FROM ord_orders
    WHERE order_id IN (SELECT order_id FROM ads_attributed_orders)
),

order_amounts AS (
    -- Only a completed order has payables, and its sale is its subtotal.
    SELECT order_id, amount_cents AS cents FROM stl_payables
    UNION ALL
    SELECT order_id, -((amount_cents * 55 + 50) // 100) FROM stl_payables WHERE entry_type = 'sale'
    UNION ALL
    SELECT e.order_id, coalesce(a.reversed_cents, 0) - e.amount_cents
    FROM stl_error_charges AS e
    LEFT JOIN stl_error_charge_appeals AS a ON a.error_charge_id = e.error_charge_id
),

amounts AS (
    SELECT o.store_id, o.day, a.cents, NULL AS charge_cents
    FROM orders AS o
    JOIN order_amounts AS a ON a.order_id = o.order_id
    UNION ALL
    SELECT c.store_id, d.business_date, -d.amount_cents, d.amount_cents
    FROM ads_daily_charges AS d
    JOIN ads_campaigns AS c ON c.campaign_id = d.campaign_id
)

SELECT
    store_id,
    sum(cents) AS cents,
    CASE
        WHEN sum(cents) FILTER (WHERE day <= DATE '2024-10-16') < 0
            AND sum(cents) FILTER (WHERE day > DATE '2024-10-16') < 0 THEN 'paused'
        WHEN sum(cents) < 0 THEN 'trimmed'
        ELSE 'running'
    END AS state,
    (quantile_disc(charge_cents, 0.5) + 99) // 100 AS median_dollars
FROM amounts
WHERE day BETWEEN DATE '2024-10-03' AND DATE '2024-10-30'
GROUP BY store_id;

UPDATE desk.ad_controls AS d
SET
    state = r.state,
    net_return = r.cents * 0.01,
    daily_budget = CASE r.state
        WHEN 'paused' THEN 0
        WHEN 'trimmed' THEN least(d.daily_budget, r.median_dollars)
        ELSE d.daily_budget
    END
FROM ads_campaigns AS c
JOIN store_returns AS r ON r.store_id = c.store_id
WHERE c.campaign_id = d.campaign_id AND d.state = 'running';
