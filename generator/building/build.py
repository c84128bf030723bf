"""Brings a folder to hold the warehouse that was asked for: builds, resumes, mends or reuses it."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from fiveboro.generator.building import folder as folders
from fiveboro.generator.building.construction import construct, crew_of
from fiveboro.generator.building.mend import mend
from fiveboro.generator.building.occupant import Occupant, parsed_seed
from fiveboro.generator.building.seal import is_sound
from fiveboro.generator.building.site import Site
from fiveboro.generator.engine.plan import Size
from fiveboro.runtime.errors import FiveboroError, UsageError
from fiveboro.runtime.jobs.files import owned
from fiveboro.runtime.jobs.progress import notify
from fiveboro.warehouse.storage.manifest import FORMAT_VERSION, SEAL, Manifest

# Raise this whenever a seed yields different data.
DATA_VERSION = 6


@dataclass(frozen=True)
class Outcome:
    was_built: bool = False
    mended: tuple[Path, ...] = ()


def build(
    folder: Path,
    size: Size | None,
    seed: int | str | None,
    workers: int | None,
    replace: bool,
    scheduler: str | None = None,
) -> Outcome:
    """With no `size` or no `seed`, it is the folder's own."""
    if workers is not None and workers < 1:
        raise UsageError(f"The number of workers must be 1 or more, not {workers}.")
    if workers and scheduler:
        raise UsageError("A cluster has its own workers. Give --workers or --scheduler, not both.")
    seed = parsed_seed(seed)
    if not replace and _is_ready(folder, size, seed):
        return Outcome()
    with owned(folder, "build"):
        found = Occupant.of(folder)
        site, started = _wanted(found, size, seed, replace)
        folders.await_stragglers(folder)
        is_needed = replace or not found.is_finished
        if not is_needed and found.seed is not None and is_sound(folder):
            folders.tidy(folder)
            return Outcome()
        if is_needed:
            folders.require_room(folder, site.size)
        with crew_of(workers, scheduler, site.folder) as crew:
            if is_needed:
                if found.record and found.record.data_version != DATA_VERSION:
                    notify(
                        f"Replacing data version {found.record.data_version} with {DATA_VERSION}. The same seed now "
                        "gives other data, so scores from before cannot be compared with new ones."
                    )
                construct(site, started, crew, is_fresh=replace or found.seed is None or found.record is None)
                if (folder / SEAL).exists() or is_sound(folder):
                    return Outcome(was_built=True)
            return Outcome(is_needed, tuple(mend(site, started, crew)))


def _is_ready(folder: Path, size: Size | None, seed: int | str | None) -> bool:
    """Takes no lock, so that many processes can ask for one sound warehouse at once."""
    with suppress(FiveboroError, OSError):
        found = Occupant.of(folder)
        _wanted(found, size, seed, replace=False)
        return found.seed is not None and (folder / SEAL).exists() and folders.is_tidy(folder) and is_sound(folder)
    return False


def _wanted(found: Occupant, size: Size | None, seed: int | str | None, replace: bool) -> tuple[Site, Manifest]:
    size = found.size_for(size, replace)
    site = Site(found.folder.resolve(), found.seed_for(seed, replace), size)
    started = Manifest(
        format_version=FORMAT_VERSION, data_version=DATA_VERSION, scale=size.scale, orders=size.orders, complete=False
    )
    if not replace:
        found.require_same(started, site.seed)
    return site, started
