"""Runs jobs side by side, each lane with sandboxes of its own and an even share of the cores."""

import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path
from typing import Self, TypeVar

import loky
import psutil

from fiveboro.warehouse.progress import progress_bar
from fiveboro.warehouse.sandbox.supervisor import Limits, Sandbox
from fiveboro.warehouse.store import Store

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

_MOST_LANES = 8


class Lanes:
    """As many lanes as the cores allow, and the memory if each script took its whole cap."""

    def __init__(self, memory: int, jobs: int) -> None:
        cores = loky.cpu_count()
        count = max(1, min(cores, jobs, _MOST_LANES, psutil.virtual_memory().total * 2 // 3 // memory))
        self._threads, self._pool = cores // count, ThreadPoolExecutor(count)
        self._sandboxes: dict[tuple[int, Path, Limits], Sandbox] = {}
        self._is_over = threading.Event()

    def sandbox(self, store: Store, limits: Limits) -> Sandbox:
        """The calling lane's."""
        place = threading.get_ident(), store.folder, limits
        if place not in self._sandboxes:
            self._sandboxes[place] = Sandbox(store, limits, self._threads, self._is_over)
        return self._sandboxes[place]

    def run(self, title: str, job: Callable[[Item], Outcome], items: Sequence[Item]) -> Iterator[tuple[Item, Outcome]]:
        """Starts the jobs in order, and yields each as it ends."""
        with progress_bar(title, len(items)) as advance:
            running = {self._pool.submit(job, item): item for item in items}
            for future in as_completed(running):
                yield running[future], future.result()
                advance()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._is_over.set()
        self._pool.shutdown(cancel_futures=True)
        for sandbox in self._sandboxes.values():
            sandbox.close()
