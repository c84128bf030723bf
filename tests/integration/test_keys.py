import errno
import os
import shutil
from pathlib import Path

import pytest
from typer import Exit

import fiveboro
from fiveboro import FiveboroError
from fiveboro.cli import suite
from fiveboro.tasks.evidence import folder_task
from fiveboro.tasks.evidence.audit import audit_task
from fiveboro.tasks.keys import keeping as keys
from fiveboro.tasks.keys.key import NoKeyError
from fiveboro.tasks.oracle_kit import Truth
from fiveboro.warehouse.sandbox.limits import Limits
from fiveboro.warehouse.storage.store import Store
from fiveboro.warehouse.timeline import month_end


def key_on(folder, depth=keys.Depth.TRAPS):
    store = Store.open(folder)
    return keys.keys_for(fiveboro.load_tasks(), store, Limits.of(store), depth)["orders_by_kind"]


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def test_a_key_is_reused_until_its_task_its_warehouse_or_its_file_changes(tiny_copy, small, own_task, monkeypatch):
    derived, derive = [], folder_task.derive_key
    monkeypatch.setattr(folder_task, "derive_key", lambda *arguments: derived.append(1) or derive(*arguments))
    stored = tiny_copy / "private" / "keys" / "orders_by_kind.zip"
    key = key_on(tiny_copy)
    assert (key_on(tiny_copy), len(derived)) == (key, 1)

    edit(own_task / "task.toml", "How many", "Just how many")
    assert (key_on(tiny_copy).tables, len(derived)) == (key.tables, 2)

    stored.write_bytes(stored.read_bytes()[:200])
    assert (key_on(tiny_copy).tables, len(derived)) == (key.tables, 3)

    assert key_on(small).tables != key.tables
    shutil.copy(small / "private" / "keys" / stored.name, stored)
    assert key_on(tiny_copy).tables == key.tables


@pytest.mark.slow
def test_a_mutant_that_changes_nothing_survives_and_is_stored_with_the_key(tiny_copy, own_task, monkeypatch):
    edit(own_task / "gold.sql", "GROUP BY", "WHERE order_id > 0 GROUP BY")
    key = key_on(tiny_copy, keys.Depth.MUTANTS)
    assert {mutant.kind: mutant.killed for mutant in key.record.mutation.mutants} == {"filter": False, "bound": False}
    monkeypatch.setattr(folder_task, "with_mutants", None)
    assert key_on(tiny_copy, keys.Depth.MUTANTS) == key


@pytest.mark.slow
def test_the_halves_stored_with_a_key_let_either_rounding_pass(tiny, own_task):
    gold = (own_task / "gold.sql").read_text()
    for rounding, passed in (("floor(eighth * 100)", 1), ("ceil(eighth * 100)", 1), ("ceil(eighth * 100 + 1)", 0)):
        answer = f"SELECT is_pickup, orders, {rounding} / 100 FROM ({gold})"
        assert fiveboro.grade({own_task.name: answer}, tiny).passed == passed


@pytest.mark.slow
@pytest.mark.parametrize(
    ("edits", "fault"),
    [
        ([("gold.sql", "GROUP BY", "WHERE order_id > 1 GROUP BY")], "differs from the oracle's. Row for is_pickup"),
        ([("gold.sql", "ord_orders", "nowhere")], "The gold query failed (error)"),
        ([("oracle.py", "'orders'].", "'nowhere'].")], "The oracle failed: KeyError"),
        ([("oracle.py", "eighth=", "other=")], "its columns are is_pickup, orders, other"),
        ([("oracle.py", "return counts", "return counts.clear()"), ("gold.sql", "BY 1", "BY 1 LIMIT 0")], "no work"),
    ],
)
def test_a_task_with_no_sound_key_is_unscored(tiny, own_task, edits, fault):
    for name, old, new in edits:
        edit(own_task / name, old, new)
    run = fiveboro.grade({own_task.name: (own_task / "gold.sql").read_text()}, tiny)
    assert (run.passed, run.unscored, run.score) == (0, 1, None)
    assert fault in run.results[0].reason
    assert isinstance(key_on(tiny), NoKeyError)


