"""Cuts a query into runs over ranges of a key. Each fits in memory, and a small join is quicker for each row too."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import Any

import pyarrow.parquet as pq

from fiveboro.warehouse.storage.manifest import TABLES, StoredTable, part_path

_IN_SLICE = re.compile(r'([\w."]+) IN SLICE OF (\w+)')
_QUICKEST_ROWS = 3_000_000
# Every slice looks at the statistics of every file.
_USUALLY_NO_MORE = 46


@dataclass(frozen=True)
class Slicer:
    """No slice has more than about `most_rows` of the largest table in its query."""

    folder: Path
    tables: Mapping[str, StoredTable]
    most_rows: int

    def slices_of(self, sql: str) -> list[str]:
        """A key that rises through the year is cut between chunks, so that no file is read twice. Any other costs a
        whole scan for each slice, and is cut no more than memory demands."""
        names = {name for _, name in _IN_SLICE.findall(sql)}
        if not names:
            return [sql]
        (name,), rows = names, max(table.rows for table in tables_in(sql, self.tables))
        starts, last = self._extent(self.tables[name])
        needed = math.ceil(rows / self.most_rows)
        if (count := max(needed, min(rows // _QUICKEST_ROWS, _USUALLY_NO_MORE, len(starts)))) < 2 or not starts:
            return [_IN_SLICE.sub("true", sql)]
        if count <= len(starts):
            bounds = [starts[len(starts) * nth // count] for nth in range(1, count)]
        else:
            bounds = [starts[0] + (last - starts[0]) * nth // count for nth in range(1, count)]
        between = (f"({{0}} >= '{low}' AND {{0}} < '{high}')" for low, high in pairwise(bounds))
        ranges = [f"({{0}} < '{bounds[0]}' OR {{0}} IS NULL)", *between, f"({{0}} >= '{bounds[-1]}')"]
        return [_IN_SLICE.sub(partial(_filled, condition), sql) for condition in ranges]

    def _extent(self, table: StoredTable) -> tuple[list[Any], Any]:
        """The first key of each chunk, and the last of all. They only say where to cut, so need not be right."""
        place = [column.name for column in table.columns].index(table.primary_key[0])
        keys: dict[int, list[Any]] = {}
        for part in table.parts:
            footer = pq.read_metadata(self.folder / TABLES / part_path(table.name, part.month, part.number))
            for group in range(footer.num_row_groups):
                if (known := footer.row_group(group).column(place).statistics) and known.has_min_max:
                    keys.setdefault(part.number, []).extend([known.min, known.max])
        return sorted(map(min, keys.values())), max(map(max, keys.values()), default=None)


def tables_in(sql: str, tables: Mapping[str, StoredTable]) -> list[StoredTable]:
    return [tables[name] for name in set(re.findall(r"\w+", sql)) & set(tables)]


def _filled(condition: str, match: re.Match[str]) -> str:
    return condition.format(match[1])
