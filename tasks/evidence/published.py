"""Holds what a user has found against the record that ships with Fiveboro, which is of seed 1.

Each answer is True if the record bears it out, False if the record has another result, and None if it is silent.
"""

from collections.abc import Mapping, Sequence
from pathlib import Path

from fiveboro.tasks.evidence.record import Record, Subject
from fiveboro.tasks.keys.key import Key, NoKeyError
from fiveboro.warehouse.storage.manifest import TABLES, TRUTH
from fiveboro.warehouse.storage.store import Store
from fiveboro.warehouse.verification.check import Finding
from fiveboro.warehouse.verification.verify import FILE_CHECKS, all_checks

RECORDS = Path(__file__).with_name("records")


def published_checks(store: Store, findings: Sequence[Finding]) -> dict[str, bool | None] | None:
    """None unless all files were read and found whole, since nothing else ties them to a fingerprint. Empty if no
    record has this one."""
    passed = {finding.check for finding in findings if finding.passed}
    if not passed.issuperset(FILE_CHECKS.values()):
        return None
    if not (record := _record_of(store)):
        return {}
    files = {FILE_CHECKS[TABLES]: True, FILE_CHECKS[TRUTH]: record.bears_out(record.subject.truth())}
    on_record = {check.name for check in all_checks(store) if record.bears_out(record.subject.check(check))}
    return {each.check: each.passed if each.check in on_record else None for each in findings} | files


def published_keys(store: Store, keys: Mapping[str, Key | NoKeyError]) -> dict[str, bool | None]:
    """Empty if no record has this warehouse's fingerprint."""
    record = _record_of(store)
    found = {name: key for name, key in keys.items() if record and isinstance(key, Key) and not key.record.drawing}
    return {name: record.bears_out(record.subject.key(name, key)) for name, key in found.items()}


def _record_of(store: Store) -> Record:
    return Record(Subject.of(store), RECORDS.glob(f"{store.manifest.scale}.jsonl"))