@pytest.mark.slow
@pytest.mark.parametrize(("new", "detail"), [("= 'pick' || 'up'", "the right answer"), ("= nothing", "does not run")])
def test_a_trap_that_passes_or_does_not_run_fails_the_audit(tiny, own_task, new, detail):
    edit(own_task / "task.toml", "<> 'pickup'", new)
    audit = audit_task(fiveboro.load_tasks()[0], key_on(tiny), Store.open(tiny))
    assert ([trap.killed for trap in audit.traps], audit.is_sound) == ([True, False], False)
    assert detail in audit.traps[1].detail


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"BIGINT"', '"DOUBLE"', "DOUBLE is not a key's type"),
        ("kind =", "as_of = 2024-06-15\nkind =", "last day of a month"),
    ],
)
def test_a_faulty_task_file_is_named(own_task, old, new, message):
    edit(own_task / "task.toml", old, new)
    with pytest.raises(FiveboroError, match=f"task.toml is not a valid task.*{message}"):
        fiveboro.load_tasks()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_tasks_files_are_read_as_windows_saves_them(own_task, encoding):
    edit(own_task / "gold.sql", "FROM", "-- Café\nFROM")
    edit(own_task / "task.toml", "How many", "Café: how many")
    (clean,) = fiveboro.load_tasks()
    scripts = clean.trap_scripts
    edit(own_task / "task.toml", '"easy"', '"Easy"')
    edit(own_task / "task.toml", "DECIMAL(12,2)", "decimal(12, 2)")
    for path in (own_task / "gold.sql", own_task / "task.toml"):
        path.write_text(path.read_text(), encoding=encoding, newline="\r\n")
    assert (fiveboro.load_tasks(), fiveboro.load_tasks()[0].trap_scripts) == ([clean], scripts)


def test_the_truths_orders_come_in_the_order_of_their_ids(small):
    """Oracles tell Polars so, which would give wrong joins if it were false."""
    assert Truth(Store.open(small), month_end(None))["orders"].select("order_id").collect().to_series().is_sorted()


def test_the_truth_hides_what_became_known_later(tiny):
    march, extract = (Truth(Store.open(tiny), month_end(day)) for day in ("2024-03-31", None))
    known = march["disputes"].collect()
    whole = extract["disputes"].collect().filter(dispute_id=known["dispute_id"].max())
    assert known["opened_at"].max() < march.cutoff < whole["decided_at"].item()
    assert known["decided_at"].max() < march.cutoff
    assert known["outcome"].null_count() == known["decided_at"].null_count() > 0


@pytest.mark.slow
@pytest.mark.parametrize("code", [errno.EROFS, errno.EACCES])
def test_keys_that_cannot_be_stored_fail_the_command_at_once_but_not_grading(tiny_copy, own_task, monkeypatch, code):
    def refuse(*_, **__):
        raise OSError(code, os.strerror(code))

    def command(**options):
        suite.keys(warehouse=tiny_copy, **options)

    cause = f"Keys cannot be stored in .*: {os.strerror(code)}"
    with monkeypatch.context() as patch:
        patch.setattr(keys, "save_key", refuse)
        assert fiveboro.grade({own_task.name: (own_task / "gold.sql").read_text()}, tiny_copy).passed == 1
        with pytest.raises(FiveboroError, match=cause):
            command()
    key_on(tiny_copy, keys.Depth.AGREEMENT)
    monkeypatch.setattr(Path, "mkdir", refuse)
    with pytest.raises(Exit) as all_stored:
        command()
    assert all_stored.value.exit_code == 0
    monkeypatch.setattr(keys, "run_in_lanes", None)
    with pytest.raises(FiveboroError, match=cause):
        command(traps=True)


@pytest.mark.slow
def test_a_key_that_needs_more_than_the_usual_memory_gets_the_whole_cap(own_task, tiny_copy, monkeypatch):
    oracle = own_task / "oracle.py"
    oracle.write_text(oracle.read_text() + "import time\nheld = b'x' * 400_000_000\ntime.sleep(0.2)\n")
    store, (task,) = Store.open(tiny_copy), fiveboro.load_tasks()
    tight = Limits.of(store, memory="200MB")
    assert "memory cap" in str(keys.keys_for([task], store, tight, keys.Depth.AGREEMENT)[task.id])
    monkeypatch.setattr(Limits, "lean", lambda limits, store: tight)
    assert keys.keys_for([task], store, Limits.of(store), keys.Depth.AGREEMENT)[task.id].rows == 2
