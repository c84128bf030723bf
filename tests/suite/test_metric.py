"""The family `metric`: every term and shape is derived twice, and the questions are many and held out whole."""

import ast
import json
from collections import defaultdict
from pathlib import Path

import pytest

import fiveboro
from fiveboro.tasks.families import metric
from fiveboro.tasks.families.metric.composing import composed
from fiveboro.tasks.families.metric.subjects import subjects
from fiveboro.tasks.generated.drawing import drawn_key
from fiveboro.tasks.generated.task import GeneratedTask
from fiveboro.tasks.keys.key import Key
from fiveboro.warehouse.schema import declarations
from fiveboro.warehouse.storage.store import Store

LEVELS = range(1, 6)


def parts_of(asked):
    """What a composition puts to the test."""
    cuts = {(asked.panel.subject.name, "by", term.name) for term in (*asked.by, asked.party) if term}
    rows = {(panel.subject.name, "rows", bool(asked.period), panel.is_real_only) for panel in asked.panels}
    terms = {
        (panel.subject.name, type(term).__name__, term.name)
        for panel in asked.panels
        for term in (*panel.measures, *panel.conditions)
    }
    return cuts | rows | terms | {(asked.shape, asked.grain, bool(asked.by))}


@pytest.fixture(scope="module")
def covering():
    """A few tasks that have every part between them."""
    drawn = {(level, n): parts_of(composed(level, n)) for level in LEVELS for n in range(1, 4_000)}
    seen, chosen = set(), []
    for least in range(6, 0, -1):
        for place, parts in drawn.items():
            if len(parts - seen) >= least:
                seen |= parts
                chosen.append(place)
    return chosen, seen


@pytest.mark.slow
def test_every_measure_and_dimension_is_asked(covering):
    declared = {(subject.name, "Measure", each.name) for subject in subjects() for each in subject.measures}
    declared |= {(subject.name, "by", each.name) for subject in subjects() for each in subject.dimensions}
    assert declared - covering[1] == set()


def test_the_gold_query_and_the_oracle_agree_on_every_part(small, covering):
    store, faults = Store.open(small), {}
    for level, number in covering[0]:
        task = GeneratedTask.of(metric.FAMILY, level, number)
        if not isinstance(key := drawn_key(task, number, "", 4 * 2**30, 1, store), Key):
            faults[task.id] = key
    assert faults == {}


def test_the_oracle_shares_no_sql_with_the_gold_query():
    trees = [ast.parse(path.read_text()) for path in (Path(metric.__file__).parent / "oracle").rglob("*.py")]
    nodes = [node for tree in trees for node in ast.walk(tree)]
    assert [node.attr for node in nodes if isinstance(node, ast.Attribute) and node.attr in ("sql", "joins")] == []
    imported = {node.module for node in nodes if isinstance(node, ast.ImportFrom)}
    assert [name for name in imported if ".metric.gold" in name or ".metric.subjects" in name] == []


def test_level_1_needs_one_table_and_the_family_spans_the_warehouse():
    tables = declarations.tables()
    assert {len(task.needed_tables(tables)) for task in fiveboro.load_tasks(family="metric", level=1, count=200)} == {1}
    assert len({subject.table.partition("_")[0] for subject in subjects() if subject.table in tables}) >= 15


@pytest.mark.slow
def test_there_are_100_000_tasks_that_differ_in_more_than_their_constants():
    combinations, number = set(), 0
    while len(combinations) < 100_000 and (number := number + 1) < 300_000:
        combinations |= {composed(level, number).combination for level in (3, 4, 5)}
    assert len(combinations) >= 100_000


def test_the_test_split_holds_out_what_is_measured_by_what():
    splits = defaultdict(set)
    for task in fiveboro.load_tasks(family="metric", count=1_500):
        splits[composed(task.level, task.number).pairing].add(task.split)
    assert {len(each) for each in splits.values()} == {1}
    assert 0.15 < sum(each == {"test"} for each in splits.values()) / len(splits) < 0.25


def test_a_wrong_answer_is_named_for_its_trap_and_no_baseline_passes(small, cli):
    tasks = fiveboro.load_tasks(family="metric", level=3, count=40)
    task = next(each for each in tasks if each.question.count("orders placed") and "internal" in str(each.mistakes))
    wrong = dict(task.mistakes)["counts internal accounts"]
    run = fiveboro.grade({task.id: wrong}, small)
    assert [(result.score, result.mistake) for result in run.results] == [(0, "counts internal accounts")]
    (audit,) = json.loads(cli("audit", task.id, "--warehouse", small, "--json").stdout)
    assert (audit["valid"], audit["reference_sql"]) == (True, task.gold_sql)
    assert wrong in [each["sql"] for each in audit["baselines"]]
