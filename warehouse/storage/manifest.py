"""The stored description of a warehouse. It is complete, so opening one needs no declaration from this release."""

from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from fiveboro.runtime.errors import FiveboroError
from fiveboro.runtime.jobs.files import write_atomically
from fiveboro.warehouse.schema.table import Table

FORMAT_VERSION = 1

MANIFEST = Path("manifest.json")
TABLES = Path("tables")
PRIVATE = Path("private")
SEED = PRIVATE / "seed.json"
TRUTH = PRIVATE / "truth"
TRUTH_MANIFEST = PRIVATE / "truth.json"
KEYS = PRIVATE / "keys"
RERUNS = PRIVATE / "reruns"
PROOF = PRIVATE / "proof.jsonl"
SEAL = PRIVATE / "seal.json"


class Part(BaseModel, frozen=True):
    """One Parquet file."""

    month: str
    number: int
    rows: int
    bytes: int
    fingerprint: str


def part_path(table: str, month: str, number: int) -> Path:
    return Path(table, f"month={month}", f"part-{number}.parquet")


class StoredTable(Table, frozen=True):
    rows: int
    fingerprint: str
    parts: tuple[Part, ...]


class Versioned(BaseModel, frozen=True):
    format_version: int


class Manifest(Versioned, frozen=True):
    """Describes the tables. The truth has a manifest of its own, of the same form."""

    data_version: int
    scale: str | None
    orders: int
    complete: bool
    fingerprint: str | None = None
    tables: dict[str, StoredTable] = {}


class Seed(Versioned, frozen=True):
    seed: int


class DamagedDocumentError(FiveboroError):
    """A file does not hold what Fiveboro writes under its name."""


Document = TypeVar("Document", bound=Versioned)


def read_document(path: Path, model: type[Document], newest: int = FORMAT_VERSION) -> Document:
    """Reads a versioned JSON file, refusing one that a later release wrote."""
    content = path.read_bytes()
    try:
        version = Versioned.model_validate_json(content).format_version
        if version > newest:
            raise FiveboroError(
                f"{path} has format version {version}, and this release reads up to {newest}. Upgrade Fiveboro."
            )
        return model.model_validate_json(content)
    except ValidationError as error:
        first = error.errors()[0]
        fault = ": ".join([*map(str, first["loc"]), first["msg"]])
        raise DamagedDocumentError(f"{path} is damaged, or Fiveboro did not write it ({fault}).") from None


def write_document(path: Path, document: BaseModel) -> None:
    write_atomically(path, document.model_dump_json(indent=1).encode())
