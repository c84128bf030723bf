"""For each scheme, the rule that an analyst would try first. Each query gives the ids of those whom it accuses."""

from typing import NamedTuple

import duckdb

from fiveboro.warehouse.storage.manifest import TRUTH
from fiveboro.warehouse.storage.store import Store
from fiveboro.warehouse.timeline import EXTRACTED_ON
from tests.warehouses import connect

_TRUTH = ("accounts", "couriers", "merchant_bank_accounts", "delivery_requests", "order_scores", "worked_shifts")
_VIEWS = """
CREATE TEMP TABLE orders AS
    SELECT o.*, r.remedy, r.agent_id, k.topic
    FROM ord_orders AS o LEFT JOIN sup_resolutions AS r USING (order_id) LEFT JOIN sup_tickets AS k USING (ticket_id)
    WHERE o.order_id NOT IN (SELECT order_id FROM ord_cancellations);
CREATE TEMP TABLE carried AS
    SELECT order_id, courier_id, delivery_id, latitude, longitude
    FROM dsp_deliveries JOIN dsp_trip_stops USING (delivery_id) JOIN dsp_trips USING (trip_id)
    WHERE delivery_type = 'original' AND stop_type = 'dropoff';
"""


class Signature(NamedTuple):
    """`everyone` gives each `id` that could be accused, and whether it `is_guilty`."""

    everyone: str
    rule: str


def _accounts(role):
    return f"""
        SELECT account_id AS id, role = '{role}' AS is_guilty FROM truth_accounts
        WHERE account_id IN (SELECT account_id FROM orders)"""


def _couriers(role):
    return f"""
        SELECT courier_id AS id, role = '{role}' AS is_guilty FROM truth_couriers
        WHERE courier_id IN (SELECT courier_id FROM cour_shifts GROUP BY ALL HAVING count(*) >= 20)"""


