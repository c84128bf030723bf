WITH accounts AS (
    SELECT account_id, opened_at
    FROM cust_accounts
    WHERE account_type = 'personal'
        AND opened_at >= TIMESTAMP '2024-01-01 09:00:00' AND opened_at < TIMESTAMP '2024-05-16 08:00:00'
),

orders AS (
    SELECT
        o.account_id,
        date_diff('second', a.opened_at, o.placed_at) AS seconds,
        CAST((o.placed_at AT TIME ZONE 'UTC' AT TIME ZONE 'America/New_York') - INTERVAL 4 HOUR AS DATE) AS day,
        min(day) OVER (PARTITION BY o.account_id) AS first_day
    FROM ord_orders AS o
    JOIN accounts AS a ON a.account_id = o.account_id
    WHERE o.order_id IN (SELECT order_id FROM ord_status_events WHERE status IN ('delivered', 'collected'))
),

activations AS (
    SELECT
        account_id,
        min(seconds) AS seconds,
        count(DISTINCT day) FILTER (WHERE day - first_day BETWEEN 1 AND 7) AS later_days
    FROM orders
    GROUP BY account_id
    HAVING min(seconds) <= 168 * 3600
),

settings AS (
    SELECT
        account_id,
        arg_max(value, recorded_at) FILTER (WHERE attribute = 'language') AS language,
        2024 - CAST(arg_max(value, recorded_at) FILTER (WHERE attribute = 'birth_year') AS INTEGER) AS age,
        arg_max(value, recorded_at) FILTER (WHERE attribute = 'leave_at_door') AS door
    FROM cust_attributes
    GROUP BY account_id
),

profiles AS (
    -- Every account sets a language as it signs up.
    SELECT
        account_id,
        'language' AS dimension,
        CASE WHEN language IN ('en', 'es') THEN language ELSE 'other' END AS value
    FROM settings
    UNION ALL
    SELECT
        account_id,
        'age',
        CASE WHEN age IS NULL THEN 'unknown' WHEN age < 30 THEN 'under 30' WHEN age < 40 THEN '30-39' ELSE '40+' END
    FROM settings
    UNION ALL
    SELECT
        account_id,
        'leave_at_door',
        CASE WHEN door IS NULL THEN 'unknown' WHEN door IN ('true', '1', 'Y', 'yes') THEN 'yes' ELSE 'no' END
    FROM settings
)

SELECT
    p.dimension,
    p.value,
    count(*) AS accounts,
    count(v.account_id) AS activated,
    round(10000 * count(v.account_id) / count(*)) / 100 AS activated_pct,
    quantile_disc(v.seconds, 0.5) AS median_seconds,
    count(*) FILTER (WHERE v.later_days >= 2) AS formed_habit
FROM accounts AS a
JOIN profiles AS p ON p.account_id = a.account_id
LEFT JOIN activations AS v ON v.account_id = a.account_id
GROUP BY p.dimension, p.value
