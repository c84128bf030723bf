"""A local pool of processes, set up for jobs that work on long arrays."""

import os
from collections.abc import Callable
from contextlib import suppress

import loky

from fiveboro.runtime.errors import FiveboroError
from fiveboro.runtime.jobs.lifeline import exit_with_parent
from fiveboro.runtime.jobs.schedule import Outcome, Workers

_MOST_POOLS = 3
# Jobs are the unit of parallelism, so a worker that also threaded would only compete with the others.
_ONE_THREAD = {"POLARS_MAX_THREADS": "1", "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
# By default each allocator soon hands freed arrays back to the system, and a third of the time goes on page faults.
_JEMALLOC = "dirty_decay_ms:30000,muzzy_decay_ms:0,oversize_threshold:0,narenas:1"
_REUSE_MEMORY = {
    "POLARS_THP": "1",
    "_RJEM_MALLOC_CONF": _JEMALLOC,
    "DUCKDB_JE_MALLOC_CONF": _JEMALLOC,
    "ARROW_DEFAULT_MEMORY_POOL": "system",
    "MALLOC_ARENA_MAX": "1",
    "MALLOC_MMAP_THRESHOLD_": str(2**25),
    "MALLOC_TRIM_THRESHOLD_": str(2**29),
    "GLIBC_TUNABLES": "glibc.malloc.hugetlb=1",
    # loky would take that memory for a leak, and restart the worker.
    "LOKY_MAX_MEMORY_LEAK_SIZE": "1e15",
}


def in_pool(
    count: int, work: Callable[[Workers], Outcome], remedy: str, tidy: Callable[[], None] = lambda: None
) -> Outcome:
    """If a worker dies, the `work` starts again in a new pool, so it should resume. A worker whose parent is killed
    runs `tidy`."""
    for _ in range(_MOST_POOLS):
        pool = loky.ProcessPoolExecutor(
            count, initializer=exit_with_parent, initargs=(os.getpid(), tidy), env=_ONE_THREAD | _REUSE_MEMORY
        )
        try:
            with suppress(loky.BrokenProcessPool):
                return work(Workers(pool, count))
        finally:
            pool.shutdown(kill_workers=True)
    raise FiveboroError(
        f"Workers kept dying, most likely for lack of memory. Run the same command with {remedy} to resume."
    )
