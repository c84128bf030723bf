"""The SQL that references and baselines start from, and the panel of accounts that a task is about."""

import json
from datetime import date

import pyarrow as pa

from fiveboro.tasks.model.form import Columns
from fiveboro.warehouse.sandbox.catalog import quoted

# What level 2 is handed, and the coached learner starts from.
SIGNALS = {"orders": "BIGINT", "recent_orders": "BIGINT", "days_silent": "BIGINT", "is_member": "BOOLEAN"}
SIGNALS_IN_WORDS = "`orders` counts this year's, and `recent_orders` the last 28 days'."

# No store is open from 04:00 to 05:00, so 09:00 UTC parts the business days all year.
STUDY = """\
CREATE OR REPLACE TEMP MACRO day_of(instant) AS (instant - INTERVAL 9 HOUR)::DATE;

CREATE OR REPLACE TEMP TABLE studied AS
SELECT account_id, signup_channel, greatest(day_of(opened_at), DATE '2023-12-31') AS opened_on
FROM cust_accounts
WHERE account_type = 'personal' AND account_id % (SELECT 1 + count(*) // 16000 FROM cust_accounts) = 0;

CREATE OR REPLACE TEMP TABLE placed AS
SELECT
    order_id, account_id, store_id, quote_id, day_of(placed_at) AS day, fulfillment = 'delivery' AS is_delivery,
    order_id NOT IN (SELECT order_id FROM ord_cancellations) AS is_completed
FROM ord_orders SEMI JOIN studied USING (account_id);
"""

# `pace` is orders a day while `active`, and that is a rough chance. The `outlook` allows that some come back.
STANDING = """\
CREATE OR REPLACE TEMP MACRO standing(today) AS TABLE
WITH habits AS (
    SELECT
        account_id, count(*) AS orders, count(*) FILTER (day >= today - 28) AS recent_orders,
        today - max(day) AS days_silent, today - min(day) AS days_known,
        (sum(exp((day - today) / 120)) - exp((min(day) - today) / 120) + 1)
            / (120 * (exp((max(day) - today) / 120) - exp((min(day) - today) / 120)) + 20) AS pace
    FROM placed WHERE day < today GROUP BY account_id
),
passes AS (
    SELECT
        account_id, arg_max(status, (occurred_at, event_id)) IN ('trialing', 'active') AS is_member,
        arg_max(event_type, (occurred_at, event_id)) = 'cancel_requested' AS is_leaving,
        arg_max(next_due_date, (occurred_at, event_id)) - today AS days_to_bill
    FROM mem_subscription_events JOIN mem_subscriptions USING (subscription_id)
    WHERE day_of(occurred_at + INTERVAL 1 HOUR) < today GROUP BY account_id
),
stopped AS (
    SELECT account_id FROM cust_account_events WHERE day_of(occurred_at) < today
    GROUP BY account_id HAVING arg_max(status, (occurred_at, event_id)) <> 'active'
)
SELECT
    habits.*, coalesce(is_member, false) AS is_member, coalesce(is_leaving, false) AS is_leaving, days_to_bill,
    1 / (1 + (0.01 / pace + 0.5 * exp((days_silent - days_known) / 4)) * if(is_member AND NOT is_leaving, 0.2, 1)
        * exp(least(pace * days_silent, 30))) AS active,
    pace * (0.12 + 0.88 * active) AS outlook
FROM habits LEFT JOIN passes USING (account_id) ANTI JOIN stopped USING (account_id);
"""

HOMES = """\
CREATE OR REPLACE TEMP TABLE homes AS
SELECT account_id, zone_id, z.name AS zone, neighborhood_id, n.name AS neighborhood, b.name AS borough
FROM (SELECT account_id, arg_min(zone_id, address_id) AS zone_id FROM cust_addresses
    SEMI JOIN studied USING (account_id) GROUP BY ALL)
JOIN geo_zones AS z USING (zone_id) JOIN geo_neighborhoods AS n USING (neighborhood_id)
JOIN geo_boroughs AS b USING (borough_id);
"""


def day(when: date) -> str:
    return f"DATE '{when}'"


def panel_sql(order: str) -> str:
    """Makes `drawn` from `now`. A panel is of one size at every scale, so a task is as hard and as quick to make."""
    return f"CREATE OR REPLACE TEMP TABLE drawn AS FROM now WHERE days_silent <= 120 ORDER BY {order} LIMIT 3000;"


def desk_sql(name: str, columns: Columns, rows: pa.Table) -> str:
    """The rows are spelt out, so that laying the desk reads no table."""
    values = {column: json.dumps(rows[column].to_pylist(), default=float, separators=(",", ":")) for column in columns}
    lists = ",\n".join(f"unnest({quoted(values[each])}::JSON::{columns[each]}[]) AS {each}" for each in columns)
    return f"CREATE OR REPLACE TABLE desk.{name} AS SELECT\n{lists};\n"
