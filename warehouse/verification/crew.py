"""The workers of a `verify`: processes that share its memory, or a cluster."""

import tempfile
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from loky import BrokenProcessPool, cpu_count

from fiveboro.runtime.errors import FiveboroError
from fiveboro.runtime.jobs.cluster import cluster
from fiveboro.runtime.jobs.pool import process_pool
from fiveboro.runtime.jobs.schedule import Job, Outcome, Workers, run_jobs
from fiveboro.warehouse.sandbox.limits import Limits
from fiveboro.warehouse.storage.store import Store
from fiveboro.warehouse.verification.running import Allowance

_LEAST_SHARE, _USUAL_SHARE = 2 * 2**30, 3 * 2**30


@dataclass(frozen=True)
class Crew:
    workers: Workers
    allowance: Allowance

    def run(
        self, title: str, jobs: Sequence[Job[Outcome]], done: Collection[str] = ()
    ) -> Iterator[tuple[Job[Outcome], Outcome]]:
        """The longest first, so that the workers end together."""
        return run_jobs(title, sorted(jobs, key=lambda job: -job.weight), self.workers, done)


def usual_memory(store: Store) -> int:
    return int(min(Limits.of(store).memory, _USUAL_SHARE * cpu_count()))


@contextmanager
def crew_for(folder: Path, memory: int, scheduler: str | None) -> Iterator[Crew]:
    """One query on each core does more than one query on all. On a cluster, each job may take all of `memory`."""
    if scheduler:
        with cluster(scheduler, [folder]) as workers:
            yield Crew(workers, Allowance(memory))
        return
    count = max(1, min(cpu_count(), memory // _LEAST_SHARE))
    with tempfile.TemporaryDirectory(prefix="fiveboro-") as scratch, process_pool(count) as workers:
        try:
            yield Crew(workers, Allowance(memory // count, cpu_count() // count, scratch))
        except BrokenProcessPool:
            raise FiveboroError(
                "A worker died, most likely for lack of memory. Run the same command, with less --memory, to resume."
            ) from None
