"""A graded run, and the folder that stores it."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from itertools import count
from pathlib import Path
from typing import Any

from pydantic import BaseModel, Field

from fiveboro.graders.verdict import Outcome
from fiveboro.warehouse.errors import FiveboroError
from fiveboro.warehouse.manifest import Versioned, read_document, write_document

RUN_FORMAT_VERSION = 1
_HEADER, _RESULTS = "run.json", "results.jsonl"


class TaskResult(BaseModel, frozen=True):
    """`reply` is the answer as it came, `sql` is what ran, and `extra` holds the prediction's other fields."""

    id: str
    area: str
    difficulty: str
    outcome: Outcome
    reason: str
    mistake: str | None = None
    reply: str | None = Field(default=None, repr=False)
    sql: str | None = Field(default=None, repr=False)
    parsed: bool = False
    missed_tables: tuple[str, ...] = ()
    seconds: float = 0
    extra: dict[str, Any] = {}

    @property
    def passed(self) -> bool:
        return self.outcome == "pass"


class GradedOn(BaseModel, frozen=True):
    fingerprint: str
    orders: int
    data_version: int
    timeout: float
    memory: int


class RunHeader(Versioned, frozen=True):
    """Two scores are comparable if their warehouses, task digest and DuckDB version are the same."""

    started_at: datetime
    fiveboro_version: str
    duckdb_version: str
    warehouses: tuple[GradedOn, ...]
    tasks: tuple[str, ...]
    task_digest: str
    complete: bool = False


@dataclass(frozen=True, repr=False)
class Run:
    """A result for each task. An unscored task is in `total`, and is left out of `score`."""

    header: RunHeader
    results: tuple[TaskResult, ...]

    @classmethod
    def load(cls, folder: Path | str) -> "Run":
        """Reads a stored run. An interrupted one has the results that were reached."""
        header = read_document(Path(folder, _HEADER), RunHeader, RUN_FORMAT_VERSION)
        *whole_lines, _ = Path(folder, _RESULTS).read_text(encoding="ascii").split("\n")
        results = [TaskResult.model_validate(json.loads(line)) for line in whole_lines]
        return cls(header, tuple(sorted(results, key=lambda result: header.tasks.index(result.id))))

    @property
    def passed(self) -> int:
        return sum(result.passed for result in self.results)

    @property
    def total(self) -> int:
        return len(self.results)

    @property
    def unscored(self) -> int:
        return sum(result.outcome == "unscored" for result in self.results)

    @property
    def score(self) -> float | None:
        return self.passed / (self.total - self.unscored) if self.total > self.unscored else None

    def __repr__(self) -> str:
        return f"<Run: {self.passed} of {self.total} passed, {self.unscored} unscored>"


def new_run_folder(parent: Path) -> Path:
    stem = f"{datetime.now():%Y%m%d-%H%M%S}"
    return next(path for nth in count(1) if not (path := parent / (stem if nth == 1 else f"{stem}-{nth}")).exists())


def require_unused(folder: Path) -> None:
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise FiveboroError(f"{folder} is already in use, and a run overwrites nothing. Name a new folder with --out.")


@contextmanager
def recording(folder: Path | None, header: RunHeader) -> Iterator[Callable[[TaskResult], None]]:
    """Yields a function that stores a result at once, so an interrupted run keeps what it had graded."""
    if folder is None:
        yield lambda _: None
        return
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / _RESULTS).open("x", encoding="ascii") as lines:
        write_document(folder / _HEADER, header)
        # Escaped ASCII holds any reply, even one that is not valid Unicode.
        yield lambda result: print(json.dumps(dict(result)), file=lines, flush=True)
    write_document(folder / _HEADER, header.model_copy(update={"complete": True}))
