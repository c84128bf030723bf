import json
import os
import subprocess
import sys
import time
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import fiveboro
from fiveboro import FiveboroError
from fiveboro.generator.folder import locked
from fiveboro.generator.plan import CHUNK_ORDERS, SCALES, Size
from fiveboro.warehouse.fingerprint import fingerprint_rows

PINNED = Path(__file__).parents[1] / "cases" / "tiny_fingerprints.json"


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


def test_a_replacement_that_is_killed_and_resumed_on_one_worker_gives_the_same_data_as_two(tiny, tiny_copy, cli):
    """The replaced warehouse has another seed and a file too many, and a script with no main guard resumes."""
    seed = tiny_copy / "private" / "seed.json"
    seed.write_text(json.dumps(json.loads(seed.read_text()) | {"seed": 3}))
    stale = next((tiny_copy / "tables" / "ord_orders").iterdir()) / "part-99.parquet"
    stale.touch()
    (tiny_copy / "notes.txt").write_text("mine")
    command = [sys.executable, "-m", "fiveboro", "generate", "--scale", "tiny", "--seed", "2", "--out", tiny_copy]
    command += ["--workers", "1", "--replace"]
    with subprocess.Popen(command, env=os.environ | {"POLARS_MAX_THREADS": "7"}, stderr=subprocess.DEVNULL) as build:
        while build.poll() is None and not list(tiny_copy.glob("private/work/days-*.json")):
            time.sleep(0.05)
        build.kill()
    refusal = cli("sql", "SELECT 1", "--warehouse", tiny_copy, status=1).stderr
    assert "Finish it with: fiveboro generate --orders 20000" in refusal

    script = tiny_copy.parent / "script.py"
    script.write_text(
        "import sys, fiveboro\n"
        "warehouse = fiveboro.generate(sys.argv[1], scale='tiny', workers=1)\n"
        "print(warehouse.sql('SELECT count(*) AS n FROM ord_orders')['n'][0])\n"
    )
    assert subprocess.check_output([sys.executable, script, tiny_copy], text=True) == "20000\n"
    assert fingerprints(tiny_copy) == fingerprints(tiny)
    assert sorted(path.name for path in (tiny_copy / "private").iterdir()) == ["seed.json", "truth", "truth.json"]
    assert ((tiny_copy / "notes.txt").read_text(), stale.exists()) == ("mine", False)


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
    with locked(tmp_path), pytest.raises(FiveboroError, match="Another build"):
        fiveboro.generate(tmp_path, scale="tiny")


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
        assert fingerprint_rows(rows) == part["fingerprint"], name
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
