"""Tells whether a finished warehouse is sound. Its seal, a checksum of all its files, spares decoding their rows."""

import hashlib
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import loky
import xxhash

from fiveboro.generator.building.occupant import readable
from fiveboro.warehouse.storage.file_check import has_its_rows
from fiveboro.warehouse.storage.fingerprint import fingerprint_all, fingerprint_tables
from fiveboro.warehouse.storage.manifest import (
    MANIFEST,
    SEAL,
    TABLES,
    TRUTH,
    TRUTH_MANIFEST,
    Manifest,
    part_path,
    write_document,
)

Manifests = dict[Path, Manifest]


class Seal(Manifest, frozen=True):
    """It repeats the head of the manifest, so that a lost one can be made again."""

    checksum: str


def whole_fingerprint(manifest: Manifest) -> str:
    return fingerprint_tables({name: table.fingerprint for name, table in manifest.tables.items()})


def manifests_in(folder: Path) -> Manifests:
    """By the folder that each describes. One that is lost is left out."""
    names = {TABLES: MANIFEST, TRUTH: TRUTH_MANIFEST}
    return {root: manifest for root, name in names.items() if (manifest := readable(folder / name, Manifest))}


def files_of(manifests: Manifests) -> list[Path]:
    """Every file that a seal covers, with the manifest last."""
    return [*_sizes(manifests), TRUTH_MANIFEST, MANIFEST]


def put_seal(folder: Path, manifests: Manifests) -> None:
    head = manifests[TABLES].model_dump(exclude={"tables"})
    write_document(folder / SEAL, Seal(**head, checksum=_checksum(folder, manifests)))


def is_sound(folder: Path) -> bool:
    """A warehouse with no seal has its rows read, and is sealed if they are right."""
    manifests = manifests_in(folder)
    if len(manifests) < 2 or any(each.fingerprint != whole_fingerprint(each) for each in manifests.values()):
        return False
    try:
        if any((folder / path).stat().st_size != size for path, size in _sizes(manifests).items()):
            return False
    except (FileNotFoundError, NotADirectoryError):
        return False
    if seal := readable(folder / SEAL, Seal):
        return seal.checksum == _checksum(folder, manifests)
    if not all(has_its_rows(folder / root, manifest) for root, manifest in manifests.items()):
        return False
    # A read-only warehouse is sound all the same.
    with suppress(OSError):
        put_seal(folder, manifests)
    return True


def _sizes(manifests: Manifests) -> dict[Path, int]:
    return {
        root / part_path(table.name, part.month, part.number): part.bytes
        for root, manifest in manifests.items()
        for table in manifest.tables.values()
        for part in table.parts
    }


def _checksum(folder: Path, manifests: Manifests) -> str:
    with ThreadPoolExecutor(loky.cpu_count()) as pool:
        return fingerprint_all(pool.map(_digest, (folder / path for path in files_of(manifests))))


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, xxhash.xxh3_128).hexdigest()
