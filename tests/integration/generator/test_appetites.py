"""What people order, and what they make of it, follows the buyer, the clock and the place."""

from datetime import date

import polars as pl
import pytest
from polars import col

from fiveboro.warehouse.storage.store import Store
from fiveboro.warehouse.timeline import EXTRACTED_ON
from fiveboro.warehouse.truth_view import Truth

RICH = ["Tribeca", "Upper East Side", "Upper West Side", "Greenwich Village", "Park Slope", "Carroll Gardens"]
HOUR = col.placed_at.dt.replace_time_zone("UTC").dt.convert_time_zone("America/New_York").dt.hour()


@pytest.fixture(scope="module")
def truth(small):
    frames = Truth(Store.open(small), EXTRACTED_ON)
    return lambda name: frames[name].collect()


@pytest.fixture(scope="module")
def stores(truth):
    sites = truth("store_locations").sort("effective_from").unique("store_id", keep="first")
    return truth("stores").join(sites["store_id", "neighborhood", "borough"], on="store_id")


@pytest.fixture(scope="module")
def orders(truth, stores):
    return truth("orders").join(stores["store_id", "cuisine"], on="store_id").with_columns(hour=HOUR)


@pytest.fixture(scope="module")
def lines(truth, orders):
    return truth("lines").join(orders["order_id", "account_id", "store_id", "cuisine", "hour"], on="order_id")


def ratio(frame, value, where, against):
    return frame.select(value.filter(where).mean() / value.filter(against).mean()).item()


def test_baskets_follow_the_meal_the_promotion_and_the_neighbourhood(orders):
    subtotal, has_promotion = col.subtotal_cents, col.promotion_type.is_not_null()
    assert ratio(orders, subtotal, col.hour.is_between(18, 20), col.hour.is_between(12, 14)) > 1.15
    assert ratio(orders, subtotal, col.hour.is_between(12, 14), col.hour.is_between(6, 10)) > 1.1
    assert ratio(orders, subtotal, has_promotion, ~has_promotion) > 1.05
    assert ratio(orders, subtotal, col.dropoff_neighborhood.is_in(RICH), col.dropoff_borough == "Bronx") > 1.15
    assert 0.0005 < (orders["subtotal_cents"] >= 20_000).mean() < 0.003


def test_an_account_that_orders_much_food_does_so_at_other_stores_too(orders):
    elsewhere = (col.account_id == col.account_id.shift()) & (col.store_id != col.store_id.shift())
    pairs = orders.sort("account_id", "order_id").with_columns(before=col.subtotal_cents.shift()).filter(elsewhere)
    assert pairs.select(pl.corr("subtotal_cents", "before", method="spearman")).item() > 0.12


def test_people_top_up_to_just_over_the_small_order_bound(orders):
    def bunching(frame):
        return ratio(frame, col.subtotal_cents.is_between(1_500, 1_799), ~col.is_pickup, col.is_pickup)

    since = col.business_date >= date(2024, 6, 17)
    assert bunching(orders.filter(~since)) > 1.1 > 0.9 > bunching(orders.filter(since))


def test_regulars_have_a_usual(lines):
    mains = lines.sort("line_id").unique("order_id", keep="first", maintain_order=True)
    own, anyones = (
        mains.select((col.item_id == col.item_id.shift().over(keys)).mean()).item()
        for keys in (["store_id", "account_id"], ["store_id"])
    )
    assert own > anyones + 0.15


def test_eggs_and_coffee_sell_in_the_morning(lines):
    for item in ("Bacon, Egg and Cheese", "Coffee"):
        assert ratio(lines.filter(cuisine="Deli"), col("item") == item, col.hour.is_between(6, 10), col.hour > 11) > 2


def test_stores_follow_their_neighbourhood_and_their_cuisine(stores, orders):
    places = set(stores["neighborhood", "cuisine"].rows())
    assert {("Flushing", "Chinese"), ("Astoria", "Greek"), ("Jackson Heights", "Indian")} <= places
    assert ratio(stores, col.price_tier, col.neighborhood.is_in(RICH), col.borough == "Bronx") > 1.15
    cooking = (col.ready_at - col.confirmed_at).dt.total_seconds()
    assert ratio(orders, cooking, col.cuisine == "Indian", col.cuisine == "Salads") > 1.3


def test_some_stores_price_just_under_the_dollar(lines):
    assert (
        0.2 < lines.filter(col.unit_price_cents % 100 >= 95)["store_id"].n_unique() / lines["store_id"].n_unique() < 0.5
    )


def test_food_that_never_came_mostly_gets_one_star(truth):
    lost = truth("support_tickets").filter(topic="never_arrived")
    stars = truth("ratings").filter(subject="store").join(lost, on="order_id", how="semi")["stars"]
    assert (stars == 1).mean() > 0.6
    assert (stars >= 4).mean() < 0.15
