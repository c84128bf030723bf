"""A finished warehouse on disk."""

from dataclasses import dataclass
from datetime import date
from functools import cached_property
from pathlib import Path

from fiveboro.warehouse.errors import FiveboroError
from fiveboro.warehouse.manifest import (
    MANIFEST,
    TABLES,
    TRUTH_MANIFEST,
    Manifest,
    StoredTable,
    part_path,
    read_document,
)


@dataclass(frozen=True)
class Store:
    folder: Path
    manifest: Manifest

    @classmethod
    def open(cls, folder: Path | str) -> "Store":
        folder = Path(folder).expanduser()
        if not (folder / MANIFEST).is_file():
            raise FiveboroError(
                f"There is no warehouse in {folder}. Build one with: fiveboro generate --scale small --out {folder}"
            )
        manifest = read_document(folder / MANIFEST, Manifest)
        if not manifest.complete:
            raise FiveboroError(
                f"The warehouse in {folder} is unfinished. "
                f"Finish it with: fiveboro generate --orders {manifest.orders} --out {folder}"
            )
        return cls(folder.resolve(), manifest)

    @cached_property
    def truth_manifest(self) -> Manifest:
        if not (self.folder / TRUTH_MANIFEST).is_file():
            raise self.damaged(self.folder / TRUTH_MANIFEST, "is missing")
        return read_document(self.folder / TRUTH_MANIFEST, Manifest)

    def files(self, table: StoredTable, as_of: date, root: Path = TABLES) -> list[Path]:
        """The files of a table that had been recorded by a month's end."""
        month = f"{as_of:%Y-%m}"
        folder = self.folder / root
        return [folder / part_path(table.name, part.month, part.number) for part in table.parts if part.month <= month]

    def require_whole(self) -> None:
        """Fails on the first table file that is missing or cut off."""
        for table in self.manifest.tables.values():
            for part in table.parts:
                path = self.folder / TABLES / part_path(table.name, part.month, part.number)
                if not path.is_file():
                    raise self.damaged(path, "is missing")
                if (size := path.stat().st_size) != part.bytes:
                    raise self.damaged(path, f"has {size:,} bytes where {part.bytes:,} were written")

    def damaged(self, path: Path, fault: str) -> FiveboroError:
        return FiveboroError(
            f"The warehouse is damaged: {path} {fault}. Build it again, with the same --seed: "
            f"fiveboro generate --orders {self.manifest.orders} --out {self.folder} --replace"
        )
