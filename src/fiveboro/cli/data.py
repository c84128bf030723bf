"""Commands about the warehouse."""

import difflib
import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from fiveboro.cli import options
from fiveboro.report.terminal.printing import say
from fiveboro.runtime.errors import UsageError

_SHOWN_ROWS = 200
_NAMED_FILES = 5


def generate(
    scale: Annotated[
        str | None, Option(metavar="NAME", help="tiny, small (a new folder's default), medium, large or full.")
    ] = None,
    orders: Annotated[int | None, Option(metavar="N", help="A number of orders, in place of a scale.")] = None,
    seed: Annotated[
        str | None, Option(metavar="N|random", help="random draws a secret one. By default the folder's own, else 1.")
    ] = None,
    out: Annotated[Path | None, Option(metavar="DIR", help="The folder. By default data/<scale>.")] = None,
    workers: Annotated[
        int | None, Option(metavar="N", help="Processes. By default as many as cores and memory allow.")
    ] = None,
    replace: Annotated[bool, Option("--replace", help="Delete the warehouse first, but not its seed.")] = False,
    scheduler: options.Scheduler = None,
) -> None:
    """Build a warehouse, finish an interrupted one or mend a damaged one.

    Example: fiveboro generate --scale small --seed 7 --out data/seven
    """
    from fiveboro.generator.building.build import build
    from fiveboro.generator.engine.plan import Size
    from fiveboro.warehouse.storage.store import Store

    size = Size.of(scale, orders)
    folder = out.expanduser() if out else Path("data", size.scale or f"orders-{size.orders}")
    is_own_size = out is not None and scale is None and orders is None
    with options.resumable():
        outcome = build(folder, None if is_own_size else size, seed, workers, replace, scheduler)
    if mended := outcome.mended:
        more = f" and {len(mended) - _NAMED_FILES:,} more files" if len(mended) > _NAMED_FILES else ""
        say(f"Mended {', '.join(map(str, mended[:_NAMED_FILES]))}{more}. The fingerprint is as it was.")
    manifest = Store.open(folder).manifest
    say(
        f"{folder} {'now' if outcome.was_built or mended else 'already'} holds {manifest.orders:,} orders: "
        f"{len(manifest.tables)} tables, {sum(table.rows for table in manifest.tables.values()):,} rows."
    )


def tables(
    name: Annotated[str | None, Argument(metavar="[NAME]", help="A table. All tables by default.")] = None,
    truth: Annotated[bool, Option("--truth", help="Show the frames of the truth, which oracles read.")] = False,
    warehouse: options.SchemaFolder = None,
    as_json: options.AsJson = False,
) -> None:
    """Show the data dictionary.

    Example: fiveboro tables ord_orders
    """
    from fiveboro.report.terminal.dictionary import show_columns, show_tables
    from fiveboro.warehouse.schema.dictionary import dictionary_entry

    known = options.described_tables(warehouse, truth)
    if name is not None and name.lower() not in known:
        close = difflib.get_close_matches(name.lower(), known, n=1)
        hint = f"Did you mean {close[0]}?" if close else f"`fiveboro tables{' --truth' * truth}` lists them."
        raise UsageError(f"There is no table {name!r}. {hint}")
    chosen = [known[name.lower()]] if name else list(known.values())
    if as_json:
        options.print_json([dictionary_entry(table) for table in chosen])
    elif name:
        show_columns(chosen[0])
    else:
        show_tables(chosen)


def sql(
    text: Annotated[list[str], Argument(metavar="TEXT", help="The script, or - to read it from standard input.")],
    as_of: Annotated[
        str | None, Option(metavar="DATE", help="See only what was recorded by this month's last day.")
    ] = None,
    task: Annotated[
        str | None, Option(metavar="ID", help="See this task's own tables and date, with a scratch copy of its desk.")
    ] = None,
    dialect: options.Dialect = None,
    warehouse: options.Folder = options.DEFAULT_WAREHOUSE,
    timeout: options.Timeout = None,
    memory: options.Memory = None,
    as_json: options.AsJson = False,
) -> None:
    """Run SQL in the sandbox, as a model would.

    Example: fiveboro sql "SELECT count(*) FROM ord_orders" --as-of 2024-06-30
    """
    from fiveboro.harness.transports.delivery import in_duckdb
    from fiveboro.report.terminal.results import result_object, show_result
    from fiveboro.runtime.cells import to_json
    from fiveboro.runtime.text import decode
    from fiveboro.sql.dialects.translate import dialect_named
    from fiveboro.tasks.keys.keeping import settled
    from fiveboro.tasks.suite import load_tasks
    from fiveboro.warehouse.sandbox.limits import Limits
    from fiveboro.warehouse.sandbox.messages import LONGEST_SCRIPT_BYTES, Request
    from fiveboro.warehouse.sandbox.supervisor import Sandbox
    from fiveboro.warehouse.storage.store import Store
    from fiveboro.warehouse.timeline import month_end

    if len(text) > 1:
        raise UsageError(f"Give one script, in quotes. Found {len(text)} arguments: {', '.join(map(repr, text[:4]))}.")
    if task and as_of:
        raise UsageError("A task has its own as-of date. Give --task or --as-of, not both.")
    # In UTF-16 a script at the limit takes twice the bytes.
    script = decode(sys.stdin.buffer.read(2 * LONGEST_SCRIPT_BYTES + 4)) if text == ["-"] else text[0]
    most_rows = None if as_json else _SHOWN_ROWS
    source, chosen, day = dialect_named(dialect), load_tasks([task])[0] if task else None, month_end(as_of)
    store = Store.open(warehouse)
    script = in_duckdb(script, source, store, chosen.desk if chosen else {})
    limits = Limits.of(store, timeout, memory)
    with Sandbox(store, limits) as sandbox:
        if chosen and chosen.family:
            with Sandbox(store, limits.or_usual(store)) as drawing:
                chosen = settled(chosen, drawing)
        request = chosen.request(script, most_rows) if chosen else Request(script, day, most_rows)
        result = sandbox.run(request)
    desk = dict(zip(request.desk_tables, result.tables, strict=False))
    if as_json:
        states = {name: result_object(table) for name, table in desk.items()}
        print(to_json(states or result_object(result.tables[0])))
        return
    for name, table in (desk or {"": result.tables[0]}).items():
        if name:
            say(f"desk.{name}", "bold")
        show_result(table.slice(0, _SHOWN_ROWS))
    if result.is_cut:
        say(f"Only the first {_SHOWN_ROWS} rows are shown. --json gives them all.", error=True)
