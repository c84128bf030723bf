"""Evidence adds up in a record, which holds no answer, and a copy can be held against it."""

import json
import shutil
from dataclasses import replace

import pytest

import fiveboro
from fiveboro import FiveboroError
from fiveboro.generator.engine.plan import SCALES
from fiveboro.tasks.evidence import proof, published
from fiveboro.tasks.evidence.record import Entry, OpenRecord, Record, Subject
from fiveboro.tasks.keys.keeping import keys_for
from fiveboro.tasks.keys.record import Depth
from fiveboro.warehouse.sandbox.limits import Limits
from fiveboro.warehouse.storage.store import Store
from fiveboro.warehouse.verification import verify as verifying
from fiveboro.warehouse.verification.check import Check, Finding

PASSES, FAILS = Check("passes", "FROM ord_orders WHERE order_id < 0"), Check("fails", "SELECT 1")
SUBJECT = Subject("data", "truth")
WHOLE = [Finding(name, True, "") for name in verifying.FILE_CHECKS.values()]


@pytest.fixture
def prove(own_task, tmp_path, monkeypatch):
    """With two checks and one task, and no reading of files."""
    for module in (proof, verifying, published):
        monkeypatch.setattr(module, "all_checks", lambda store: [PASSES, FAILS])
    monkeypatch.setattr(verifying, "_surveyed", lambda store, roots, *_: {root: {} for root in roots})
    monkeypatch.setattr(published, "RECORDS", tmp_path)

    def run(folder):
        store = Store.open(folder)
        return proof.prove(fiveboro.load_tasks(), store, Limits.of(store), tmp_path / "tiny.jsonl")

    return run


@pytest.mark.slow
def test_another_copy_goes_on_from_the_record_and_a_changed_task_is_proven_again(prove, tiny_copy, own_task, tmp_path):
    checks, keys = prove(tiny_copy)
    assert (checks.proven, checks.recorded, list(checks.faults), keys.proven, keys.recorded) == (3, 0, ["fails"], 1, 0)
    lines = (tmp_path / "tiny.jsonl").read_text()
    assert [json.loads(line)["name"] for line in lines.splitlines()] == ["passes", "truth", "orders_by_kind"]
    assert Store.open(tiny_copy).truth_manifest.fingerprint[:8] not in lines

    shutil.rmtree(tiny_copy / "private" / "keys")
    checks, keys = prove(moved := tiny_copy.rename(tmp_path / "elsewhere"))
    assert (checks.recorded, list(checks.faults), keys.proven, keys.recorded) == (1, ["fails"], 1, 1)
    assert ((tmp_path / "tiny.jsonl").read_text(), (moved / "private" / "keys").exists()) == (lines, False)

    (own_task / "gold.sql").write_text((own_task / "gold.sql").read_text().replace("+ 1", "+ 2"))
    _, keys = prove(moved)
    assert (keys.proven, list(keys.faults), (tmp_path / "tiny.jsonl").read_text()) == (0, ["orders_by_kind"], lines)


@pytest.mark.slow
def test_a_copy_matches_only_with_the_same_files_truth_and_keys(prove, tiny_copy):
    prove(tiny_copy)
    store = Store.open(tiny_copy)
    keys = keys_for(fiveboro.load_tasks(), store, Limits.of(store), Depth.AGREEMENT)
    ((name, key),) = keys.items()
    assert published.published_keys(store, keys) == {name: True}
    assert published.published_keys(store, {name: replace(key, tables={"answer": key.tables["answer"][::-1]})})[name]
    assert published.published_keys(store, {name: replace(key, tables={"answer": key.tables["answer"][:1]})}) == {
        name: False
    }
    passed = [*WHOLE, Finding("passes", True, "")]
    assert list(published.published_checks(store, passed).values()) == [True, True, True]
    assert published.published_checks(store, passed[1:]) is None
    failed = [*WHOLE, Finding("passes", False, ""), Finding("fails", False, "")]
    assert list(published.published_checks(store, failed).values()) == [True, True, False, None]

    def with_another_file(manifest):
        content = json.loads((tiny_copy / manifest).read_text())
        next(iter(content["tables"].values()))["parts"][0]["fingerprint"] = "other"
        (tiny_copy / manifest).write_text(json.dumps(content))
        return published.published_checks(Store.open(tiny_copy), passed)

    assert list(with_another_file("private/truth.json").values()) == [True, False, True]
    assert list(prove(tiny_copy)[1].faults) == ["the truth"]
    assert with_another_file("manifest.json") == {}


@pytest.mark.slow
def test_nothing_is_recorded_of_damaged_files(tiny_copy, cli, tmp_path):
    next(tiny_copy.glob("tables/ord_tips/*/*")).unlink()
    said = cli("prove", "--warehouse", tiny_copy, "--record", "made/record.jsonl", status=1).stdout
    assert ("To mend the files" in said, "0 of 210 keys" in said) == (True, True)
    assert (tmp_path / "made" / "record.jsonl").read_text() == ""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_joined_records_add_up_whatever_saved_them_and_a_line_that_was_cut_is_left_out(tmp_path, encoding):
    one, other, path = SUBJECT.check(PASSES), SUBJECT.check(FAILS), tmp_path / "record.jsonl"
    lines = [one.model_dump_json(), "", Subject("other data", "").check(FAILS).model_dump_json(), one.model_dump_json()]
    path.write_bytes("\r\n".join([*lines, other.model_dump_json()[:-9]]).encode(encoding))
    record = OpenRecord(SUBJECT, path)
    assert (record.bears_out(one), record.bears_out(other)) == (True, None)
    record.add(other)
    assert (Record(SUBJECT, [path]).bears_out(one), Record(SUBJECT, [path]).bears_out(other)) == (True, True)


def test_entries_that_contradict_each_other_prove_nothing(tmp_path):
    record = OpenRecord(SUBJECT, path := tmp_path / "record.jsonl")
    for truth in ("truth", "another"):
        record.add(Subject("data", truth).truth())
    joined = Record(SUBJECT, [path])
    assert (joined.has("truth", "truth", ""), joined.bears_out(SUBJECT.truth())) == (False, False)


@pytest.mark.parametrize(
    ("line", "message"),
    [('{"id": "a", "sql": "SELECT 1"}', "Line 2 of .* is not an entry"), ('{"format_version":9}', "Upgrade Fiveboro")],
)
def test_a_file_that_is_no_record_is_refused(tmp_path, line, message):
    (tmp_path / "record.jsonl").write_text(f"\n{line}\n")
    with pytest.raises(FiveboroError, match=message):
        Record(SUBJECT, [tmp_path / "record.jsonl"])


def test_each_published_record_is_of_one_warehouse_and_has_no_contradiction():
    paths = list(published.RECORDS.iterdir())
    assert "small.jsonl" in {path.name for path in paths} <= {f"{scale}.jsonl" for scale in SCALES}
    for path in paths:
        entries = [Entry.model_validate_json(line) for line in path.read_text().splitlines()]
        assert len({entry.data for entry in entries}) == 1
        assert len({(entry.kind, entry.name, entry.method) for entry in entries}) == len(entries)
