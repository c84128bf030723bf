"""What every reference for a decision starts from: how many orders each account is expected to place."""

from datetime import date

from fiveboro.tasks.simulated.study import STANDING, STUDY, day


def outlook_sql(start: date, days: int) -> str:
    """Makes `now`. The outlook is scaled by how accounts with a like one fared after an earlier date."""
    return f"""{STUDY}{STANDING}
CREATE OR REPLACE TEMP MACRO start() AS {day(start)};
CREATE OR REPLACE TEMP MACRO days() AS {days};

CREATE OR REPLACE TEMP TABLE now AS
WITH later AS (SELECT account_id, count(*) AS outcome FROM placed WHERE day >= start() - days() GROUP BY ALL),
rates AS (
    SELECT least(log2(outlook)::INT, -2) AS cell, sum(outcome) / sum(outlook) AS rate
    FROM standing(start() - days()) LEFT JOIN later USING (account_id) GROUP BY ALL
)
SELECT s.*, coalesce(outlook * rate, 0) AS expected
FROM standing(start()) AS s LEFT JOIN rates ON cell = least(log2(outlook)::INT, -2);
"""
