WITH completed_orders AS (
    SELECT
        o.order_id,
        o.store_id,
        CAST((o.placed_at AT TIME ZONE 'UTC' AT TIME ZONE 'America/New_York') - INTERVAL 4 HOUR AS DATE)
            AS business_date
    FROM ord_orders AS o
    JOIN cust_accounts AS a ON a.account_id = o.account_id
    WHERE a.account_type = 'personal'
        AND o.order_id IN (SELECT order_id FROM ord_status_events WHERE status IN ('delivered', 'collected'))
),

supplied_lines AS (
    SELECT o.order_id, o.store_id, o.business_date, l.item_id, l.quantity, l.unit_price_cents
    FROM completed_orders AS o
    JOIN ord_lines AS l ON l.order_id = o.order_id
    WHERE o.business_date BETWEEN DATE '2024-04-01' AND DATE '2024-06-30'
        AND l.line_id NOT IN (SELECT line_id FROM ord_substitutions)
),

order_markups AS (
    -- A virtual brand has no counter to compare with.
    SELECT
        l.order_id,
        l.store_id,
        sum(l.quantity * p.in_store_price_cents) AS counter_cents,
        sum(l.quantity * (l.unit_price_cents - p.in_store_price_cents)) AS markup_cents
    FROM supplied_lines AS l
    ASOF JOIN menu_item_prices AS p ON p.item_id = l.item_id AND l.business_date >= p.effective_from
    WHERE p.in_store_price_cents IS NOT NULL
    GROUP BY l.order_id, l.store_id
)

SELECT
    c.name AS cuisine,
    count(*) AS orders,
    sum(m.markup_cents) * 0.01 AS markup,
    round(100 * sum(m.markup_cents) / sum(m.counter_cents), 2) AS markup_pct,
    quantile_disc(m.markup_cents, 0.5) * 0.01 AS median_order_markup
FROM order_markups AS m
JOIN mer_store_cuisines AS sc ON sc.store_id = m.store_id AND sc.is_primary
JOIN ref_cuisines AS c ON c.cuisine_id = sc.cuisine_id
GROUP BY c.cuisine_id, c.name
