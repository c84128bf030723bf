"""The marketplace's and Marketing's rare cases occur on every seed."""

import duckdb
import pytest

DAY = "(({} AT TIME ZONE 'UTC' AT TIME ZONE 'America/New_York') - INTERVAL 4 HOUR)::DATE"
CASES = {
    "rain falls exactly on both marks": """
        SELECT count(DISTINCT precipitation_in) = 2 FROM {geo_weather_days}
        WHERE precipitation_in IN (0.10, 0.25) AND month(weather_date) = 6""",
    "somebody applies every day": f"""
        SELECT count(DISTINCT {DAY.format("reached_at")}) = 366 FROM {{cour_application_steps}}
        WHERE step = 'applied' AND year({DAY.format("reached_at")}) = 2024""",
    "couriers sign up as each quarter begins": f"""
        SELECT count(DISTINCT day) = 4 FROM (SELECT {DAY.format("signed_up_at")} AS day FROM {{cour_couriers}})
        WHERE year(day) = 2024 AND day = date_trunc('quarter', day)""",
    "an order loses two lines": """
        SELECT count(*) > count(DISTINCT order_id) FROM {ord_substitutions} JOIN {ord_lines} USING (line_id)
        WHERE action = 'removed'""",
    "two campaigns log one click": """
        SELECT count(*) > 20 FROM (
            SELECT 1 FROM {mkt_touches} WHERE touch_type = 'click'
            GROUP BY device_id, touched_at HAVING count(DISTINCT campaign_id) > 1
        )""",
    "kitchens reopen together as September ends": f"""
        SELECT count(*) >= 3 FROM {{mer_store_status_events}}
        WHERE reason = 'passed_reinspection' AND {DAY.format("occurred_at")} = DATE '2024-09-30'""",
}


class Files(dict):
    def __init__(self, folder):
        self.folder = folder

    def __missing__(self, table):
        return f"read_parquet('{self.folder}/tables/{table}/**/*.parquet', hive_partitioning = false)"


@pytest.mark.slow
@pytest.mark.parametrize("case", CASES)
def test_a_rare_case_occurs(small, case):
    with duckdb.connect() as connection:
        assert connection.sql(CASES[case].format_map(Files(small))).fetchall() == [(True,)]
