"""Commands about the tasks and their keys."""

from pathlib import Path
from typing import Annotated

from typer import Exit, Option

from fiveboro.cli import options
from fiveboro.report.terminal import say, show_table


def tasks(
    ids: options.TaskIds = None,
    export: Annotated[Path | None, Option(metavar="DIR", help="Write the prompts, schema and handbook here.")] = None,
    warehouse: options.SchemaFolder = None,
    as_json: options.AsJson = False,
) -> None:
    """Show the questions, without their answers.

    Example: fiveboro tasks --export prompts
    """
    from fiveboro.tasks import prompts
    from fiveboro.tasks.suite import load_tasks

    chosen = load_tasks(ids or None)
    if export:
        prompts.export(export, chosen, options.described_tables(warehouse).values())
        say(f"Wrote {len(chosen)} prompts, the schema and the handbook to {export}.", error=as_json)
    if as_json:
        options.print_json([task.as_json() for task in chosen])
    elif ids and not export:
        say("\n".join(map(prompts.prompt, chosen)))
    elif not export:
        rows = ([task.id, task.area, task.kind, task.difficulty, task.as_of or ""] for task in chosen)
        show_table(["task", "area", "kind", "difficulty", "as of"], rows)


def keys(
    ids: options.TaskIds = None,
    warehouse: options.Folder = options.DEFAULT_WAREHOUSE,
    timeout: options.Timeout = None,
    memory: options.Memory = None,
    as_json: options.AsJson = False,
) -> None:
    """Derive each key twice and store it with the warehouse.

    Example: fiveboro keys --warehouse data/small
    """
    from fiveboro.tasks.key import Key
    from fiveboro.tasks.keys import keys_for
    from fiveboro.tasks.suite import load_tasks
    from fiveboro.warehouse.sandbox.supervisor import Limits
    from fiveboro.warehouse.store import Store

    chosen, store = load_tasks(ids or None), Store.open(warehouse)
    found = keys_for(chosen, store, Limits.of(store, timeout, memory))
    faults = {task_id: str(key) for task_id, key in found.items() if not isinstance(key, Key)}
    for task_id, fault in faults.items():
        say(f"{task_id} has no key. {fault}", "red", error=True)
    if as_json:
        options.print_json(
            [{"id": name, "oracle_agrees": name not in faults, "fault": faults.get(name)} for name in found]
        )
    else:
        say(f"{len(found) - len(faults)} of {len(found)} keys were derived twice and agree.")
    raise Exit(1 if faults else 0)


def audit(
    ids: options.TaskIds = None,
    warehouse: options.Folder = options.DEFAULT_WAREHOUSE,
    timeout: options.Timeout = None,
    memory: options.Memory = None,
    as_json: options.AsJson = False,
) -> None:
    """Show the evidence behind each key: a summary of all, or the whole of it for the tasks named.

    Example: fiveboro audit late_deliveries_by_weather
    """
    from fiveboro.report.audits import show_audits, show_evidence
    from fiveboro.tasks.audit import audit_task
    from fiveboro.tasks.key import Key
    from fiveboro.tasks.keys import keys_for
    from fiveboro.tasks.suite import load_tasks
    from fiveboro.warehouse.sandbox.supervisor import Limits
    from fiveboro.warehouse.store import Store

    chosen, store = load_tasks(ids or None), Store.open(warehouse)
    found = keys_for(chosen, store, Limits.of(store, timeout, memory))
    audits = [audit_task(task, found[task.id], store) for task in chosen]
    if as_json:
        options.print_json([evidence.model_dump() for evidence in audits])
    else:
        for task, evidence, key in zip(chosen, audits, found.values(), strict=True) if ids else ():
            show_evidence(task, evidence, key if isinstance(key, Key) else None)
        show_audits(audits)
    raise Exit(0 if all(evidence.is_sound for evidence in audits) else 1)
