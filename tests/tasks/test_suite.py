"""Every task is held to the same standard, as soon as its folder exists."""

import ast

import pytest

import fiveboro
from fiveboro.tasks.audit import audit_task
from fiveboro.tasks.keys import keys_for
from fiveboro.warehouse import declarations
from fiveboro.warehouse.sandbox.supervisor import Limits, Sandbox
from fiveboro.warehouse.store import Store

TASKS = sorted(fiveboro.load_tasks(), key=lambda task: str(task.as_of))
each_task = pytest.mark.parametrize("task", TASKS, ids=lambda task: task.id)


@pytest.fixture(scope="module")
def sandbox(small):
    store = Store.open(small)
    with Sandbox(store, Limits.of(store)) as running:
        yield running


@pytest.fixture(scope="module")
def keys(sandbox):
    return keys_for(TASKS, sandbox.store, sandbox.limits)


@each_task
def test_gold_and_oracle_agree_and_every_trap_fails(task, keys, sandbox):
    audit = audit_task(task, keys[task.id], sandbox.store)
    assert audit.oracle_agrees, audit.fault
    assert [trap.detail for trap in audit.traps if not trap.killed] == []
    assert len(audit.tables) >= 3


@each_task
def test_the_canonical_form_gives_the_key(task, keys, sandbox):
    sql = audit_task(task, keys[task.id], sandbox.store).normalized_sql
    assert keys[task.id].judge(dict(zip(task.results, sandbox.run(task.request(sql)).tables, strict=True)))


@each_task
def test_a_question_names_no_table(task):
    assert [name for name in declarations.tables() if name in task.question] == []


@each_task
def test_an_oracle_has_only_the_truth_and_not_its_labels(task):
    nodes = list(ast.walk(ast.parse((task.folder / "oracle.py").read_text())))
    imported = {node.module for node in nodes if isinstance(node, ast.ImportFrom)}
    imported |= {alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names}
    assert imported <= {"polars", "datetime", "fiveboro.tasks.oracle_kit"}
    words = {getattr(node, "attr", None) or getattr(node, "value", None) for node in nodes}
    assert not words & {"role", "group_id", "sql", "SQLContext", "scan_parquet", "read_parquet", "_store"}


@pytest.mark.parametrize("value", ["0", "NULL", "0 WHERE false"])
def test_answers_that_do_no_work_score_nothing(small, keys, value):
    first, _, rest = value.partition(" ")
    answers = {task.id: f"SELECT {', '.join([first] * max(1, len(task.columns)))} {rest}" for task in TASKS}
    run = fiveboro.grade(answers, small)
    assert (run.passed, run.unscored) == (0, 0)
