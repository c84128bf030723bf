"""Checks a warehouse's files against its manifest, and its rows against every invariant."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from functools import partial
from itertools import chain
from pathlib import Path

from fiveboro.runtime.discovery import declared_in
from fiveboro.runtime.jobs.schedule import Job
from fiveboro.warehouse.storage.file_check import stray_files
from fiveboro.warehouse.storage.manifest import TABLES, TRUTH
from fiveboro.warehouse.storage.store import Store
from fiveboro.warehouse.verification.check import PASSED, Check, Finding
from fiveboro.warehouse.verification.crew import Crew, with_crew
from fiveboro.warehouse.verification.journal import Journal
from fiveboro.warehouse.verification.running import run_checks
from fiveboro.warehouse.verification.slices import tables_in
from fiveboro.warehouse.verification.structure import structural_checks
from fiveboro.warehouse.verification.surveys import Survey, survey, survey_of_faults

SMALL_ORDERS = 200_000
FILE_CHECKS = {TABLES: "the files of the tables match the manifest", TRUTH: "the files of the truth match the manifest"}
_NAMED_FILES = 10


def verify(
    store: Store,
    memory: int,
    only: str = "",
    scheduler: str | None = None,
    proven: Collection[str] = (),
    on_pass: Callable[[Check], object] = bool,
) -> list[Finding]:
    """Runs the checks whose names hold `only`. If a file is damaged, the rows are not checked.

    Checks whose digests are `proven` of this fingerprint are taken as passed, once the files are shown to have it.
    """
    return with_crew(store.folder, memory, scheduler, partial(_verify, store, only, proven, on_pass))


def declared_checks() -> list[Check]:
    return list(declared_in("fiveboro.warehouse.checks", Check))


def all_checks(store: Store) -> list[Check]:
    checks = [*structural_checks(store.manifest.tables), *declared_checks()]
    return [check for check in checks if store.manifest.orders >= SMALL_ORDERS or not check.needs_small]


def _verify(
    store: Store, only: str, proven: Collection[str], on_pass: Callable[[Check], object], crew: Crew
) -> list[Finding]:
    journal, roots = Journal(store, only), [root for root, name in FILE_CHECKS.items() if only in name]
    surveys = _surveyed(store, roots, crew, journal)
    findings = [_of_files(store, root, surveys[root]) for root in roots]
    if all(finding.passed for finding in findings):
        store.require_whole()
        checks = [check for check in all_checks(store) if only in check.name]
        left = {check: check for check in checks if not (check.digest in proven or check.digest in journal.passed)}
        if TABLES in surveys:
            left = {check: rest for check in left if (rest := check.left_by(surveys[TABLES]))}
        settled = ((check, Finding(check.name, True, PASSED)) for check in checks if check not in left)
        found = {}
        for check, finding in chain(settled, _checked(store, left, crew)):
            found[check] = finding
            if finding.passed:
                journal.add(check.digest)
                on_pass(check)
        findings += [found[check] for check in checks]
    store.require_current()
    journal.end()
    return findings


def _surveyed(store: Store, roots: Sequence[Path], crew: Crew, journal: Journal) -> dict[Path, dict[str, Survey]]:
    jobs = [
        Job(
            f"{root}/{name}",
            partial(survey if root == TABLES else survey_of_faults, store.folder / root, table),
            weight=table.rows * len(table.columns),
        )
        for root in roots
        for name, table in store.under(root).items()
    ]
    found = {name: surveyed for name, surveyed in journal.passed.items() if surveyed}
    for job, surveyed in crew.run("Reading files", jobs, done=found):
        found[job.name] = surveyed
        if not surveyed.faults:
            journal.add(job.name, surveyed)
    return {root: {name: found[f"{root}/{name}"] for name in store.under(root)} for root in roots}


def _checked(store: Store, left: Mapping[Check, Check], crew: Crew) -> Iterator[tuple[Check, Finding]]:
    """Each check, with the finding of what was left of it."""
    groups: dict[str, list[Check]] = {}
    for check in left:
        groups.setdefault(check.steps[0].name if check.steps else check.name, []).append(check)
    jobs = []
    for name, group in groups.items():
        read = tables_in(" ".join(check.text for check in group), store.manifest.tables)
        work = partial(run_checks, store.folder, read, [left[check] for check in group], crew.allowance)
        jobs.append(Job(name, work, weight=1e5 + sum(table.rows for table in read)))
    for job, findings in crew.run("Verifying", jobs):
        store.require_current()
        yield from zip(groups[job.name], findings, strict=True)


def _of_files(store: Store, root: Path, surveys: dict[str, Survey]) -> Finding:
    faults = [fault for surveyed in surveys.values() for fault in surveyed.faults]
    faults = sorted(faults + stray_files(store.folder / root, store.under(root).values()))
    more = f" {len(faults) - _NAMED_FILES} more files differ." if len(faults) > _NAMED_FILES else ""
    detail = " ".join(faults[:_NAMED_FILES]) + more or "Every fingerprint is as recorded."
    return Finding(FILE_CHECKS[root], not faults, detail)
