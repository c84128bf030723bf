"""A DuckDB file with a view of each table as of a date, and the dictionary as its comments."""

from collections.abc import Iterable, Iterator
from datetime import date
from pathlib import Path

import duckdb

from fiveboro.warehouse.store import Store


def quoted(text: object) -> str:
    return "'" + str(text).replace("'", "''") + "'"


def quoted_list(paths: Iterable[Path]) -> str:
    return "[" + ", ".join(map(quoted, paths)) + "]"


def identifier(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def build_catalog(store: Store, as_of: date, path: Path) -> None:
    draft = path.with_suffix(".draft")
    for leftover in path.parent.glob(f"{draft.name}*"):
        leftover.unlink()
    with duckdb.connect(draft) as connection:
        connection.execute(";".join(["BEGIN", *_statements(store, as_of), "COMMIT"]))
    draft.replace(path)


def _statements(store: Store, as_of: date) -> Iterator[str]:
    for table in store.manifest.tables.values():
        view = identifier(table.name)
        if files := store.files(table, as_of):
            rows = f"FROM read_parquet({quoted_list(files)}, hive_partitioning = false)"
        else:
            nulls = ", ".join(f"NULL::{column.type} AS {identifier(column.name)}" for column in table.columns)
            rows = f"SELECT {nulls} WHERE false"
        yield f"CREATE VIEW {view} AS {rows}"
        yield f"COMMENT ON VIEW {view} IS {quoted(f'One row is {table.grain}.')}"
        for column in table.columns:
            yield f"COMMENT ON COLUMN {view}.{identifier(column.name)} IS {quoted(column.description)}"
