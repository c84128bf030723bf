"""A real Dask scheduler and two workers, on loopback."""

import json
import os
import signal
import subprocess

import pytest

import fiveboro
from fiveboro import FiveboroError
from fiveboro.runtime.jobs import cluster
from fiveboro.runtime.jobs.schedule import Job, run_jobs

QUIET = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
TASKS = [task for task in fiveboro.load_tasks() if task.difficulty == "easy"][:2]


@pytest.mark.slow
def test_a_cluster_that_loses_a_worker_gives_the_local_warehouse_keys_and_verdicts(
    tiny, tmp_path, start, eventually, cli, monkeypatch, capsys
):
    card, folder = tmp_path / "scheduler.json", tmp_path / "remote"
    loopback = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0", "--scheduler-file", card]
    start("dask", "scheduler", *loopback, "--port", "0", **QUIET)
    workers = [start("dask", "worker", *loopback, "--nthreads", "1", "--no-nanny", **QUIET) for _ in range(2)]
    address = json.loads(eventually(lambda: card.exists() and card.read_text()))["address"]

    build = start("fiveboro", "generate", "--scale", "tiny", "--seed", "2", "--out", folder, "--scheduler", address)
    eventually(lambda: build.poll() is not None or list(folder.glob("tables/ord_lines/*/part-[01].parquet")))
    assert not (folder / "private" / "truth.json").exists()
    os.killpg(workers[0].pid, signal.SIGKILL)
    assert "now holds 20,000 orders" in "".join(build.communicate())
    for name in ("manifest.json", "private/truth.json"):
        assert (
            json.loads((folder / name).read_text())["fingerprint"]
            == json.loads((tiny / name).read_text())["fingerprint"]
        )

    verified = cli("verify", "--only", "the t", "--json", "--warehouse", folder, "--scheduler", address).stdout
    assert verified == cli("verify", "--only", "the t", "--json", "--warehouse", tiny).stdout
    assert "1 of 1 keys" in cli("keys", TASKS[0].id, "--warehouse", folder, "--scheduler", address).stdout
    answers = {TASKS[0].id: TASKS[0].gold_sql, TASKS[1].id: "DROP VIEW ord_orders"}
    answers["bad_data_1_1"] = "SELECT 1"
    run = fiveboro.grade(answers, folder, tasks=answers, scheduler=address)
    assert [result.outcome for result in run.results] == ["pass", "refused", "wrong_shape"]
    assert workers[1].children() == []

    monkeypatch.setattr(cluster, "_SECONDS_WITHOUT_WORKERS", 0)
    with cluster.cluster(address, []) as remote:
        os.killpg(workers[1].pid, signal.SIGKILL)
        with pytest.raises(FiveboroError, match=f"no workers.*dask worker {address}.*again to resume"):
            list(run_jobs("Waiting", [Job("any", os.getpid)], remote))
    assert "lost its last worker" in capsys.readouterr().err


def test_the_wait_for_a_worker_starts_again_once_one_has_come(monkeypatch, capsys):
    now, workers = [0], []
    monkeypatch.setattr(cluster.time, "monotonic", lambda: now[0])
    watch = cluster._Watch("tcp://far", lambda: workers)
    for now[0], workers[:] in ((0, []), (50, ["one"]), (100, []), (150, [])):
        watch()
    assert capsys.readouterr().err.count("lost its last worker") == 2
    now[0] = 161
    with pytest.raises(FiveboroError, match="no workers for 60 s"):
        watch()


@pytest.mark.slow
def test_an_unusable_cluster_is_found_out_before_anything_is_deleted(tiny_copy, monkeypatch):
    monkeypatch.setattr(cluster, "_CONNECT_SECONDS", 0.2)
    with pytest.raises(FiveboroError, match="No Dask scheduler answers at nonsense://"):
        fiveboro.generate(tiny_copy, scale="tiny", replace=True, scheduler="nonsense://")
    assert fiveboro.open(tiny_copy).orders == 20_000


@pytest.mark.parametrize(
    ("theirs", "message"),
    [
        ({"duckdb": "1.0", "/data": "there"}, "duckdb is 1.0, and here it is 2.0"),
        ({"duckdb": "2.0", "/data": "missing"}, "/data is missing"),
        (ModuleNotFoundError("fiveboro"), "Install it there too"),
    ],
)
def test_a_worker_that_is_unlike_us_is_named(theirs, message):
    with pytest.raises(FiveboroError, match=f"tcp://far.*{message}"):
        cluster._require_alike({"tcp://far": theirs}, {"duckdb": "2.0", "/data": "there"})
