"""Encodes rows as Parquet that is small, quick to write and quick to filter."""

import pyarrow as pa
import pyarrow.parquet as pq

from fiveboro.generator.engine.plan import Size
from fiveboro.generator.writing.encodings import TIGHTER, encoding_of
from fiveboro.warehouse.schema.table import Table

_TIMES = ("date", "utc", "local", "epoch_ms")


def encoded(table: Table, rows: pa.Table, size: Size, is_truth: bool) -> memoryview:
    """Rows come roughly in the order of time, so a filter on a time or an id can skip groups by their statistics."""
    encodings, levels = {}, {}
    for name in rows.column_names:
        tighter = TIGHTER.get((table.name, name)) if size.is_large else None
        encodings[name], levels[name] = tighter or (encoding_of(rows[name].chunk(0), size.group_rows, is_truth), 1)
    links = [column for key in table.foreign_keys for column in key.columns]
    sink = pa.BufferOutputStream()
    pq.write_table(
        rows,
        sink,
        compression="zstd",
        compression_level=levels,
        use_dictionary=[name for name, encoding in encodings.items() if encoding == "dictionary"],
        column_encoding={name: encoding for name, encoding in encodings.items() if encoding != "dictionary"},
        write_statistics=[
            column.name
            for column in table.columns
            if column.kind in _TIMES or column.name in (table.primary_key[0], "order_id", *links)
        ],
        store_decimal_as_integer=True,
        store_schema=False,
        row_group_size=size.group_rows,
        write_batch_size=2**14,
        max_rows_per_page=2**17,
    )
    return memoryview(sink.getvalue())
