"""Derives a key twice, from the truth and from the tables."""

from collections.abc import Callable
from typing import Any

import polars as pl

from fiveboro.graders.key import cast_to, halves_of
from fiveboro.tasks.key import KEY_FORMAT_VERSION, Key, KeyRecord, Tables
from fiveboro.tasks.task import ANSWER, Task
from fiveboro.warehouse.errors import FiveboroError
from fiveboro.warehouse.sandbox.messages import SqlError
from fiveboro.warehouse.sandbox.supervisor import Sandbox
from fiveboro.warehouse.store import Store
from fiveboro.warehouse.timeline import month_end
from fiveboro.warehouse.truth_view import Truth

MOST_KEY_ROWS = 100_000


class NoKeyError(FiveboroError):
    """The task has no key on this warehouse, so no answer to it can be scored."""


def derive_key(task: Task, sandbox: Sandbox, stamp: str) -> Key:
    key = _from_oracle(task, sandbox, stamp)
    try:
        gold = answer_of(task, sandbox, task.gold_sql)
        idle = answer_of(task, sandbox, "SELECT 1") if task.desk else None
    except SqlError as error:
        raise NoKeyError(f"The gold query failed ({error.outcome}): {error}") from None
    if not (verdict := key.judge(gold)):
        raise NoKeyError(f"The gold query's answer differs from the oracle's. {verdict.reason}")
    if _is_blank(key) or (idle is not None and key.judge(idle)):
        raise NoKeyError(
            "On this warehouse an answer that does no work would pass. Keys are valid from the scale small up."
        )
    return key


def oracle_answer(task: Task, store: Store) -> Tables:
    """Unrounded, and cut off one row past the most that a key may have."""
    answer = _oracle_of(task)(Truth(store, month_end(task.as_of)))
    frames = answer if task.desk else {ANSWER: answer}
    results = {name: frames[name].head(MOST_KEY_ROWS + 1).collect(engine="streaming") for name in task.results}
    return {name: (rows if task.ordered else rows.sort(pl.all())).to_arrow() for name, rows in results.items()}


def _from_oracle(task: Task, sandbox: Sandbox, stamp: str) -> Key:
    tables, halves = {}, {}
    try:
        for name, unrounded in oracle_answer(task, sandbox.store).items():
            tables[name] = cast_to(task.results[name], unrounded)
            if (on_half := halves_of(tables[name], unrounded)) is not None:
                halves[name] = on_half
    except Exception as error:
        raise NoKeyError(f"The oracle failed: {type(error).__name__}: {error}") from error
    key = Key(KeyRecord(format_version=KEY_FORMAT_VERSION, stamp=stamp, ordered=task.ordered), tables, halves, {})
    if key.rows > MOST_KEY_ROWS:
        raise NoKeyError(f"The key has over {MOST_KEY_ROWS:,} rows. Give the task a coarser grain.")
    return key


def _oracle_of(task: Task) -> Callable[[Truth], Any]:
    """`runpy` is not safe in threads, and an import would write bytecode into the task's folder."""
    path = task.folder / "oracle.py"
    names: dict[str, Callable[[Truth], Any]] = {}
    exec(compile(path.read_bytes(), path, "exec"), names)
    return names["oracle"]


def answer_of(task: Task, sandbox: Sandbox, sql: str, timeout: float | None = None) -> Tables:
    return dict(zip(task.results, sandbox.run(task.request(sql, MOST_KEY_ROWS), timeout).tables, strict=True))


def _is_blank(key: Key) -> bool:
    """Whether the key has no rows, or no number but zero, or nothing but NULL."""
    columns = [column for table in key.tables.values() for column in pl.DataFrame(table)]
    numbers = [column for column in columns if column.dtype.is_numeric()]
    return (
        not any((column != 0).any() for column in numbers)
        if numbers
        else all(column.is_null().all() for column in columns)
    )
