import duckdb
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fiveboro.warehouse.sandbox.window_counts import with_quick_window_counts

ROWS = '(SELECT i, i % 3 AS g, if(i % 4 = 0, NULL, i) AS x, x AS "a )b" FROM range(30) AS r(i)) AS t'


@given(
    st.sampled_from(["count", "COUNT ", "Count/* ( */"]),
    st.sampled_from(["*", "", " * ", "1", "x", "t . x", '"a )b"', "NULL", "i -- all\n"]),
    st.sampled_from(["WHERE ", "", "where\n"]),
    st.sampled_from(["x > 9", "x", "NULL", "(g = 1) OR ')' = 'é'", "i IN (SELECT 2 UNION SELECT 7) -- few )\n"]),
    st.sampled_from(["w", "()", "(PARTITION BY g ORDER BY i ROWS BETWEEN 3 PRECEDING AND 2 PRECEDING)"]),
)
def test_a_respelt_count_gives_the_same_values(name, counted, where, condition, window):
    count = f"{name}({counted}) FILTER ({where}{condition}) OVER {window}"
    sql = f"SELECT i, {count} AS a, 1 + {count} AS b FROM {ROWS} WINDOW w AS (ORDER BY g) ORDER BY i"
    quick = with_quick_window_counts(sql)
    assert "FILTER" not in quick
    with duckdb.connect() as connection:
        assert connection.sql(quick).to_arrow_table() == connection.sql(sql).to_arrow_table()


@pytest.mark.parametrize(
    "sql",
    [
        "SELECT count(*) FILTER (x) FROM t",
        "SELECT count(DISTINCT x) FILTER (x) OVER () FROM t",
        "SELECT count(t.*) FILTER (x) OVER (), x.count() FILTER (x) OVER (), sum(x) FILTER (x) OVER () FROM t",
        "SELECT 'count(*) FILTER (x) OVER ()' -- count(*) FILTER (x) OVER ()",
        "SELECT count(*) FILTER (x OVER (",
        ") count(*) FILTER",
    ],
)
def test_anything_else_stays_as_it_is(sql):
    assert with_quick_window_counts(sql) == sql
