"""Running three months again, beside building the warehouse."""

from collections.abc import Iterator
from pathlib import Path

from benchmarks.generation import built
from benchmarks.measure import FIVEBORO, GIB, Figure, cost_of


def beside_generate(data: Path) -> Iterator[Figure]:
    """Both are timed as commands, from start to exit."""
    for scale in ("small", "medium"):
        build = built(data, scale).cost
        change = ("--from", "2024-10-01", "--set", "service_fee_rate=2000")
        rerun = cost_of(*FIVEBORO, "what-if", "--warehouse", data / scale, *change)
        detail = f"{rerun.seconds:.1f} s in {rerun.peak_bytes / GIB:.1f} GiB, against {build.seconds:.1f} s"
        yield Figure(f"a re-run's time at {scale}, times generate's", rerun.seconds / build.seconds, detail, most=0.1)
