"""A reading of the files may leave a check unproven, but never proves one that its SQL would fail."""

import tempfile
from datetime import datetime
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
from hypothesis import example, given
from hypothesis import strategies as st

from fiveboro.warehouse.schema.table import Code, Int, Ref, Utc, table
from fiveboro.warehouse.storage.fingerprint import fingerprint_rows
from fiveboro.warehouse.storage.manifest import TABLES, Part, StoredTable, part_path
from fiveboro.warehouse.storage.store import Store
from fiveboro.warehouse.verification.running import connect, run_check
from fiveboro.warehouse.verification.slices import Slicer
from fiveboro.warehouse.verification.structure import structural_checks
from fiveboro.warehouse.verification.surveys import survey

PARENTS = table("parents", "a parent", key="id", recorded="at", id=Int("Its id"), at=Utc("When"))
CHILDREN = table(
    "children",
    "a child",
    key="id kind",
    recorded="at",
    id=Ref("parents", "Its parent"),
    kind=Code("Its kind", "a b"),
    at=Utc("When"),
)
MONTHS = ("2024-01", "2024-02")
# The last second of January in New York, and the first of February.
LAST, FIRST = datetime(2024, 2, 1, 4, 59, 59), datetime(2024, 2, 1, 5)


def files_of(**others):
    row = st.fixed_dictionaries({"id": st.integers(1, 6), **others, "at": st.sampled_from([LAST, FIRST])})
    places = st.tuples(st.sampled_from(MONTHS), st.integers(0, 1))
    return st.dictionaries(places, st.lists(row, min_size=1, max_size=3), max_size=3)


def written(folder, declared, files):
    parts = []
    for (month, number), rows in sorted(files.items()):
        path = folder / TABLES / part_path(declared.name, month, number)
        rows = pa.Table.from_pylist(rows).select([column.name for column in declared.columns])
        path.parent.mkdir(parents=True, exist_ok=True)
        pq.write_table(rows, path)
        parts.append(
            Part(month=month, number=number, rows=len(rows), bytes=0, fingerprint=fingerprint_rows(declared, rows))
        )
    return StoredTable(**dict(declared), rows=sum(part.rows for part in parts), fingerprint="", parts=tuple(parts))


def ids(*numbers, at=LAST, **others):
    return [{"id": number, **others, "at": at} for number in numbers]


@given(files_of(), files_of(kind=st.sampled_from("ab")))
@example({("2024-01", 0): ids(1, 1, 3)}, {("2024-01", 0): ids(2, kind="a")})
@example({("2024-01", 0): ids(1), ("2024-01", 1): ids(3)}, {("2024-01", 0): ids(1, 2, 3, kind="a")})
@example({("2024-01", 0): ids(1), ("2024-02", 0): ids(2, at=FIRST)}, {("2024-01", 0): ids(1, 2, kind="a")})
@example({("2024-01", 0): ids(1, 2), ("2024-01", 1): ids(2, 3)}, {("2024-01", n): ids(1, kind="b") for n in (0, 1)})
@example({("2024-01", 0): ids(1), ("2024-02", 0): ids(1)}, {("2024-01", 0): ids(1, 1, kind="a", at=FIRST)})
def test_what_is_left_of_a_check_gives_its_verdict(parents, children):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        tables = {"parents": written(folder, PARENTS, parents), "children": written(folder, CHILDREN, children)}
        surveys = {name: survey(folder / TABLES, stored) for name, stored in tables.items()}
        assert [surveyed.faults for surveyed in surveys.values()] == [[], []]
        with connect(folder, tables.values()) as connection:
            for check in structural_checks(tables):
                whole, left = run_check(connection, check, Slicer(folder, tables, 99)), check.left_by(surveys)
                assert "could not run" not in whole.detail
                assert whole.passed == (not left or run_check(connection, left, Slicer(folder, tables, 99)).passed)


def test_it_proves_nearly_all_of_a_real_warehouse(tiny):
    tables = Store.open(tiny).manifest.tables
    surveys = {name: survey(tiny / TABLES, stored) for name, stored in tables.items()}
    left = [bool(check.left_by(surveys)) for check in structural_checks(tables)]
    assert 0 < sum(left) < len(left) / 10
