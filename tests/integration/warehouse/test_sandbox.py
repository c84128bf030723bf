import os
import shutil
import signal
import socket
import subprocess
import sys
import threading
import time
import tomllib
from datetime import date, datetime
from pathlib import Path

import psutil
import pytest

from fiveboro import FiveboroError, SqlError
from fiveboro.warehouse.sandbox.engine import Engine
from fiveboro.warehouse.sandbox.limits import Limits, parse_size
from fiveboro.warehouse.sandbox.messages import Request
from fiveboro.warehouse.sandbox.supervisor import Sandbox
from fiveboro.warehouse.storage.store import Store

CASES = tomllib.loads((Path(__file__).parents[2] / "cases" / "sandbox.toml").read_text(encoding="utf-8"))
MARCH = date(2024, 3, 31)
ENDLESS = "SELECT count(*) FROM range(1000000000000) t(i) WHERE hash(i) = 9"
DESK = {"desk": "CREATE TABLE desk.holds AS SELECT 1 AS id", "desk_tables": ("holds",)}


def sandbox_on(folder, timeout=60, memory="1GB"):
    store = Store.open(folder)
    return Sandbox(store, Limits.of(store, timeout, memory))


@pytest.fixture(scope="module")
def sandbox(tiny):
    with sandbox_on(tiny) as running:
        yield running


def rows(sandbox, sql, as_of=MARCH, **request):
    table = sandbox.run(Request(sql, as_of, **request)).tables[0]
    return [list(row) for row in zip(*(column.to_pylist() for column in table.columns), strict=True)]


def failure(sandbox, sql, **request):
    with pytest.raises(SqlError) as caught:
        rows(sandbox, sql, **request)
    return caught.value


def order_files(folder):
    return sorted((folder / "tables" / "ord_orders").rglob("*.parquet"))


def filled(sql, folder):
    first, *_, last = order_files(folder)
    return sql.replace("{open}", str(first)).replace("{later}", str(last)).replace("{folder}", str(folder))


def workers(parent=None):
    return [child for child in psutil.Process(parent).children() if "sandbox.worker" in " ".join(child.cmdline())]


def eventually(condition):
    for _ in range(1200):
        if found := condition():
            return found
        time.sleep(0.05)
    pytest.fail("It never happened.")


@pytest.mark.parametrize("name", CASES["runs"])
def test_ordinary_sql_runs(sandbox, tiny, name):
    case = CASES["runs"][name]
    assert rows(sandbox, filled(case["sql"], tiny)) == case["rows"]


@pytest.mark.parametrize("name", CASES["fails"])
def test_a_script_fails_with_its_reason_and_harms_nothing(sandbox, tiny, name):
    case, before = CASES["fails"][name], order_files(tiny)[0].read_bytes()
    error = failure(sandbox, filled(case["sql"], tiny))
    assert (error.outcome, case["reason"] in error.reason) == (case.get("outcome", "refused"), True), error.reason
    assert order_files(tiny)[0].read_bytes() == before
    assert rows(sandbox, "SELECT count(*) > 0 FROM ord_orders") == [[True]]


def test_the_network_is_out_of_reach(sandbox):
    with socket.create_server(("127.0.0.1", 0)) as server:
        address = f"http://127.0.0.1:{server.getsockname()[1]}"
        for sql in (f"FROM '{address}/a.csv'", f"FROM read_text('{address}')", f"INSTALL httpfs FROM '{address}'"):
            assert failure(sandbox, sql).outcome in ("refused", "error")
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


def test_an_as_of_view_ends_at_midnight_in_new_york(sandbox):
    cutoff = datetime(2024, 4, 1, 4)
    ((seen, latest),) = rows(sandbox, "SELECT count(*), max(placed_at) FROM ord_orders")
    assert latest < cutoff
    assert rows(sandbox, f"SELECT count(*) FROM ord_orders WHERE placed_at < '{cutoff}'", date(2025, 1, 31)) == [[seen]]


def test_every_view_holds_its_partitions_up_to_the_date_and_no_others(sandbox):
    tables = sandbox.store.manifest.tables
    counts = " UNION ALL ".join(f"SELECT '{name}', count(*) FROM {name}" for name in tables)
    recorded = {name: sum(part.rows for part in tables[name].parts if part.month <= "2024-03") for name in tables}
    assert dict(rows(sandbox, counts)) == recorded


def test_a_table_with_no_rows_yet_keeps_its_columns(sandbox):
    describe = "SELECT column_name, column_type FROM (DESCRIBE pay_captures)"
    assert rows(sandbox, "SELECT count(*) FROM pay_captures") == [[0]]
    assert rows(sandbox, describe) == rows(sandbox, describe, date(2025, 1, 31))


