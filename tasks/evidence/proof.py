"""Proves a warehouse to the end: its files, its checks and its keys, but for what a record already has."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from fiveboro.tasks.evidence.record import OpenRecord, Subject, method_of
from fiveboro.tasks.keys.keeping import keys_for, stamp_of
from fiveboro.tasks.keys.key import Key, NoKeyError
from fiveboro.tasks.keys.record import Depth
from fiveboro.tasks.model.task import Task
from fiveboro.warehouse.sandbox.limits import Limits
from fiveboro.warehouse.storage.store import Store
from fiveboro.warehouse.verification.crew import usual_memory
from fiveboro.warehouse.verification.verify import FILE_CHECKS, all_checks, verify

OTHER_TRUTH = "The tables have a recorded fingerprint, but the truth is not the one recorded with them."


@dataclass
class Tally:
    """Of the `proven`, so many were `recorded` before this run."""

    wanted: int
    recorded: int = 0
    proven: int = 0
    faults: dict[str, str] = field(default_factory=dict)


def prove(
    tasks: Sequence[Task], store: Store, limits: Limits, path: Path, scheduler: str | None = None
) -> tuple[Tally, Tally]:
    """The tallies of checks and of keys. Each goes into the record at `path` as soon as it is proven.

    The files are read every time, since only that shows this copy to be the data that the record speaks of.
    """
    subject = Subject.of(store)
    record = OpenRecord(subject, path)
    checks = all_checks(store)
    proven = {check.digest for check in checks if record.bears_out(subject.check(check))}
    findings = verify(
        store,
        min(limits.memory, usual_memory(store)),
        scheduler=scheduler,
        proven=proven,
        on_pass=lambda check: record.add(subject.check(check)),
    )
    faults = {finding.check: finding.detail for finding in findings if not finding.passed}
    is_whole = faults.keys().isdisjoint(FILE_CHECKS.values())
    of_checks = Tally(len(checks) + len(FILE_CHECKS), len(proven) * is_whole, len(findings) - len(faults), faults)
    if not is_whole:
        return of_checks, Tally(len(tasks))
    if record.bears_out(subject.truth()) is False:
        return of_checks, Tally(len(tasks), faults={"the truth": OTHER_TRUTH})
    record.add(subject.truth())
    return of_checks, _prove_keys(tasks, store, limits, record, scheduler)


def _prove_keys(
    tasks: Sequence[Task], store: Store, limits: Limits, record: OpenRecord, scheduler: str | None
) -> Tally:
    left = [task for task in tasks if not record.has("key", task.id, method_of(stamp_of(task, store)))]
    tally = Tally(len(tasks), recorded=len(tasks) - len(left), proven=len(tasks) - len(left))

    def keep(task_id: str, key: Key | NoKeyError) -> None:
        if isinstance(key, NoKeyError):
            tally.faults[task_id] = str(key)
            return
        store.require_current()
        record.add(entry := record.subject.key(task_id, key))
        if record.bears_out(entry):
            tally.proven += 1
        else:
            tally.faults[task_id] = "The record has another key for the same data and task."

    keys_for(left, store, limits, Depth.AGREEMENT, scheduler, on_key=keep)
    return tally
