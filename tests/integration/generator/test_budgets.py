"""No version of the budget depends on anything that happened after it was approved."""

import polars as pl
import pytest
from polars import col, when

from fiveboro.generator.engine.facts import Stage, ancestry, produce, recipes
from fiveboro.generator.engine.plan import Size
from fiveboro.warehouse.storage.store import Store
from tests.warehouses import connect

GIVEN = {"size": Size.of("tiny", None)}
PLANNING = ("budget_versions", "december_plan", "budget_lines")
SOURCES = sorted({need for name in PLANNING for need in recipes()[name].needs} - set(PLANNING))


@pytest.fixture(scope="module")
def known(tiny):
    """What planners work from: the world, and the journals of a real year."""
    world = [name for name in SOURCES if name != "journal_lines"]
    with connect(Store.open(tiny)) as connection:
        lines = connection.sql(
            """
            SELECT combination_id, period_id, epoch(occurred_at)::BIGINT AS posted_at,
                (100 * (coalesce(debit, 0) - coalesce(credit, 0)))::BIGINT AS cents
            FROM gl_journal_lines JOIN gl_journals USING (journal_id)
            LEFT JOIN (FROM gl_journal_status_events WHERE status = 'posted') USING (journal_id)
            """
        ).pl()
    return dict(produce(world, recipes(), 2, GIVEN, None)) | {"journal_lines": lines}


def planned(known):
    ((_, lines),) = produce(["budget_lines"], PLANNING, 2, GIVEN, known.get)
    return lines.select("version_id", "approved_at", "last_seen", "period_id", "combination_id", "cents").sort(pl.all())


def test_the_december_plan_reads_nothing_of_the_year():
    sources = set(ancestry(["december_plan"], recipes())) - set(PLANNING)
    assert {recipes()[name].stage for name in sources} == {Stage.WORLD}


@pytest.mark.parametrize("version", [1, 2, 3])
def test_what_comes_later_changes_no_earlier_version(known, version):
    before = planned(known)
    approved_at, last_seen = before.filter(version_id=version)["approved_at", "last_seen"].row(0)
    lines, jobs = known["journal_lines"], known["job_assignments"]
    is_later = (col.period_id > last_seen) | (col.posted_at > approved_at).fill_null(True)
    backdated = lines.with_columns(posted_at=approved_at + 1, combination_id=col.combination_id + 1)
    after = planned(
        known
        | {
            "journal_lines": pl.concat(
                [lines.with_columns(cents=col.cents * (1 + 2 * is_later)), backdated], how="vertical_relaxed"
            ),
            "job_assignments": jobs.with_columns(
                hourly_cents=when(col.recorded_at > approved_at).then(99_999).otherwise("hourly_cents")
            ),
        }
    )
    is_earlier = col.version_id <= version
    assert after.filter(is_earlier).equals(before.filter(is_earlier))
    assert version == 3 or not after.filter(~is_earlier).equals(before.filter(~is_earlier))


def test_the_budget_is_near_the_year_but_not_on_it(small):
    with connect(Store.open(small)) as connection:
        ratios = connection.sql(
            """
            SELECT abs(sum(amount) / any_value(actual))::DOUBLE
            FROM gl_budget_lines JOIN gl_account_combinations USING (combination_id)
            JOIN (
                SELECT account_number, sum(coalesce(debit, 0) - coalesce(credit, 0)) AS actual
                FROM gl_journal_lines JOIN gl_account_combinations USING (combination_id) GROUP BY ALL
            ) USING (account_number)
            WHERE version_id = 1 AND account_number IN (4000, 4300, 4810, 5000, 5100, 6100, 6210, 6400)
            GROUP BY account_number
            """
        ).fetchall()
    errors = [abs(ratio - 1) for (ratio,) in ratios]
    assert len(errors) == 8
    assert 0.02 < max(errors) < 0.6
