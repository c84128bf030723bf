"""No seed is lost, and a warehouse is mended to what it was or not at all."""

import itertools
import json
import os
import random
import shlex
import shutil
from pathlib import Path

import pytest

import fiveboro
from fiveboro import FiveboroError
from fiveboro.generator.building import construction, seal
from fiveboro.generator.building.site import Receipt
from fiveboro.generator.engine.dice import Dice
from fiveboro.generator.engine.plan import DATA_VERSION
from fiveboro.runtime.jobs.files import owned, write_atomically
from fiveboro.warehouse.schema import declarations
from fiveboro.warehouse.storage.manifest import TABLES, TRUTH, part_path
from fiveboro.warehouse.storage.store import Store

SECRET = 271828182845904523536028747135266249775


@pytest.fixture
def builds(tiny, monkeypatch):
    """Lists the seeds that were built. In place of the jobs, a seed picks a few of tiny's files."""
    store, seeds = Store.open(tiny), []
    tips, orders = store.manifest.tables["ord_tips"], store.truth_manifest.tables["orders"]
    only_tips, only_orders = {"ord_tips": declarations.tables()["ord_tips"]}, declarations.truth_frames()["orders"]

    def copied(site, root, table):
        parts = random.Random(site.seed).sample(table.parts, 4)
        for path in (root / part_path(table.name, part.month, part.number) for part in parts):
            write_atomically(site.folder / path, (tiny / path).read_bytes())
        return {table.name: parts}

    def run(site, workers):
        seeds.append(site.seed)
        if not (path := site.receipt_path("all")).exists():
            receipt = Receipt(tables=copied(site, TABLES, tips), truth=copied(site, TRUTH, orders))
            write_atomically(path, receipt.model_dump_json().encode())
        return [Receipt.model_validate_json(path.read_bytes())]

    monkeypatch.setattr(construction, "_run_locally", run)
    monkeypatch.setattr(declarations, "tables", lambda: only_tips)
    monkeypatch.setattr(declarations, "truth_frames", lambda: {"orders": only_orders})
    return seeds


@pytest.fixture
def folder(builds, tmp_path):
    folder = fiveboro.generate(tmp_path / "it's $HOME", orders=1_234, seed=SECRET).path
    for name in ("notes.txt", "tables/mine.parquet", "private/notes.txt", "private/keys/task.zip"):
        write_atomically(folder / name, b"mine")
    return folder


