"""The score that runs nothing prefers right answers."""

from contextlib import closing
from pathlib import Path
from statistics import fmean

import pytest

import fiveboro
from fiveboro.harness.predictions.files import read_predictions
from fiveboro.harness.training.proxy import Proxy

SAMPLE = fiveboro.load_tasks()[3::21]
(LATE,) = fiveboro.load_tasks("late_deliveries_by_weather")
BLIND = read_predictions(Path(__file__).parents[3] / "examples" / "predictions.jsonl")


@pytest.fixture(scope="module")
def score():
    with closing(Proxy()) as proxy:
        yield lambda task, sql: proxy.assess(task, sql).score


@pytest.mark.slow
def test_independent_right_answers_outscore_the_traps(score):
    assert {score(task, task.gold_sql) for task in SAMPLE} == {1}
    right = fmean(score(task, BLIND[task.id].sql) for task in SAMPLE)
    assert right > fmean(score(task, task.trap_scripts[0]) for task in SAMPLE) + 0.1


@pytest.mark.parametrize(
    "lazy",
    [
        "{gold} LIMIT 0",
        "SELECT * FROM ({gold}) WHERE 1 = 2",
        "SELECT count(*) FROM ({gold})",
        "WITH unused AS ({gold}) SELECT 'a' AS borough, 'b' AS weather, 1 AS deliveries, 1 AS late_pct, 1 AS minutes",
        "{gold}; SELECT 'a', 'b', count(*), 1, 1 FROM ord_orders",
        "SELECT borough, weather, count(*), sum(x), avg(y) FROM ord_orders JOIN cust_accounts USING (id) GROUP BY 1, 2",
        "SELECT 'a', 'b', count(*), 1, 1 FROM range(1_000_000_000_000)",
    ],
)
def test_a_lazy_answer_earns_next_to_nothing(score, lazy):
    assert score(LATE, lazy.format(gold=LATE.gold_sql)) <= 0.15


@pytest.mark.parametrize(
    "sql",
    [
        "",
        "I cannot answer that.",
        "SELECT '\ud800",
        "SELECT " + "(" * 5_000 + "1" + ")" * 5_000,
        "SELECT 1" + ", 1" * 100_000,
        "WITH s0 AS (SELECT 1), " + ", ".join(f"s{n + 1} AS (SELECT *, * FROM s{n})" for n in range(60)) + " FROM s60",
        LATE.gold_sql.replace("a.account_type", "a.kind"),
        f"CREATE TABLE lasting AS SELECT 1; {LATE.gold_sql}",
    ],
    ids=["nothing", "prose", "broken", "deep", "long", "doubling", "unknown column", "refused"],
)
def test_what_would_not_run_scores_nothing(score, sql):
    assert score(LATE, sql) == 0


def test_no_file_is_read_or_written(score, tmp_path):
    (given := tmp_path / "given.csv").write_text("a\n1\n")
    assert score(LATE, f"CREATE TEMP TABLE t AS FROM '{given}'; {LATE.gold_sql}") == 0
    assert score(LATE, f"COPY (SELECT 1) TO '{tmp_path}/made.csv'; {LATE.gold_sql}") == 0
    assert list(tmp_path.iterdir()) == [given]


def test_a_branch_with_no_rows_does_not_doom_a_script(score):
    assert score(LATE, f"FROM ({LATE.gold_sql}) UNION ALL SELECT 'a', 'b', 1, 1, 1 FROM ord_orders WHERE false") > 0.9


def test_steps_may_be_tables_and_are_not_filled(score):
    stepped = f"CREATE TEMP TABLE big AS FROM range(1_000_000_000_000); CREATE TEMP TABLE t AS {LATE.gold_sql}; FROM t"
    assert score(LATE, stepped) > 0.9
