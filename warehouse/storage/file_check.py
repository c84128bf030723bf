"""Reads the files of a warehouse against its manifest."""

from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import loky
import pyarrow as pa
import pyarrow.parquet as pq

from fiveboro.runtime.jobs.schedule import Job, Workers, run_jobs
from fiveboro.warehouse.storage.fingerprint import fingerprint_rows
from fiveboro.warehouse.storage.manifest import Manifest, Part, StoredTable, part_path

_MOST_THREADS = 8


def rows_or_fault(folder: Path, table: StoredTable, part: Part) -> pa.Table | str:
    """A file holds one chunk of one table, so it always fits in memory."""
    path = folder / part_path(table.name, part.month, part.number)
    try:
        codes = [column.name for column in table.columns if column.values]
        rows = pq.ParquetFile(path, read_dictionary=codes).read(use_threads=False)
        is_alike = rows.column_names == [column.name for column in table.columns]
        if is_alike and fingerprint_rows(table, rows) == part.fingerprint:
            return rows
        return f"{path} does not hold the rows that were written."
    except FileNotFoundError:
        return f"{path} is missing."
    except (pa.ArrowException, OSError, KeyError, UnicodeDecodeError):
        return f"{path} is cut off or damaged."


def faults_in(folder: Path, table: StoredTable) -> list[str]:
    return [fault for part in table.parts if isinstance(fault := rows_or_fault(folder, table, part), str)]


def stray_files(folder: Path, tables: Iterable[StoredTable]) -> list[str]:
    listed = {folder / part_path(table.name, part.month, part.number) for table in tables for part in table.parts}
    return [f"{path} is not in the manifest." for path in set(folder.rglob("*.parquet")) - listed]


def has_its_rows(folder: Path, manifest: Manifest) -> bool:
    jobs = [
        Job(table.name, partial(faults_in, folder, table), weight=sum(part.bytes for part in table.parts))
        for table in manifest.tables.values()
    ]
    threads = min(loky.cpu_count(), _MOST_THREADS)
    with ThreadPoolExecutor(threads) as pool:
        found = run_jobs("Reading files", jobs, Workers(pool, threads))
        return not [fault for _, faults in found for fault in faults]
