"""The few frame operations that every fact and projection shares. Unless one says so, it keeps the order of rows."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from fiveboro.generator.engine.ordering import count_up_to, ordered

Frame = pl.DataFrame


def literal(columns: str, rows: Sequence[Sequence[Any]]) -> Frame:
    """A small frame written out in the source."""
    return Frame(rows, schema=columns.split(), orient="row", infer_schema_length=None)


def dated(columns: str, rows: Sequence[Sequence[Any]], day: str = "day") -> Frame:
    """A literal frame whose column `day` is written as ISO dates."""
    return literal(columns, rows).with_columns(pl.col(day).str.to_date("%Y-%m-%d").cast(pl.Int64))


def enum_of(words: Iterable[str]) -> pl.Enum:
    """A type that sorts as the words do. A long column of it is smaller and quicker than text."""
    return pl.Enum(sorted(set(words)))


def coded(frame: Frame, *columns: str) -> Frame:
    """Makes enums of some text in a small frame, before many rows take it."""
    return frame.with_columns(frame[name].cast(enum_of(frame[name].drop_nulls())) for name in columns)


def counting(name: str, first: int, last: int) -> Frame:
    return pl.select(pl.int_range(first, last + 1).alias(name))


def stack(*frames: Frame) -> Frame:
    """One frame under another, with NULL where one lacks a column."""
    return pl.concat(frames, how="diagonal_relaxed")


def numbered(frame: Frame, name: str, *order: str | pl.Expr, first: int = 1) -> Frame:
    """Sorts by `order`, in which rows that tie keep their places, and gives the rows consecutive ids."""
    ids = pl.Series(name, np.arange(first, first + len(frame)))
    return _with(ordered(frame, *order) if order else frame, [ids])


def repeated(frame: Frame, times: pl.Expr | int, counter: str) -> Frame:
    """Each row `times` times, with `counter` running from 0."""
    counts = frame.with_columns(times=times)["times"].to_numpy()
    rows = np.repeat(np.arange(len(frame)), counts)
    nth = pl.Series(counter, np.arange(len(rows)) - np.repeat(np.cumsum(counts) - counts, counts))
    return _with(frame[pl.Series(rows, dtype=pl.UInt32)], [nth])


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
        history = ordered(history, "position")
    wanted = frame[key].cast(pl.Int64) * 2**32 + frame[at]
    rows = count_up_to(history["position"], wanted) - 1
    found = (rows >= 0) & (history[key].gather(rows.clip(0)) == frame[key])
    return _with_rows(frame, history.select(*columns, **renamed), pl.select(pl.when(found).then(rows)).to_series())


def joined(frame: Frame, other: Frame, *keys: str) -> Frame:
    """A left join to at most one row."""
    if len(keys) == 1 and (rows := _rows_by_id(frame[keys[0]], other[keys[0]])) is not None:
        clashes = {name: f"{name}_right" for name in other.columns if name in frame and name not in keys}
        return _with_rows(frame, other.drop(keys).rename(clashes), rows)
    return frame.join(other, on=keys, how="left", maintain_order="left")


def totals(frame: Frame, by: Sequence[str | pl.Expr], /, *values: pl.Expr, **named: pl.Expr) -> Frame:
    """A row for each group, in no order. The streaming engine groups many rows far more quickly."""
    return frame.lazy().group_by(by).agg(*values, **named).collect(engine="streaming").rechunk()


def place_in(key: str) -> pl.Expr:
    """From 1, among the rows with the same `key`, which must lie together."""
    row = pl.int_range(pl.len())
    return row - pl.when(pl.col(key).ne_missing(pl.col(key).shift())).then(row).forward_fill() + 1


def apportion(total: int, weights: Sequence[float] | NDArray[np.float64]) -> NDArray[np.int64]:
    """Whole numbers in proportion to `weights` that add up to exactly `total`."""
    running = np.cumsum(weights)
    parts: NDArray[np.int64] = np.diff(np.rint(running / running[-1] * total).astype(np.int64), prepend=0)
    return parts


def share(cents: pl.Expr, rate: pl.Expr | int, per: int = 10_000) -> pl.Expr:
    """`rate` parts in `per` of a positive amount, to the cent with halves up. By default the rate is basis points."""
    return (cents * rate + per // 2) // per


def _with_rows(frame: Frame, source: Frame, rows: pl.Series) -> Frame:
    return _with(frame, source.gather(rows.cast(pl.UInt32)).get_columns())


def _with(frame: Frame, columns: list[pl.Series]) -> Frame:
    """Stacking skips the query planner, which costs more than a small frame's work."""
    replaces = not set(frame.columns).isdisjoint(column.name for column in columns)
    return frame.with_columns(columns) if replaces else frame.hstack(columns)


def _rows_by_id(wanted: pl.Series, ids: pl.Series) -> pl.Series | None:
    """The row that has each wanted id, through an array with a slot for every id. None if the ids are too sparse."""
    if not (wanted.dtype == ids.dtype == pl.Int64) or ids.has_nulls() or ids.is_empty():
        return None
    known = ids.to_numpy()
    least, span = known.min(), int(known.max() - known.min()) + 1
    if span > 4 * (len(wanted) + len(known)):
        return None
    # The slot at each end stands for all the ids beyond it.
    slots = np.full(span + 2, -1, dtype=np.int32)
    slots[known - (least - 1)] = np.arange(len(known), dtype=np.int32)
    if np.count_nonzero(slots >= 0) < len(known):
        raise ValueError(f"Two rows have the same {ids.name}")
    rows = slots.take((wanted - (least - 1)).fill_null(0).to_numpy(), mode="clip")
    found = pl.Series(rows)
    return pl.select(pl.when(found >= 0).then(found)).to_series()
