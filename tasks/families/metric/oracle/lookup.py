"""Columns that a subject's rows take from another frame of the truth, joined only when they are used."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import polars as pl

from fiveboro.tasks.oracle_kit import Truth, in_force


@dataclass(frozen=True)
class Lookup:
    """`gives` maps each new column to the frame's own. The rows hold the frame's `key` under that name, or `via`."""

    frame: str
    key: str
    gives: Mapping[str, str]
    via: str | None = None

    @property
    def on(self) -> str:
        return self.via or self.key

    def joined(self, rows: pl.LazyFrame, truth: Truth, column: str) -> pl.LazyFrame:
        return rows.join(truth[self.frame].select(self._pair(column)), on=self.on, how="left")

    def _pair(self, column: str) -> list[pl.Expr]:
        return [pl.col(self.key).alias(self.on), pl.col(self.gives[column]).alias(column)]


@dataclass(frozen=True)
class History(Lookup):
    """A lookup of what was in force on the row's `day`."""

    recorded: str = "recorded_at"

    def joined(self, rows: pl.LazyFrame, truth: Truth, column: str) -> pl.LazyFrame:
        history = truth[self.frame].select(*self._pair(column), "effective_from", recorded_at=self.recorded)
        return in_force(rows, history, [self.on], "day").select(*rows.collect_schema(), column)


def having(rows: pl.LazyFrame, wanted: Iterable[str], lookups: Sequence[Lookup], truth: Truth) -> pl.LazyFrame:
    """Adds the wanted columns that the rows lack, and the keys that lead to them."""
    offered = {column: lookup for lookup in lookups for column in lookup.gives}
    for column in wanted:
        if column not in rows.collect_schema():
            lookup = offered[column]
            rows = lookup.joined(having(rows, [lookup.on], lookups, truth), truth, column)
    return rows
