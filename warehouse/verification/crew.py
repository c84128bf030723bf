"""The workers of a `verify`: processes that share its memory, or a cluster."""

import shutil
import tempfile
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from loky import cpu_count

from fiveboro.runtime.jobs.cluster import cluster
from fiveboro.runtime.jobs.pool import in_pool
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


def with_crew(folder: Path, memory: int, scheduler: str | None, work: Callable[[Crew], Outcome]) -> Outcome:
    """One query on each core does more than one query on all. On a cluster, each job may take all of `memory`."""
    if scheduler:
        with cluster(scheduler, [folder]) as workers:
            return work(Crew(workers, Allowance(memory)))
    count = max(1, min(cpu_count(), memory // _LEAST_SHARE))
    with tempfile.TemporaryDirectory(prefix="fiveboro-") as scratch:
        share = Allowance(memory // count, cpu_count() // count, scratch)
        tidy = partial(shutil.rmtree, scratch, ignore_errors=True)
        return in_pool(count, lambda workers: work(Crew(workers, share)), "less --memory", tidy)
