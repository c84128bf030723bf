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
from fiveboro.generator.engine.plan import DATA_VERSION, Size
from fiveboro.runtime.errors import FiveboroError, UsageError
from fiveboro.runtime.jobs.files import owned
from fiveboro.runtime.jobs.progress import notify
from fiveboro.warehouse.storage.manifest import FORMAT_VERSION, SEAL, Manifest
from fiveboro.warehouse.storage.store import generate_command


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
    """With no `size` or no `seed`, it is the folder's own. Only `replace` changes one of an earlier data version."""
    if workers is not None and workers < 1:
        raise UsageError(f"The number of workers must be 1 or more, not {workers}.")
    if workers and scheduler:
        raise UsageError("A cluster has its own workers. Give --workers or --scheduler, not both.")
    seed = parsed_seed(seed)
    if not replace and (ready := _ready(folder, size, seed)):
        return _reused(ready)
    with owned(folder, "build"):
        found = Occupant.of(folder)
        site, started = _wanted(found, size, seed, replace)
        folders.await_stragglers(folder)
        is_needed = replace or not found.is_finished
        if not is_needed and found.seed is not None and is_sound(folder):
            folders.tidy(folder)
            return _reused(found)
        if not replace:
            _require_current(found)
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


def _ready(folder: Path, size: Size | None, seed: int | str | None) -> Occupant | None:
    """Takes no lock, so that many processes can ask for one sound warehouse at once."""
    with suppress(FiveboroError, OSError):
        found = Occupant.of(folder)
        _wanted(found, size, seed, replace=False)
        if found.seed is not None and (folder / SEAL).exists() and folders.is_tidy(folder) and is_sound(folder):
            return found
    return None


def _reused(found: Occupant) -> Outcome:
    if found.record and found.record.data_version < DATA_VERSION:
        notify(
            f"{found.folder} holds the earlier data version {found.record.data_version}, and is used as it is. "
            f"For version {DATA_VERSION}, name another folder, or replace it with: "
            f"{generate_command(found.folder, '--replace')}"
        )
    return Outcome()


def _require_current(found: Occupant) -> None:
    """This release cannot make an earlier version's files, and its own must never be mixed with them."""
    if not found.record or found.record.data_version == DATA_VERSION:
        return
    fault = "is damaged" if found.is_finished else "is unfinished"
    options = ["--replace"]
    if found.seed is None:
        fault, options = "has lost its seed", ["--seed", "SEED", "--replace"]
    raise FiveboroError(
        f"The warehouse in {found.folder} {fault}, and only the release that made its data version "
        f"{found.record.data_version} can repair it. This one makes version {DATA_VERSION}, with other data from the "
        f"same seed. Name another folder, or replace it with: {generate_command(found.folder, *options)}"
    )


def _wanted(found: Occupant, size: Size | None, seed: int | str | None, replace: bool) -> tuple[Site, Manifest]:
    size = found.size_for(size, replace)
    site = Site(found.folder.resolve(), found.seed_for(seed, replace), size)
    started = Manifest(
        format_version=FORMAT_VERSION, data_version=DATA_VERSION, scale=size.scale, orders=size.orders, complete=False
    )
    if not replace:
        found.require_same(started, site.seed)
    return site, started
