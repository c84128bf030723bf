"""Grades a set of predictions on one warehouse or several."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import ExitStack
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path

from fiveboro.graders.verdict import Verdict
from fiveboro.harness.judge import judge, result_for
from fiveboro.harness.predictions import Prediction
from fiveboro.harness.run import RUN_FORMAT_VERSION, GradedOn, Run, RunHeader, TaskResult, recording, require_unused
from fiveboro.tasks.keys import keys_for
from fiveboro.tasks.suite import suite_digest
from fiveboro.tasks.task import Task
from fiveboro.warehouse.progress import progress_bar
from fiveboro.warehouse.sandbox.supervisor import Limits, Sandbox
from fiveboro.warehouse.store import Store

_MISSING = Verdict("missing", "There is no answer to this task.")


def grade_predictions(
    predictions: Mapping[str, Prediction],
    tasks: Sequence[Task],
    stores: Sequence[Store],
    out: Path | None,
    timeout: float | None,
    memory: str | int | None,
) -> Run:
    if out:
        require_unused(out)
    results = {}
    with ExitStack() as stack:
        sandboxes = [stack.enter_context(Sandbox(store, Limits.of(store, timeout, memory))) for store in stores]
        answered = [task for task in tasks if task.id in predictions]
        keys = [keys_for(answered, sandbox.store, _for_keys(sandbox)) for sandbox in sandboxes]
        header = _header(tasks, sandboxes)
        record = stack.enter_context(recording(out, header))
        advance = stack.enter_context(progress_bar("Grading", len(tasks)))
        # Tasks of one as-of date share an open database.
        for task in sorted(tasks, key=lambda task: str(task.as_of)):
            if task.id in predictions:
                pairs = zip(keys, sandboxes, strict=True)
                tries = (judge(task, predictions[task.id], found[task.id], sandbox) for found, sandbox in pairs)
                results[task.id] = _worst(tries, stores)
            else:
                results[task.id] = result_for(task, None, _MISSING)
            record(results[task.id])
            advance()
    return Run(header.model_copy(update={"complete": True}), tuple(results[task.id] for task in tasks))


def _for_keys(sandbox: Sandbox) -> Limits:
    """A tight limit on predictions must not cost a task its key."""
    usual = Limits.of(sandbox.store)
    return Limits(max(usual.timeout, sandbox.limits.timeout), max(usual.memory, sandbox.limits.memory))


def _worst(tries: Iterable[TaskResult], stores: Sequence[Store]) -> TaskResult:
    """A failure on any warehouse decides. Without one, a task that was unscored on any is unscored."""
    seen = []
    for result, store in zip(tries, stores, strict=True):
        where = f"On {store.folder}: " if len(stores) > 1 and not result.passed else ""
        seen.append(result.model_copy(update={"reason": where + result.reason}))
        if result.outcome not in ("pass", "unscored"):
            return seen[-1]
    return min(seen, key=lambda result: result.passed)


def _header(tasks: Sequence[Task], sandboxes: Sequence[Sandbox]) -> RunHeader:
    identity = {"fingerprint", "orders", "data_version"}
    return RunHeader(
        format_version=RUN_FORMAT_VERSION,
        started_at=datetime.now(UTC),
        fiveboro_version=version("fiveboro"),
        duckdb_version=version("duckdb"),
        warehouses=tuple(
            GradedOn(**sandbox.store.manifest.model_dump(include=identity), **vars(sandbox.limits))
            for sandbox in sandboxes
        ),
        tasks=tuple(task.id for task in tasks),
        task_digest=suite_digest(tasks),
    )
