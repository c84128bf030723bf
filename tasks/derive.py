"""Derives a key twice, from the truth and from the tables, and tries the task's traps against it."""

import runpy
from contextlib import suppress
from dataclasses import replace

import polars as pl
import pyarrow as pa

from fiveboro.graders.key import cast_to, halves_of
from fiveboro.tasks.key import KEY_FORMAT_VERSION, Key, KeyRecord, Tables, TrapOutcome
from fiveboro.tasks.task import ANSWER, Task, Trap
from fiveboro.warehouse.errors import FiveboroError
from fiveboro.warehouse.sandbox.messages import SqlError
from fiveboro.warehouse.sandbox.supervisor import Sandbox
from fiveboro.warehouse.timeline import month_end
from fiveboro.warehouse.truth_view import Truth

MOST_KEY_ROWS = 100_000


class NoKeyError(FiveboroError):
    """The task has no key on this warehouse, so no answer to it can be scored."""


def derive_key(task: Task, sandbox: Sandbox, stamp: str) -> Key:
    key = _from_oracle(task, sandbox, stamp)
    try:
        gold = _run(task, sandbox, task.gold_sql)
        idle = _run(task, sandbox, "SELECT 1") if task.desk else None
    except SqlError as error:
        raise NoKeyError(f"The gold query failed ({error.outcome}): {error}") from None
    if not (verdict := key.judge(gold)):
        raise NoKeyError(f"The gold query's answer differs from the oracle's. {verdict.reason}")
    if _is_blank(key) or (idle is not None and key.judge(idle)):
        raise NoKeyError(
            "On this warehouse an answer that does no work would pass. Keys are valid from the scale small up."
        )
    tried = [_try(trap, sql, task, sandbox, key) for trap, sql in zip(task.traps, task.trap_scripts, strict=True)]
    return replace(
        key,
        record=key.record.model_copy(update={"traps": tuple(outcome for outcome, _ in tried)}),
        mistaken={number: tables for number, (_, tables) in enumerate(tried) if tables},
    )


def _from_oracle(task: Task, sandbox: Sandbox, stamp: str) -> Key:
    tables, halves = {}, {}
    try:
        answer = runpy.run_path(str(task.folder / "oracle.py"))["oracle"](Truth(sandbox.store, month_end(task.as_of)))
        for name, columns in task.results.items():
            frame = (answer if name == ANSWER else answer[name]).head(MOST_KEY_ROWS + 1).collect(engine="streaming")
            unrounded = (frame if task.ordered else frame.sort(pl.all())).to_arrow()
            tables[name] = cast_to(columns, unrounded)
            if (on_half := halves_of(tables[name], unrounded)) is not None:
                halves[name] = on_half
    except Exception as error:
        raise NoKeyError(f"The oracle failed: {type(error).__name__}: {error}") from error
    key = Key(KeyRecord(format_version=KEY_FORMAT_VERSION, stamp=stamp, ordered=task.ordered), tables, halves, {})
    if key.rows > MOST_KEY_ROWS:
        raise NoKeyError(f"The key has over {MOST_KEY_ROWS:,} rows. Give the task a coarser grain.")
    return key


def _run(task: Task, sandbox: Sandbox, sql: str) -> Tables:
    return dict(zip(task.results, sandbox.run(task.request(sql, MOST_KEY_ROWS)).tables, strict=True))


def _is_blank(key: Key) -> bool:
    """Whether the key has no rows, or no number but zero, or nothing but NULL."""
    columns = [column for table in key.tables.values() for column in pl.DataFrame(table)]
    numbers = [column for column in columns if column.dtype.is_numeric()]
    return (
        not any((column != 0).any() for column in numbers)
        if numbers
        else all(column.is_null().all() for column in columns)
    )


def _try(trap: Trap, sql: str, task: Task, sandbox: Sandbox, key: Key) -> tuple[TrapOutcome, Tables | None]:
    try:
        answer = _run(task, sandbox, sql)
    except SqlError as error:
        if error.outcome == "unscored":
            raise NoKeyError(str(error)) from None
        return TrapOutcome(mistake=trap.mistake, killed=False, detail=f"It does not run: {error}"), None
    if verdict := key.judge(answer):
        return TrapOutcome(mistake=trap.mistake, killed=False, detail="It gives the right answer."), None
    outcome = TrapOutcome(mistake=trap.mistake, killed=True, detail=verdict.reason)
    # A result that does not fit the task's types, such as one with an infinity, still fails but cannot be recognised.
    with suppress(ValueError, pa.ArrowException):
        return outcome, {name: cast_to(columns, answer[name]) for name, columns in task.results.items()}
    return outcome, None
