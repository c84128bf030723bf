"""Long jobs survive, and end as if nothing had happened."""

import errno
import json
import os
import resource
import shutil
import signal
import subprocess
import sys

import pytest

import fiveboro
from fiveboro import FiveboroError, Run
from fiveboro.runtime.jobs import progress

QUICK = [task for task in fiveboro.load_tasks() if task.difficulty == "easy"][:3]
# It takes a second or two, so that there is time to interrupt it.
SLOW = "CREATE TEMP TABLE wait AS SELECT count(*) FROM range(150000000) t(i) WHERE hash(i) = 9; "


def contents(folder):
    return {
        path.relative_to(folder): path.read_bytes()
        for path in folder.rglob("*")
        if path.is_file() and "keys" not in path.parts
    }


def limit_files_to(size):
    """A write past the limit fails as one to a full disk does."""
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


@pytest.mark.slow
def test_a_build_survives_every_blow_and_gives_the_same_files_on_one_worker_as_on_two(
    tiny, tiny_copy, cli, start, eventually
):
    """It replaces a warehouse that has another seed and a file too many, and a script with no main guard ends it."""
    seed = tiny_copy / "private" / "seed.json"
    seed.write_text(json.dumps(json.loads(seed.read_text()) | {"seed": 3}))
    (next((tiny_copy / "tables" / "ord_orders").iterdir()) / "part-99.parquet").touch()
    (tiny_copy / "notes.txt").write_text("mine")
    command = ["fiveboro", "generate", "--scale", "tiny", "--out", tiny_copy, "--workers", "1"]

    def has_ended(pattern):
        return lambda: list(tiny_copy.glob(f"private/work/{pattern}.json"))

    full_disk = start(*command, "--seed", "2", "--replace", preexec_fn=limit_files_to(200_000))
    assert "Make room, and run the same command again" in full_disk.communicate()[1]
    refusal = cli("sql", "SELECT 1", "--warehouse", tiny_copy, status=1).stderr
    assert "Finish it with: fiveboro generate --orders 20000" in refusal
    with pytest.raises(FiveboroError, match="unfinished"):
        fiveboro.grade({}, tiny_copy)

    interrupted = start(*command)
    eventually(has_ended("spine-1"))
    os.killpg(interrupted.pid, signal.SIGINT)
    assert interrupted.communicate()[1].endswith("Interrupted. Run the same command again to resume.\n")

    killed = start(*command)
    eventually(has_ended("days-0"))
    next(child for child in killed.children() if "LokyProcess" in " ".join(child.cmdline())).kill()
    eventually(has_ended("days-1"))
    killed.kill()
    (tiny_copy / "tables" / "ord_orders" / ".part-0.parquet.1f.draft").touch()

    script = tiny_copy.parent / "script.py"
    script.write_text(
        "import sys, fiveboro\n"
        "warehouse = fiveboro.generate(sys.argv[1], scale='tiny', workers=1)\n"
        "print(warehouse.sql('SELECT count(*) AS n FROM ord_orders')['n'][0])\n"
    )
    assert subprocess.check_output([sys.executable, script, tiny_copy], text=True) == "20000\n"
    assert (tiny_copy / "notes.txt").read_text() == "mine"
    (tiny_copy / "notes.txt").unlink()
    ours, theirs = contents(tiny_copy), contents(tiny)
    assert [path for path in ours | theirs if ours.get(path) != theirs.get(path)] == []


