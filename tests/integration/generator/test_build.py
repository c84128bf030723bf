import json
import os
import shutil
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import fiveboro
from fiveboro import FiveboroError
from fiveboro.generator.building import construction
from fiveboro.generator.engine.plan import CHUNK_ORDERS, SCALES, Size
from fiveboro.runtime.jobs.files import owned
from fiveboro.warehouse.schema.table import Table
from fiveboro.warehouse.storage.fingerprint import fingerprint_rows

PINNED = Path(__file__).parents[2] / "cases" / "tiny_fingerprints.json"


def manifest(folder, name="manifest.json"):
    return json.loads((folder / name).read_text())


def fingerprints(folder):
    described = {"": manifest(folder), "truth ": manifest(folder, "private/truth.json")}
    tables = {prefix + name: table for prefix, part in described.items() for name, table in part["tables"].items()}
    return {"data_version": described[""]["data_version"]} | {
        name: tables[name]["fingerprint"] for name in sorted(tables)
    }


def test_the_tiny_warehouse_is_the_pinned_one(tiny):
    """After a deliberate change, raise DATA_VERSION and run this test with FIVEBORO_PIN=1."""
    if os.environ.get("FIVEBORO_PIN"):
        PINNED.write_text(json.dumps(fingerprints(tiny), indent=0) + "\n")
    assert fingerprints(tiny) == json.loads(PINNED.read_text())


def test_two_seeds_give_different_worlds(tiny, small):
    assert fingerprints(tiny)["geo_weather_days"] != fingerprints(small)["geo_weather_days"]


def test_the_same_warehouse_is_reused_and_another_is_refused(tiny):
    before = (tiny / "manifest.json").stat().st_mtime_ns
    assert fiveboro.generate(tiny, orders=20_000).orders == 20_000
    with pytest.raises(FiveboroError, match="another seed"):
        fiveboro.generate(tiny, scale="tiny", seed=1)
    with pytest.raises(FiveboroError, match="20,000 orders, not 200,000"):
        fiveboro.generate(tiny, scale="small")
    assert (tiny / "manifest.json").stat().st_mtime_ns == before


@pytest.mark.parametrize("name", ["thesis.txt", "manifest.json", "tables"])
@pytest.mark.parametrize("replace", [False, True])
def test_a_folder_of_other_files_is_left_alone(tmp_path, name, replace):
    (tmp_path / name).write_text('{"name": "mine"}')
    with pytest.raises(FiveboroError, match=name):
        fiveboro.generate(tmp_path, scale="tiny", replace=replace)
    assert [path.read_text() for path in tmp_path.iterdir()] == ['{"name": "mine"}']


def test_a_wrong_call_deletes_nothing(tiny_copy):
    with pytest.raises(FiveboroError, match="workers"):
        fiveboro.generate(tiny_copy, scale="tiny", workers=0, replace=True)
    assert fiveboro.open(tiny_copy).orders == 20_000


def test_two_builds_cannot_share_a_folder(tmp_path):
    with owned(tmp_path, "build"), pytest.raises(FiveboroError, match="Another build"):
        fiveboro.generate(tmp_path, scale="tiny")


def test_a_build_that_would_not_fit_is_refused_and_deletes_nothing(tiny_copy, monkeypatch):
    usage = shutil.disk_usage(tiny_copy)._replace(free=10**9)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: usage)
    with pytest.raises(FiveboroError, match=r"needs about \d\d\.\d GB, and .* has room for 1\.\d GB"):
        fiveboro.generate(tiny_copy, scale="full", replace=True)
    assert fiveboro.open(tiny_copy).orders == 20_000


def test_the_estimate_of_the_disk_is_above_the_truth_and_near_it(small):
    size = sum(path.stat().st_size for path in small.rglob("*.parquet"))
    assert size < Size(200_000).bytes_on_disk < 2 * size


@pytest.mark.parametrize(
    ("orders", "megabytes"), [(1_000, 44), (20_000, 76), (200_000, 303), (2_000_000, 2_310), (81_000_000, 75_100)]
)
def test_the_estimate_of_the_disk_covers_the_measured_height_of_a_build(orders, megabytes):
    assert megabytes < Size(orders).bytes_on_disk / 1e6 < 2 * megabytes


@pytest.mark.parametrize(("cores", "gib", "workers"), [(64, 16, 4), (2, 64, 2), (8, 1, 1)])
def test_workers_are_as_many_as_cores_and_memory_allow(monkeypatch, cores, gib, workers):
    memory = construction.psutil.virtual_memory()._replace(available=gib * 2**30)
    monkeypatch.setattr(construction.psutil, "virtual_memory", lambda: memory)
    monkeypatch.setattr(construction, "cpu_count", lambda: cores)
    assert construction.usual_workers(Size(SCALES["full"])) == workers


def test_a_later_format_is_refused(tmp_path):
    (tmp_path / "manifest.json").write_text('{"format_version": 99}')
    with pytest.raises(FiveboroError, match="Upgrade Fiveboro"):
        fiveboro.open(tmp_path)


def test_every_table_has_rows_in_plain_parquet_that_matches_the_manifest(tiny):
    assert "seed" not in manifest(tiny)
    for name, table in manifest(tiny)["tables"].items():
        assert table["rows"] == sum(part["rows"] for part in table["parts"]) > 0, name
        part = table["parts"][-1]
        rows = pq.ParquetFile(
            tiny / "tables" / name / f"month={part['month']}" / f"part-{part['number']}.parquet"
        ).read()
        assert fingerprint_rows(Table(**table), rows) == part["fingerprint"], name
        assert rows.column_names == [column["name"] for column in table["columns"]]
        assert not any(
            pa.types.is_unsigned_integer(kind) or getattr(kind, "unit", "us") != "us" for kind in rows.schema.types
        )


@pytest.mark.parametrize("orders", SCALES.values())
def test_chunks_cover_the_year_and_stay_small(orders):
    chunks = Size(orders).chunk_days()
    days = [day for chunk in chunks for day in chunk]
    assert days == list(range(days[0], days[0] + 366))
    assert max(map(len, chunks)) * orders / 366 <= CHUNK_ORDERS
