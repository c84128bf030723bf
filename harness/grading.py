"""Grades a set of predictions on one warehouse or several."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path

from fiveboro.graders.verdict import Verdict
from fiveboro.harness.judge import judge, result_for
from fiveboro.harness.predictions import Prediction
from fiveboro.harness.run import RUN_FORMAT_VERSION, GradedOn, Run, RunHeader, TaskResult, recording, require_unused
from fiveboro.tasks.keys import by_date
from fiveboro.tasks.suite import suite_digest
from fiveboro.tasks.task import Task
from fiveboro.warehouse.sandbox.lanes import Lanes
from fiveboro.warehouse.sandbox.supervisor import Limits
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
    warehouses = [(store, Limits.of(store, timeout, memory)) for store in stores]
    for store in stores:
        store.require_whole()
    header, results = _header(tasks, warehouses), {}
    most_memory = max(limits.or_usual(store).memory for store, limits in warehouses)
    with recording(out, header) as record, Lanes(most_memory, sum(task.id in predictions for task in tasks)) as lanes:

        def grade(task: Task) -> TaskResult:
            if task.id not in predictions:
                return result_for(task, None, _MISSING)
            sandboxes = (
                (lanes.sandbox(store, limits), lanes.sandbox(store, limits.or_usual(store)))
                for store, limits in warehouses
            )
            return _worst((judge(task, predictions[task.id], *pair) for pair in sandboxes), stores)

        for task, result in lanes.run("Grading", grade, by_date(tasks)):
            results[task.id] = result
            record(result)
    return Run(header.model_copy(update={"complete": True}), tuple(results[task.id] for task in tasks))


def _worst(tries: Iterable[TaskResult], stores: Sequence[Store]) -> TaskResult:
    """A failure on any warehouse decides. Without one, a task that was unscored on any is unscored."""
    seen = []
    for result, store in zip(tries, stores, strict=True):
        where = f"On {store.folder}: " if len(stores) > 1 and not result.passed else ""
        seen.append(result.model_copy(update={"reason": where + result.reason}))
        if result.outcome not in ("pass", "unscored"):
            return seen[-1]
    return min(seen, key=lambda result: result.passed)


def _header(tasks: Sequence[Task], warehouses: Sequence[tuple[Store, Limits]]) -> RunHeader:
    identity = {"fingerprint", "orders", "data_version"}
    return RunHeader(
        format_version=RUN_FORMAT_VERSION,
        started_at=datetime.now(UTC),
        fiveboro_version=version("fiveboro"),
        duckdb_version=version("duckdb"),
        warehouses=tuple(
            GradedOn(**store.manifest.model_dump(include=identity), **vars(limits)) for store, limits in warehouses
        ),
        tasks=tuple(task.id for task in tasks),
        task_digest=suite_digest(tasks),
    )
