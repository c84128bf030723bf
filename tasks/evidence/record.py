"""A record of what has been proven of which data. Its lines stand alone, so records add up by being joined."""

import hashlib
import json
import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, Self

from pydantic import ValidationError

from fiveboro.runtime.cells import text_rows
from fiveboro.runtime.errors import FiveboroError
from fiveboro.runtime.jobs.files import write_atomically
from fiveboro.runtime.text import read_text
from fiveboro.tasks.keys.key import Key
from fiveboro.warehouse.storage.fingerprint import fingerprint_of
from fiveboro.warehouse.storage.manifest import Versioned
from fiveboro.warehouse.storage.store import Store
from fiveboro.warehouse.verification.check import Check

RECORD_FORMAT_VERSION = 1
_OPENING = '{"format_version":'


class Entry(Versioned, frozen=True):
    """Of the `data` with this fingerprint, a check passed or a key's derivations agreed. `method` is a digest of the
    check's SQL, or of the task and the engine. `result` is a digest of the key, or of the truth."""

    data: str
    kind: Literal["truth", "check", "key"]
    name: str
    method: str = ""
    result: str = ""


@dataclass(frozen=True)
class Subject:
    """A warehouse as records name it. None has the truth's fingerprint, without which no guess can be tested."""

    data: str
    _secret: str

    @classmethod
    def of(cls, store: Store) -> Self:
        """Goes by the files' own fingerprints, which are what `verify` checks."""
        return cls(fingerprint_of(store.manifest), fingerprint_of(store.truth_manifest))

    def truth(self) -> Entry:
        return self._entry("truth", "truth", "", self._digest("truth"))

    def check(self, check: Check) -> Entry:
        return self._entry("check", check.name, check.digest, "")

    def key(self, task_id: str, key: Key) -> Entry:
        arranged = list if key.record.ordered else sorted
        answer = {name: arranged(text_rows(table)) for name, table in key.tables.items()}
        return self._entry(
            "key", task_id, method_of(key.record.stamp), self._digest(json.dumps(answer, sort_keys=True))
        )

    def _entry(self, kind: Literal["truth", "check", "key"], name: str, method: str, result: str) -> Entry:
        return Entry(
            format_version=RECORD_FORMAT_VERSION, data=self.data, kind=kind, name=name, method=method, result=result
        )

    def _digest(self, text: str) -> str:
        return hashlib.sha256(f"{self._secret} {text}".encode()).hexdigest()[:16]


def method_of(stamp: str) -> str:
    return stamp[:16]


class Record:
    """The entries about one warehouse in some files."""

    def __init__(self, subject: Subject, paths: Iterable[Path]) -> None:
        self.subject = subject
        self._results: dict[tuple[str, str, str], set[str]] = {}
        for path in paths:
            for entry in _entries_in(path):
                if entry.data == subject.data:
                    self._note(entry)

    def __bool__(self) -> bool:
        return bool(self._results)

    def has(self, kind: str, name: str, method: str) -> bool:
        """With one result, and no other that contradicts it."""
        return len(self._results.get((kind, name, method), ())) == 1

    def bears_out(self, entry: Entry) -> bool | None:
        """None if it says nothing of that check or task, as it stands today."""
        results = self._results.get((entry.kind, entry.name, entry.method))
        return None if results is None else results == {entry.result}

    def _note(self, entry: Entry) -> None:
        self._results.setdefault((entry.kind, entry.name, entry.method), set()).add(entry.result)


class OpenRecord(Record):
    """One that is added to. Its file is made if need be, and an entry is on the disk once it has been added."""

    def __init__(self, subject: Subject, path: Path) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch()
        super().__init__(subject, [path])
        self._path = path
        # Whoever joined it may have saved it in another encoding, and a crash may have left its last line open.
        if (plain := "".join(f"{line}\n" for line in read_text(path).splitlines()).encode()) != path.read_bytes():
            write_atomically(path, plain)

    def add(self, entry: Entry) -> None:
        """An entry that contradicts another is kept beside it."""
        if entry.result not in self._results.get((entry.kind, entry.name, entry.method), ()):
            with self._path.open("a", encoding="utf-8") as file:
                print(entry.model_dump_json(exclude_defaults=True), file=file, flush=True)
                os.fsync(file.fileno())
            self._note(entry)


def _entries_in(path: Path) -> Iterable[Entry]:
    for number, line in enumerate(map(str.strip, read_text(path).splitlines()), 1):
        try:
            if Versioned.model_validate_json(line).format_version > RECORD_FORMAT_VERSION:
                raise FiveboroError(f"Line {number} of {path} is from a later release. Upgrade Fiveboro.")
            yield Entry.model_validate_json(line)
        except ValidationError:
            # A crash may cut a line short, and what it said is then proven again.
            if line.endswith("}") or not _OPENING.startswith(line[: len(_OPENING)]):
                raise FiveboroError(
                    f"Line {number} of {path} is not an entry of a record. Remove it, or name another file."
                ) from None
