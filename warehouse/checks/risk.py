"""Rules fire as written, and the risk team's records match what happened to accounts and couriers."""

from fiveboro.warehouse.verification.check import Check, balance, spells

_STATUSES = """
    SELECT 'account' AS subject_type, account_id AS subject_id, status, reason, occurred_at FROM cust_account_events
    UNION ALL SELECT 'courier', courier_id, status, reason, occurred_at FROM cour_status_events
"""

SUSPENSIONS = Check(
    "every suspension and deactivation has its enforcement, and the reverse",
    f"""
    SELECT subject_type, subject_id, occurred_at
    FROM (
        SELECT subject_type, subject_id, occurred_at, status, 1 AS side
        FROM ({_STATUSES}) WHERE status IN ('suspended', 'deactivated')
        UNION ALL
        SELECT subject_type, subject_id, enforced_at, if(action = 'suspension', 'suspended', 'deactivated'), -1
        FROM risk_enforcements WHERE action <> 'warning'
    )
    GROUP BY subject_type, subject_id, occurred_at, status HAVING sum(side) <> 0
    """,
)

APPEALS = Check(
    "every reinstatement is a granted appeal, and the reverse",
    f"""
    SELECT subject_type, subject_id, occurred_at
    FROM (
        SELECT subject_type, subject_id, occurred_at, 1 AS side FROM ({_STATUSES}) WHERE reason = 'review_cleared'
        UNION ALL
        SELECT subject_type, subject_id, decided_at, -1
        FROM risk_appeals JOIN risk_enforcements USING (enforcement_id) WHERE outcome = 'granted'
    )
    GROUP BY ALL HAVING sum(side) <> 0
    """,
)

HITS = Check(
    "a hit meets the threshold of its rule's version in force",
    """
    WITH versions AS (
        SELECT *, lead(effective_from, 1, '9999-01-01') OVER (PARTITION BY rule_id ORDER BY effective_from) AS until
        FROM risk_rule_versions JOIN risk_rules USING (rule_id)
    )
    SELECT hit_id FROM risk_rule_hits JOIN versions USING (version_id) JOIN ord_orders USING (order_id)
    WHERE mode = 'off'
        OR business_date(placed_at) NOT BETWEEN effective_from AND until - 1
        OR if(comparison = 'at_least', observed < threshold, observed > threshold)
    """,
)

MISSES = balance(
    "the rules on score and basket fire on exactly the orders that meet them",
    "order_id, version_id, observed",
    f"""
    WITH scored AS (
        SELECT order_id, business_date(placed_at) AS day, score, (subtotal * 100)::BIGINT AS cents
        FROM ord_orders JOIN risk_order_scores USING (order_id) WHERE is_primary AND order_id IN SLICE OF ord_orders
    ),
    versions AS (
        FROM {spells("risk_rule_versions", "rule_id", "effective_from")} JOIN risk_rules USING (rule_id)
        WHERE name IN ('high_score', 'large_basket')
    )
    SELECT order_id, version_id, if(name = 'high_score', score, cents) AS observed, 1 AS amount
    FROM scored JOIN versions ON day >= effective_from AND day < until
    WHERE mode <> 'off' AND observed >= threshold
    UNION ALL SELECT order_id, version_id, observed, -1 FROM risk_rule_hits JOIN versions USING (version_id)
    WHERE order_id IN SLICE OF ord_orders
    """,
)

SCORES = balance(
    "an order has one primary risk score",
    "order_id",
    """
    SELECT order_id, 1 AS amount FROM ord_orders UNION ALL SELECT order_id, -1 FROM risk_order_scores WHERE is_primary
    """,
)
