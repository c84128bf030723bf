"""What an unfinished `verify` has found so far, so that the same command resumes."""

from contextlib import suppress
from pathlib import Path

from pydantic import BaseModel, ValidationError

from fiveboro.warehouse.storage.fingerprint import fingerprint_all
from fiveboro.warehouse.storage.manifest import PRIVATE, TABLES, TRUTH
from fiveboro.warehouse.storage.store import Store
from fiveboro.warehouse.verification.surveys import Survey

_NAME = "verifying-{}.jsonl"


class _Entry(BaseModel):
    job: str
    survey: Survey | None = None


class Journal:
    """It has only what passed, and holds only while no file has been touched. A read-only warehouse keeps none."""

    def __init__(self, store: Store, only: str) -> None:
        self._folder, self._only = store.folder / PRIVATE, only
        paths = sorted(path for root in (TABLES, TRUTH) for path in (store.folder / root).rglob("*.parquet"))
        self._path = self._folder / _NAME.format(fingerprint_all([only, str(store.edition), *map(_state, paths)]))
        self.passed: dict[str, Survey | None] = {}
        with suppress(FileNotFoundError):
            for line in self._path.read_bytes().splitlines():
                # A kill may have cut a line short.
                with suppress(ValidationError):
                    entry = _Entry.model_validate_json(line)
                    self.passed[entry.job] = entry.survey

    def add(self, job: str, survey: Survey | None = None) -> None:
        if job not in self.passed:
            with suppress(OSError), self._path.open("a") as file:
                file.write("\n" + _Entry(job=job, survey=survey).model_dump_json())

    def end(self) -> None:
        """The next `verify` checks everything afresh."""
        with suppress(OSError):
            for path in [self._path] if self._only else self._folder.glob(_NAME.format("*")):
                path.unlink()


def _state(path: Path) -> str:
    """Unlike the time of modification, that of the last change cannot be set back."""
    status = path.stat()
    return f"{path.name} {status.st_size} {status.st_ctime_ns}"
