"""Keys and their evidence, for the terminal."""

from collections.abc import Sequence

from fiveboro.report.results import show_result
from fiveboro.report.terminal import say, show_table
from fiveboro.tasks.audit import Audit
from fiveboro.tasks.key import Key
from fiveboro.tasks.task import Task

_SHOWN_ROWS = 10


def show_audits(audits: Sequence[Audit]) -> None:
    rows = (
        [
            audit.id,
            len(audit.tables),
            f"{audit.key_rows:,}",
            "agrees" if audit.oracle_agrees else "NO KEY",
            f"{sum(trap.killed for trap in audit.traps)} of {len(audit.traps)}",
        ]
        for audit in audits
    )
    show_table(["task", "tables", "key rows", "oracle", "traps killed"], rows, right=[1, 2, 4])
    say()
    for audit in audits:
        if audit.fault:
            say(f"{audit.id} has no key. {audit.fault}", "red")
        for trap in audit.traps if audit.oracle_agrees else ():
            if not trap.killed:
                say(f"{audit.id}: the trap that {trap.mistake} was not killed. {trap.detail}", "yellow")
    say(f"{sum(audit.oracle_agrees for audit in audits)} of {len(audits)} keys were derived twice and agree.", "bold")


def show_evidence(task: Task, audit: Audit, key: Key | None) -> None:
    say(task.id, "bold")
    say(f"{task.question}\n")
    say("Gold query", "bold")
    say(audit.gold_sql)
    say(f"Tables: {', '.join(audit.tables)}\n")
    for name, table in key.tables.items() if key else ():
        say(f"Key ({name}): the first {min(len(table), _SHOWN_ROWS)} of {len(table):,} rows", "bold")
        show_result(table.slice(0, _SHOWN_ROWS))
        say()
    say("Traps", "bold")
    for trap in audit.traps:
        say(f"- {'Killed' if trap.killed else 'NOT KILLED'}: {trap.mistake}. {trap.detail}")
    say()
