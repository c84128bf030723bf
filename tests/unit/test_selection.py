from collections import Counter

import pytest

from fiveboro import FiveboroError, load_tasks
from fiveboro.tasks.generated.family import family_named, family_names
from fiveboro.tasks.selection import Selection
from fiveboro.warehouse.schema import declarations

OPEN = load_tasks(suite="open")


def test_core_is_the_default_and_the_suites_share_no_task():
    practice = load_tasks(suite="practice", count=700)
    assert {task.suite for task in load_tasks()} == {"core"}
    assert ({task.suite for task in practice}, {(task.suite, task.split) for task in OPEN}) == (
        {"practice"},
        {("open", "test")},
    )
    assert len(set(Counter((task.family, task.level) for task in practice).values())) == 1
    assert {task.id for task in load_tasks(suite="practice", count=7)} < {task.id for task in practice}


def test_an_id_settles_its_task():
    assert load_tasks(task.id for task in OPEN) == OPEN
    (task,) = load_tasks("root_cause_4_17")
    assert (task.family, task.level, task.suite, task.turns, task.gold_sql) == ("root_cause", 4, "open", 200, "")
    assert [task.id for task in load_tasks(family="Root-Cause", level=2, count=2)] == [
        "root_cause_2_1",
        "root_cause_2_2",
    ]


def test_every_family_has_five_levels_and_short_questions():
    assert all(list(family_named(name).levels)[:5] == [1, 2, 3, 4, 5] for name in family_names())
    for task in load_tasks(suite="practice", count=900):
        # A simulated task must also state its objective, every cost, and what its futures assume.
        # A dashboard is several questions, one to a line.
        longest = 260 if task.desk else max(140, 60 + 30 * task.question.count("\n- `"))
        assert len(task.question.split()) < longest, task.id
    assert [task.id for task in OPEN for name in declarations.tables() if name in task.question] == []


def test_open_has_a_hundred_tasks_of_four_families_and_none_has_over_a_third():
    sizes = Counter(task.family for task in OPEN)
    assert (len(OPEN) >= 100, len(sizes) >= 4, 3 * max(sizes.values()) <= len(OPEN)) == (True, True, True)
    assert len({task.question for task in OPEN if task.desk}) > 0.9 * sum(bool(task.desk) for task in OPEN)


@pytest.mark.parametrize("family", ["forecast", "effect", "decision", "fraud"])
def test_a_simulated_family_asks_six_questions_across_the_five_areas(family):
    tasks = load_tasks(family=family, level=3, count=30)
    assert len({task.question.partition(".")[0].partition(" for the ")[0] for task in tasks}) >= 6
    assert {task.area for task in tasks} == {task.area for task in load_tasks()}


def test_answers_choose_the_suites_that_they_touch():
    core = load_tasks()
    assert Selection().tasks([OPEN[0].id]) == OPEN
    assert [task.id for task in Selection().tasks(["root_cause_1_900"])] == ["root_cause_1_900"]
    assert Selection().tasks([core[0].id, "root_cause_1_900"])[:-1] == core
    assert Selection(suite="core").tasks([OPEN[0].id]) == core


@pytest.mark.parametrize(
    ("asked", "message"),
    [
        ({"ids": ["root_cause_9_1"]}, "no level 9. Its levels are 1 to 5"),
        ({"ids": ["root_cause_4_01"]}, "<family>_<level>_<number>"),
        ({"ids": ["root_cause_4_" + "9" * 5_000]}, "<family>_<level>_<number>"),
        ({"ids": ["weather_1_1"]}, "The families are .*root_cause"),
        ({"family": "weather"}, "no family 'weather'. Choose one of"),
        ({"level": 0}, "no level 0"),
        ({"suite": "hard"}, "no suite 'hard'"),
        ({"suite": "open", "level": 1}, "None of the tasks is in the suite open and the level 1"),
        ({"suite": "core", "family": "root_cause"}, "None of the tasks"),
        ({"suite": "open", "count": 3}, "fixed lists"),
        ({"count": 0}, "from 1 to 100,000"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_what_does_not_exist_is_named(asked, message):
    with pytest.raises(FiveboroError, match=message):
        load_tasks(**asked)
