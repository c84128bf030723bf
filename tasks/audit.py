"""The evidence behind a key."""

from pydantic import BaseModel

from fiveboro.graders.canonical import canonical_sql
from fiveboro.graders.references import tables_named
from fiveboro.tasks.derive import NoKeyError
from fiveboro.tasks.key import Key, TrapOutcome
from fiveboro.tasks.task import Task
from fiveboro.warehouse.store import Store


class AuditedTrap(TrapOutcome, frozen=True):
    sql: str


class Mutants(BaseModel):
    total: int = 0
    killed: int = 0


class Audit(BaseModel):
    id: str
    gold_sql: str
    normalized_sql: str
    tables: list[str]
    key_rows: int
    oracle_agrees: bool
    fault: str | None
    traps: list[AuditedTrap]
    mutants: Mutants = Mutants()

    @property
    def is_sound(self) -> bool:
        return self.oracle_agrees and all(trap.killed for trap in self.traps)


def audit_task(task: Task, key: Key | NoKeyError, store: Store) -> Audit:
    schema = {
        name: {column.name: column.type for column in table.columns} for name, table in store.manifest.tables.items()
    }
    untried = [
        TrapOutcome(mistake=trap.mistake, killed=False, detail="There is no key to try it on.") for trap in task.traps
    ]
    outcomes = key.record.traps if isinstance(key, Key) else untried
    return Audit(
        id=task.id,
        gold_sql=task.gold_sql,
        normalized_sql=canonical_sql(task.gold_sql, schema | task.desk),
        tables=tables_named(task.gold_sql, schema),
        key_rows=key.rows if isinstance(key, Key) else 0,
        oracle_agrees=isinstance(key, Key),
        fault=None if isinstance(key, Key) else str(key),
        traps=[AuditedTrap(**dict(outcome), sql=sql) for outcome, sql in zip(outcomes, task.trap_scripts, strict=True)],
    )