@pytest.mark.parametrize(
    "script",
    [
        "CREATE TEMP VIEW geo_boroughs AS SELECT 1; CREATE TEMP MACRO lower(x) AS 1",
        "SET VARIABLE v = 1; PREPARE p AS SELECT 1; BEGIN",
        "SET GLOBAL TimeZone = 'Asia/Tokyo'; SET GLOBAL integer_division = true; USE information_schema",
        "FROM checkpoint()",
        "SELECT setseed(0.5)",
        "CREATE OR REPLACE TEMPORARY TABLE geo_boroughs AS SELECT setseed(0.5); DELETE FROM geo_boroughs",
        "CREATE TEMP TABLE t AS SELECT 1; SET GLOBAL TimeZone = 'Asia/Tokyo'; FROM t",
    ],
)
def test_nothing_reaches_the_next_script(sandbox, script):
    state = """SELECT count(*), lower('A'), 1 / 2, current_setting('TimeZone'), getvariable('v'),
        (SELECT count(*) FROM duckdb_prepared_statements() WHERE name = 'p') FROM geo_boroughs"""
    draws = []
    for _ in range(2):
        rows(sandbox, script)
        draws += rows(sandbox, "SELECT random()")
        assert rows(sandbox, state) == [[5, "a", 0.5, "UTC", None, 0]]
    assert draws[0] != draws[1]


@pytest.mark.parametrize(
    ("script", "desk", "stays_open"),
    [
        ("CREATE TEMP TABLE big AS FROM range(2000000); FROM big", None, True),
        ("CREATE TEMP VIEW v AS SELECT 1; CREATE TEMP MACRO m() AS 1", None, True),
        ("INSERT INTO desk.holds FROM range(2000000); UPDATE desk.holds SET id = 3", DESK["desk"], True),
        ("BEGIN; DELETE FROM desk.holds", DESK["desk"], False),
        ("SELECT 1", f"SET GLOBAL TimeZone = 'Asia/Tokyo'; {DESK['desk']}", False),
    ],
)
def test_a_database_stays_open_only_as_it_was(tiny, tmp_path_factory, script, desk, stays_open):
    engine = Engine(Store.open(tiny), tmp_path_factory.getbasetemp() / "catalogs", 10**9, 1)
    state = """SELECT current_setting('TimeZone'), (SELECT sum(memory_usage_bytes) FROM duckdb_memory()),
        (SELECT list(database_name ORDER BY database_name) FROM duckdb_databases()),
        (SELECT count(*) FROM information_schema.tables),
        (SELECT count(*) FROM duckdb_functions() WHERE NOT internal)"""
    before = engine.run(Request(state, MARCH), bool)
    engine.run(Request(script, MARCH, 5, desk, DESK["desk_tables"] if desk else ()), bool)
    assert bool(engine._open) == stays_open
    assert engine.run(Request(state, MARCH), bool) == before


def test_the_desk_is_rebuilt_for_each_script(sandbox):
    assert rows(sandbox, "INSERT INTO desk.holds VALUES (2); CREATE TABLE desk.more(a INT)", **DESK) == [[1], [2]]
    assert rows(sandbox, "CREATE TABLE desk.more(a INT)", **DESK) == [[1]]
    assert rows(sandbox, "WITH gone AS (DELETE FROM desk.holds RETURNING id) FROM gone", **DESK) == []
    assert rows(sandbox, "SELECT 1", **DESK) == [[1]]
    assert failure(sandbox, "FROM desk.holds").outcome == "error"


def test_only_the_committed_desk_is_graded(sandbox):
    assert rows(sandbox, "CREATE TEMP TABLE holds AS SELECT 9; BEGIN; DELETE FROM desk.holds", **DESK) == [[1]]
    assert failure(sandbox, "DROP TABLE desk.holds", **DESK).outcome == "error"


def test_a_desk_that_cannot_be_set_up_is_our_failure(sandbox):
    assert failure(sandbox, "SELECT 1", desk="FROM nowhere", desk_tables=("holds",)).outcome == "unscored"


def test_fetching_stops_one_row_past_the_limit(sandbox):
    result = sandbox.run(Request("FROM range(1000000000000)", MARCH, most_rows=5))
    assert (len(result.tables[0]), result.is_cut) == (6, True)
    assert not sandbox.run(Request("FROM range(5)", MARCH, most_rows=5)).is_cut


