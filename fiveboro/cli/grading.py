"""The command that grades."""

import os
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from fiveboro.cli import options
from fiveboro.report.terminal import say


def grade(
    predictions: Annotated[Path, Argument(help="A .jsonl, .json, .csv or .tsv file, or a folder of <id>.sql files.")],
    task: Annotated[list[str] | None, Option(metavar="ID", help="Grade only this task. May be repeated.")] = None,
    out: Annotated[Path | None, Option(metavar="RUN", help="A new folder for the run. By default under runs/.")] = None,
    warehouse: Annotated[
        list[Path] | None, Option(metavar="DIR", help="The warehouse. Repeat it to require a pass on each.")
    ] = None,
    timeout: options.Timeout = None,
    memory: options.Memory = None,
    as_json: options.AsJson = False,
) -> None:
    """Grade predictions and store the run.

    Example: fiveboro grade answers.jsonl --warehouse data/small
    """
    from fiveboro import api
    from fiveboro.harness.run import new_run_folder
    from fiveboro.report.runs import run_json, show_run

    folders = warehouse or [Path(os.environ.get(options.WAREHOUSE_VARIABLE) or options.DEFAULT_WAREHOUSE)]
    out = out or new_run_folder(Path("runs"))
    run = api.grade(predictions, folders, tasks=task or None, out=out, timeout=timeout, memory=memory)
    if as_json:
        options.print_json(run_json(run) | {"run": str(out)})
    else:
        show_run(run)
    say(f"The run is stored in {out}.", error=as_json)
    raise Exit(1 if run.unscored == run.total else 0)
