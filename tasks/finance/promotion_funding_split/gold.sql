WITH terms AS (
    SELECT p.promotion_id, p.main_code, p.rate_bps, CAST(r.value AS BIGINT) AS cap_cents
    FROM mkt_promotions AS p
    JOIN mkt_promotion_rules AS r ON r.promotion_id = p.promotion_id
    WHERE r.rule_type = 'max_discount_cents'
),

promoted_orders AS (
    -- A cancellation adds a negative row, so the sums are net.
    SELECT
        o.store_id,
        c.promotion_id,
        c.channel_id,
        CAST(o.subtotal * 100 AS BIGINT) AS subtotal_cents,
        CAST((o.placed_at AT TIME ZONE 'UTC' AT TIME ZONE 'America/New_York') - INTERVAL 4 HOUR AS DATE) AS day,
        bool_and(r.entry_type = 'redeemed') AS is_completed,
        sum(r.amount_cents - r.store_funded_cents) AS our_cents,
        sum(r.store_funded_cents) AS store_cents
    FROM mkt_redemptions AS r
    JOIN mkt_promo_codes AS c ON c.code_id = r.code_id
    JOIN ord_orders AS o ON o.order_id = r.order_id
    JOIN cust_accounts AS a ON a.account_id = o.account_id
    WHERE a.account_type = 'personal'
        AND o.placed_at >= TIMESTAMP '2024-07-01 08:00:00'
        AND o.placed_at < TIMESTAMP '2024-10-31 08:00:00'
    GROUP BY o.order_id, o.store_id, o.subtotal, o.placed_at, c.promotion_id, c.channel_id
),

store_offers AS (
    SELECT s.store_id, s.promotion_id, s.starts_on, s.ends_on, t.rate_bps, t.cap_cents
    FROM mkt_promotion_stores AS s
    JOIN terms AS t ON t.promotion_id = s.promotion_id
)

SELECT
    t.main_code,
    count(*) AS orders_placed,
    count(*) FILTER (WHERE NOT o.is_completed) AS orders_cancelled,
    sum(o.our_cents) * 0.01 AS our_cost,
    sum(o.store_cents) * 0.01 AS store_cost,
    count(o.channel_id) FILTER (WHERE o.is_completed) AS channel_code_orders,
    count(*) FILTER (WHERE o.is_completed AND (o.subtotal_cents * t.rate_bps + 5000) // 10000 > t.cap_cents)
        AS capped_orders,
    count(f.store_id) AS displacing_orders,
    sum(CASE
        WHEN f.store_id IS NULL THEN 0
        ELSE least((o.subtotal_cents * f.rate_bps + 5000) // 10000, f.cap_cents) - o.store_cents
    END) * 0.01 AS store_savings
FROM promoted_orders AS o
JOIN terms AS t ON t.promotion_id = o.promotion_id
LEFT JOIN store_offers AS f
    ON f.store_id = o.store_id
    AND o.is_completed
    AND f.promotion_id <> o.promotion_id
    AND o.day BETWEEN f.starts_on AND f.ends_on
GROUP BY t.main_code