def contents(folder):
    return {path.relative_to(folder): path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def seed_of(folder):
    return json.loads((folder / "private" / "seed.json").read_text())["seed"]


def cut(path):
    path.write_bytes(path.read_bytes()[:-9])


def flip(path):
    """The size and the time of the file stay as they were."""
    before, content = path.stat(), bytearray(path.read_bytes())
    content[4:200] = bytes(byte ^ 0xFF for byte in content[4:200])
    path.write_bytes(content)
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def edit(path, **fields):
    path.write_text(json.dumps(json.loads(path.read_text()) | fields))


@pytest.mark.slow
def test_the_command_in_the_error_mends_a_real_warehouse(tiny, tiny_copy, cli):
    (victim := next(tiny_copy.glob("tables/ord_orders/*/*"))).unlink()
    error = cli("sql", "SELECT 1", "--warehouse", tiny_copy, status=1).stderr
    program, *arguments = shlex.split(error.partition("Mend it with: ")[2])
    assert program == "fiveboro"
    assert f"Mended {victim.relative_to(tiny_copy)}. " in cli(*arguments).stdout
    assert victim.read_bytes() == (tiny / victim.relative_to(tiny_copy)).read_bytes()
    assert seed_of(tiny_copy) == 2


@pytest.mark.parametrize("is_sealed", [True, False])
@pytest.mark.parametrize("harm", [Path.unlink, cut, flip])
@pytest.mark.parametrize("name", ["tables/*/*/*", "private/truth/*/*/*", "private/truth.json", "manifest.json"])
def test_any_damage_is_mended_and_nothing_else_changes(folder, name, harm, is_sealed, capsys):
    before = contents(folder)
    harm(next(folder.glob(name)))
    if not is_sealed:
        (folder / "private" / "seal.json").unlink()
    fiveboro.generate(folder)
    assert contents(folder) == before
    assert "is damaged" in capsys.readouterr().err


@pytest.mark.parametrize("fields", [{"fingerprint": "0"}, {"tables": {}}, {"scale": "full"}])
def test_a_manifest_that_still_parses_is_mended(folder, fields):
    before = contents(folder)
    edit(folder / "manifest.json", **fields)
    fiveboro.generate(folder)
    assert contents(folder) == before


def test_both_manifests_are_made_again_only_while_the_seal_says_what_they_were(folder):
    before = contents(folder)
    for name in ("manifest.json", "private/truth.json"):
        (folder / name).unlink()
    with pytest.raises(FiveboroError, match=r"manifest\.json is missing\. Mend it with"):
        fiveboro.open(folder)
    fiveboro.generate(folder)
    assert contents(folder) == before
    for name in ("manifest.json", "private/truth.json", "private/seal.json"):
        (folder / name).unlink()
    with pytest.raises(FiveboroError, match="lost both its manifests"):
        fiveboro.generate(folder, orders=5_000)
    assert (fiveboro.generate(folder, orders=5_000, replace=True).orders, seed_of(folder)) == (5_000, SECRET)


def test_a_sound_warehouse_has_its_rows_read_once_at_most_and_needs_no_lock(folder, builds, monkeypatch):
    before = contents(folder)
    (folder / "private" / "seal.json").unlink()
    fiveboro.generate(folder)
    monkeypatch.setattr(seal, "has_its_rows", None)
    with owned(folder, "build"):
        assert fiveboro.generate(folder).orders == 1_234
    assert (contents(folder), builds) == (before, [SECRET])


def test_replace_keeps_the_seed_and_the_size_unless_given_others(folder):
    fingerprint = fiveboro.open(folder).fingerprint
    again = fiveboro.generate(folder, replace=True)
    assert (again.fingerprint, again.orders, seed_of(folder)) == (fingerprint, 1_234, SECRET)
    assert (fiveboro.generate(folder, scale="tiny", replace=True).orders, seed_of(folder)) == (20_000, SECRET)
    assert fiveboro.generate(folder, seed=0, replace=True).fingerprint != fingerprint
    assert (seed_of(folder), (folder / "private" / "notes.txt").read_text()) == (0, "mine")


@pytest.mark.parametrize("lose", [lambda private: shutil.rmtree(private), lambda private: cut(private / "seed.json")])
def test_a_warehouse_with_no_seed_is_mended_by_its_own_seed_alone(folder, lose):
    fingerprint = fiveboro.open(folder).fingerprint
    lose(folder / "private")
    next(folder.glob("tables/*/*/*")).unlink()
    before = contents(folder)
    for options in ({}, {"replace": True}, {"orders": 1_234, "replace": True}, {"seed": "random"}, {"seed": 1}):
        with pytest.raises(FiveboroError, match=r"has no seed|not its seed"):
            fiveboro.generate(folder, **options)
        assert contents(folder) == before
    assert (fiveboro.generate(folder, seed=SECRET).fingerprint, seed_of(folder)) == (fingerprint, SECRET)


def as_version(folder, version, is_sealed=False):
    """The first release wrote no seal."""
    (folder / "private" / "seal.json").unlink()
    for name in ("manifest.json", "private/truth.json"):
        edit(folder / name, data_version=version)
    if is_sealed:
        assert seal.is_sound(folder)


@pytest.mark.parametrize("is_sealed", [True, False])
@pytest.mark.parametrize("options", [{}, {"orders": 1_234, "seed": SECRET}, {"seed": "random"}])
def test_a_sound_warehouse_of_an_earlier_version_is_reused_aloud(folder, builds, capsys, options, is_sealed):
    as_version(folder, 5, is_sealed)
    before = contents(folder)
    capsys.readouterr()
    fiveboro.generate(folder, **options)
    (line,) = (line for line in capsys.readouterr().err.splitlines() if "version" in line)
    assert "earlier data version 5" in line
    assert shlex.split(line.partition("replace it with: ")[2])[1:] == ["generate", "--replace", "--out", str(folder)]
    assert before.items() <= contents(folder).items()
    assert builds == [SECRET]


def test_a_warehouse_of_this_version_is_reused_in_silence(folder, capsys):
    capsys.readouterr()
    fiveboro.generate(folder)
    assert capsys.readouterr().err == ""


@pytest.mark.parametrize(
    ("version", "options", "difference"),
    [(5, {"orders": 5_000}, "1,234 orders"), (5, {"seed": 1}, "another seed"), (999, {}, "data version 999")],
)
def test_another_size_or_seed_or_a_later_version_is_not_reused(folder, version, options, difference):
    as_version(folder, version)
    before = contents(folder)
    with pytest.raises(FiveboroError, match=f"different warehouse .{difference}"):
        fiveboro.generate(folder, **options)
    assert contents(folder) == before


@pytest.mark.parametrize("is_sealed", [True, False])
@pytest.mark.parametrize(
    ("harm", "fault"),
    [
        (lambda folder: next(folder.glob("tables/*/*/*")).unlink(), "is damaged"),
        (lambda folder: flip(next(folder.glob("private/truth/*/*/*"))), "is damaged"),
        (lambda folder: (folder / "manifest.json").unlink(), "is damaged"),
        (lambda folder: edit(folder / "manifest.json", complete=False, fingerprint=None, tables={}), "is unfinished"),
        (lambda folder: (folder / "private" / "seed.json").unlink(), "has lost its seed"),
    ],
)
def test_an_earlier_version_is_never_repaired_and_is_replaced_aloud(folder, builds, capsys, harm, fault, is_sealed):
    as_version(folder, 5, is_sealed)
    harm(folder)
    before = contents(folder)
    with pytest.raises(FiveboroError, match=f"{fault}.* data version 5 .* fiveboro generate .*--replace --out"):
        fiveboro.generate(folder, seed=SECRET)
    assert (contents(folder), builds) == (before, [SECRET])
    fiveboro.generate(folder, seed=SECRET, replace=True)
    assert "Replacing data version 5" in capsys.readouterr().err
    assert (Store.open(folder).manifest.data_version, seed_of(folder)) == (DATA_VERSION, SECRET)


def test_a_mend_with_no_room_changes_nothing(folder, monkeypatch):
    next(folder.glob("tables/*/*/*")).unlink()
    before, usage = contents(folder), shutil.disk_usage(folder)._replace(free=0)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: usage)
    with pytest.raises(FiveboroError, match=r"mending it needs about 0\.1 GB"):
        fiveboro.generate(folder)
    assert contents(folder) == before


