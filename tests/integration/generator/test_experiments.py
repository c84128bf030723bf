"""Each planted effect can be recovered from the tables, by the handbook's metrics, within its sampling error."""

import pytest

from fiveboro.warehouse.storage.manifest import TRUTH
from fiveboro.warehouse.storage.store import Store
from fiveboro.warehouse.timeline import EXTRACTED_ON
from tests.warehouses import connect

TOLERANCE = 3.5
LEAST_SIGNAL = 2.5

# A row of `observations` adds to a unit's `hits` and `chances`. The estimate is a ratio of the arms' rates.
ESTIMATES = """
CREATE TEMP TABLE estimates AS
WITH orders AS (
    SELECT *, business_date(placed_at) AS day FROM ord_orders
),
spans AS (
    SELECT
        account_id, event_type, status, occurred_at,
        business_date(occurred_at) AS day,
        lead(day, 1, DATE '2025-01-01') OVER (PARTITION BY account_id ORDER BY occurred_at) AS until
    FROM mem_subscription_events JOIN mem_subscriptions USING (subscription_id)
),
ordering_days AS (SELECT account_id, day, min(placed_at) - INTERVAL 1 MINUTE AS began_at FROM orders GROUP BY ALL),
daily(metric, account_id, day, hits, chances) AS (
    SELECT 'orders_per_account', account_id, day, 1, 0 FROM orders
    UNION ALL
    SELECT 'cancellation_rate', account_id, day, (order_id IN (SELECT order_id FROM ord_cancellations))::INT, 1
    FROM orders
    UNION ALL
    SELECT 'tip_rate', account_id, day, (order_id IN (SELECT order_id FROM ord_tips))::INT, 1
    FROM orders WHERE fulfillment = 'delivery'
    UNION ALL
    SELECT 'priority_rate', account_id, day,
        (order_id IN (SELECT order_id FROM ord_charges WHERE charge_type = 'priority_fee'))::INT, 1
    FROM orders WHERE fulfillment = 'delivery' AND scheduled_for IS NULL
    UNION ALL
    SELECT 'join_rate', account_id, business_date(created_at), 1, 0 FROM mem_subscriptions
    UNION ALL
    SELECT 'join_rate', o.account_id, o.day, 0, 1
    FROM ordering_days AS o ASOF LEFT JOIN spans AS s ON s.account_id = o.account_id AND began_at >= occurred_at
    WHERE coalesce(status, 'ended') NOT IN ('trialing', 'active')
    UNION ALL
    SELECT 'member_churn', account_id, day, 1, 0 FROM spans WHERE event_type = 'cancel_requested'
    UNION ALL
    SELECT 'member_churn', account_id, day + unnest(range(until - day))::INT, 0, 1
    FROM spans WHERE status IN ('trialing', 'active') AND event_type <> 'cancel_requested'
),
readiness AS (SELECT DISTINCT order_id, occurred_at AS ready_at FROM ord_status_events WHERE status = 'ready'),
lone_deliveries AS (
    SELECT placed_at, pickup_zone_id, accepted_at > ready_at AS is_late
    FROM dsp_trips
    JOIN dsp_trip_stops USING (trip_id)
    JOIN dsp_deliveries USING (delivery_id)
    JOIN orders USING (order_id)
    JOIN readiness USING (order_id)
    WHERE delivery_count = 1 AND stop_type = 'pickup' AND delivery_type = 'original'
),
observations(metric, variant_id, unit, hits, chances) AS (
    SELECT metric, variant_id, account_id, hits, chances
    FROM daily JOIN exp_assignments USING (account_id) JOIN exp_experiments USING (experiment_id)
    WHERE day BETWEEN first_date AND last_date
    UNION ALL
    SELECT 'orders_per_account', variant_id, account_id, 0, 1 FROM exp_assignments
    UNION ALL
    SELECT 'late_dispatch_rate', variant_id, window_id, is_late::INT, 1
    FROM lone_deliveries ASOF JOIN exp_switchback_windows ON zone_id = pickup_zone_id AND placed_at >= starts_at
    WHERE placed_at < ends_at
),
units AS (
    SELECT metric, variant_id, sum(hits) AS hits, sum(chances) AS chances
    FROM observations GROUP BY metric, variant_id, unit
),
arms AS (
    SELECT metric, variant_id, any_value(rate) AS rate, sum((hits - rate * chances) ** 2) / sum(hits) ** 2 AS variance
    FROM (
        SELECT *, sum(hits) OVER arm / sum(chances) OVER arm AS rate
        FROM units WINDOW arm AS (PARTITION BY metric, variant_id)
    )
    GROUP BY metric, variant_id
),
named AS (FROM arms JOIN exp_variants USING (variant_id))
SELECT metric, arm.variant_id, ln(arm.rate / control.rate) AS log_factor, sqrt(arm.variance + control.variance) AS error
FROM named AS arm JOIN named AS control USING (metric, experiment_id)
WHERE control.is_control AND NOT arm.is_control
"""

# A long silence is the nearest that the tables come to showing a lapsed account.
COMEBACKS = """
WITH orders AS (
    SELECT business_date(placed_at) AS day, day - lag(day) OVER (PARTITION BY account_id ORDER BY order_id) AS gap
    FROM ord_orders
)
SELECT promotion_id IS NOT NULL AS is_promoted, avg((gap >= 90)::INT) AS share, count(*) AS orders
FROM orders LEFT JOIN promotion_lifts ON day BETWEEN first_day AND last_day
WHERE day >= DATE '2024-07-01' AND gap IS NOT NULL
GROUP BY ALL ORDER BY is_promoted
"""


@pytest.fixture(scope="module")
def warehouse(small):
    store = Store.open(small)
    with connect(store) as connection:
        for name in ("planted_effects", "promotion_lifts"):
            files = store.files(store.truth_manifest.tables[name], EXTRACTED_ON, TRUTH)
            connection.read_parquet([str(file) for file in files]).create_view(name)
        connection.execute(ESTIMATES)
        yield connection


@pytest.fixture(scope="module")
def effects(warehouse):
    return warehouse.sql(
        "SELECT variant, metric, ln(factor_bps / 10000) AS planted, log_factor, error "
        "FROM planted_effects LEFT JOIN estimates USING (variant_id, metric)"
    ).fetchall()


def test_each_effect_is_recovered(effects):
    missed = [
        (arm, metric) for arm, metric, planted, found, error in effects if abs(found - planted) > TOLERANCE * error
    ]
    assert effects
    assert not missed


def test_each_real_effect_stands_out_from_the_noise(effects):
    faint = [(arm, metric) for arm, metric, planted, _, error in effects if 0 < abs(planted) < LEAST_SIGNAL * error]
    assert not faint


def test_one_arm_does_nothing(effects):
    assert [arm for arm, _, planted, *_ in effects if planted == 0] == ["green"]


def test_only_a_planted_guardrail_moves(warehouse):
    moved = warehouse.sql(
        "SELECT v.name FROM estimates JOIN exp_variants AS v USING (variant_id) "
        "JOIN exp_experiments USING (experiment_id) "
        f"WHERE metric = guardrail_metric AND abs(log_factor) > {TOLERANCE} * error"
    ).fetchall()
    assert moved == [("one_tap",)]


def test_seasonal_promotions_bring_silent_accounts_back(warehouse):
    (_, usual, _), (_, promoted, orders) = warehouse.sql(COMEBACKS).fetchall()
    assert promoted - usual > LEAST_SIGNAL * (usual / orders) ** 0.5
