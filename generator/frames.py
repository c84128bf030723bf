"""The few frame operations that every fact and projection shares. All of them keep the order of rows."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

Frame = pl.DataFrame


def literal(columns: str, rows: Sequence[Sequence[Any]]) -> Frame:
    """A small frame written out in the source."""
    return Frame(rows, schema=columns.split(), orient="row", infer_schema_length=None)


def dated(columns: str, rows: Sequence[Sequence[Any]], day: str = "day") -> Frame:
    """A literal frame whose column `day` is written as ISO dates."""
    return literal(columns, rows).with_columns(pl.col(day).str.to_date("%Y-%m-%d").cast(pl.Int64))


def counting(name: str, first: int, last: int) -> Frame:
    return pl.select(pl.int_range(first, last + 1).alias(name))


def stack(*frames: Frame) -> Frame:
    """One frame under another, with NULL where one lacks a column."""
    return pl.concat(frames, how="diagonal_relaxed")


def numbered(frame: Frame, name: str, *order: str | pl.Expr, first: int = 1) -> Frame:
    """Sorts by `order`, which must leave no ties, and gives the rows consecutive ids."""
    ordered = frame.sort(order) if order else frame
    return ordered.with_columns((pl.int_range(pl.len()) + first).alias(name))


def repeated(frame: Frame, times: pl.Expr | int, counter: str) -> Frame:
    """Each row `times` times, with `counter` running from 0."""
    counts = frame.with_columns(times=times)["times"].to_numpy()
    rows = np.repeat(np.arange(len(frame)), counts)
    return frame[rows].with_columns(pl.Series(counter, np.arange(len(rows)) - (np.cumsum(counts) - counts)[rows]))


def attach(frame: Frame, parent: Frame, key: str, /, *columns: str, **renamed: str | pl.Expr) -> Frame:
    """Adds columns of a parent that is `numbered` by what `key` holds. It costs a gather, not a join."""
    ids = parent[key] if key in parent.columns else pl.Series([1])
    return _with_rows(frame, parent.select(*columns, **renamed), frame[key] - (ids[0] if len(ids) else 1))


def in_force(frame: Frame, history: Frame, key: str, day: str, /, *columns: str, **renamed: str | pl.Expr) -> Frame:
    """Adds the history row for `key` whose `effective_from` is the latest up to `day`. Of ties, the last row wins."""
    return latest(frame, history, key, day, "effective_from", *columns, **renamed)


def latest(
    frame: Frame, history: Frame, key: str, at: str, since: str, /, *columns: str, **renamed: str | pl.Expr
) -> Frame:
    """Adds the last history row for `key` whose day or instant `since` is no later than `at`."""
    history = history.with_columns(position=pl.col(key).cast(pl.Int64) * 2**32 + pl.col(since))
    if not history["position"].is_sorted():
        history = history.sort("position", maintain_order=True)
    wanted = frame[key].cast(pl.Int64) * 2**32 + frame[at]
    rows = history["position"].search_sorted(wanted, side="right").cast(pl.Int64) - 1
    found = (rows >= 0) & (history[key].gather(rows.clip(0)) == frame[key])
    return _with_rows(frame, history.select(*columns, **renamed), pl.select(pl.when(found).then(rows)).to_series())


def joined(frame: Frame, other: Frame, *keys: str) -> Frame:
    """A left join to at most one row."""
    return frame.join(other, on=keys, how="left", maintain_order="left")


def apportion(total: int, weights: Sequence[float] | NDArray[np.float64]) -> NDArray[np.int64]:
    """Whole numbers in proportion to `weights` that add up to exactly `total`."""
    running = np.cumsum(weights)
    parts: NDArray[np.int64] = np.diff(np.rint(running / running[-1] * total).astype(np.int64), prepend=0)
    return parts


def share(cents: pl.Expr, rate: pl.Expr | int, per: int = 10_000) -> pl.Expr:
    """`rate` parts in `per` of a positive amount, to the cent with halves up. By default the rate is basis points."""
    return (cents * rate + per // 2) // per


def _with_rows(frame: Frame, source: Frame, rows: pl.Series) -> Frame:
    return frame.with_columns(column.gather(rows) for column in source)