@pytest.mark.slow
def test_a_run_survives_every_blow_and_grades_nothing_twice(tiny_copy, tmp_path, start, eventually):
    (tmp_path / "a.json").write_text(json.dumps({task.id: SLOW + task.gold_sql for task in QUICK}))
    command = ["fiveboro", "grade", "a.json", "--warehouse", tiny_copy, *(f"--task={task.id}" for task in QUICK)]
    one_lane = {"env": os.environ | {"LOKY_MAX_CPU_COUNT": "1"}}

    def lines():
        return [line for path in tmp_path.glob("runs/*/results.jsonl") for line in path.read_text().splitlines()]

    interrupted = start(*command, **one_lane)
    first = eventually(lines)
    os.killpg(interrupted.pid, signal.SIGINT)
    assert "Run the same command again to resume" in interrupted.communicate()[1]
    (folder,) = tmp_path.glob("runs/*")
    assert (Run.load(folder).header.complete, Run.load(folder).total) == (False, 1)

    killed = start(*command, **one_lane)
    eventually(lambda: len(lines()) == 2)
    killed.kill()
    killed.wait()
    with (folder / "results.jsonl").open("a") as results:
        results.write('{"id": "cut off by a full di')

    last = start(*command, **one_lane)
    eventually(last.children)[0].kill()
    assert "Score: 3 of 3 passed" in last.communicate()[0]
    assert (list(tmp_path.glob("runs/*")), len(lines()), first[0] in lines()) == ([folder], 3, True)


@pytest.mark.slow
def test_only_the_same_run_is_resumed_and_only_its_unscored_are_graded_again(tiny, own_task, tmp_path):
    answers, out = {own_task.name: (own_task / "gold.sql").read_text()}, tmp_path / "run"
    assert fiveboro.grade(answers, tiny, out=out).passed == 1
    with pytest.raises(FiveboroError, match="already in use"):
        fiveboro.grade(answers, tiny, out=out)
    (out / "results.jsonl").write_text((out / "results.jsonl").read_text().replace('"pass"', '"unscored"'))
    with pytest.raises(FiveboroError, match="already in use"):
        fiveboro.grade({own_task.name: "SELECT 1"}, tiny, out=out)
    assert fiveboro.grade(answers, tiny, out=out) == Run.load(out)
    assert Run.load(out).passed == 1


@pytest.mark.slow
def test_a_moved_warehouse_keeps_its_keys_and_need_not_be_writable(tiny_copy, own_task, monkeypatch):
    gold = (own_task / "gold.sql").read_text()
    fiveboro.grade({own_task.name: gold}, tiny_copy)
    moved = shutil.move(tiny_copy, tiny_copy.with_name("elsewhere"))
    before = {path: path.stat().st_mtime_ns for path in moved.rglob("*")}

    def refuse(*_):
        raise OSError(errno.EROFS, "Read-only file system")

    monkeypatch.setattr("fiveboro.tasks.keys.keeping.save_key", refuse)
    monkeypatch.setattr("fiveboro.tasks.evidence.folder_task.derive_key", None)
    (result,) = fiveboro.grade({own_task.name: gold.replace("= 'pickup'", "<> 'pickup'")}, moved).results
    assert result.mistake == "swaps the kinds"
    assert {path: path.stat().st_mtime_ns for path in moved.rglob("*")} == before


def test_a_log_gets_the_time_left_by_the_pace_of_this_run_alone(monkeypatch, capsys):
    now = [1_000.0]
    monkeypatch.setattr("rich.console.monotonic", lambda: now[0])
    monkeypatch.setattr(progress, "_SECONDS_BETWEEN_LINES", -1)
    with progress.progress_bar("Working", total=10, done=4) as advance:
        now[0] += 60
        advance(2)
    assert "Working: 60%, 0:02:00 left" in capsys.readouterr().err


@pytest.mark.slow
def test_verify_outlives_a_worker_and_says_how_to_resume(tiny_copy, start, eventually, cli, tmp_path):
    (scratch := tmp_path / "scratch").mkdir()
    command = ["verify", "--only", "the t", "--warehouse", tiny_copy]

    def entries():
        return sum(len(path.read_text().split("\n")) for path in tiny_copy.glob("private/verifying-*"))

    running = start("fiveboro", *command, env=os.environ | {"TMPDIR": str(scratch)})
    eventually(entries)
    next(child for child in running.children() if "LokyProcess" in " ".join(child.cmdline())).kill()
    before = entries()
    eventually(lambda: entries() > before + 10)
    os.killpg(running.pid, signal.SIGINT)
    said = running.communicate()[1]
    assert (said.endswith("Interrupted. Run the same command again to resume.\n"), "Traceback" in said) == (True, False)
    assert (entries() > before, list(scratch.iterdir())) == (True, [])
    assert (cli(*command).stdout.endswith("checks passed.\n"), entries()) == (True, 0)
