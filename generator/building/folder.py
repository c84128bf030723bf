"""Makes room in a warehouse's folder. The seed, and files that Fiveboro did not write, are never removed."""

import fcntl
import shutil
from pathlib import Path

from fiveboro.generator.building.site import WORK
from fiveboro.generator.engine.plan import Size
from fiveboro.runtime.errors import FiveboroError
from fiveboro.runtime.jobs.files import is_draft, locked
from fiveboro.warehouse.storage.manifest import KEYS, PRIVATE, RERUNS, SEAL, TABLES, TRUTH, TRUTH_MANIFEST

MENDING = PRIVATE / "mending"
_DISCARDED = PRIVATE / "discarded"
_PASSING = (WORK, MENDING, _DISCARDED)


def require_room(folder: Path, size: Size) -> None:
    """The warehouse that is there counts as room, since it is either resumed or replaced."""
    held = sum(path.stat().st_size for name in (TABLES, PRIVATE) for path in (folder / name).rglob("*"))
    if (room := shutil.disk_usage(folder).free + held) < size.bytes_on_disk:
        raise FiveboroError(
            f"Building {size.orders:,} orders needs about {size.bytes_on_disk / 1e9:,.1f} GB, and {folder} has room "
            f"for {room / 1e9:,.1f} GB. Free some space, name a folder on another disk, or choose a smaller scale."
        )


def await_stragglers(folder: Path) -> None:
    """The workers of a build that was killed may still be writing, above all on a cluster."""
    for work in (folder / WORK, folder / MENDING / WORK):
        if work.exists():
            with locked(work, fcntl.LOCK_EX):
                pass


def discard(folder: Path, name: Path) -> None:
    """Takes a folder of `private/` away in one step, so that no build ever resumes from half of it."""
    _remove(folder / _DISCARDED)
    if (folder / name).exists():
        (folder / name).rename(folder / _DISCARDED)
        _remove(folder / _DISCARDED)


def clear(folder: Path) -> None:
    """Removes a warehouse's data. The manifest stays, so the folder is never without an owner."""
    for name in (SEAL, TRUTH_MANIFEST, TABLES, TRUTH, KEYS, RERUNS):
        _remove(folder / name)
    discard(folder, MENDING)


def is_tidy(folder: Path) -> bool:
    return not any((folder / name).exists() for name in _PASSING)


def tidy(folder: Path) -> None:
    """Removes all that only an unfinished build has."""
    if not is_tidy(folder):
        hidden = [*folder.iterdir(), *(folder / TABLES).rglob(".*"), *(folder / PRIVATE).rglob(".*")]
        for draft in filter(is_draft, hidden):
            draft.unlink(missing_ok=True)
        for name in (WORK, MENDING):
            discard(folder, name)


def _remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)
