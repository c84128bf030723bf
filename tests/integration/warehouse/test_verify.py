import json
from contextlib import nullcontext

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from fiveboro.warehouse.schema import declarations
from fiveboro.warehouse.storage.store import Store
from fiveboro.warehouse.verification import structure
from fiveboro.warehouse.verification.crew import Crew
from fiveboro.warehouse.verification.running import run_check
from fiveboro.warehouse.verification.slices import Slicer
from fiveboro.warehouse.verification.structure import structural_checks
from fiveboro.warehouse.verification.verify import verify
from tests.warehouses import connect


def test_small_passes_every_check(cli, small):
    findings = json.loads(cli("verify", "--json", "--warehouse", small).stdout)
    assert [finding for finding in findings if not finding["passed"]] == []
    assert len(findings) > 3 * len(declarations.tables())
    assert [finding["published"] for finding in findings[:2]] == [True, True]


def test_small_is_the_whole_warehouse(small):
    manifest = Store.open(small).manifest
    assert len(manifest.tables) == 235
    assert sum(table.rows for table in manifest.tables.values()) >= 93 * manifest.orders


@pytest.mark.slow
def test_each_damaged_file_is_named(tiny_copy):
    missing, cut, changed, *_ = sorted((tiny_copy / "tables" / "ord_tips").rglob("*.parquet"))
    missing.unlink()
    cut.write_bytes(cut.read_bytes()[:-20])
    rows = pq.ParquetFile(changed).read()
    pq.write_table(pa.concat_tables([rows[1:], rows[:1]]), changed)
    pq.write_table(rows, stray := changed.with_name("part-99.parquet"))
    tables, truth = verify(Store.open(tiny_copy), 2**30)
    assert (tables.passed, truth.passed) == (False, True)
    for fault in (f"{missing} is missing", f"{cut} is cut off", f"{changed} does not hold", f"{stray} is not in"):
        assert fault in tables.detail


@pytest.mark.parametrize(
    ("check", "table", "change"),
    [
        ("ord_orders: the primary key", "ord_orders", "INSERT INTO ord_orders FROM ord_orders WHERE order_id = 7"),
        ("ord_orders: store_id resolves", "ord_orders", "UPDATE ord_orders SET store_id = 0 WHERE order_id = 7"),
        (
            "ord_charges: order_id resolves",
            "ord_orders",
            "UPDATE ord_orders SET partition_month = '2024-02' WHERE order_id <= 20",
        ),
        (
            "ord_orders: each row lies",
            "ord_orders",
            "UPDATE ord_orders SET placed_at = '2024-02-01 05:00' WHERE order_id = 7",
        ),
        (
            "ord_orders: each row lies",
            "ord_orders",
            "UPDATE ord_orders SET partition_month = '2024-02' WHERE order_id = 7",
        ),
        (
            "ord_status_events: each row lies",
            "ord_status_events",
            "UPDATE ord_status_events SET occurred_at = '2024-03-01' WHERE order_id = 7",
        ),
    ],
)
def test_a_check_from_the_declarations_names_the_rows_that_break_it(tiny, check, table, change, monkeypatch):
    monkeypatch.setattr(structure, "_FEW_ROWS", 0)
    store = Store.open(tiny)
    slicer = Slicer(store.folder, store.manifest.tables, 7_000)
    (found,) = (each for each in structural_checks(store.manifest.tables) if each.name.startswith(check))
    with connect(store) as connection:
        assert run_check(connection, found, slicer).passed
        connection.execute(f"CREATE TEMP TABLE {table} AS FROM {table}; {change}")
        assert run_check(connection, found, slicer).detail.startswith("Broken by")


def test_the_quick_clock_is_new_yorks(tiny):
    instants = "generate_series(TIMESTAMP '2023-01-01', TIMESTAMP '2026-01-01', INTERVAL 30 MINUTE) AS g(instant)"
    differs = "new_york(instant) <> instant AT TIME ZONE 'UTC' AT TIME ZONE 'America/New_York'"
    differs += " OR utc(instant) <> instant AT TIME ZONE 'America/New_York' AT TIME ZONE 'UTC'"
    differs += " OR week_of(instant::DATE) <> date_trunc('week', instant)"
    with connect(Store.open(tiny)) as connection:
        assert connection.execute(f"FROM {instants} WHERE {differs}").fetchall() == []


@pytest.mark.parametrize(("most_rows", "slices"), [(6_000, 4), (10_000, 2), (20_000, 1)])
def test_slices_cover_every_value_once(tiny, most_rows, slices):
    store = Store.open(tiny)
    values = "SELECT n FROM range(-5, 20010) AS r(n) UNION ALL SELECT NULL"
    sql = f"SELECT count(*) FROM ({values}) WHERE n IN SLICE OF ord_orders"
    with connect(store) as connection:
        cut = Slicer(store.folder, store.manifest.tables, most_rows).slices_of(sql)
        counts = [connection.execute(each).fetchall()[0][0] for each in cut]
    assert (len(counts), sum(counts), min(counts) > 4_000) == (slices, 20_016, True)


@pytest.mark.slow
def test_verify_resumes_unless_a_file_was_touched_and_starts_afresh_once_it_has_ended(tiny_copy, monkeypatch):
    store, started, run = Store.open(tiny_copy), [], Crew.run

    def jobs_until(stop):
        def watched(crew, title, jobs, done=()):
            for job, outcome in run(crew, title, jobs, done):
                if len(started) == stop:
                    raise KeyboardInterrupt
                started.append(job.name)
                yield job, outcome

        started.clear()
        monkeypatch.setattr(Crew, "run", watched)
        with pytest.raises(KeyboardInterrupt) if stop else nullcontext():
            assert all(finding.passed for finding in verify(store, 2**30, only="the t"))
        return set(started)

    everything = jobs_until(None)
    assert not list(tiny_copy.glob("private/verifying*"))
    first, second = jobs_until(100), jobs_until(len(everything) - 103)
    (journal,) = tiny_copy.glob("private/verifying*")
    journal.write_text(journal.read_text() + '\n{"job": "cut sh')
    assert (first & second, jobs_until(None)) == (set(), everything - first - second)
    first = jobs_until(5)
    next(tiny_copy.glob("tables/ord_tips/*/*")).touch()
    assert jobs_until(5) == first


def test_a_check_of_an_unreadable_file_fails_and_says_why(tiny_copy):
    for path in tiny_copy.glob("tables/ord_orders/*/*"):
        path.write_bytes(bytes(path.stat().st_size))
    (finding,) = verify(Store.open(tiny_copy), 2**30, only="total equals its tenders")
    assert (finding.passed, finding.detail[:24]) == (False, "The check could not run:")


def test_a_tables_folder_reads_as_its_columns_and_the_month(tiny):
    """Spark would silently replace a column that had the name of the partition, and pandas and Polars would fail."""
    for name, table in declarations.tables().items():
        found = pq.ParquetDataset(tiny / "tables" / name).schema.names
        assert found == [*(column.name for column in table.columns), "month"]


def test_a_foreign_key_has_the_types_of_its_parents_whole_primary_key():
    tables = declarations.tables()
    for table in tables.values():
        for key in table.foreign_keys:
            parent = tables[key.table]
            own, theirs = (
                [table.column(c).type for c in key.columns],
                [parent.column(c).type for c in parent.primary_key],
            )
            assert own == theirs, (table.name, key)
