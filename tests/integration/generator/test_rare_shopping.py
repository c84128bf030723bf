"""Cases that a careless query gets wrong occur among stores, baskets, tips and visits."""

from datetime import date

import pytest
from polars import col

from fiveboro.warehouse.storage.store import Store
from fiveboro.warehouse.timeline import EXTRACTED_ON
from fiveboro.warehouse.truth_view import Truth


@pytest.fixture(scope="module")
def truth(small):
    frames = Truth(Store.open(small), EXTRACTED_ON)
    return lambda name: frames[name].collect()


def test_stores_launch_on_every_monday_and_close_as_quarters_turn(truth):
    statuses = truth("store_statuses").with_columns(day=col.occurred_at.dt.date())
    assert {date(2024, 4, 1), date(2024, 9, 30)} <= set(statuses.filter(status="closed")["day"])
    launches = statuses.filter(col.day.dt.weekday() == 1, col.day.dt.year() == 2024, reason="launch")
    assert launches["day"].n_unique() >= 45


def test_an_order_can_have_a_dish_twice_or_two_replacements_or_two_removals(truth):
    lines = truth("lines")
    assert lines.select("order_id", "item_id").is_duplicated().sum() > 1_000
    assert lines.filter(substitution="replaced")["order_id"].is_duplicated().sum() > 100
    assert lines.filter(substitution="removed")["order_id"].is_duplicated().any()


def test_some_who_complain_cut_the_tip_and_then_relent(truth):
    complaints = truth("support_tickets").drop_nulls("remedy")
    changes = truth("tip_changes").join(complaints, on="order_id", how="semi")
    cuts, raises = (set(changes.filter(side)["order_id"]) for side in (col.change_cents < 0, col.change_cents > 0))
    assert min(len(cuts & raises), len(raises - cuts)) > 20


def test_some_people_visit_five_times_in_a_day_without_signing_in(truth):
    visits = truth("app_visits").filter(col.account_id.is_null(), ~col.is_bot)
    assert visits.group_by("visitor_id", "business_date").len().filter(len=5).height > 50
