"""The commands that check a warehouse, and hold it against the published record."""

from pathlib import Path
from typing import Annotated

from typer import Exit, Option

from fiveboro.cli import options, runs
from fiveboro.report.terminal.printing import say
from fiveboro.runtime.errors import UsageError


def verify(
    warehouse: options.Folder = options.DEFAULT_WAREHOUSE,
    only: Annotated[str, Option(metavar="TEXT", help="Run only the checks whose names hold this text.")] = "",
    memory: Annotated[str | None, Option(metavar="SIZE", help="The memory that all the checks share.")] = None,
    scheduler: options.Scheduler = None,
    as_json: options.AsJson = False,
) -> None:
    """Check the files, the keys, the books and the calibration.

    Example: fiveboro verify --warehouse data/small
    """
    from fiveboro.report.terminal.proofs import show_checks_published, show_failures
    from fiveboro.tasks.evidence.published import published_checks
    from fiveboro.warehouse.sandbox.limits import Limits
    from fiveboro.warehouse.storage.store import Store
    from fiveboro.warehouse.verification import verify as checks
    from fiveboro.warehouse.verification.crew import usual_memory

    store = Store.open(warehouse)
    cap = usual_memory(store) if memory is None else Limits.of(store, memory=memory).memory
    with options.resumable():
        findings = checks.verify(store, cap, only, scheduler)
    if not findings:
        raise UsageError(f"No check's name holds {only!r}.")
    failed = {finding.check: finding.detail for finding in findings if not finding.passed}
    published = published_checks(store, findings)
    if as_json:
        options.print_json([vars(each) | {"published": (published or {}).get(each.check)} for each in findings])
    else:
        show_failures(failed, store)
        if published is not None:
            show_checks_published(published, store)
        say(f"{len(findings) - len(failed)} of {len(findings)} checks passed.", "bold")
    raise Exit(1 if failed or False in (published or {}).values() else 0)


def prove(
    ids: options.TaskIds = None,
    warehouse: options.Folder = options.DEFAULT_WAREHOUSE,
    record: Annotated[
        Path | None, Option(metavar="FILE", help="The record to go on from and add to. By default it is in private/.")
    ] = None,
    timeout: options.Timeout = None,
    memory: options.Memory = None,
    scheduler: options.Scheduler = None,
    as_json: options.AsJson = False,
) -> None:
    """Run every check and derive every key twice, but for those that a record has.

    Example: fiveboro prove --warehouse data/small --record proof.jsonl
    """
    from fiveboro.report.terminal.proofs import show_failures
    from fiveboro.tasks.evidence import proof
    from fiveboro.warehouse.sandbox.limits import Limits
    from fiveboro.warehouse.storage.manifest import PROOF
    from fiveboro.warehouse.storage.store import Store

    chosen, store = runs.chosen_tasks(ids, None, None, None, None), Store.open(warehouse)
    tasks = [task for task in chosen if not (task.family or task.is_derived_once)]
    if ids and (others := [task.id for task in chosen if task not in tasks]):
        raise UsageError(f"A record holds only written tasks that have an oracle. For {others[0]}, use: fiveboro keys")
    path = record.expanduser() if record else store.folder / PROOF
    with options.resumable():
        checks, keys = proof.prove(tasks, store, Limits.of(store, timeout, memory), path, scheduler)
    if as_json:
        options.print_json({"record": str(path), "checks": vars(checks), "keys": vars(keys)})
    else:
        show_failures(checks.faults | keys.faults, store)
        for tally, how in ((checks, "checks passed"), (keys, "keys were derived twice and agree")):
            before = f", {tally.recorded} of them on record before" if tally.recorded else ""
            say(f"{tally.proven} of {tally.wanted} {how}{before}.", "bold")
        say(f"The record is in {path}.")
    raise Exit(1 if checks.faults or keys.faults else 0)
