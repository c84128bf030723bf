"""Builds a warehouse: world, spine, days, close, and the manifest last."""

import shutil
from collections.abc import Iterable, Mapping
from concurrent.futures import Executor, Future, as_completed
from pathlib import Path

from loky import BrokenProcessPool

from fiveboro.generator import folder as folders
from fiveboro.generator.dice import Dice
from fiveboro.generator.facts import Facts, Stage, recipes
from fiveboro.generator.jobs import WORK, Job, Receipt, Site
from fiveboro.generator.plan import Size
from fiveboro.generator.pool import process_pool
from fiveboro.generator.spine.year import run_year
from fiveboro.warehouse import declarations
from fiveboro.warehouse.errors import FiveboroError, UsageError
from fiveboro.warehouse.fingerprint import fingerprint_all
from fiveboro.warehouse.manifest import (
    FORMAT_VERSION,
    MANIFEST,
    SEED,
    TRUTH_MANIFEST,
    Manifest,
    Part,
    Seed,
    StoredTable,
    write_document,
)
from fiveboro.warehouse.progress import progress_bar
from fiveboro.warehouse.schema import Table

# Raise this whenever a seed yields different data.
DATA_VERSION = 3
DEFAULT_SEED = 1


def build(folder: Path, size: Size, seed: int | None, workers: int | None, replace: bool) -> bool:
    """Builds or resumes the warehouse in `folder`. Returns False if it was already there."""
    if workers is not None and workers < 1:
        raise UsageError(f"The number of workers must be 1 or more, not {workers}.")
    started = Manifest(
        format_version=FORMAT_VERSION, data_version=DATA_VERSION, scale=size.scale, orders=size.orders, complete=False
    )
    with folders.locked(folder):
        found, found_seed = folders.occupant(folder) or (None, None)
        if seed is None:
            seed = DEFAULT_SEED if found_seed is None or replace else found_seed
        if found and not replace:
            _require_same(folder, found, found_seed, started, seed)
            if found.complete:
                return False
        write_document(folder / MANIFEST, started)
        if replace:
            folders.clear(folder)
        write_document(folder / SEED, Seed(format_version=FORMAT_VERSION, seed=seed))
        try:
            with process_pool(workers, jobs=len(size.chunk_days()) + 1) as pool:
                receipts = _run_stages(Site(folder.resolve(), seed, size), pool)
        except BrokenProcessPool:
            raise FiveboroError(
                "A worker died, most likely for lack of memory. Run the same command with fewer --workers to resume."
            ) from None
        truth = _finished(started, declarations.truth_frames(), [receipt.truth for receipt in receipts])
        tables = _finished(started, declarations.tables(), [receipt.tables for receipt in receipts])
        write_document(folder / TRUTH_MANIFEST, truth)
        shutil.rmtree(folder / WORK)
        write_document(folder / MANIFEST, tables)
    return True


def _require_same(folder: Path, found: Manifest, found_seed: int | None, wanted: Manifest, seed: int) -> None:
    if found.data_version != wanted.data_version:
        difference = f"data version {found.data_version}, where this release makes {wanted.data_version}"
    elif found.orders != wanted.orders:
        difference = f"{found.orders:,} orders, not {wanted.orders:,}"
    elif found_seed != seed and (found_seed is not None or found.complete):
        difference = "another seed"
    else:
        return
    raise FiveboroError(
        f"{folder} already holds a different warehouse ({difference}). Name another folder, "
        "or delete that warehouse with --replace (REPLACE=1 for make)."
    )


def _run_stages(site: Site, pool: Executor) -> list[Receipt]:
    jobs: list[Job] = []
    running: list[Future[None]] = []
    with progress_bar(f"Generating {site.size.orders:,} orders", len(site.size.chunk_days()) + 2) as advance:

        def start(job: Job) -> None:
            jobs.append(job)
            if job.receipt_path.exists():
                advance()
            else:
                running.append(pool.submit(job.run))
                running[-1].add_done_callback(lambda _: advance())

        world = Facts(site.seed, Stage.WORLD, {"size": site.size}, site.load)
        for name, recipe in recipes().items():
            if recipe.folder == "world":
                site.save(name, world[name])
        start(Job(site, Stage.WORLD))
        for chunk, frames in run_year(world, site.size, Dice(site.seed, "spine")):
            for name, frame in frames.items():
                site.save(name, frame, chunk)
            start(Job(site, Stage.DAYS, chunk))
        del world
        _wait(running)
        start(Job(site, Stage.CLOSE))
        _wait(running)
    return [Receipt.model_validate_json(job.receipt_path.read_bytes()) for job in jobs]


def _wait(futures: Iterable[Future[None]]) -> None:
    for future in as_completed(futures):
        future.result()


def _finished(started: Manifest, declared: Mapping[str, Table], written: list[dict[str, list[Part]]]) -> Manifest:
    tables = {}
    for name, table in declared.items():
        parts = [part for job in written for part in job.get(name, [])]
        parts.sort(key=lambda part: (part.month, part.number))
        tables[name] = StoredTable(
            **dict(table),
            rows=sum(part.rows for part in parts),
            fingerprint=fingerprint_all(f"{part.month} {part.fingerprint}" for part in parts),
            parts=tuple(parts),
        )
    fingerprint = fingerprint_all(f"{name} {tables[name].fingerprint}" for name in sorted(tables))
    return started.model_copy(update={"complete": True, "fingerprint": fingerprint, "tables": tables})
