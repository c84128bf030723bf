WITH RECURSIVE merge_chains AS (
    SELECT merged_account_id AS account_id, into_account_id AS customer_id
    FROM cust_account_merges
    UNION ALL
    SELECT c.account_id, m.into_account_id AS customer_id
    FROM merge_chains AS c
    JOIN cust_account_merges AS m ON m.merged_account_id = c.customer_id
),

merged_accounts AS (
    -- The customer is the account at the end of the chain.
    SELECT account_id, customer_id
    FROM merge_chains
    WHERE customer_id NOT IN (SELECT merged_account_id FROM cust_account_merges)
),

stores AS (
    SELECT s.store_id, s.brand_id, f.name AS family
    FROM mer_stores AS s
    JOIN mer_store_cuisines AS k ON k.store_id = s.store_id
    JOIN ref_cuisines AS c ON c.cuisine_id = k.cuisine_id
    JOIN ref_cuisines AS f ON f.cuisine_id = c.parent_cuisine_id
    WHERE k.is_primary
),

completed_orders AS (
    SELECT o.order_id, o.store_id, o.placed_at, coalesce(m.customer_id, o.account_id) AS customer_id
    FROM ord_orders AS o
    JOIN cust_accounts AS a ON a.account_id = o.account_id
    LEFT JOIN merged_accounts AS m ON m.account_id = o.account_id
    WHERE a.account_type = 'personal'
        AND o.placed_at < TIMESTAMP '2024-05-31 08:00:00'
        AND o.order_id IN (SELECT order_id FROM ord_status_events WHERE status IN ('delivered', 'collected'))
),

steps AS (
    -- The earlier order is found before the first quarter is left out.
    SELECT
        customer_id,
        store_id,
        placed_at,
        lag(order_id) OVER (PARTITION BY customer_id ORDER BY placed_at, order_id) AS earlier_order_id,
        lag(store_id) OVER (PARTITION BY customer_id ORDER BY placed_at, order_id) AS earlier_store_id
    FROM completed_orders
    QUALIFY placed_at >= TIMESTAMP '2024-04-01 08:00:00'
)

SELECT
    e.family AS from_family,
    l.family AS to_family,
    count(*) AS steps,
    round(100 * count(*) / sum(count(*)) OVER (PARTITION BY e.family), 2) AS share_pct,
    count(DISTINCT s.customer_id) AS customers,
    count(*) FILTER (WHERE e.brand_id = l.brand_id) AS same_brand_steps,
    count(*) FILTER (WHERE r.stars <= 2 AND r.rated_at < s.placed_at) AS steps_after_poor_rating
FROM steps AS s
JOIN stores AS e ON e.store_id = s.earlier_store_id
JOIN stores AS l ON l.store_id = s.store_id
LEFT JOIN ord_ratings AS r ON r.order_id = s.earlier_order_id AND r.subject = 'store'
GROUP BY e.family, l.family
