"""Keeps the test warehouses between runs, for as long as nothing that settles their data has changed.

The cache holds each as an archive, made before any test has seen it. So every run starts with no keys, and with nothing
that an earlier test left.
"""

import fcntl
import hashlib
import platform
import shutil
import sys
import zipfile
from importlib.metadata import distributions
from pathlib import Path

import fiveboro
from fiveboro.runtime.jobs.files import locked
from fiveboro.warehouse.verification import running

PACKAGE = Path(fiveboro.__file__).parent
# test_architecture.py holds the generator to these.
LAYERS = ("generator", "warehouse", "runtime")
MOST_OF_A_SCALE = 3


def makings():
    """A digest of the generator's files, of those that it may import, and of what they run on."""
    paths = [PACKAGE / "api.py", *(path for layer in LAYERS for path in sorted((PACKAGE / layer).rglob("*")))]
    sources = [
        (str(path.relative_to(PACKAGE)), path.read_bytes())
        for path in paths
        if path.is_file() and path.parent.name != "__pycache__"
    ]
    libraries = sorted({f"{each.name} {each.version}" for each in distributions()})
    return hashlib.sha256(repr((sources, libraries, sys.version, platform.machine())).encode()).hexdigest()[:20]


def provide(folder, scale, seed, cache, made_from):
    """Puts the warehouse in `folder`, unless another process of this run has. `made_from` is from the run's start."""
    shelf = cache / f"{scale}-archives"
    shelf.mkdir(parents=True, exist_ok=True)
    archive, draft = shelf / f"{seed}-{made_from}.zip", folder.with_suffix(".draft")
    with locked(shelf, fcntl.LOCK_EX):
        if not folder.exists():
            if not _unpack(archive, draft):
                shutil.rmtree(draft, ignore_errors=True)
                fiveboro.generate(draft, scale=scale, seed=seed, workers=2)
                # The build's workers have read the source as it is now, which may have been edited since.
                if makings() == made_from:
                    _pack(draft, archive)
            draft.rename(folder)
    return folder.resolve()


def _unpack(archive, folder):
    try:
        with zipfile.ZipFile(archive) as packed:
            packed.extractall(folder)
    except (FileNotFoundError, zipfile.BadZipFile):
        return False
    archive.touch()
    return True


def _pack(folder, archive):
    draft = archive.with_name("draft")
    with zipfile.ZipFile(draft, "w") as packed:
        for path in folder.rglob("*"):
            packed.write(path, path.relative_to(folder))
    draft.replace(archive)
    by_last_use = sorted(archive.parent.glob("*.zip"), key=lambda path: path.stat().st_mtime_ns)
    for old in by_last_use[:-MOST_OF_A_SCALE]:
        old.unlink()


def connect(store):
    """With the views and macros that checks have."""
    return running.connect(store.folder, store.manifest.tables.values())
