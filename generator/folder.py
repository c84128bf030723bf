"""Decides whether a build may use a folder. Nothing that is there is mixed into or removed unasked."""

import fcntl
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from fiveboro.warehouse.errors import FiveboroError
from fiveboro.warehouse.manifest import MANIFEST, PRIVATE, SEED, TABLES, Manifest, Seed, read_document


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    if folder.exists() and not folder.is_dir():
        raise FiveboroError(f"{folder} is a file. Name a new or empty folder for the warehouse.")
    folder.mkdir(parents=True, exist_ok=True)
    handle = os.open(folder, os.O_RDONLY)
    try:
        try:
            fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise FiveboroError(f"Another build is writing to {folder}. Wait for it, or name another folder.") from None
        yield
    finally:
        os.close(handle)


def occupant(folder: Path) -> tuple[Manifest, int | None] | None:
    """The manifest and seed of the warehouse in a folder, or None if the folder is empty."""
    if (folder / MANIFEST).is_file():
        manifest = read_document(folder / MANIFEST, Manifest)
        return manifest, read_document(folder / SEED, Seed).seed if (folder / SEED).exists() else None
    if names := sorted(path.name for path in folder.iterdir() if path.name != ".DS_Store"):
        raise FiveboroError(
            f"{folder} holds files that are not a warehouse, such as {names[0]}. Name a new or empty folder."
        )
    return None


def clear(folder: Path) -> None:
    """Removes a warehouse's data. The manifest stays, so the folder is never without an owner."""
    for name in (TABLES, PRIVATE):
        if (folder / name).exists():
            shutil.rmtree(folder / name)
