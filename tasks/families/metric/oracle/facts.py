"""What the oracle knows of a subject: its rows in the truth, and what each of its terms means there."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import polars as pl

from fiveboro.tasks.families.metric.oracle.lookup import Lookup


@dataclass(frozen=True)
class Figure:
    """An aggregate, of which `per` make one reported unit. Sums stay whole until then, so they compare exactly."""

    aggregate: pl.Expr
    per: int = 1

    def reported(self, *columns: str) -> pl.Expr:
        return pl.col(columns) if self.per == 1 else pl.col(columns) / self.per


@dataclass(frozen=True)
class Facts:
    """`dated_by` names a date, or a UTC instant that stands for its business day. Parties are among the dimensions.

    A column that `rows` lacks comes from one of the `lookups`. So may `is_internal`, where a subject has accounts.
    """

    rows: pl.LazyFrame
    dated_by: str
    measures: Mapping[str, Figure] = field(default_factory=dict)
    dimensions: Mapping[str, pl.Expr] = field(default_factory=dict)
    conditions: Mapping[str, pl.Expr] = field(default_factory=dict)
    lookups: Sequence[Lookup] = ()


def columns(*names: str, **renamed: str) -> dict[str, pl.Expr]:
    return {name: pl.col(name) for name in names} | {name: pl.col(source) for name, source in renamed.items()}


def label(is_so: pl.Expr, if_so: str, if_not: str) -> pl.Expr:
    return pl.when(is_so).then(pl.lit(if_so)).otherwise(pl.lit(if_not))


def has(column: str) -> pl.Expr:
    return pl.col(column).is_not_null()


def count() -> Figure:
    return Figure(pl.len().cast(pl.Int64))


def distinct(value: pl.Expr | str) -> Figure:
    return Figure(_expression(value).n_unique().cast(pl.Int64))


def total(amount: pl.Expr | str, per: int = 1) -> Figure:
    return Figure(_expression(amount).sum(), per)


def money(cents: pl.Expr | str) -> Figure:
    return total(cents, per=100)


def mean(amount: pl.Expr | str, per: int = 1) -> Figure:
    return Figure(_expression(amount).mean(), per)


def mean_money(cents: pl.Expr | str) -> Figure:
    return mean(cents, per=100)


def percent(is_so: pl.Expr) -> Figure:
    return mean(100 * is_so.cast(pl.Int64))


def _expression(value: pl.Expr | str) -> pl.Expr:
    return pl.col(value) if isinstance(value, str) else value
