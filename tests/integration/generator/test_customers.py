"""Customers differ as an analyst would expect them to."""

import pytest

from fiveboro.warehouse.storage.store import Store
from tests.integration.generator.analyst import analyst


@pytest.fixture(scope="module")
def ask(small):
    with analyst(Store.open(small)) as tables:
        yield lambda sql: dict(tables.sql(sql).fetchall())


def test_channels_bring_customers_of_different_worth(ask):
    orders = ask(
        "SELECT signup_channel, count(order_id) / count(DISTINCT account_id) "
        "FROM cust_accounts LEFT JOIN placed USING (account_id) GROUP BY ALL"
    )
    assert min(orders["paid_social"], orders["partner"]) < 0.7 * orders["referral"]


def test_delis_lead_breakfast(ask):
    breakfasts = ask(
        "SELECT name, count(*) FROM ord_orders JOIN mer_store_cuisines USING (store_id) "
        "JOIN ref_cuisines USING (cuisine_id) WHERE is_primary "
        "AND hour(new_york(placed_at)) BETWEEN 5 AND 9 GROUP BY ALL"
    )
    assert max(breakfasts, key=breakfasts.get) == "Deli"
    assert breakfasts.get("Greek", 0) + breakfasts.get("Japanese", 0) < 0.05 * breakfasts["Deli"]


def test_weekdays_have_an_afternoon_lull(ask):
    hours = ask("SELECT hour(new_york(placed_at)), count(*) FROM placed WHERE isodow(day) < 6 GROUP BY ALL")
    assert hours[15] < 0.55 * min(hours[12], hours[19])


def test_larger_orders_are_tipped_more_often_and_more(ask):
    tips = ask(
        "SELECT subtotal > 40, [count(amount) / count(*), avg(amount)] "
        "FROM ord_orders LEFT JOIN ord_tips USING (order_id) WHERE fulfillment = 'delivery' GROUP BY ALL"
    )
    assert all(large > 1.2 * small for large, small in zip(tips[True], tips[False], strict=True))


def test_most_clicks_on_a_message_lead_to_no_order_that_day(ask):
    clicks = ask(
        "SELECT (account_id, business_date(sent_at)) IN (SELECT (account_id, day) FROM placed), count(*) "
        "FROM mkt_messages JOIN mkt_message_events USING (message_id) WHERE event_type = 'click' GROUP BY ALL"
    )
    assert 0.1 < clicks[True] / sum(clicks.values()) < 0.5
