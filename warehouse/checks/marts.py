"""Each mart equals its own definition."""

from fiveboro.warehouse.checks.earnings import WORK_WEEKS
from fiveboro.warehouse.verification.check import Check, Step, balance, spells

_ORDERS = """
    orders AS (
        SELECT o.*, business_date(placed_at) AS day, date_trunc('month', day)::DATE AS month,
            c.order_id IS NULL AS is_completed, is_completed AND fulfillment = 'delivery' AS is_delivered
        FROM (FROM ord_orders WHERE order_id IN SLICE OF ord_orders) AS o
        LEFT JOIN (FROM ord_cancellations WHERE order_id IN SLICE OF ord_orders) AS c USING (order_id)
    )
"""
_COUNTS = "count(*) AS placed, count_if(is_completed) AS completed, sum(if(is_completed, subtotal, 0)) AS sales"
_SUMS = "sum(placed), sum(completed), sum(sales)"


def _equals(mart: str, columns: str, parts: str, definition: str) -> Check:
    """`parts` adds up a slice of `orders`. `definition` is common table expressions that end with `defined`."""
    return Check(
        f"{mart} equals its definition",
        f"""
        WITH {definition}, reported AS (SELECT {columns} FROM {mart})
        (FROM reported EXCEPT FROM defined) UNION ALL (FROM defined EXCEPT FROM reported)
        """,
        steps=(Step(f"{mart}_parts", f"WITH {_ORDERS} {parts}"),),
    )


ZONE_DAYS = _equals(
    "mart_zone_days",
    "utc_date, zone_id, orders_placed, orders_completed, sales, deliveries, delivery_seconds",
    f"""
    SELECT placed_at::DATE AS utc_date, zone_id, {_COUNTS},
        count(occurred_at) AS deliveries, sum(date_diff('second', placed_at, occurred_at)) AS seconds
    FROM orders AS o
    LEFT JOIN (
        SELECT DISTINCT order_id, occurred_at FROM ord_status_events
        WHERE status = 'delivered' AND order_id IN SLICE OF ord_orders
    ) USING (order_id)
    JOIN {spells("mer_store_locations", "store_id", "effective_from")} AS l
        ON l.store_id = o.store_id AND day >= effective_from AND day < until
    GROUP BY ALL
    """,
    f"""
    defined AS (
        SELECT utc_date, zone_id, {_SUMS}, sum(deliveries), coalesce(sum(seconds), 0)
        FROM mart_zone_days_parts GROUP BY ALL
    )
    """,
)

STORE_MONTHS = _equals(
    "mart_store_months",
    "month_start, store_id, orders_placed, orders_completed, sales, refunds",
    f"SELECT month, store_id, {_COUNTS} FROM orders GROUP BY ALL",
    f"""
    refunds AS (
        SELECT intent_id, r.amount_cents * 0.01 AS amount, new_york(refunded_at) AS local
        FROM pay_refunds AS r JOIN pay_captures USING (capture_id) JOIN pay_attempts USING (attempt_id)
        UNION ALL SELECT intent_id, -amount, processed_local
        FROM (SELECT DISTINCT ON (reference) * FROM pay_legacy_transactions WHERE txn_type = 'CREDIT')
    ),
    in_time AS (
        SELECT date_trunc('month', business_date(placed_at))::DATE AS month, store_id, sum(r.amount) AS refunded
        FROM refunds AS r JOIN pay_intents USING (intent_id) JOIN ord_orders ON order_id = source_id
        WHERE source_type = 'order' AND local < month + INTERVAL 1 MONTH + INTERVAL 8 HOUR
        GROUP BY ALL
    ),
    defined AS (
        SELECT month, store_id, {_SUMS}, coalesce(any_value(refunded), 0)
        FROM mart_store_months_parts LEFT JOIN in_time USING (month, store_id) GROUP BY ALL
    )
    """,
)

CUSTOMER_MONTHS = balance(
    "mart_customer_months equals its definition",
    "month, account_id, figure",
    """
    WITH orders AS (
        SELECT date_trunc('month', business_date(placed_at))::DATE AS month, account_id, 1 AS placed,
            (cancelled_at IS NULL)::BIGINT AS completed, (subtotal * 100)::BIGINT * completed AS sales,
            (total * 100)::BIGINT * completed AS spend
        FROM ord_orders LEFT JOIN ord_cancellations USING (order_id)
        -- A row with nothing in it must not balance.
        UNION ALL SELECT month_start, account_id, if(orders_placed = 0, 1, -orders_placed), -orders_completed,
            (sales * -100)::BIGINT, (spend * -100)::BIGINT
        FROM mart_customer_months
    )
    UNPIVOT orders ON placed, completed, sales, spend INTO NAME figure VALUE amount
    """,
)

REGULATOR_REPORTS = _equals(
    "mart_regulator_reports",
    "month_start, figure, value",
    """
    SELECT date_trunc('month', week_of(day) + 6)::DATE AS month,
        count(*) AS deliveries, sum(subtotal) AS delivery_sales, sum(cents) * 0.01 AS customer_fees
    FROM orders
    LEFT JOIN (
        SELECT order_id, sum(amount_cents) AS cents FROM ord_charges WHERE order_id IN SLICE OF ord_orders GROUP BY ALL
    ) USING (order_id)
    WHERE is_delivered GROUP BY 1
    """,
    f"""
    {WORK_WEEKS},
    work AS (
        SELECT date_trunc('month', ends_on)::DATE AS month, count(DISTINCT courier_id) AS workers,
            (sum(trip_seconds) + 18) // 36 * 0.01 AS trip_hours,
            (sum(on_call_seconds) + 18) // 36 * 0.01 AS on_call_hours,
            sum(pay_cents) * 0.01 AS worker_pay, sum(top_ups) AS top_ups, sum(tips) AS tips
        FROM work_weeks GROUP BY ALL
    ),
    demand AS (SELECT month, sum(COLUMNS(* EXCLUDE (month))) FROM mart_regulator_reports_parts GROUP BY ALL),
    defined AS (
        UNPIVOT (SELECT month, COLUMNS(* EXCLUDE (month))::DECIMAL(18, 2) FROM work FULL JOIN demand USING (month)
            WHERE year(month) = 2024)
        ON COLUMNS(* EXCLUDE (month)) INTO NAME figure VALUE value
    )
    """,
)
