WITH completions AS (
    -- A status message can arrive twice.
    SELECT DISTINCT order_id, occurred_at AS completed_at
    FROM ord_status_events
    WHERE status IN ('delivered', 'collected')
),

orders AS (
    SELECT
        o.fulfillment,
        q.quoted_minutes,
        date_diff('second', o.placed_at, c.completed_at) - 60 * q.quoted_minutes AS error_seconds,
        o.placed_at AT TIME ZONE 'UTC' AT TIME ZONE 'America/New_York' AS placed_local
    FROM ord_orders AS o
    JOIN cust_accounts AS a ON a.account_id = o.account_id
    JOIN ord_quotes AS q ON q.quote_id = o.quote_id
    JOIN completions AS c ON c.order_id = o.order_id
    WHERE a.account_type = 'personal'
        AND o.scheduled_for IS NULL
        AND o.placed_at >= TIMESTAMP '2024-07-01 08:00:00'
        AND o.placed_at < TIMESTAMP '2024-10-01 08:00:00'
),

grace AS (
    SELECT effective_from, value AS minutes
    FROM ref_policy_parameters
    WHERE parameter = 'late_grace'
),

judged AS (
    SELECT
        o.fulfillment,
        CASE
            WHEN hour(o.placed_local) NOT BETWEEN 4 AND 20 THEN 'night'
            WHEN hour(o.placed_local) < 11 THEN 'morning'
            WHEN hour(o.placed_local) < 14 THEN 'lunch'
            WHEN hour(o.placed_local) < 17 THEN 'afternoon'
            ELSE 'dinner'
        END AS day_part,
        o.quoted_minutes,
        o.error_seconds,
        -- The whole minutes that this order needed in order not to be late.
        (greatest(o.error_seconds - 60 * g.minutes, 0) + 59) // 60 AS minutes_short
    FROM orders AS o
    ASOF JOIN grace AS g ON CAST(o.placed_local - INTERVAL 4 HOUR AS DATE) >= g.effective_from
)

SELECT
    fulfillment,
    day_part,
    count(*) AS orders,
    round(avg(quoted_minutes), 2) AS mean_quoted_minutes,
    round(avg(error_seconds) / 60, 2) AS mean_error_minutes,
    round(avg(abs(error_seconds)) / 60, 2) AS mean_absolute_error_minutes,
    round(100 * count_if(minutes_short > 0) / count(*), 2) AS late_pct,
    quantile_disc(minutes_short, 0.95) AS padding_minutes
FROM judged
GROUP BY fulfillment, day_part
