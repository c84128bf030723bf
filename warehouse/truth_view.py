"""The truth as it stood at a month's end. Only key validation reads it."""

from dataclasses import dataclass
from datetime import date, datetime

import polars as pl

from fiveboro.warehouse.schema.table import Table
from fiveboro.warehouse.storage.manifest import TRUTH
from fiveboro.warehouse.storage.store import Store
from fiveboro.warehouse.timeline import EXTRACTED_ON, end_of


def packed_instants(table: Table) -> list[str]:
    """The columns that are stored as seconds after the row was recorded, which takes a third of the space."""
    if table.recorded is None or table.column(table.recorded).kind != "utc":
        return []
    return [column.name for column in table.columns if column.kind == "utc" and column.name != table.recorded]


@dataclass(frozen=True)
class Truth:
    """`truth["orders"]` is a lazy frame with the columns that `warehouse/truth/` declares.

    It has the rows recorded by `as_of`, and NULL in place of whatever became known about them later. Only `orders`
    promises an order of rows, that of `order_id`.
    """

    _store: Store
    as_of: date

    @property
    def cutoff(self) -> datetime:
        """The first instant after `as_of` in New York, in UTC with no zone like every instant in the truth."""
        return end_of(self.as_of).replace(tzinfo=None)

    def __getitem__(self, name: str) -> pl.LazyFrame:
        table = self._store.truth_manifest.tables[name]
        files = self._store.files(table, self.as_of, TRUTH)
        sources = files or self._store.files(table, EXTRACTED_ON, TRUTH)[:1]
        frame = pl.scan_parquet(sources, glob=False, hive_partitioning=False)
        frame = frame.with_columns(
            (pl.col(str(table.recorded)) + (pl.col(name) * 1_000_000).cast(pl.Duration("us"))).alias(name)
            for name in packed_instants(table)
        )
        return (frame if files else frame.clear()).with_columns(
            pl.when(pl.col(column.known_at) < self.cutoff).then(column.name).alias(column.name)
            for column in table.columns
            if column.known_at
        )
