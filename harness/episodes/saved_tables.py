"""The results that an agent has saved by name, as Parquet."""

import keyword
import re
import sqlite3
import threading
from contextlib import suppress
from itertools import count

import pyarrow as pa
import pyarrow.parquet as pq

from fiveboro.harness.episodes.misuse import MisuseError
from fiveboro.runtime.errors import FiveboroError

MOST_SAVED_ROWS = 10_000_000
_LARGEST_BYTES, _MOST_BYTES = 900_000_000, 2_000_000_000
_DAY_MICROSECONDS = 86_400_000_000


def require_name(name: str) -> None:
    if not re.fullmatch(r"[A-Za-z]\w{0,63}", name, re.ASCII) or keyword.iskeyword(name):
        raise MisuseError(f"{name[:80]!r} cannot name a table. Give a name that a variable can have, such as orders_2.")


class SavedTables:
    """They lie in one of SQLite's nameless files, which goes with this process even if it is killed.

    A name's edition changes each time that it is saved.
    """

    def __init__(self) -> None:
        self.editions: dict[str, int] = {}
        self._sizes: dict[str, int] = {}
        self._file: sqlite3.Connection | None = None
        self._lock, self._count = threading.Lock(), count(1)

    def save(self, name: str, table: pa.Table) -> None:
        pq.write_table(_storable(table), sink := pa.BufferOutputStream(), compression="zstd")
        sizes = self._sizes | {name: len(content := memoryview(sink.getvalue()))}
        if sizes[name] > _LARGEST_BYTES or sum(sizes.values()) > _MOST_BYTES:
            raise MisuseError(
                f"Nothing was saved: as Parquet, a table may take {_LARGEST_BYTES:,} bytes, and all {_MOST_BYTES:,}. "
                "To make room, save a small result under a name that you no longer need."
            )
        try:
            with self._lock:
                if self._file is None:
                    self._file = sqlite3.connect("", isolation_level=None, check_same_thread=False)
                    self._file.execute("CREATE TABLE saved (name TEXT PRIMARY KEY, content BLOB)")
                self._file.execute("REPLACE INTO saved VALUES (?, ?)", (name, content))
                self._sizes, self.editions = sizes, self.editions | {name: next(self._count)}
        except sqlite3.Error as error:
            raise FiveboroError(f"A table could not be saved ({error}). Set TMPDIR to a disk with room.") from None

    def parquet(self, name: str) -> bytes:
        with self._lock:
            if self._file is None or name not in self.editions:
                raise MisuseError(f"The table {name} is no longer saved.")
            return bytes(self._file.execute("SELECT content FROM saved WHERE name = ?", [name]).fetchone()[0])

    def table(self, name: str) -> pa.Table:
        # One of Arrow's threads that still held these bytes as Python exits would abort the process.
        return pq.ParquetFile(pa.BufferReader(self.parquet(name)), pre_buffer=False).read(use_threads=False)

    def clear(self) -> None:
        with self._lock:
            if self._file:
                self._file.close()
            self._file, self._sizes, self.editions = None, {}, {}


def _storable(table: pa.Table) -> pa.Table:
    columns: dict[str, pa.ChunkedArray] = {}
    for title, column in zip(table.column_names, table.columns, strict=True):
        name = title
        while name in columns:
            name += "_1"
        try:
            columns[name] = _plain(column)
            pq.write_table(pa.table({name: columns[name][:1]}), pa.BufferOutputStream())
        except (pa.ArrowException, OverflowError):
            raise MisuseError(f"Nothing was saved: Parquet cannot hold the column {title[:80]}. Cast it.") from None
    return pa.table(columns)


def _plain(column: pa.ChunkedArray) -> pa.ChunkedArray:
    """DuckDB's sum of integers comes as a decimal. Its month has 30 days wherever it compares intervals."""
    if pa.types.is_decimal(column.type) and column.type.scale == 0:
        with suppress(pa.ArrowInvalid):
            return column.cast(pa.int64())
    if pa.types.is_interval(column.type):
        spans = [
            span and (30 * span.months + span.days) * _DAY_MICROSECONDS + span.nanoseconds // 1_000
            for span in column.to_pylist()
        ]
        return pa.chunked_array([spans], pa.duration("us"))
    return column
