"""Many futures of a panel: what they count, what they may know, and why a plan's gain is a sum."""

from dataclasses import replace
from datetime import date

import numpy as np
import polars as pl
import pytest
from polars import col, when

from fiveboro.generator.what_if import interventions
from fiveboro.generator.what_if.futures import TALLIES, Futures
from fiveboro.generator.what_if.unforeseen import standing_still
from fiveboro.tasks.families.forecast.subjects import SUBJECTS
from fiveboro.tasks.simulated.study import STUDY
from fiveboro.warehouse.sandbox.workshop import workshop
from fiveboro.warehouse.storage.store import Store
from fiveboro.warehouse.timeline import EXTRACTED_ON

START, DAYS = date(2024, 9, 1), 14
COUNTED = ["orders", "messages", "complaints", "pass_bills"]


@pytest.fixture(scope="module")
def past(small):
    return Futures.of(Store.open(small), START, DAYS, hindsight=True)


@pytest.fixture(scope="module")
def panel(past):
    people = past.morning.world["people"]
    return people.filter(col.opened_day < past.morning.day, account_type="personal")["account_id"]


@pytest.fixture(scope="module")
def shop(small):
    with workshop(Store.open(small), EXTRACTED_ON, 2**31, 1) as shop:
        shop.run(STUDY)
        yield shop


def in_the_tables(shop, events, panel):
    rows = shop.rows(f"SELECT account_id FROM ({events}) WHERE day - DATE '{START}' BETWEEN 0 AND {DAYS - 1}")
    return pl.DataFrame(rows).filter(col.account_id.is_in(panel.implode()))["account_id"].sort()


@pytest.mark.parametrize("subject", [each for each in SUBJECTS if each.tally in TALLIES], ids=lambda each: each.tally)
def test_with_the_years_own_luck_a_tally_is_what_the_tables_count(past, panel, shop, subject):
    source, counts = TALLIES[subject.tally]
    tallied = past.morning.run(DAYS)[source].filter(counts, col.account_id.is_in(panel.implode()))["account_id"]
    assert tallied.sort().to_list() == in_the_tables(shop, subject.events, panel).to_list() != []


def test_the_real_year_is_an_ordinary_one_among_its_re_runs(past, panel, shop):
    orders = past.run(panel, ["orders"], 16)["orders"][:, :, 0]
    real = np.bincount(panel.search_sorted(in_the_tables(shop, "FROM placed", panel)), minlength=len(panel))
    assert abs(real.sum() - orders.sum(axis=1).mean()) < 3 * orders.sum(axis=1).std()
    assert np.mean((real - orders[0]) ** 2) == pytest.approx(np.mean((orders[1] - orders[0]) ** 2), rel=0.15)


def test_a_future_knows_nothing_that_was_still_to_come(past, panel):
    morning, day = past.morning, past.morning.day
    world, is_ahead = morning.world, col.day >= day

    def sooner(*names):
        return [when(col(name) >= day).then(day + 2).otherwise(name).alias(name) for name in names]

    other = morning.having(
        business_days=world["business_days"].with_columns(
            col("threshold", "fair_threshold") * (1 + is_ahead), col.roughness + is_ahead / 2
        ),
        policies=world["policies"]
        .with_columns(sooner("effective_from"))
        .with_columns(col.value + 90 * (col.effective_from >= day)),
        promotion_lifts=world["promotion_lifts"].with_columns(sooner("first_day")),
        planted_effects=world["planted_effects"].with_columns(col.factor_bps * 2),
        courier_strain=world["courier_strain"].with_columns(col.strain * 3),
        people=world["people"].with_columns(sooner("stopped_day", "moved_day", "gift_day", "email_withdrawn")),
        stores=world["stores"].with_columns(sooner("closed_day", "live_day")),
    )
    one, two = (Futures(standing_still(each), DAYS, False).run(panel, COUNTED, 2) for each in (morning, other))
    assert all((one[name] == two[name]).all() and one[name].any() for name in COUNTED)
    assert (one["orders"][0] != one["orders"][1]).any()


@pytest.mark.parametrize("action", [interventions.winback_offer, interventions.free_pass, interventions.no_mishaps])
def test_running_a_plan_gives_each_account_what_its_own_choice_gives_it(past, panel, action):
    futures = Futures(standing_still(past.morning), DAYS, False)
    is_chosen = np.arange(len(panel)) % 3 == 0

    def mixed(usual, acted):
        return usual.select(
            when(pl.Series(is_chosen)).then(acted[name]).otherwise(name).alias(name) for name in usual.columns
        )

    def plan(morning):
        acted = action(morning)
        people = mixed(morning.world["people"], acted.world["people"])
        return replace(morning.having(people=people), memory=mixed(morning.memory, acted.memory))

    nobody, everybody, some = (futures.run(panel, COUNTED, 2, each) for each in ([], [action], [plan]))
    assert any((nobody[name] != everybody[name]).any() for name in COUNTED)
    assert all((some[name] == np.where(is_chosen[:, None], everybody[name], nobody[name])).all() for name in COUNTED)
