"""Runs the jobs of a build: world, spine, days, close, and the manifest last."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import psutil
from loky import cpu_count

from fiveboro.generator.building import folder as folders
from fiveboro.generator.building.jobs import discard_spent, jobs_of
from fiveboro.generator.building.occupant import readable
from fiveboro.generator.building.seal import put_seal, whole_fingerprint
from fiveboro.generator.building.site import WORK, Receipt, Site
from fiveboro.generator.engine.plan import Size
from fiveboro.runtime.jobs.cluster import cluster
from fiveboro.runtime.jobs.pool import in_pool
from fiveboro.runtime.jobs.schedule import Workers, run_jobs
from fiveboro.warehouse.schema import declarations
from fiveboro.warehouse.schema.table import Table
from fiveboro.warehouse.storage.fingerprint import fingerprint_parts
from fiveboro.warehouse.storage.manifest import (
    FORMAT_VERSION,
    MANIFEST,
    SEED,
    TABLES,
    TRUTH,
    TRUTH_MANIFEST,
    Manifest,
    Part,
    Seed,
    StoredTable,
    write_document,
)

Crew = Callable[[Site], list[Receipt]]


@contextmanager
def crew_of(workers: int | None, scheduler: str | None, folder: Path) -> Iterator[Crew]:
    """A cluster that cannot be used is found out here, before anything is deleted."""
    if scheduler:
        with cluster(scheduler, [folder]) as remote:
            yield partial(_run, workers=remote)
    else:
        yield partial(_run_locally, workers=workers)


def construct(site: Site, started: Manifest, crew: Crew, is_fresh: bool) -> None:
    """Only an unbroken build is sealed. The files of a resumed one may have come to harm while it was stopped."""
    if is_fresh := is_fresh or not (site.folder / WORK).exists():
        _start(site, started)
    receipts = crew(site)
    truth = _finished(started, declarations.truth_frames(), [receipt.truth for receipt in receipts])
    tables = _finished(started, declarations.tables(), [receipt.tables for receipt in receipts])
    write_document(site.folder / TRUTH_MANIFEST, truth)
    write_document(site.folder / MANIFEST, tables)
    folders.tidy(site.folder)
    if is_fresh:
        put_seal(site.folder, {TABLES: tables, TRUTH: truth})


def _start(site: Site, started: Manifest) -> None:
    """Safe to kill at any step. A seed is only ever written over by another, and never lies beside a finished
    manifest or a receipt that is not its own. A build that finds no work folder starts here again."""
    seed = Seed(format_version=FORMAT_VERSION, seed=site.seed)
    folders.discard(site.folder, WORK)
    if (site.folder / TABLES).exists() or (site.folder / MANIFEST).exists():
        write_document(site.folder / MANIFEST, started)
    if readable(site.folder / SEED, Seed) != seed:
        write_document(site.folder / SEED, seed)
    write_document(site.folder / MANIFEST, started)
    folders.clear(site.folder)
    (site.folder / WORK).mkdir()


def usual_workers(size: Size) -> int:
    """One for each core, as far as the free memory and the number of chunks allow."""
    by_memory = psutil.virtual_memory().available // size.bytes_per_worker
    return int(max(1, min(cpu_count(), by_memory, len(size.chunk_days()))))


def _run_locally(site: Site, workers: int | None) -> list[Receipt]:
    return in_pool(workers or usual_workers(site.size), partial(_run, site), "fewer --workers")


def _run(site: Site, workers: Workers) -> list[Receipt]:
    jobs = jobs_of(site)
    done = {job.name for job in jobs if site.receipt_path(job.name).exists()}
    for job, _ in run_jobs(f"Generating {site.size.orders:,} orders", jobs, workers, done):
        done.add(job.name)
        discard_spent(site, jobs, done, job)
    return [Receipt.model_validate_json(site.receipt_path(job.name).read_bytes()) for job in jobs]


def _finished(started: Manifest, declared: Mapping[str, Table], written: list[dict[str, list[Part]]]) -> Manifest:
    tables = {}
    for name, table in declared.items():
        parts = [part for job in written for part in job.get(name, [])]
        parts.sort(key=lambda part: (part.month, part.number))
        tables[name] = StoredTable(
            **dict(table),
            rows=sum(part.rows for part in parts),
            fingerprint=fingerprint_parts(parts),
            parts=tuple(parts),
        )
    finished = started.model_copy(update={"complete": True, "tables": tables})
    return finished.model_copy(update={"fingerprint": whole_fingerprint(finished)})