def test_a_running_count_with_a_filter_is_planned_without_one(sandbox):
    count = "count(*) FILTER (WHERE tax > 1) OVER (ORDER BY placed_at)"
    (name,) = sandbox.run(Request(f"SELECT {count} FROM ord_orders", MARCH)).tables[0].column_names
    assert name.startswith("count(CASE")


def test_spilling_is_capped(sandbox):
    assert rows(sandbox, "SELECT current_setting('max_temp_directory_size')") == [["3.7 GiB"]]


@pytest.mark.slow
@pytest.mark.parametrize(("free", "outcome"), [(10**7, "unscored"), (10**12, "out_of_memory")])
def test_spilling_past_a_short_disk_is_our_failure_and_past_the_cap_the_scripts(
    tiny, tmp_path, monkeypatch, free, outcome
):
    usage = shutil.disk_usage(tmp_path)._replace(free=free)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: usage)
    hoard = "CREATE TEMP TABLE t AS SELECT hash(i), hash(-i), hash(i, 1) FROM range(100000000) t(i)"
    with pytest.raises(SqlError) as caught:
        Engine(Store.open(tiny), tmp_path, 10**8, 1).run(Request(hoard, MARCH), lambda: None)
    assert caught.value.outcome == outcome


def test_a_long_script_is_refused_unread(sandbox):
    assert "the limit is 1,000,000" in failure(sandbox, "SELECT 1" + " " * 1_000_000).reason


@pytest.mark.slow
def test_the_deadline_covers_running_and_fetching(tiny):
    trickle = "SELECT i FROM range(1000000000000) t(i) WHERE i < 100000 OR hash(i) = 9"
    with sandbox_on(tiny, timeout=2) as hurried:
        assert [failure(hurried, sql).outcome for sql in (ENDLESS, trickle)] == ["timeout", "timeout"]
        assert rows(hurried, "SELECT 1") == [[1]]


@pytest.mark.slow
def test_memory_is_capped_from_outside(tiny):
    with sandbox_on(tiny, memory="300MB") as cramped:
        for sql in ("SELECT len(range(150000000))", "SELECT repeat('x', 1000) FROM range(100000000)"):
            assert failure(cramped, sql).outcome == "out_of_memory"
            assert rows(cramped, "SELECT 1") == [[1]]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("blow", "outcome"), [(signal.SIGSEGV, "error"), (signal.SIGKILL, "unscored"), (signal.SIGSTOP, "timeout")]
)
def test_a_worker_that_dies_or_hangs_costs_one_verdict(tiny, blow, outcome):
    others = workers()
    with sandbox_on(tiny, timeout=4) as fragile:
        rows(fragile, "SELECT 1")
        (worker,) = set(workers()) - set(others)
        threading.Timer(1.5, worker.send_signal, [blow]).start()
        assert failure(fragile, ENDLESS).outcome == outcome
        assert rows(fragile, "SELECT 1") == [[1]]
    assert workers() == others


@pytest.mark.slow
def test_no_worker_or_scratch_file_outlives_a_killed_parent(tiny, tmp_path):
    command = [sys.executable, "-m", "fiveboro", "sql", ENDLESS, "--warehouse", tiny]
    with subprocess.Popen(command, env=os.environ | {"TMPDIR": str(tmp_path)}) as parent:
        (worker,) = eventually(lambda: workers(parent.pid))
        eventually(lambda: list(tmp_path.rglob("warehouse.duckdb")))
        parent.kill()
    eventually(lambda: not worker.is_running() or worker.status() == psutil.STATUS_ZOMBIE)
    assert not list(tmp_path.iterdir())


@pytest.mark.slow
def test_a_moved_warehouse_works_and_a_damaged_file_is_named(tiny_copy):
    victim = order_files(tiny_copy)[1]
    content = victim.read_bytes()
    with sandbox_on(tiny_copy) as running:
        assert rows(running, "SELECT count(*) FROM ord_orders", date(2025, 1, 31)) == [[20_000]]
        victim.write_bytes(content[:4] + bytes(2_000) + content[2_004:])
        with pytest.raises(FiveboroError, match=f"{victim.parent.name}/{victim.name} cannot be read"):
            rows(running, "FROM ord_orders")
    victim.write_bytes(content[:100])
    with pytest.raises(FiveboroError, match=f"{victim.name} has 100 bytes"):
        sandbox_on(tiny_copy)
    victim.unlink()
    with pytest.raises(FiveboroError, match=f"{victim.name} is missing"):
        sandbox_on(tiny_copy)


@pytest.mark.parametrize(("text", "size"), [("300MB", 3e8), ("1.5 gib", 1.5 * 2**30), ("2g", 2e9), ("1000", 1000)])
def test_sizes(text, size):
    assert parse_size(text) == size
