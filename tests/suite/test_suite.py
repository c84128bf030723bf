"""The suite's shape, and the rules that a task's files follow as soon as its folder exists."""

import ast
import re
from collections import Counter
from itertools import combinations
from statistics import median

import pytest

import fiveboro
from fiveboro import FiveboroError
from fiveboro.sql.references import tables_named
from fiveboro.tasks.starter import start_task
from fiveboro.tasks.suite import ROOT
from fiveboro.warehouse.schema import declarations

TASKS = fiveboro.load_tasks()
ORACLES = [*(task.folder / "oracle.py" for task in TASKS), ROOT.parent / "oracle_rules.py"]
LABELS = {
    *("role", "group_id", "partner_group_id", "actor", "does_favors", "missed_top_up_cents", "slowness_days"),
    *("is_guilty", "is_spoofed", "is_weak", "is_diverted", "is_hijacked", "is_renter", "is_rented_out", "is_favor"),
    *("is_false_claim", "is_for_partner", "is_bot", "is_duplicate", "is_self_approved", "care_pct", "wary_from"),
}


def test_the_suite_has_its_areas_kinds_and_dates():
    areas = {"trust": 45, "finance": 45, "marketplace": 45, "accounting": 40, "growth": 35}
    assert Counter(task.area for task in TASKS) >= Counter(areas)
    assert Counter(task.kind for task in TASKS) >= Counter(query=160, action=50)
    assert sum(task.as_of is not None for task in TASKS) >= 60


def test_the_gold_queries_go_deep_and_cover_the_warehouse():
    read = [tables_named(task.gold_sql, declarations.tables()) for task in TASKS]
    counts = sorted(map(len, read), reverse=True)
    assert (counts[-1] >= 3, median(counts) >= 6, counts[24] >= 12, counts[4] >= 24) == (True,) * 4
    assert len({name for names in read for name in names}) >= 200


def test_no_two_questions_are_one_template():
    words = {task.id: re.findall(r"[a-z]+", task.question.lower()) for task in TASKS}
    phrases = {task_id: set(zip(text, text[1:], text[2:], strict=False)) for task_id, text in words.items()}
    alike = [(a, b) for a, b in combinations(phrases, 2) if len(phrases[a] & phrases[b]) > len(phrases[a]) / 2]
    assert alike == []


def test_no_question_names_a_table():
    assert [(task.id, name) for task in TASKS for name in declarations.tables() if name in task.question] == []


@pytest.mark.parametrize("path", ORACLES, ids=lambda path: path.parent.name)
def test_an_oracle_has_only_the_truth_and_not_its_labels(path):
    nodes = list(ast.walk(ast.parse(path.read_text())))
    imported = {node.module for node in nodes if isinstance(node, ast.ImportFrom)}
    imported |= {alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names}
    assert imported <= {"polars", "datetime", "fiveboro.tasks.oracle_kit", "fiveboro.tasks.oracle_rules"}
    words = {getattr(node, "attr", None) or getattr(node, "value", None) for node in nodes}
    labels = LABELS.difference(*(task.columns for task in TASKS if task.folder == path.parent))
    assert not words & (labels | {"sql", "SQLContext", "scan_parquet", "read_parquet", "_store"})


def test_a_users_own_tasks_come_after_the_suites(tmp_path, monkeypatch):
    monkeypatch.setenv("FIVEBORO_TASKS", str(tmp_path))
    with pytest.raises(FiveboroError, match="has no <area>/<id>/task"):
        fiveboro.load_tasks()
    start_task(tmp_path / "aaa" / "mine", like=TASKS[0].id)
    *suite, own = fiveboro.load_tasks()
    assert (suite, own.id, own.area, own.gold_sql) == (TASKS, "mine", "aaa", TASKS[0].gold_sql)
    for name, message in (("mine", "already"), (TASKS[1].id, "already"), ("My Task", "small letters")):
        with pytest.raises(FiveboroError, match=message):
            start_task(tmp_path / "aaa" / name, None)