SIGNATURES = {
    "promotion farms": Signature(
        _accounts("promo_farm"),
        """SELECT account_id FROM cust_device_links JOIN pay_methods USING (account_id)
        QUALIFY count(*) OVER (PARTITION BY device_id, fingerprint) >= 3""",
    ),
    "referral rings": Signature(
        _accounts("referral_ring"),
        """WITH cards AS (FROM pay_methods QUALIFY count(*) OVER (PARTITION BY fingerprint) >= 4)
        SELECT unnest([a.account_id, b.account_id]) FROM cust_referrals
        JOIN cards AS a ON a.account_id = referrer_account_id
        JOIN cards AS b ON b.account_id = referred_account_id AND a.fingerprint = b.fingerprint""",
    ),
    "refund abuse": Signature(
        _accounts("refund_abuser"),
        """SELECT account_id FROM orders GROUP BY ALL
        HAVING count(*) FILTER (topic IN ('missing_item', 'never_arrived')) >= greatest(3, 0.25 * count(*))""",
    ),
    "stolen cards": Signature(
        _accounts("stolen_card"),
        """SELECT account_id FROM pay_disputes JOIN pay_intents USING (intent_id) JOIN cust_accounts USING (account_id)
        WHERE reason = 'fraud' AND created_at < cust_accounts.opened_at + INTERVAL 60 DAY""",
    ),
    "account takeover": Signature(
        """SELECT account_id AS id, bool_or(is_hijacked) AS is_guilty
        FROM truth_order_scores JOIN ord_orders USING (order_id) GROUP BY ALL""",
        """SELECT account_id FROM cust_device_links AS d
        JOIN cust_addresses AS a USING (account_id) JOIN ord_orders AS o USING (account_id, device_id)
        WHERE business_date(a.created_at) = business_date(linked_at) AND 2 <= (
            SELECT count(*) FROM app_logins AS l
            WHERE l.account_id = d.account_id AND result <> 'success'
                AND attempted_at BETWEEN linked_at - INTERVAL 5 MINUTE AND linked_at)
        GROUP BY account_id, linked_at HAVING max(placed_at) < linked_at + INTERVAL 4 DAY""",
    ),
    "stores ordering from themselves": Signature(
        _accounts("self_dealer"),
        """SELECT unnest(list(DISTINCT account_id)) FROM orders JOIN pay_methods USING (account_id)
        GROUP BY store_id, fingerprint
        HAVING count(*) >= 10 AND count(DISTINCT account_id) >= 2 AND avg((fulfillment = 'pickup')::INT) >= 0.75""",
    ),
    "colluding couriers": Signature(
        _couriers("colluder"),
        """SELECT courier_id FROM orders JOIN carried USING (order_id) GROUP BY courier_id, account_id
        HAVING count(*) FILTER (topic = 'never_arrived') >= greatest(3, 0.4 * count(*))""",
    ),
    "an agent's friends": Signature(
        _accounts("agent_friend"),
        """SELECT account_id FROM orders JOIN sup_agents USING (agent_id) WHERE remedy = 'credit'
        GROUP BY account_id, agent_id, team
        QUALIFY team <> 'retention' AND count(*) >= 4
            AND 2 * count(*) > sum(count(*)) OVER (PARTITION BY account_id)""",
    ),
    "spoofed positions": Signature(
        _couriers("spoofer"),
        """SELECT p.courier_id FROM dsp_dropoff_proofs AS p JOIN carried AS c USING (delivery_id) GROUP BY ALL
        HAVING avg((
            sqrt(((p.latitude - c.latitude) * 111000) ** 2 + ((p.longitude - c.longitude) * 84000) ** 2)
            > greatest(150, 3 * accuracy_m))::INT) >= 0.1""",
    ),
    "rented accounts": Signature(
        _couriers("renter"),
        """SELECT courier_id FROM (
            SELECT s.courier_id,
                first_seen_at < max(first_seen_at) OVER (PARTITION BY s.courier_id ORDER BY started_at) AS back
            FROM cour_shifts AS s JOIN cour_devices USING (device_id))
        GROUP BY ALL HAVING count_if(back) >= 3""",
    ),
    "diverted payouts": Signature(
        "SELECT bank_account_id AS id, purpose = 'diverted' AS is_guilty FROM truth_merchant_bank_accounts",
        """SELECT bank_account_id FROM (
            FROM mer_bank_accounts
            QUALIFY count(DISTINCT entity_id) OVER (PARTITION BY routing_number, account_last4) > 1
                AND added_at > min(added_at) OVER (PARTITION BY entity_id)
                AND row_number() OVER (PARTITION BY entity_id, routing_number, account_last4 ORDER BY added_at) = 1)""",
    ),
}


class Score(NamedTuple):
    """`chance` is the F1 of accusing everyone, which no guess beats on average."""

    guilty: int
    caught: int
    wronged: int
    f1: float
    chance: float


def opened(warehouse) -> duckdb.DuckDBPyConnection:
    """The tables, with some of the truth beside them as `truth_<frame>`."""
    store = Store.open(warehouse)
    connection = connect(store)
    for name in _TRUTH:
        files = [str(path) for path in store.files(store.truth_manifest.tables[name], EXTRACTED_ON, TRUTH)]
        connection.execute(f"CREATE TEMP TABLE truth_{name} AS FROM read_parquet(?)", [files])
    connection.execute(_VIEWS)
    return connection


def score(connection: duckdb.DuckDBPyConnection, signature: Signature) -> Score:
    everyone, guilty, caught, wronged = connection.execute(f"""
        SELECT count(*), count_if(is_guilty), count_if(is_guilty AND is_accused), count_if(is_accused AND NOT is_guilty)
        FROM (SELECT *, id IN ({signature.rule}) AS is_accused FROM ({signature.everyone}))
    """).fetchone()
    return Score(guilty, caught, wronged, 2 * caught / (guilty + caught + wronged), 2 * guilty / (guilty + everyone))
