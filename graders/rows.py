"""Reads an answer that is scored and not compared: its columns, in the declared types."""

from collections.abc import Mapping

import polars as pl
import pyarrow as pa

from fiveboro.graders.exact.values import is_number

_TYPES = {"BIGINT": pa.int64(), "DOUBLE": pa.float64(), "VARCHAR": pa.string()}
_NEEDED = {"BIGINT": "a whole number", "DOUBLE": "a finite number", "VARCHAR": "text"}


class UnreadableError(ValueError):
    pass


def rows_of(answer: pa.Table, columns: Mapping[str, str]) -> pl.DataFrame:
    """Columns go by name, in any case, or else by position. Text loses its case and outer spaces."""
    if answer.num_columns and not len(answer):
        answer = pa.table({name: pa.array([], _TYPES[declared]) for name, declared in columns.items()})
    names = [name.strip().casefold() for name in answer.column_names]
    if all(names.count(name) == 1 for name in columns):
        places = [names.index(name) for name in columns]
    elif len(names) == len(columns):
        free = (place for place, name in enumerate(names) if name not in columns or names.count(name) > 1)
        places = [names.index(name) if names.count(name) == 1 else next(free) for name in columns]
    else:
        raise UnreadableError(f"The answer has {len(names)} columns, and needs these: {', '.join(columns)}.")
    return pl.DataFrame(
        [_read(name, columns[name], answer.column(place)) for name, place in zip(columns, places, strict=True)]
    )


def _read(name: str, declared: str, values: pa.ChunkedArray) -> pl.Series:
    kind = values.type.value_type if pa.types.is_dictionary(values.type) else values.type
    is_text = pa.types.is_string(kind) or pa.types.is_large_string(kind) or pa.types.is_string_view(kind)
    if values.null_count:
        raise UnreadableError(f"The answer's {name} is NULL in {values.null_count:,} of its rows.")
    if not (is_text or is_number(kind)):
        raise UnreadableError(f"The answer's {name} is {kind}, where {_NEEDED[declared]} is needed.")
    try:
        series = pl.Series(name, values.cast(kind).cast(_TYPES[declared], safe=declared != "DOUBLE"))
    except pa.ArrowException:
        series = None
    if series is None or (declared == "DOUBLE" and not series.is_finite().all()):
        raise UnreadableError(f"The answer's {name} has a value that is not {_NEEDED[declared]}.")
    return series.str.strip_chars().str.to_lowercase() if declared == "VARCHAR" else series


def named(row: pl.DataFrame) -> str:
    """The first row, for a message."""
    return ", ".join(f"{name} {str(value)[:60]}" for name, value in row.row(0, named=True).items())