class Killed(BaseException):
    pass


def is_killed_at(step, monkeypatch, call):
    """From this change to the disk onwards, none takes effect, not even one that would tidy up."""
    steps = itertools.count()

    def mortal(change):
        def attempt(*arguments, **options):
            if next(steps) >= step:
                raise Killed
            return change(*arguments, **options)

        return attempt

    with monkeypatch.context() as patch:
        for name in ("replace", "rename", "unlink", "rmdir"):
            patch.setattr(os, name, mortal(getattr(os, name)))
        try:
            call()
        except Killed:
            return True
    return False


@pytest.mark.slow
@pytest.mark.parametrize("options", [{}, {"replace": True}, {"replace": True, "seed": 7}])
def test_a_kill_at_any_step_leaves_a_seed_and_resumes_to_that_seeds_data(folder, tmp_path, monkeypatch, options):
    right = {seed: fiveboro.generate(tmp_path / str(seed), seed=seed).fingerprint for seed in (SECRET, 7)}
    next(folder.glob("tables/*/*/*")).unlink()
    for step in itertools.count():
        copy = shutil.copytree(folder, tmp_path / f"step {step}")
        if not is_killed_at(step, monkeypatch, lambda copy=copy: fiveboro.generate(copy, **options)):
            break
        assert (seed := seed_of(copy)) in (SECRET, options.get("seed"))
        assert fiveboro.generate(copy).fingerprint == right[seed]
        assert seal.is_sound(copy)
    assert step > 20


def test_a_random_seed_is_drawn_once_wherever_the_first_build_is_killed(builds, tmp_path, monkeypatch):
    for step in itertools.count():
        folder = tmp_path / str(step)
        builds.clear()
        if not is_killed_at(step, monkeypatch, lambda folder=folder: fiveboro.generate(folder, seed="random")):
            break
        fiveboro.generate(folder, seed="random")
        assert set(builds) == {seed_of(folder)}
    assert step > 10


def test_a_file_harmed_while_a_build_was_stopped_is_mended(builds, tmp_path, monkeypatch):
    right = contents(fiveboro.generate(tmp_path / "right", seed=5).path)
    with monkeypatch.context() as patch:
        patch.setattr(construction, "_finished", None)
        with pytest.raises(TypeError):
            fiveboro.generate(tmp_path / "stopped", seed=5)
    flip(next(tmp_path.glob("stopped/tables/*/*/*")))
    assert contents(fiveboro.generate(tmp_path / "stopped").path) == right


def test_a_random_seed_is_long_and_secret_and_drawn_again_only_to_replace(builds, tmp_path, capsys):
    folder = fiveboro.generate(tmp_path, seed=1).path
    with pytest.raises(FiveboroError, match="short enough to guess"):
        fiveboro.generate(folder, seed="random")
    for replace in (True, False, True):
        fiveboro.generate(folder, seed="random", replace=replace)
    _, first, second = builds
    assert first != second == seed_of(folder) > 2**128
    assert str(second) not in "".join(capsys.readouterr()) + (folder / "manifest.json").read_text()


@pytest.mark.parametrize("seed", ["", "randon", "12 34", 7.5, True])
def test_a_seed_that_is_no_whole_number_is_refused(tmp_path, seed):
    with pytest.raises(FiveboroError, match="whole number, or the word random"):
        fiveboro.generate(tmp_path / "new", seed=seed)
    assert not (tmp_path / "new").exists()


def test_every_bit_of_a_long_seed_moves_the_draws():
    seeds = [SECRET, -SECRET, *(SECRET ^ 1 << bit for bit in range(256))]
    assert len({Dice(seed, "orders").stream("tips").random() for seed in seeds}) == len(seeds)
