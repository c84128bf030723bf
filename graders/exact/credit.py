"""How much of an exact key a wrong answer has: its columns, its rows and its cells."""

import polars as pl
import pyarrow as pa

from fiveboro.graders.exact.values import plain, read_as
from fiveboro.sql.columns import pair_columns

_ROWS_WEIGHT = 0.3


def share_right(key: pa.Table, answer: pa.Table) -> float:
    """From 0 to 1. The columns only scale it, since the prompt gives them away.

    A row is known by the key's first columns, as few as tell its rows apart. Its other cells are its figures.
    """
    expected, given = _comparable(key, answer)
    if not (len(key) and len(answer) and given.width):
        return 0
    columns = _f1(given.width, key.num_columns, answer.num_columns)
    labels, figures = _split(expected)
    if not set(labels) <= set(given.columns) or (figures and given.columns == labels):
        return 0
    expected, given = (rows.with_columns(repeat=_repeat(labels)) for rows in (expected, given))
    paired = expected.join(given, on=[*labels, "repeat"], nulls_equal=True, suffix="_given")
    rows = _f1(len(paired), len(key), len(answer))
    # Zeros and NULLs can be had by doing nothing.
    is_earned = [
        _is_figure(expected, name) & (pl.col(name) == pl.col(f"{name}_given")) for name in figures if name in given
    ]
    wanted = sum(expected.select(_is_figure(expected, name).sum()).item() for name in figures)
    if not wanted:
        return columns * rows * bool(labels)
    cells = sum(paired.select(each.sum()).item() for each in is_earned) / wanted * min(1, len(key) / len(answer))
    return float(columns * (_ROWS_WEIGHT * rows + (1 - _ROWS_WEIGHT) * cells if labels else cells))


def _comparable(key: pa.Table, answer: pa.Table) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Both in the key's types, with columns named by their place in the key. The answer may lack some."""
    padded = [*answer.column_names, *[""] * (key.num_columns - answer.num_columns)]
    expected, given = {}, {}
    for place, theirs in enumerate(pair_columns(key.column_names, padded)):
        values = plain(key.column(place))
        expected[f"v{place}"] = read_as(values.type, values)
        if theirs < answer.num_columns and (read := read_as(values.type, plain(answer.column(theirs)))) is not None:
            given[f"v{place}"] = read
    return pl.DataFrame(expected), pl.DataFrame(given)


def _split(key: pl.DataFrame) -> tuple[list[str], list[str]]:
    names = key.columns
    enough = (count for count in range(1, len(names)) if key.n_unique(names[:count]) == len(key))
    count = next(enough, len(names)) if len(key) > 1 else 0
    return names[:count], names[count:]


def _repeat(labels: list[str]) -> pl.Expr:
    return pl.int_range(pl.len()).over(labels) if labels else pl.int_range(pl.len())


def _is_figure(key: pl.DataFrame, name: str) -> pl.Expr:
    return pl.col(name) != 0 if key[name].dtype.is_numeric() else pl.col(name).is_not_null()


def _f1(shared: int, expected: int, given: int) -> float:
    return 2 * shared / (expected + given)
