"""Building warehouses, beside tpchgen-cli and beside each other."""

import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import pyarrow.parquet as pq

from benchmarks.measure import FIVEBORO, GIB, Cost, Figure, cost_of

_CORES = 2
_TPCH_SCALE = 5


@dataclass(frozen=True)
class Build:
    cost: Cost
    rows: int
    cells: int
    bytes: int

    @classmethod
    def of(cls, cost: Cost, tables: Path, everything: Path) -> "Build":
        """The truth's bytes count against us, and its rows do not count for us."""
        shapes = [(footer.num_rows, footer.num_columns) for footer in map(pq.read_metadata, tables.rglob("*.parquet"))]
        size = sum(path.stat().st_size for path in everything.rglob("*") if path.is_file())
        return cls(cost, sum(rows for rows, _ in shapes), sum(rows * columns for rows, columns in shapes), size)

    def __str__(self) -> str:
        return f"{self.rows:,} rows, {self.cells:,} cells and {self.bytes / 1e9:.2f} GB in {self.cost.seconds:,.1f} s"


@cache
def built(data: Path, scale: str, workers: int = _CORES) -> Build:
    folder = data / scale
    cost = cost_of(*FIVEBORO, "generate", "--scale", scale, "--workers", workers, "--out", folder, "--replace")
    return Build.of(cost, folder / "tables", folder)


def beside_tpchgen(data: Path) -> Iterator[Figure]:
    with tempfile.TemporaryDirectory(dir=data) as folder:
        tpchgen = Path(sys.executable).with_name("tpchgen-cli")
        options = ["-s", _TPCH_SCALE, "-c", "ZSTD(1)", "--num-threads", _CORES, "-o", folder]
        peer = Build.of(cost_of(tpchgen, "parquet", *options), Path(folder), Path(folder))
    ours = built(data, "medium")
    quicker, detail = peer.cost.seconds / ours.cost.seconds, f"medium: {ours}; tpchgen-cli: {peer}"
    yield Figure("rows a second, times tpchgen-cli's", quicker * ours.rows / peer.rows, detail, least=2.5)
    yield Figure("cells a second, times tpchgen-cli's", quicker * ours.cells / peer.cells, detail, least=1.2)
    yield memory_of(data, "medium")


def two_workers(data: Path) -> Iterator[Figure]:
    two, one = (built(data, "medium", *workers).cost.seconds for workers in ((), (1,)))
    yield Figure("two workers' speed, times one's", one / two, f"medium: {two:.1f} s against {one:.1f} s", least=1.8)


def ten_times(data: Path) -> Iterator[Figure]:
    medium, large = built(data, "medium"), built(data, "large")
    yield Figure("large's time, times medium's", large.cost.seconds / medium.cost.seconds, f"large: {large}", most=11)
    yield memory_of(data, "large")


def memory_of(data: Path, scale: str) -> Figure:
    return Figure(f"GiB to build {scale}", built(data, scale).cost.peak_bytes / GIB, "all processes", most=7.6)
