"""The peer of the sandbox: DuckDB with the same views, and no guard, deadline or comparison."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import groupby

import duckdb

from benchmarks.measure import seconds_of
from fiveboro import Task
from fiveboro.warehouse.sandbox.catalog import rows_as_of
from fiveboro.warehouse.storage.store import Store
from fiveboro.warehouse.timeline import month_end


def bare_seconds(store: Store, scripts: Iterable[tuple[Task, str]]) -> Iterator[tuple[str, float]]:
    """Only the scripts are timed, and not the making of views or desks."""
    in_order = sorted(scripts, key=lambda pair: month_end(pair[0].as_of))
    for as_of, group in groupby(in_order, key=lambda pair: month_end(pair[0].as_of)):
        with duckdb.connect() as database:
            database.execute("SET GLOBAL TimeZone = 'UTC'; SET GLOBAL parquet_metadata_cache = true")
            database.execute("SET GLOBAL error_on_division_by_zero = false")
            for table in store.manifest.tables.values():
                database.execute(f"CREATE VIEW {table.name} AS {rows_as_of(store, table, as_of)}")
            for task, sql in group:
                with database.cursor() as cursor:
                    cursor.execute(f"ATTACH ':memory:' AS desk; {task.desk_sql or ''}")
                    yield task.id, seconds_of(partial(_fetch, cursor, sql))
                    cursor.execute("DETACH desk")


def _fetch(cursor: duckdb.DuckDBPyConnection, sql: str) -> None:
    cursor.execute(sql).to_arrow_table()
