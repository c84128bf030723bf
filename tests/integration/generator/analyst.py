"""What the tests of the levers and of re-runs read from the tables."""

from contextlib import contextmanager

from tests.warehouses import connect

VIEWS = """
CREATE TEMP TABLE placed AS
WITH done AS (
    SELECT order_id, min(occurred_at) AS completed_at FROM ord_status_events
    WHERE status IN ('delivered', 'collected') GROUP BY ALL
),
orders AS (SELECT *, business_date(placed_at) AS day FROM ord_orders),
grace AS (FROM ref_policy_parameters WHERE parameter = 'late_grace')
SELECT
    order_id, o.account_id, day, subtotal, placed_at, gate_score, completed_at,
    completed_at > coalesce(scheduled_for, placed_at + to_minutes(quoted_minutes)) + to_minutes(value) AS is_late
FROM orders AS o JOIN ord_quotes USING (quote_id) LEFT JOIN done USING (order_id)
ASOF JOIN grace ON day >= effective_from;

CREATE TEMP TABLE frauds AS
SELECT source_id AS order_id, amount FROM pay_disputes JOIN pay_intents USING (intent_id) WHERE reason = 'fraud';

CREATE TEMP TABLE sent AS
SELECT account_id, business_date(sent_at) AS day, coalesce(promotion_type = 'winback', false) AS is_offer
FROM mkt_messages LEFT JOIN mkt_promotions USING (promotion_id);

CREATE TEMP TABLE days AS SELECT calendar_date AS day FROM ref_calendar_days WHERE year(day) = 2024;

CREATE TEMP TABLE settings AS
SELECT parameter, day, arg_max(value, effective_from) AS value
FROM ref_policy_parameters JOIN days ON effective_from <= day GROUP BY ALL;

CREATE MACRO slug(name) AS replace(lower(name), ' ', '_');
"""


@contextmanager
def analyst(store):
    with connect(store) as connection:
        connection.execute(VIEWS)
        yield connection
