"""Every check fails on a warehouse that is damaged in its way. test_verify.py sees them pass on the same one, sound."""

import tomllib
from pathlib import Path

import pytest

from fiveboro.warehouse.storage.store import Store
from fiveboro.warehouse.verification.running import run_check
from fiveboro.warehouse.verification.slices import Slicer
from fiveboro.warehouse.verification.verify import all_checks, declared_checks
from tests.warehouses import connect

DAMAGE = {
    name: [cases] if isinstance(cases, str) else cases
    for path in sorted((Path(__file__).parents[2] / "cases" / "damage").glob("*.toml"))
    for name, cases in tomllib.loads(path.read_text()).items()
}


@pytest.fixture(scope="module")
def copy(small):
    """The warehouse, with a function that swaps a table's view for a copy that can be changed."""
    store = Store.open(small)
    with connect(store) as connection:
        yield (
            connection,
            {check.name: check for check in all_checks(store)},
            Slicer(store.folder, store.manifest.tables, 300_000),
        )


@pytest.mark.parametrize(("name", "nth"), [(name, nth) for name in DAMAGE for nth in range(len(DAMAGE[name]))])
def test_a_check_fails_on_damage(copy, name, nth):
    connection, checks, slicer = copy
    connection.begin()
    try:
        for statement in DAMAGE[name][nth].split(";"):
            table = next(word for word in statement.split() if word in slicer.tables)
            connection.execute(f"CREATE OR REPLACE TEMP TABLE {table} AS FROM {table}")
            connection.execute(statement)
        finding = run_check(connection, checks[name], slicer)
    finally:
        connection.rollback()
    assert finding.detail.startswith("Broken by")
    assert not finding.passed


def test_every_check_has_a_damage_case():
    assert {check.name for check in declared_checks()} <= set(DAMAGE)


@pytest.mark.slow
def test_a_sound_warehouse_passes_wherever_it_is_cut(tiny):
    store = Store.open(tiny)
    slicer = Slicer(store.folder, store.manifest.tables, 25_000)
    with connect(store) as connection:
        found = [run_check(connection, check, slicer) for check in all_checks(store) if "IN SLICE OF" in check.text]
    assert len(found) > 40
    assert [finding for finding in found if not finding.passed] == []
