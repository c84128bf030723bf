"""Commands that list the tasks, start new ones and derive their keys."""

import shlex
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from fiveboro.cli import options, runs
from fiveboro.report.terminal.printing import say, show_table
from fiveboro.runtime.errors import UsageError


def tasks(
    ids: options.TaskIds = None,
    suite: options.Suite = None,
    family: options.Family = None,
    level: options.Level = None,
    count: options.Count = None,
    export: Annotated[Path | None, Option(metavar="DIR", help="Write the prompts, schema and handbook here.")] = None,
    dialect: Annotated[
        str | None, Option(metavar="NAME", help="Ask for sqlite, postgres, snowflake, bigquery or databricks SQL.")
    ] = None,
    warehouse: options.SchemaFolder = None,
    as_json: options.AsJson = False,
) -> None:
    """Show the questions, without their answers.

    Example: fiveboro tasks --export prompts
    """
    from fiveboro.tasks.model import prompts
    from fiveboro.warehouse.schema.engines import engine_named

    chosen, engine = runs.chosen_tasks(ids, suite, family, level, count), engine_named(dialect)
    if export:
        prompts.export(export, chosen, options.described_tables(warehouse).values(), engine)
        say(f"Wrote {len(chosen)} prompts, the schema and the handbook to {export}.", error=as_json)
    if as_json:
        options.print_json([task.as_json() for task in chosen])
    elif ids and not export:
        say("\n".join(prompts.prompt(task, engine=engine) for task in chosen))
    elif not export:
        rows = ([task.id, task.area, task.kind, task.difficulty, task.as_of or ""] for task in chosen)
        show_table(["task", "area", "kind", "difficulty", "as of"], rows)


def new_task(
    folder: Annotated[Path, Argument(metavar="DIR/AREA/ID", help="The new task's folder.")],
    like: Annotated[str | None, Option(metavar="ID", help="The task to copy. By default a short query task.")] = None,
    question: Annotated[str | None, Option(metavar="TEXT", help="In place of a copy: your question.")] = None,
    sql: Annotated[str | None, Option(metavar="TEXT", help="The query that answers it. Its result is the key.")] = None,
) -> None:
    """Start a task of your own, from a question and its SQL or as a copy of one in the suite.

    Example: fiveboro new-task mine/marketplace/lateness_in_heavy_rain
    """
    from fiveboro.tasks.starter import start_task
    from fiveboro.tasks.suite import ROOT, TASKS_VARIABLE

    if (question is None) != (sql is None) or (sql is not None and like):
        raise UsageError("Give either --question with --sql, or --like.")
    start_task(folder, like, None if question is None or sql is None else (question, sql))
    say(f"Edit the files in {folder}, and then check them with:")
    if (home := folder.resolve().parents[1]) != ROOT.resolve():
        say(f"    export {TASKS_VARIABLE}={shlex.quote(str(home))}")
    say(f"    fiveboro audit {shlex.quote(folder.name)}")


def keys(
    ids: options.TaskIds = None,
    suite: options.Suite = None,
    family: options.Family = None,
    level: options.Level = None,
    count: options.Count = None,
    warehouse: options.Folder = options.DEFAULT_WAREHOUSE,
    timeout: options.Timeout = None,
    memory: options.Memory = None,
    traps: Annotated[bool, Option("--traps", help="Run the traps too, which name a wrong answer's mistake.")] = False,
    scheduler: options.Scheduler = None,
    as_json: options.AsJson = False,
) -> None:
    """Derive and prove each key, and store it with the warehouse.

    Example: fiveboro keys --warehouse data/small
    """
    from fiveboro.report.terminal.proofs import show_keys_published
    from fiveboro.tasks.evidence.published import published_keys
    from fiveboro.tasks.keys.keeping import keys_for
    from fiveboro.tasks.keys.key import Key
    from fiveboro.tasks.keys.record import Depth
    from fiveboro.warehouse.sandbox.limits import Limits
    from fiveboro.warehouse.storage.store import Store

    chosen, store = runs.chosen_tasks(ids, suite, family, level, count), Store.open(warehouse)
    with options.resumable():
        depth = Depth.TRAPS if traps else Depth.AGREEMENT
        found = keys_for(chosen, store, Limits.of(store, timeout, memory), depth, scheduler, must_store=True)
    faults = {task_id: str(key) for task_id, key in found.items() if not isinstance(key, Key)}
    for task_id, fault in faults.items():
        say(f"{task_id} has no key. {fault}", "red", error=True)
    published = published_keys(store, found)
    for task_id in (differing := [name for name, is_same in published.items() if is_same is False]):
        say(f"The key of {task_id} differs from the published one, of the same data and task.", "red", error=True)
    once = [task.id for task in chosen if task.is_derived_once]
    if as_json:
        options.print_json(
            [
                {"id": name, "oracle_agrees": name not in {*faults, *once}, "derived_once": name in once}
                | {"fault": faults.get(name), "published": published.get(name)}
                for name in found
            ]
        )
    else:
        show_keys_published(published, store)
        said = "are proven" if any(task.family for task in chosen) else "were derived twice and agree"
        for ids, how in (
            ([name for name in found if name not in once], said),
            (once, "were derived once, with no oracle"),
        ):
            if ids:
                say(f"{len(set(ids) - set(faults))} of {len(ids)} keys {how}.")
    raise Exit(1 if faults or differing else 0)
