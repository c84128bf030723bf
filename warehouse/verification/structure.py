"""The checks that follow from a table's declaration: its keys, and the month that each row lies in."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from operator import attrgetter

from fiveboro.warehouse.schema.table import ForeignKey
from fiveboro.warehouse.storage.manifest import StoredTable
from fiveboro.warehouse.timeline import MONTHS
from fiveboro.warehouse.verification.check import Check
from fiveboro.warehouse.verification.months import clocks_of
from fiveboro.warehouse.verification.surveys import Survey

_FEW_ROWS = 10_000_000


@dataclass(frozen=True, kw_only=True)
class _Surveyed(Check):
    table: str
    is_shown_by: Callable[[Survey], bool]

    def left_by(self, surveys: Mapping[str, Survey]) -> Check | None:
        return None if self.is_shown_by(surveys[self.table]) else self


@dataclass(frozen=True, kw_only=True)
class _Resolves(Check):
    table: str
    key: ForeignKey

    def left_by(self, surveys: Mapping[str, Survey]) -> Check | None:
        if (spans := surveys[self.table].links.get(column := " ".join(self.key.columns))) is None:
            return self
        if not (doubtful := surveys[self.key.table].may_lack(spans)):
            return None
        least, most = min(span[1] for span in doubtful), max(span[2] for span in doubtful)
        return Check(self.name, f'{self.sql} AND child."{column}" BETWEEN {least} AND {most}')


def structural_checks(tables: Mapping[str, StoredTable]) -> Iterator[Check]:
    for table in tables.values():
        key = ", ".join(f'"{column}"' for column in table.primary_key)
        yield _Surveyed(
            f"{table.name}: the primary key is unique",
            f"SELECT {key} FROM {table.name} WHERE {_in_slice(table.primary_key[0], table)} "
            "GROUP BY ALL HAVING count(*) > 1",
            table=table.name,
            is_shown_by=attrgetter("is_unique"),
        )
        yield _in_its_month(table, key)
        for foreign_key in table.foreign_keys:
            yield _resolves(table, key, foreign_key, tables[foreign_key.table])


def _resolves(table: StoredTable, key: str, foreign_key: ForeignKey, parent: StoredTable) -> Check:
    """A parent in a later month would be missing from some as-of view."""
    pairs = zip(foreign_key.columns, parent.primary_key, strict=True)
    same = " AND ".join(f'parent."{theirs}" = child."{own}"' for own, theirs in pairs)
    is_given = " AND ".join(f'child."{column}" IS NOT NULL' for column in foreign_key.columns)
    is_given += f" AND {_in_slice(foreign_key.columns[0], parent, 'child.')}"
    parents = f"(FROM {parent.name} WHERE {_in_slice(parent.primary_key[0], parent)})"
    return _Resolves(
        f"{table.name}: {', '.join(foreign_key.columns)} resolves in {parent.name} in every as-of view",
        f"SELECT {key} FROM {table.name} AS child ANTI JOIN {parents} AS parent "
        f"ON {same} AND parent.partition_month <= child.partition_month WHERE {is_given}",
        table=table.name,
        key=foreign_key,
    )


def _in_slice(column: str, table: StoredTable, alias: str = "") -> str:
    """A small table is held whole, however large the tables that point to it."""
    is_large = table.rows > _FEW_ROWS and table.column(table.primary_key[0]).kind in ("integer", "date")
    return f'{alias}"{column}" IN SLICE OF {table.name}' if is_large else "true"


def _in_its_month(table: StoredTable, key: str) -> Check:
    """Instants are compared with each month's bounds, which is far quicker than converting every one to local time."""
    faults = [] if table.recorded else [f"partition_month <> '{MONTHS[0]}'"]
    for name, kind in clocks_of(table).items():
        clock = {"epoch_ms": "ms", "date": "local"}.get(kind, kind)
        faults.append(f'"{name}" >= month_ends_{clock}')
        if name == table.recorded:
            faults.append(f"(\"{name}\" < month_starts_{clock} AND partition_month > '{MONTHS[0]}')")
    return _Surveyed(
        f"{table.name}: each row lies in the month that recorded it, and holds nothing later",
        f"SELECT {key}, partition_month FROM {table.name} JOIN month_bounds USING (partition_month) "
        f"WHERE {' OR '.join(faults)}",
        table=table.name,
        is_shown_by=attrgetter("is_in_its_months"),
    )
