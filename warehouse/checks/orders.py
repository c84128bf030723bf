"""An order adds up, and its events come in a possible order."""

from fiveboro.warehouse.verification.check import Check, balance, spells

SUBTOTALS = balance(
    "an order's subtotal equals its lines with their options",
    "order_id",
    """
    WITH lines AS (FROM ord_lines WHERE order_id IN SLICE OF ord_orders)
    SELECT order_id, quantity * unit_price_cents AS amount FROM lines
    UNION ALL SELECT order_id, quantity * o.unit_price_cents FROM ord_line_options AS o JOIN lines USING (line_id)
    -- An order with nothing in it must not balance.
    UNION ALL SELECT order_id, if(subtotal = 0, 1, (subtotal * -100)::BIGINT) FROM ord_orders
    WHERE order_id IN SLICE OF ord_orders
    """,
)

TOTALS = balance(
    "an order's total equals its subtotal, charges, tax and tip, less discounts",
    "order_id",
    """
    FROM (
        SELECT order_id, ((subtotal + tax - total) * 100)::BIGINT AS amount FROM ord_orders
        UNION ALL SELECT order_id, amount_cents FROM ord_charges
        UNION ALL SELECT order_id, amount_cents FROM ord_discounts
        UNION ALL SELECT order_id, (amount * 100)::BIGINT FROM ord_tips
    )
    WHERE order_id IN SLICE OF ord_orders
    """,
)

TENDERS = balance(
    "an order's total equals its tenders",
    "order_id",
    """
    SELECT order_id, (total * -100)::BIGINT AS amount FROM ord_orders
    UNION ALL SELECT source_id, amount_cents FROM pay_intents WHERE source_type = 'order'
    """,
)

STATUSES = Check(
    "an order's statuses come in order and end in one outcome",
    """
    WITH steps AS (
        SELECT
            order_id,
            min(occurred_at) FILTER (status = 'placed') AS placed,
            min(occurred_at) FILTER (status = 'confirmed') AS confirmed,
            min(occurred_at) FILTER (status = 'ready') AS ready,
            min(occurred_at) FILTER (status = 'picked_up') AS picked_up,
            min(occurred_at) FILTER (status IN ('delivered', 'collected')) AS completed,
            min(occurred_at) FILTER (status = 'cancelled') AS cancelled,
            max(occurred_at) AS latest
        FROM ord_status_events WHERE order_id IN SLICE OF ord_orders GROUP BY order_id
    )
    SELECT order_id FROM (FROM ord_orders WHERE order_id IN SLICE OF ord_orders) LEFT JOIN steps USING (order_id)
    WHERE placed IS DISTINCT FROM placed_at
        OR (completed IS NULL) = (cancelled IS NULL)
        OR coalesce(completed, cancelled) <> latest
        OR confirmed <= placed OR ready <= confirmed OR picked_up <= ready
    """,
)

ACCOUNTS_ACTIVE = Check(
    "nobody orders before signing up, or from an account that is not active",
    f"""
    SELECT order_id, status
    FROM ord_orders AS o
    LEFT JOIN {spells("cust_account_events", "account_id", "occurred_at")} AS e
        ON e.account_id = o.account_id AND placed_at >= occurred_at AND placed_at < until
    WHERE status IS DISTINCT FROM 'active'
    """,
)

STORES_LIVE = Check(
    "nobody orders from a store that is not live",
    f"""
    SELECT order_id, status
    FROM ord_orders AS o
    LEFT JOIN {spells("mer_store_status_events", "store_id", "occurred_at")} AS e
        ON e.store_id = o.store_id AND placed_at >= occurred_at AND placed_at < until
    WHERE status IS DISTINCT FROM 'live'
    """,
)

STORES_OPEN = Check(
    "nobody orders outside a store's hours",
    f"""
    WITH placed AS (
        SELECT order_id, store_id, new_york(placed_at) AS local, (local - INTERVAL 4 HOUR)::DATE AS day FROM ord_orders
    ),
    hours AS (
        SELECT *, opens_local::TIME AS opens, closes_local::TIME AS closes
        FROM {spells("mer_store_hours", "store_id, iso_weekday", "effective_from")}
    )
    SELECT order_id, local
    FROM placed AS p
    LEFT JOIN hours AS h
        ON h.store_id = p.store_id AND h.iso_weekday = isodow(day) AND day >= effective_from AND day < until
    WHERE opens IS NULL OR local < day + opens OR local >= day + (closes < opens)::INTEGER + closes
    """,
)

STORES_NOT_PAUSED = Check(
    "nobody orders from a paused store",
    """
    -- The wall clock is ambiguous in the hour that it repeats.
    WITH pauses AS (FROM mer_store_pauses WHERE started_local::DATE <> DATE '2024-11-03' OR hour(started_local) > 3)
    SELECT order_id, pause_id
    FROM (
        SELECT order_id, store_id, new_york(placed_at) AS local FROM ord_orders WHERE order_id IN SLICE OF ord_orders
    ) AS o
    ASOF JOIN pauses AS p ON p.store_id = o.store_id AND o.local >= p.started_local
    WHERE local < ended_local AND date_trunc('hour', local) <> TIMESTAMP '2024-11-03 01:00'
    """,
)
