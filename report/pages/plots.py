"""Four plots that show the business, each from one query."""

from dataclasses import dataclass

import altair as alt
import polars as pl
from markupsafe import Markup

from fiveboro.report.pages.charts import COLOURS, svg
from fiveboro.warehouse.sandbox.limits import Limits
from fiveboro.warehouse.sandbox.messages import Request
from fiveboro.warehouse.sandbox.supervisor import Sandbox
from fiveboro.warehouse.storage.store import Store


@dataclass(frozen=True)
class Plot:
    """`sql` gives the columns x, y and line."""

    title: str
    caption: str
    x: alt.X
    y: alt.Y
    sql: str


_MONTHS = alt.X("x:T", title=None, axis=alt.Axis(format="%b"), scale=alt.Scale(type="utc"))
_PLOTS = (
    Plot(
        "Demand by hour",
        "Orders placed in each hour of an average day, in New York time.",
        alt.X("x:Q", title="hour", scale=alt.Scale(domain=[0, 23], nice=False)),
        alt.Y("y:Q", title="orders"),
        """
        WITH hours AS (SELECT date_trunc('hour', placed_at) AS hour, count(*) AS orders FROM ord_orders GROUP BY ALL),
        local AS (SELECT hour AT TIME ZONE 'UTC' AT TIME ZONE 'America/New_York' AS hour, orders FROM hours),
        kinds AS (SELECT *, if(isodow(hour) >= 6, 'weekend', 'weekday') AS line FROM local),
        days AS (SELECT line, count(DISTINCT hour::DATE) AS days FROM kinds GROUP BY ALL)
        SELECT hour(hour) AS x, sum(orders / days) AS y, line FROM kinds JOIN days USING (line) GROUP BY ALL
        """,
    ),
    Plot(
        "Retention",
        "The share of a month's new accounts that ordered in each later month.",
        alt.X("x:Q", title="months since opening", axis=alt.Axis(tickMinStep=1), scale=alt.Scale(nice=False)),
        alt.Y("y:Q", title=None, axis=alt.Axis(format="%")),
        """
        WITH cohorts AS (
            SELECT account_id, date_trunc('month', opened_at) AS opened, count(*) OVER (PARTITION BY opened) AS size
            FROM cust_accounts WHERE opened IN (DATE '2024-01-01', DATE '2024-04-01', DATE '2024-07-01')
        )
        SELECT date_diff('month', opened, month_start) AS x, sum(1 / size) AS y, strftime(opened, '%B') AS line
        FROM cohorts JOIN mart_customer_months USING (account_id) WHERE month_start >= opened GROUP BY ALL
        """,
    ),
    Plot(
        "Pay against the minimum",
        "Couriers' pay for each hour on a trip or on call, by week, without tips.",
        _MONTHS,
        alt.Y("y:Q", title="an hour", axis=alt.Axis(format="$.2f"), scale=alt.Scale(zero=False)),
        """
        UNPIVOT (
            SELECT
                epoch_ms(starts_on) AS x,
                sum(trip_pay + quest_bonuses + top_ups) * 3600 / sum(trip_seconds + on_call_seconds) AS "paid",
                sum(trip_pay + quest_bonuses) * 3600 / sum(trip_seconds + on_call_seconds) AS "before top-ups",
                max(minimum_hourly_cents) / 100 AS "minimum"
            FROM earn_time_summaries
            JOIN earn_pay_periods USING (pay_period_id)
            JOIN earn_statements USING (courier_id, pay_period_id)
            WHERE year(starts_on) = 2024 GROUP BY ALL
        ) ON COLUMNS(* EXCLUDE (x)) INTO NAME line VALUE y
        """,
    ),
    Plot(
        "Profit and loss",
        "Each month of 2024 at its last close.",
        _MONTHS,
        alt.Y("y:Q", title=None, axis=alt.Axis(format="$~s")),
        """
        UNPIVOT (
            SELECT
                epoch_ms(make_date(period_id // 100, period_id % 100, 1)) AS x,
                sum(period_credits - period_debits) FILTER (account_type = 'revenue')::DOUBLE AS revenue,
                sum(period_debits - period_credits) FILTER (account_type = 'expense')::DOUBLE AS expenses,
                revenue - expenses AS profit
            FROM gl_balances JOIN gl_account_combinations USING (combination_id) JOIN gl_accounts USING (account_number)
            WHERE period_id // 100 = 2024 AND close_id IN (SELECT max(close_id) FROM gl_balances GROUP BY period_id)
            GROUP BY period_id
        ) ON COLUMNS(* EXCLUDE (x)) INTO NAME line VALUE y
        """,
    ),
)


def plots_of(store: Store) -> list[tuple[Plot, Markup]]:
    with Sandbox(store, Limits.of(store)) as sandbox:
        return [(plot, _drawn(plot, pl.DataFrame(sandbox.run(Request(plot.sql)).tables[0]))) for plot in _PLOTS]


def _drawn(plot: Plot, points: pl.DataFrame) -> Markup:
    lines = alt.Color("line:N", title=None, scale=alt.Scale(range=COLOURS), legend=alt.Legend(orient="top"))
    chart = alt.Chart({"values": points.sort("line", "x").to_dicts()}, width=400, height=210)
    return svg(chart.mark_line(strokeWidth=2).encode(plot.x, plot.y, lines))
