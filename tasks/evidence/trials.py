"""Tries wrong queries against a key: the task's traps, and mutants of its gold query."""

import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from importlib.metadata import version
from itertools import islice

import pyarrow as pa
from sqlglot.errors import SqlglotError

from fiveboro.graders.exact.casting import cast_to
from fiveboro.sql.canonical.spelling import canonical_sql
from fiveboro.tasks.evidence.mutants import mutants_of
from fiveboro.tasks.keys.key import Key, NoKeyError, Tables
from fiveboro.tasks.keys.record import MutantOutcome, Mutation, TrapOutcome
from fiveboro.tasks.kinds.kind import Answer
from fiveboro.tasks.model.task import Task
from fiveboro.warehouse.sandbox.messages import SqlError
from fiveboro.warehouse.sandbox.supervisor import Sandbox

MOST_MUTANTS = 12
# Raise the number when the mutants or the canonical form change, so that stored results are made again.
MUTATION_METHOD = f"1 sqlglot {version('sqlglot')}"
# A mutant can recurse for ever, so it gets a multiple of the gold query's time, and at least some seconds.
_PATIENCE, _LEAST_SECONDS = 20, 10


def with_traps(key: Key, task: Task, sandbox: Sandbox) -> Key:
    tried = [_try(mistake, sql, task, sandbox, key) for mistake, sql in task.mistakes]
    return replace(
        key,
        record=key.record.model_copy(update={"traps": tuple(outcome for outcome, _ in tried)}),
        mistaken={number: tables for number, (_, tables) in enumerate(tried) if tables},
    )


def with_mutants(key: Key, task: Task, sandbox: Sandbox) -> Key:
    """Mutants are written out by the same code as the canonical form, so none counts unless that gives the key."""
    started = time.monotonic()
    fault = canonical_fault(key, task, sandbox)
    timeout = min(sandbox.limits.timeout, max(_LEAST_SECONDS, _PATIENCE * (time.monotonic() - started)))
    mutants = () if fault else tuple(islice(_running_mutants(key, task, sandbox, timeout), MOST_MUTANTS))
    mutation = Mutation(method=MUTATION_METHOD, canonical_fault=fault, mutants=mutants)
    return replace(key, record=key.record.model_copy(update={"mutation": mutation}))


def canonical_fault(key: Key, task: Task, sandbox: Sandbox) -> str | None:
    schema = task.schema_on(sandbox.store)
    try:
        canonical = canonical_sql(task.gold_sql, schema)
        if canonical_sql(canonical, schema) != canonical:
            return "It changes when it is put in canonical form again."
    except SqlglotError as error:
        return f"sqlglot cannot read the gold query: {error}"
    answer = _attempt(task, sandbox, canonical)
    if isinstance(answer, SqlError):
        return f"It does not run: {answer}"
    return None if (verdict := task.rules.verdict(key, answer)) else verdict.reason


def _running_mutants(key: Key, task: Task, sandbox: Sandbox, timeout: float) -> Iterator[MutantOutcome]:
    for mutant in mutants_of(task.gold_sql, task.schema_on(sandbox.store), sandbox.store.manifest.tables, seed=task.id):
        if not isinstance(answer := _attempt(task, sandbox, mutant.sql, timeout), SqlError):
            killed = not task.rules.verdict(key, answer)
            yield MutantOutcome(
                kind=mutant.kind, change=mutant.change, killed=killed, sql=None if killed else mutant.sql
            )


def _try(mistake: str, sql: str, task: Task, sandbox: Sandbox, key: Key) -> tuple[TrapOutcome, Tables | None]:
    answer = _attempt(task, sandbox, sql)
    if isinstance(answer, SqlError):
        return TrapOutcome(mistake=mistake, killed=False, detail=f"It does not run: {answer}"), None
    if verdict := task.rules.verdict(key, answer):
        return TrapOutcome(mistake=mistake, killed=False, detail="It gives the right answer."), None
    outcome = TrapOutcome(mistake=mistake, killed=True, detail=verdict.reason)
    # A result that does not fit the task's types, such as one with an infinity, still fails but cannot be recognised.
    with suppress(ValueError, pa.ArrowException):
        return outcome, {name: cast_to(columns, answer.tables[name]) for name, columns in task.results.items()}
    return outcome, None


def _attempt(task: Task, sandbox: Sandbox, sql: str, timeout: float | None = None) -> Answer | SqlError:
    """A failure on our side says nothing about the query, and must not be stored as if it did."""
    try:
        return task.answer(sandbox, sql, timeout=timeout)
    except SqlError as error:
        if error.outcome == "unscored":
            raise NoKeyError(str(error)) from None
        return error
