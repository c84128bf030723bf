"""Turns a frame into a table's monthly Parquet files, as its declaration says."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq

from fiveboro.generator.clock import DAY, as_date, wall_clock
from fiveboro.generator.frames import Frame
from fiveboro.warehouse.fingerprint import fingerprint_rows
from fiveboro.warehouse.manifest import Part, part_path, write_atomically
from fiveboro.warehouse.schema import Column, Table
from fiveboro.warehouse.timeline import MONTH_ENDS, MONTHS, end_of

ROW_GROUP_ROWS = 245_760
_MONTH_CUTOFFS = np.array([int(end_of(day).timestamp()) for day in MONTH_ENDS])


def write_table(root: Path, table: Table, frame: Frame, number: int) -> list[Part]:
    """Writes part `number` of each month that has rows. Rows recorded after the extract are left out."""
    frame = frame.select(column.name for column in table.columns)
    if len(table.primary_key) > 1 or not frame[table.primary_key[0]].is_sorted():
        frame = frame.sort(table.primary_key)
    parts = []
    for month, rows in _by_month(table, frame, _stored(table, frame)):
        content = _parquet(table, rows)
        write_atomically(root / part_path(table.name, month, number), content)
        parts.append(
            Part(month=month, number=number, rows=len(rows), bytes=len(content), fingerprint=fingerprint_rows(rows))
        )
    return parts


def _by_month(table: Table, frame: Frame, stored: pa.Table) -> Iterator[tuple[str, pa.Table]]:
    if table.recorded is None:
        months = np.zeros(len(frame), dtype=np.int64)
    else:
        recorded = frame[table.recorded].cast(pl.Int64).to_numpy()
        match table.column(table.recorded).kind:
            case "date":
                recorded = recorded * DAY + DAY // 2
            case "epoch_ms":
                recorded = recorded // 1_000
        months = np.searchsorted(_MONTH_CUTOFFS, recorded, side="right")
    for month, count in zip(MONTHS, np.bincount(months), strict=False):
        if count:
            yield month, stored if count == len(frame) else stored.filter(months == MONTHS.index(month))


def _stored(table: Table, frame: Frame) -> pa.Table:
    fields, arrays = [], []
    for column in table.columns:
        values = frame[column.name]
        if values.has_nulls() and not column.nullable:
            raise ValueError(f"{table.name}.{column.name} has NULLs, and its declaration allows none")
        if values.dtype.is_float() and column.kind != "float":
            raise TypeError(f"{table.name}.{column.name} is given as floats")
        arrays.append(_array(column, values))
        fields.append(pa.field(column.name, arrays[-1].type, column.nullable))
    return pa.Table.from_arrays(arrays, schema=pa.schema(fields))


def _array(column: Column, values: pl.Series) -> pa.Array:
    whole = pl.first().cast(pl.Int64)
    match column.kind:
        case "integer" | "epoch_ms":
            stored = whole
        case "decimal":
            stored = whole.cast(pl.Decimal(18, 0))
        case "date":
            stored = as_date(whole)
        case "utc" | "local":
            stored = ((wall_clock(whole) if column.kind == "local" else whole) * 1_000_000).cast(pl.Datetime("us"))
        case "text":
            text = pl.first() if isinstance(values.dtype, pl.Enum) else pl.first().cast(pl.String)
            stored = text.cast(pl.Enum(column.values) if column.values else pl.String)
        case "boolean" | "float":
            stored = pl.first().cast(pl.Boolean if column.kind == "boolean" else pl.Float64)
    array = values.to_frame().select(stored).to_series().to_arrow()
    return array.view(pa.decimal128(18, column.places)) if column.kind == "decimal" else array


def _parquet(table: Table, rows: pa.Table) -> bytes:
    # Ids and instants mostly rise, so their differences pack into a few bits.
    rising = [column.name for column in table.columns if column.kind in ("integer", "utc", "local", "epoch_ms")]
    sink = pa.BufferOutputStream()
    pq.write_table(
        rows,
        sink,
        compression="zstd",
        compression_level=1,
        use_dictionary=[column.name for column in table.columns if column.kind == "text"],
        column_encoding=dict.fromkeys(rising, "DELTA_BINARY_PACKED"),
        write_statistics=[table.primary_key[0], *filter(None, [table.recorded])],
        store_decimal_as_integer=True,
        store_schema=False,
        row_group_size=ROW_GROUP_ROWS,
    )
    return bytes(sink.getvalue())
