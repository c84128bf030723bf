WITH orders AS (
    SELECT
        o.order_id,
        o.store_id,
        CAST((o.placed_at AT TIME ZONE 'UTC' AT TIME ZONE 'America/New_York') - INTERVAL 4 HOUR AS DATE)
            AS business_date
    FROM ord_orders AS o
    JOIN cust_accounts AS a ON a.account_id = o.account_id
    WHERE a.account_type = 'personal'
),

cancellations AS (
    SELECT
        order_id,
        reason_code,
        CAST((cancelled_at AT TIME ZONE 'UTC' AT TIME ZONE 'America/New_York') - INTERVAL 4 HOUR AS DATE) AS written_on
    FROM ord_cancellations
),

reasons AS (
    SELECT code, effective_from, category
    FROM ref_codes
    WHERE code_set = 'cancellation_reason'
),

faults AS (
    -- Old numbers were reused, so a code means what it meant on the day that it was written.
    SELECT c.order_id, r.category AS fault
    FROM cancellations AS c
    ASOF JOIN reasons AS r ON r.code = c.reason_code AND c.written_on >= r.effective_from
),

sited_orders AS (
    -- Kitchens move between zones, and zones move between territories.
    SELECT o.order_id, t.territory, CASE WHEN month(o.business_date) <= 6 THEN 'H1' ELSE 'H2' END AS half
    FROM orders AS o
    ASOF JOIN mer_store_locations AS l ON l.store_id = o.store_id AND o.business_date >= l.effective_from
    ASOF JOIN geo_zone_territories AS t ON t.zone_id = l.zone_id AND o.business_date >= t.effective_from
)

SELECT
    o.territory,
    o.half,
    count(*) AS orders_placed,
    round(100 * count(f.order_id) / count(*), 2) AS cancelled_pct,
    round(100 * count(*) FILTER (WHERE f.fault = 'customer') / count(*), 2) AS customer_fault_pct,
    round(100 * count(*) FILTER (WHERE f.fault = 'store') / count(*), 2) AS store_fault_pct,
    round(100 * count(*) FILTER (WHERE f.fault = 'platform') / count(*), 2) AS platform_fault_pct
FROM sited_orders AS o
LEFT JOIN faults AS f ON f.order_id = o.order_id
GROUP BY o.territory, o.half
