"""Sorting and searching by whole numbers, several times quicker than Polars does them on one thread."""

from collections.abc import Sequence

import numpy as np
import polars as pl
from numpy.typing import NDArray

_FEW_ROWS = 10_000


def ordered(frame: pl.DataFrame, *keys: str | pl.Expr) -> pl.DataFrame:
    """Sorts, with NULL first. Rows that tie keep their order."""
    if len(frame) > _FEW_ROWS:
        columns = [frame[key] if isinstance(key, str) else frame.select(key).to_series() for key in keys]
        if not any(column.dtype.is_float() for column in columns):
            return frame.rechunk()[pl.Series(order_of(list(map(_whole, columns))), dtype=pl.UInt32)]
    return frame.sort(keys, maintain_order=True)


def order_of(keys: Sequence[NDArray[np.int64]]) -> NDArray[np.int64]:
    """NumPy sorts plain integers with vector instructions, so the keys and the row's number are packed into one.

    Keys that do not fit together take more passes, the least significant first.
    """
    rows = np.arange(len(keys[0]))
    row_bits, order = len(rows).bit_length(), None
    digits = [digit for key in reversed(keys) for digit in _digits(key, 63 - row_bits)]
    while digits:
        packed, used = np.zeros_like(rows), row_bits
        while digits and used + digits[0][1] <= 63:
            values, bits = digits.pop(0)
            packed |= values << used
            used += bits
        packed = packed if order is None else packed[order]
        packed |= rows
        packed.sort()
        packed &= (1 << row_bits) - 1
        order = packed if order is None else order[packed]
    return rows if order is None else order


def count_up_to(rising: pl.Series, limits: pl.Series) -> pl.Series:
    """How many of `rising` are no greater than each limit. In a long array, searching in order spares the cache."""
    if min(len(rising), len(limits)) < _FEW_ROWS:
        return rising.search_sorted(limits, side="right").cast(pl.Int64)
    order = order_of([_whole(limits.cast(pl.Int64))])
    counts = np.empty_like(order)
    counts[order] = rising.search_sorted(limits[order], side="right").to_numpy()
    return pl.Series(counts)


def _whole(column: pl.Series) -> NDArray[np.int64]:
    if column.dtype == pl.String:
        column = column.cast(pl.Enum(column.unique().drop_nulls().sort()))
    column = column.to_physical().cast(pl.Int64)
    if column.has_nulls():
        column = column.fill_null(column.drop_nulls().to_numpy().min(initial=2**62) - 1)
    return column.to_numpy()


def _digits(key: NDArray[np.int64], most_bits: int) -> list[tuple[NDArray[np.int64], int]]:
    """The key's distance from its least value, in pieces that fit beside a row's number, each with its width."""
    if not len(key):
        return []
    least = key.min()
    bits, distance = (int(key.max()) - int(least)).bit_length(), key - least
    if bits <= most_bits:
        return [(distance, bits)] if bits else []
    widths = [(low, min(most_bits, bits - low)) for low in range(0, bits, most_bits)]
    return [((distance >> low) & ((1 << width) - 1), width) for low, width in widths]
