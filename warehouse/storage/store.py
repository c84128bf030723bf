"""A finished warehouse on disk."""

import shlex
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from pathlib import Path

from fiveboro.runtime.errors import FiveboroError
from fiveboro.warehouse.storage.manifest import (
    MANIFEST,
    PRIVATE,
    SEED,
    TABLES,
    TRUTH_MANIFEST,
    DamagedDocumentError,
    Manifest,
    StoredTable,
    part_path,
    read_document,
)


class ReplacedError(FiveboroError):
    """What was read since the warehouse was opened may be of another, so nothing follows from it."""

    @classmethod
    def at(cls, folder: Path) -> "ReplacedError":
        return cls(f"The warehouse in {folder} was replaced or removed while in use. Start again once it is built.")


def edition_of(folder: Path) -> str | None:
    """Changes whenever the manifest is written, which a build does before it touches a table, and again at its end."""
    try:
        status = (folder / MANIFEST).stat()
    except OSError:
        return None
    return f"{status.st_ino} {status.st_mtime_ns} {status.st_size}"


@dataclass(frozen=True)
class Store:
    folder: Path
    manifest: Manifest
    edition: str | None

    @classmethod
    def open(cls, folder: Path | str) -> "Store":
        folder = Path(folder).expanduser()
        resolved, edition = folder.resolve(), edition_of(folder)
        try:
            manifest = read_document(folder / MANIFEST, Manifest)
        except (FileNotFoundError, NotADirectoryError):
            if (folder / SEED).is_file():
                raise _damage(folder, folder / MANIFEST, "is missing") from None
            raise FiveboroError(
                f"There is no warehouse in {folder}. Build one with: {generate_command(folder, '--scale', 'small')}"
            ) from None
        except DamagedDocumentError:
            if (folder / SEED).is_file():
                raise _damage(folder, folder / MANIFEST, "cannot be read") from None
            raise
        if not manifest.complete:
            raise FiveboroError(
                f"The warehouse in {folder} is unfinished. "
                f"Finish it with: {generate_command(folder, '--orders', str(manifest.orders))}"
            )
        return cls(resolved, manifest, edition)

    @cached_property
    def truth_manifest(self) -> Manifest:
        return self.read_truth_manifest()

    def read_truth_manifest(self) -> Manifest:
        if not (self.folder / PRIVATE).is_dir():
            self.require_current()
            raise FiveboroError(
                f"The warehouse in {self.folder} has no {PRIVATE}/ folder, which holds the truth and the keys. "
                f"Grading needs {PRIVATE}/, so name the warehouse that it was copied from."
            )
        if not (self.folder / TRUTH_MANIFEST).is_file():
            raise self.damaged(self.folder / TRUTH_MANIFEST, "is missing")
        try:
            truth = read_document(self.folder / TRUTH_MANIFEST, Manifest)
        except DamagedDocumentError:
            raise self.damaged(self.folder / TRUTH_MANIFEST, "cannot be read") from None
        self.require_current()
        return truth

    def under(self, root: Path) -> dict[str, StoredTable]:
        """The tables, or the truth's frames."""
        return (self.manifest if root == TABLES else self.truth_manifest).tables

    def files(self, table: StoredTable, as_of: date, root: Path = TABLES) -> list[Path]:
        """The files of a table that had been recorded by a month's end."""
        month = f"{as_of:%Y-%m}"
        folder = self.folder / root
        return [folder / part_path(table.name, part.month, part.number) for part in table.parts if part.month <= month]

    def require_current(self) -> None:
        if edition_of(self.folder) != self.edition:
            raise ReplacedError.at(self.folder)

    def require_whole(self, names: Iterable[str] | None = None) -> None:
        """Fails on the first file that is missing or cut off, of these tables or of all."""
        for table in (self.manifest.tables[name] for name in (self.manifest.tables if names is None else names)):
            for part in table.parts:
                path = self.folder / TABLES / part_path(table.name, part.month, part.number)
                if not path.is_file():
                    raise self.damaged(path, "is missing")
                if (size := path.stat().st_size) != part.bytes:
                    raise self.damaged(path, f"has {size:,} bytes where {part.bytes:,} were written")

    def damaged(self, path: Path, fault: str) -> FiveboroError:
        if edition_of(self.folder) != self.edition:
            return ReplacedError.at(self.folder)
        return _damage(self.folder, path, fault)


def generate_command(folder: Path, *options: str) -> str:
    """A command to paste into a shell. What it leaves out, `generate` takes from the folder."""
    return shlex.join(["fiveboro", "generate", *options, "--out", str(folder)])


def _damage(folder: Path, path: Path, fault: str) -> FiveboroError:
    remedy = (
        f"Mend it with: {generate_command(folder)}"
        if (folder / SEED).is_file()
        else "It has no seed to mend it from, so copy it again from the original."
    )
    return FiveboroError(f"The warehouse is damaged: {path} {fault}. {remedy}")
