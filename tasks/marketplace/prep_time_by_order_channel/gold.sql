WITH orders AS (
    SELECT
        o.order_id,
        o.store_id,
        o.placed_at,
        o.scheduled_for,
        CAST((o.placed_at AT TIME ZONE 'UTC' AT TIME ZONE 'America/New_York') - INTERVAL 4 HOUR AS DATE)
            AS business_date
    FROM ord_orders AS o
    JOIN cust_accounts AS a ON a.account_id = o.account_id
    WHERE a.account_type = 'personal' AND o.placed_at >= TIMESTAMP '2024-10-01 08:00:00'
),

cooking AS (
    -- Kitchen tickets are on the wall clock, which repeated an hour on 3 November. Status messages are in UTC.
    SELECT
        order_id,
        min(occurred_at) FILTER (WHERE status = 'confirmed') AS confirmed_at,
        date_diff('second', confirmed_at, min(occurred_at) FILTER (WHERE status = 'ready')) AS prep_seconds
    FROM ord_status_events
    GROUP BY order_id
),

statements AS (
    -- Some stores type a unit after the number.
    SELECT store_id, recorded_at, 60 * CAST(split_part(value, ' ', 1) AS BIGINT) AS stated_seconds
    FROM mer_attributes
    WHERE attribute = 'stated_prep_minutes'
)

SELECT
    CAST(date_trunc('month', o.business_date) AS DATE) AS month,
    i.channel,
    count(*) AS orders,
    count(DISTINCT o.store_id) AS stores,
    quantile_disc(c.prep_seconds, 0.5) AS median_prep_seconds,
    round(100 * count_if(c.prep_seconds > s.stated_seconds) / count(*), 2) AS overran_pct,
    round(sum(greatest(c.prep_seconds - s.stated_seconds, 0)) / 60, 2) AS overrun_minutes,
    round(avg(date_diff('second', o.placed_at, c.confirmed_at)) FILTER (WHERE o.scheduled_for IS NULL), 2)
        AS mean_confirm_seconds
FROM orders AS o
JOIN cooking AS c ON c.order_id = o.order_id
ASOF JOIN mer_pos_integrations AS i ON i.store_id = o.store_id AND o.business_date >= i.effective_from
ASOF JOIN statements AS s ON s.store_id = o.store_id AND o.placed_at >= s.recorded_at
WHERE c.prep_seconds IS NOT NULL
GROUP BY month, i.channel
