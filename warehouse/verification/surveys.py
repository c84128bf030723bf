"""One reading of a table's files, which checks them against the manifest and notes how their keys and times lie.

That is enough to prove most of the checks that follow from the declarations, with no further scan and no join.
"""

from collections.abc import Sequence
from itertools import groupby, pairwise
from pathlib import Path

import numpy as np
import polars as pl
import pyarrow as pa
from numpy.typing import NDArray
from pydantic import BaseModel

from fiveboro.warehouse.storage.file_check import faults_in, rows_or_fault
from fiveboro.warehouse.storage.manifest import StoredTable
from fiveboro.warehouse.timeline import MONTHS
from fiveboro.warehouse.verification.months import BOUNDS, clocks_of

# A file's month, and the least and greatest of some whole numbers in it.
Span = tuple[str, int, int]


class Survey(BaseModel):
    """A false `is_unique` or `is_in_its_months` says only that the reading could not show it.

    `ids` has the files whose key takes every number of its span. `links` has the spans of each foreign key.
    """

    faults: list[str] = []
    is_unique: bool = False
    is_in_its_months: bool = False
    ids: list[Span] = []
    links: dict[str, list[Span]] = {}

    def may_lack(self, wanted: Sequence[Span]) -> list[Span]:
        """The spans in which not every number is known to be an id of that month or an earlier one."""
        runs = {month: _joined(sorted(span[1:] for span in self.ids if span[0] <= month)) for month in MONTHS}
        return [
            (month, least, most)
            for month, least, most in wanted
            if not any(first <= least and most <= last for first, last in runs[month])
        ]


def survey_of_faults(folder: Path, table: StoredTable) -> Survey:
    """For the truth, whose rows no check reads."""
    return Survey(faults=faults_in(folder, table))


def survey(folder: Path, table: StoredTable) -> Survey:
    """The files of one chunk share a range of ids, so they are compared row by row. Chunks are compared by range."""
    singles = [key.columns for key in table.foreign_keys if len(key.columns) == 1]
    links: dict[str, list[Span]] = {name: [] for (name,) in singles if table.column(name).kind == "integer"}
    found, ranges = Survey(is_unique=True, is_in_its_months=True, links=links), []
    for _, parts in groupby(sorted(table.parts, key=lambda part: part.number), key=lambda part: part.number):
        keys = []
        for part in parts:
            if isinstance(rows := rows_or_fault(folder, table, part), str):
                found.faults.append(rows)
                continue
            keys.append(rows.select(table.primary_key))
            _note(found, table, part.month, rows)
        if found.is_unique and keys:
            chunk = pa.concat_tables(keys)
            found.is_unique = _are_distinct(chunk)
            ranges += [span] if (span := _span(chunk.column(0))) else []
            found.is_unique &= span is not None or len({part.number for part in table.parts}) == 1
    found.is_unique &= all(earlier[1] < later[0] for earlier, later in pairwise(sorted(ranges)))
    return found if found.is_unique else found.model_copy(update={"ids": []})


def _note(found: Survey, table: StoredTable, month: str, rows: pa.Table) -> None:
    for name, spans in found.links.items():
        spans += [(month, *span)] if (span := _span(rows[name])) else []
    (key, *others), is_first = table.primary_key, month == MONTHS[0]
    is_numbered = not others and table.column(key).kind == "integer"
    if is_numbered and (span := _span(rows[key])) and span[1] - span[0] + 1 == len(rows):
        found.ids.append((month, *span))
    found.is_in_its_months &= is_first or table.recorded is not None
    for name, clock in clocks_of(table).items():
        starts, ends = BOUNDS[month][clock]
        if span := _span(rows[name]):
            found.is_in_its_months &= span[1] < ends and (span[0] >= starts or is_first or name != table.recorded)


def _span(values: pa.ChunkedArray) -> tuple[int, int] | None:
    """Of whole numbers, dates or instants, as they are stored. None for any other type, or if all are NULL."""
    if not (pa.types.is_integer(values.type) or pa.types.is_temporal(values.type)) or values.null_count == len(values):
        return None
    whole = pl.Series(values).to_physical()
    least, most = pl.select(least=pl.lit(whole).min(), most=pl.lit(whole).max()).row(0)
    return least, most


def _are_distinct(keys: pa.Table) -> bool:
    """Keys are packed into one number each. Those that do not fit are left unproven."""
    packed: NDArray[np.int64] | None = None
    room = 2**63
    for column in keys.combine_chunks().columns:
        if column.null_count:
            return False
        values = column.chunk(0)
        span = _span(column)
        numbers = pl.Series(values if span else values.dictionary_encode().indices).to_physical().to_numpy()
        least, most = span or (0, int(numbers.max()))
        if not (room := room // (most - least + 1)):
            return False
        packed = numbers if keys.num_columns == 1 else _packed(packed, numbers.astype(np.int64) - least, most - least)
    assert packed is not None
    return bool((packed[1:] > packed[:-1]).all() or np.diff(np.sort(packed)).all())


def _packed(so_far: NDArray[np.int64] | None, digits: NDArray[np.int64], most: int) -> NDArray[np.int64]:
    return digits if so_far is None else so_far * (most + 1) + digits


def _joined(spans: Sequence[tuple[int, int]]) -> list[tuple[int, int]]:
    runs: list[tuple[int, int]] = []
    for first, last in spans:
        if runs and first <= runs[-1][1] + 1:
            first = runs.pop()[0]
        runs.append((first, last))
    return runs
