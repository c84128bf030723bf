"""The command line. Commands import what they need when they run, so that `--help` starts at once."""

import io
import sys

import typer

from fiveboro.cli import audit, data, export, grading, models, proving, report, serving, suite, what_if
from fiveboro.report.terminal.printing import say
from fiveboro.runtime.errors import FiveboroError, UsageError

app = typer.Typer(
    help="A text-to-SQL analytics benchmark whose every key is derived twice.",
    epilog="To begin: fiveboro generate. Each command's --help has an example.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in (
    *(data.generate, proving.verify, data.tables, data.sql, what_if.what_if, suite.tasks, suite.new_task, suite.keys),
    *(proving.prove, grading.grade, grading.score, grading.replay, audit.audit, report.report),
    *(models.run, models.probe, serving.mcp, models.dataset, export.export),
):
    # A script may start with a comment, which looks like an option.
    settings = {"ignore_unknown_options": command is data.sql}
    epilog = what_if.LEVERS_HELP if command is what_if.what_if else None
    app.command(context_settings=settings, epilog=epilog, short_help=str(command.__doc__).partition("\n")[0])(command)


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        app(prog_name="fiveboro")
    except FiveboroError as error:
        say(f"Error: {error}", error=True)
        sys.exit(2 if isinstance(error, UsageError) else 1)
    except OSError as error:
        say(f"Error: {error.strerror or error}{f': {error.filename}' if error.filename else ''}", error=True)
        sys.exit(1)
