"""Turns a frame into a table's monthly Parquet files, as its declaration says."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl
import pyarrow as pa

from fiveboro.generator.engine.clock import DAY, wall_clock
from fiveboro.generator.engine.frames import Frame
from fiveboro.generator.engine.ordering import ordered
from fiveboro.generator.engine.plan import Size
from fiveboro.generator.writing.parquet import encoded
from fiveboro.runtime.jobs.files import write_atomically
from fiveboro.warehouse.schema.table import Column, Table
from fiveboro.warehouse.storage.fingerprint import fingerprint_rows
from fiveboro.warehouse.storage.manifest import TABLES, TRUTH, Part, part_path
from fiveboro.warehouse.timeline import MONTH_ENDS, MONTHS, end_of
from fiveboro.warehouse.truth_view import packed_instants

_CUTOFFS = [int(end_of(day).timestamp()) for day in MONTH_ENDS]
_CUTOFFS_BY_KIND = {"date": [cutoff // DAY for cutoff in _CUTOFFS], "epoch_ms": [cutoff * 1_000 for cutoff in _CUTOFFS]}


@dataclass(frozen=True)
class Writer:
    """Writes part `number` of each month that has rows. Rows recorded after the extract are left out."""

    folder: Path
    number: int
    size: Size

    def table(self, table: Table, frame: Frame) -> list[Part]:
        return self._write(TABLES, table, frame)

    def truth(self, table: Table, frame: Frame) -> list[Part]:
        return self._write(TRUTH, table, frame)

    def _write(self, root: Path, table: Table, frame: Frame) -> list[Part]:
        frame = Frame([_checked(table, column, frame[column.name]) for column in table.columns])
        if not frame.is_sorted(table.primary_key):
            frame = ordered(frame, *table.primary_key)
        parts, is_truth = [], root == TRUTH
        for month, rows in _by_month(table, frame):
            stored = _stored(table, rows, packed_instants(table) if is_truth else [])
            content = encoded(table, stored, self.size, is_truth)
            write_atomically(self.folder / root / part_path(table.name, month, self.number), content)
            size, fingerprint = len(content), fingerprint_rows(table, stored)
            parts.append(Part(month=month, number=self.number, rows=len(rows), bytes=size, fingerprint=fingerprint))
        return parts


def _stored(table: Table, rows: Frame, packed: list[str]) -> pa.Table:
    fields, arrays = [], []
    for column in table.columns:
        values = rows[column.name]
        if column.name in packed:
            arrays.append((values.cast(pl.Int64) - rows[str(table.recorded)]).to_arrow())
        else:
            arrays.append(_array(column, values))
        fields.append(pa.field(column.name, arrays[-1].type, column.nullable))
    return pa.Table.from_arrays(arrays, schema=pa.schema(fields))


def _checked(table: Table, column: Column, values: pl.Series) -> pl.Series:
    if values.has_nulls() and not column.nullable:
        raise ValueError(f"{table.name}.{column.name} has NULLs, and its declaration allows none")
    if values.dtype.is_float() and column.kind != "float":
        raise TypeError(f"{table.name}.{column.name} is given as floats")
    return values


def _by_month(table: Table, frame: Frame) -> Iterator[tuple[str, Frame]]:
    if frame.is_empty():
        return
    if table.recorded is None:
        yield MONTHS[0], frame
        return
    recorded, cutoffs = (
        frame[table.recorded].to_numpy(),
        _CUTOFFS_BY_KIND.get(table.column(table.recorded).kind, _CUTOFFS),
    )
    first, last = bisect_right(cutoffs, recorded.min()), bisect_right(cutoffs, recorded.max())
    for nth in range(first, min(last + 1, len(MONTHS))):
        if first == last:
            yield MONTHS[nth], frame
            continue
        is_inside = recorded < cutoffs[nth]
        if nth > first:
            is_inside &= recorded >= cutoffs[nth - 1]
        if count := int(np.count_nonzero(is_inside)):
            start = int(is_inside.argmax())
            is_one_run = is_inside[start : start + count].all()
            yield MONTHS[nth], frame.slice(start, count) if is_one_run else frame.filter(pl.Series(is_inside))


def _array(column: Column, values: pl.Series) -> pa.Array:
    match column.kind:
        case "integer" | "epoch_ms":
            return values.cast(pl.Int64).to_arrow()
        case "decimal":
            return values.cast(pl.Int64).to_arrow().view(pa.decimal64(18, column.places))
        case "date":
            return values.cast(pl.Int32).to_arrow().view(pa.date32())
        case "utc" | "local":
            seconds = values.cast(pl.Int64)
            if column.kind == "local":
                seconds = seconds.to_frame().select(wall_clock(pl.first())).to_series()
            return (seconds * 1_000_000).to_arrow().view(pa.timestamp("us"))
        case "text":
            text = values if isinstance(values.dtype, pl.Enum) else values.cast(pl.String)
            return (_coded(text, pl.Enum(column.values)) if column.values else text).to_arrow()
        case "boolean" | "float":
            return values.cast(pl.Boolean if column.kind == "boolean" else pl.Float64).to_arrow()


def _coded(text: pl.Series, codes: pl.Enum) -> pl.Series:
    """Polars would recode an enum by looking up the text of every row."""
    if isinstance(text.dtype, pl.Enum) and text.dtype != codes:
        recoded = text.dtype.categories.cast(codes, strict=False).gather(text.to_physical())
        if recoded.null_count() == text.null_count():
            return recoded
    return text.cast(codes)
