"""The local pool of generator processes."""

import os
from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import contextmanager

import loky

from fiveboro.generator.facts import recipes
from fiveboro.warehouse.lifeline import exit_with_parent

# Chunks are the unit of parallelism, so a worker that also threaded would only compete with the others.
_ONE_THREAD = {"POLARS_MAX_THREADS": "1", "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
# loky would take the memory that a chunk leaves with the allocator for a leak, and restart the worker.
_NO_RESTARTS = {"LOKY_MAX_MEMORY_LEAK_SIZE": "1e15"}


@contextmanager
def process_pool(workers: int | None, jobs: int) -> Iterator[Executor]:
    pool = loky.ProcessPoolExecutor(
        min(workers or loky.cpu_count(), jobs),
        initializer=_prepare,
        initargs=(os.getpid(),),
        env=_ONE_THREAD | _NO_RESTARTS,
    )
    try:
        # The first job starts the processes, which then load their libraries while the world is being made.
        pool.submit(int)
        yield pool
    finally:
        pool.shutdown(kill_workers=True)


def _prepare(parent: int) -> None:
    exit_with_parent(parent)
    recipes()
