"""What accounts order with, and where, fits together."""

import pytest

from fiveboro.warehouse.storage.store import Store
from tests.warehouses import connect

CLAIMS = {
    "a wallet pays only on its own platform": """
        SELECT count(*) > 10000 AND bool_and(platform = if(method_type = 'apple_pay', 'ios', 'android'))
        FROM ord_orders JOIN cust_devices USING (device_id)
        JOIN pay_intents ON source_type = 'order' AND source_id = order_id JOIN pay_methods USING (method_id)
        WHERE method_type <> 'card'""",
    "offices crowd into a few places, and only those have towers": """
        SELECT sum(offices) FILTER (place <= 10) > 0.4 * sum(offices) AND median(top) < 10 AND max(top) > 30 FROM (
            SELECT count(*) AS offices, max(unit[7:]::INT) AS top, row_number() OVER (ORDER BY count(*) DESC) AS place
            FROM cust_addresses WHERE label = 'work' GROUP BY zone_id)""",
    "no phone is seen before it went on sale": """
        SELECT min(first_seen_at) FILTER (model = 'iPhone 15') > '2023-09-22' AND avg((model = 'iPad')::INT) < 0.08
        FROM cust_devices WHERE platform = 'ios'""",
    "language goes with the name": """
        SELECT avg(is_spanish) FILTER (last_name ILIKE '%ez') > 0.35 AND avg(is_spanish) < 0.2 FROM (
            SELECT last_name, (value = 'es')::INT AS is_spanish
            FROM cust_attributes JOIN cust_accounts USING (account_id) WHERE attribute = 'language')""",
}


@pytest.mark.parametrize("claim", CLAIMS)
def test_belongings_fit(small, claim):
    with connect(Store.open(small)) as connection:
        assert connection.execute(CLAIMS[claim]).fetchone() == (True,)
