"""Every measure and every part of the grammar, on one seed."""

import numpy as np
import pytest

from fiveboro import load_tasks
from fiveboro.tasks.families.root_cause.events import EVENTS
from fiveboro.tasks.families.root_cause.histories import PATHS, History, ages
from fiveboro.tasks.families.root_cause.measure import measures
from fiveboro.tasks.families.root_cause.question import Question
from fiveboro.tasks.generated.drawing import drawn_key
from fiveboro.warehouse.sandbox.workshop import workshop
from fiveboro.warehouse.storage.store import Store
from fiveboro.warehouse.timeline import EXTRACTED_ON


def drawn(task_id, folder):
    (task,) = load_tasks(task_id)
    key = drawn_key(task, task.number, "", 2**32, None, Store.open(folder))
    assert not isinstance(key, str), key
    return key


def shop_on(folder):
    return workshop(Store.open(folder), EXTRACTED_ON, 2**32, None)


def test_the_measures_span_the_warehouse():
    modules = {table.partition("_")[0] for measure in measures() for table in measure.rewrites}
    assert (len(measures()) >= 12, len(modules) >= 6) == (True, True)


@pytest.mark.parametrize("number", range(len(measures())))
def test_the_overlay_raises_the_exposed_alone_and_the_original_does_not_tell_which(small, number):
    key, measure = drawn(f"root_cause_1_{number}", small), Question.of(1, number).measure
    units = f"SELECT id, stratum, is_bad, avg(is_bad::INT) OVER (PARTITION BY stratum) FROM ({measure.sql}) ORDER BY id"
    with shop_on(small) as shop:
        before = shop.rows(units)
        with shop.overlaid(key.record.drawing.overlay):
            after = shop.rows(units)
            for table in (shop.tables[name] for name in measure.rewrites):
                repeats = f"SELECT {', '.join(table.primary_key)} FROM {table.name} GROUP BY ALL HAVING count(*) > 1"
                assert len(shop.rows(repeats)) == 0
    assert before["stratum"].null_count == 0
    assert before.select([0, 1]) == after.select([0, 1])
    was_bad, is_bad, chance = (column.to_numpy() for column in (before[2], after[2], before[3]))
    is_exposed = np.isin(before[0], key.tables["answer"][0])

    def z(chosen):
        return (is_bad - chance)[chosen].sum() / np.sqrt((chance * (1 - chance))[chosen].sum())

    assert z(is_exposed) > 7
    assert max(abs(z(~is_exposed & was_bad)), abs(z(~is_exposed & ~was_bad))) < 4


@pytest.mark.parametrize(("level", "causes"), [(2, 1), (3, 1), (4, 1), (5, 2)])
def test_a_higher_level_is_drawn_with_its_causes(small, level, causes):
    number = next(number for number in range(1, 30) if Question.of(level, number).measure.key == "rating_id")
    drawing = drawn(f"root_cause_{level}_{number}", small).record.drawing
    assert (drawing.story.count("struck"), drawing.floor < 0.3) == (causes, True)


@pytest.mark.slow
def test_every_event_reaches_its_parties_and_every_test_is_sometimes_passed(tiny):
    with shop_on(tiny) as shop:
        shop.run(
            "CREATE TABLE units AS SELECT order_id AS id, placed_at AS moment, account_id, store_id, courier_id "
            "FROM ord_orders JOIN (SELECT order_id, max(courier_id) AS courier_id FROM earn_lines GROUP BY 1) "
            "USING (order_id) WHERE order_id % 3 = 0"
        )
        count = len(shop.rows("FROM units"))
        sources = [(path, event) for event in EVENTS for path in PATHS if not path.hop and path.party in event.parties]
        sources += [(path, next(event for event in EVENTS if path.party in event.parties)) for path in PATHS]
        for path, event in sources:
            found = shop.rows(ages(path, event, shop.tables, list(event.tests)))
            never = [name for name in found.column_names if found[name].null_count == count]
            assert (len(found), never) == (count, []), (path.words, event.table)


@pytest.mark.slow
def test_a_history_looks_only_backwards_and_as_far_as_it_says(tiny):
    path = next(path for path in PATHS if path.words == "the account")
    with shop_on(tiny) as shop:
        shop.run("CREATE TABLE units AS SELECT order_id AS id, placed_at AS moment, account_id FROM ord_orders")
        earlier = "FROM ord_orders AS e WHERE e.account_id = u.account_id AND e.placed_at < u.moment"
        plainly = {
            72: f"EXISTS ({earlier} AND fulfillment = 'pickup' AND placed_at >= u.moment - INTERVAL 72 HOUR)",
            None: f"(SELECT arg_max(fulfillment = 'pickup', (placed_at, fulfillment = 'pickup')) {earlier})",
        }
        for hours, condition in plainly.items():
            found = shop.rows(History(path, EVENTS[0], "was for pickup", hours).sql(shop.tables) + " ORDER BY id")
            assert len(found) > 100
            assert found == shop.rows(f"SELECT id FROM units AS u WHERE {condition} ORDER BY id")
