"""What a folder holds, and so which warehouse a call asks for. None is ever swapped for another unasked."""

import secrets
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from fiveboro.generator.engine.plan import Size
from fiveboro.runtime.errors import FiveboroError, UsageError
from fiveboro.runtime.jobs.files import is_draft
from fiveboro.warehouse.storage.manifest import (
    MANIFEST,
    PRIVATE,
    SEAL,
    SEED,
    TABLES,
    TRUTH_MANIFEST,
    DamagedDocumentError,
    Document,
    Manifest,
    Seed,
    read_document,
)

DEFAULT_SEED = 1
RANDOM = "random"
_DRAWN_BITS, _GUESSABLE_BITS = 128, 64


def parsed_seed(given: int | str | None) -> int | str | None:
    """A number, `RANDOM` or None. A mistyped seed may be nearly a private one, so the error does not repeat it."""
    if given is None:
        return None
    if (text := str(given).strip().lower()) == RANDOM:
        return RANDOM
    try:
        return int(text)
    except ValueError:
        raise UsageError(f"A seed is a whole number, or the word {RANDOM}.") from None


def readable(path: Path, model: type[Document]) -> Document | None:
    """None if the file is missing or damaged. One of a later format is still refused."""
    with suppress(FileNotFoundError, NotADirectoryError, DamagedDocumentError):
        return read_document(path, model)
    return None


@dataclass(frozen=True, repr=False)
class Occupant:
    """`record` is the manifest or, if that is lost, the next best file that describes the warehouse."""

    folder: Path
    record: Manifest | None = None
    is_record_of_truth: bool = False
    seed: int | None = None

    @classmethod
    def of(cls, folder: Path) -> "Occupant":
        stored = readable(folder / SEED, Seed)
        seed = stored.seed if stored else None
        for name in (MANIFEST, SEAL, TRUTH_MANIFEST):
            if record := readable(folder / name, Manifest):
                return cls(folder, record, name == TRUTH_MANIFEST, seed)
        if stored is None and (names := _names_in(folder)):
            if (folder / MANIFEST).is_file():
                read_document(folder / MANIFEST, Manifest)
            raise FiveboroError(
                f"{folder} holds files that are not a warehouse, such as {names[0]}. Name a new or empty folder."
            )
        return cls(folder, seed=seed)

    @property
    def is_finished(self) -> bool:
        return bool(self.record and self.record.complete)

    @property
    def _has_data(self) -> bool:
        return self.is_finished or (self.folder / TABLES).exists()

    def size_for(self, given: Size | None, replace: bool) -> Size:
        if self.record:
            return given or Size(self.record.orders)
        if self._has_data and not (given and replace):
            raise FiveboroError(
                f"The warehouse in {self.folder} has lost both its manifests, so nothing says what it was. Build it "
                "again by giving its --scale or --orders, and --replace. That keeps its seed."
            )
        return given or Size.of(None, None)

    def seed_for(self, given: int | str | None, replace: bool) -> int:
        if isinstance(given, int):
            return given
        if given == RANDOM and replace:
            return _drawn()
        if self.seed is not None:
            if given == RANDOM and self.seed.bit_length() <= _GUESSABLE_BITS:
                raise self._different("a seed short enough to guess")
            return self.seed
        if self.record or self._has_data or (self.folder / SEED).exists():
            raise FiveboroError(
                f"The warehouse in {self.folder} has no seed: {self.folder / SEED} is missing or damaged. Put that "
                "file back, or give the same --seed as before. For another warehouse, name another folder, or give "
                "both --seed and --replace."
            )
        return _drawn() if given == RANDOM else DEFAULT_SEED

    def require_same(self, wanted: Manifest, seed: int) -> None:
        """One of an earlier data version counts as the same, though it can only be used as it is."""
        if self.record and self.record.data_version > wanted.data_version:
            raise self._different(
                f"data version {self.record.data_version}, where this release makes {wanted.data_version}"
            )
        if self.record and self.record.orders != wanted.orders:
            raise self._different(f"{self.record.orders:,} orders, not {wanted.orders:,}")
        if self.seed not in (None, seed):
            raise self._different("another seed")

    def _different(self, difference: str) -> FiveboroError:
        return FiveboroError(
            f"{self.folder} already holds a different warehouse ({difference}). Name another folder, "
            "or delete that warehouse with --replace (REPLACE=1 for make)."
        )


def _drawn() -> int:
    return 1 << _DRAWN_BITS | secrets.randbits(_DRAWN_BITS)


def _names_in(folder: Path) -> list[str]:
    """A build that was killed as it wrote its first file leaves no more than a draft in `private/`."""
    paths = (path for path in folder.iterdir() if path.name != ".DS_Store" and not is_draft(path))
    return sorted(
        path.name
        for path in paths
        if not (path == folder / PRIVATE and path.is_dir() and all(map(is_draft, path.iterdir())))
    )
