"""Runs checks in DuckDB. They are our own SQL, so they run outside the sandbox."""

import tempfile
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path

import duckdb
import pyarrow as pa

from fiveboro.warehouse.sandbox.catalog import no_rows, quoted, quoted_list
from fiveboro.warehouse.storage.manifest import TABLES, StoredTable, part_path
from fiveboro.warehouse.verification.check import HELPERS, PASSED, Check, Finding, Step
from fiveboro.warehouse.verification.slices import Slicer

_NAMED_ROWS = 3
_BYTES_PER_ROW = 200
_SETUP = f"""
SET TimeZone = 'UTC';
SET parquet_metadata_cache = true;
SET enable_external_file_cache = false;
SET preserve_insertion_order = false;
SET allocator_flush_threshold = '1TB';
SET allocator_bulk_deallocation_flush_threshold = '1TB';
{HELPERS}
"""


@dataclass(frozen=True)
class Allowance:
    """What one job may use. On a cluster it has every core, and its own machine's temporary folder."""

    memory: int
    threads: int | None = None
    scratch: str | None = None


def run_checks(folder: Path, read: Sequence[StoredTable], checks: Sequence[Check], allowed: Allowance) -> list[Finding]:
    """In one database, so that checks with the same step share it."""
    slicer = Slicer(folder, {table.name: table for table in read}, allowed.memory // _BYTES_PER_ROW)
    try:
        link = connect(folder, read)
    except duckdb.Error as error:
        return [_unrun(check, error) for check in checks]
    with tempfile.TemporaryDirectory(prefix="fiveboro-", dir=allowed.scratch) as spill, link:
        link.execute(f"SET memory_limit = '{allowed.memory * 3 // 4}B'; SET temp_directory = {quoted(spill)}")
        if allowed.threads:
            link.execute(f"SET threads = {allowed.threads}")
        return [run_check(link, check, slicer) for check in checks]


def connect(folder: Path, tables: Iterable[StoredTable]) -> duckdb.DuckDBPyConnection:
    connection = duckdb.connect()
    connection.execute(_SETUP)
    for table in tables:
        if files := [folder / TABLES / part_path(table.name, part.month, part.number) for part in table.parts]:
            rows = (
                "SELECT * EXCLUDE (_file), regexp_extract(_file, 'month=([0-9-]+)/[^/]*$', 1) AS partition_month "
                f"FROM read_parquet({quoted_list(files)}, hive_partitioning = false, filename = '_file')"
            )
        else:
            rows = f"SELECT *, '' AS partition_month FROM ({no_rows(table)})"
        connection.execute(f"CREATE VIEW {table.name} AS {rows}")
    return connection


def run_check(connection: duckdb.DuckDBPyConnection, check: Check, slicer: Slicer) -> Finding:
    rows: list[dict[str, object]] = []
    try:
        for step in check.steps:
            _make(connection, step, slicer)
        for screen, sql in zip_longest(
            slicer.slices_of(check.screen) if check.screen else [], slicer.slices_of(check.sql)
        ):
            if len(rows) <= _NAMED_ROWS and (not screen or connection.execute(screen).fetchall()):
                rows += connection.sql(f"FROM ({sql}) LIMIT {_NAMED_ROWS + 1}").to_arrow_table().to_pylist()
    except (duckdb.Error, pa.ArrowException, OSError) as error:
        return _unrun(check, error)
    named = "; ".join(", ".join(f"{name} = {value}" for name, value in row.items()) for row in rows[:_NAMED_ROWS])
    more = "; and more" if len(rows) > _NAMED_ROWS else ""
    return Finding(check.name, not rows, f"Broken by {named}{more}." if rows else PASSED)


def _unrun(check: Check, error: Exception) -> Finding:
    return Finding(check.name, False, f"The check could not run: {error}")


def _make(connection: duckdb.DuckDBPyConnection, step: Step, slicer: Slicer) -> None:
    """It takes its name only once it is whole."""
    if not connection.execute("FROM duckdb_tables() WHERE table_name = ?", [step.name]).fetchall():
        first, *others = slicer.slices_of(step.sql)
        connection.execute(f"CREATE OR REPLACE TEMP TABLE draft AS {first}")
        for sql in others:
            connection.execute(f"INSERT INTO draft {sql}")
        connection.execute(f"ALTER TABLE draft RENAME TO {step.name}")
