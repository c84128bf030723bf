"""The reference, which asks what such accounts did after an earlier date, and the rules of thumb."""

from dataclasses import replace

from fiveboro.tasks.families.forecast.question import Question
from fiveboro.tasks.simulated.study import STANDING, STUDY, day


def estimates_of(question: Question) -> str:
    """Makes `now`, each account's standing, and `estimates`, its `mean` and `variance` in each `fortnight`."""
    subject, start, days = question.subject, day(question.start), 14 * question.fortnights
    return f"""{_events_of(question)}{STANDING}
CREATE OR REPLACE TEMP MACRO described(today) AS TABLE
SELECT *, {subject.driver} AS driver, ({subject.cell})::VARCHAR AS cell
FROM (
    SELECT s.*, coalesce(past, 0) AS past FROM standing(today) AS s
    LEFT JOIN (SELECT account_id, count(*) AS past FROM events WHERE day < today GROUP BY ALL) USING (account_id)
);
CREATE OR REPLACE TEMP TABLE now AS FROM described({start});

CREATE OR REPLACE TEMP TABLE estimates AS
WITH earlier AS (
    SELECT *, {start} - {days} AS origin FROM described({start} - {days})
    UNION ALL SELECT *, {start} - {days + 35} AS origin FROM described({start} - {days + 35})
),
followed AS (
    SELECT account_id, origin, (day - origin) // 14 + 1 AS fortnight, count(*) AS outcome
    FROM earlier JOIN events USING (account_id) WHERE day >= origin GROUP BY ALL
),
tried AS (
    SELECT cell, fortnight, driver, coalesce(outcome, 0) AS outcome
    FROM earlier CROSS JOIN fortnights LEFT JOIN followed USING (account_id, origin, fortnight)
),
rates AS (SELECT cell, fortnight, sum(outcome) / sum(driver) AS rate FROM tried GROUP BY ALL),
spreads AS (
    SELECT cell, fortnight, rate, sum((outcome - rate * driver) ** 2) / sum(driver) AS spread
    FROM tried JOIN rates USING (cell, fortnight) GROUP BY ALL
)
SELECT account_id, fortnight, coalesce(rate * driver, 0) AS mean, coalesce(spread * driver, 0) AS variance
FROM now CROSS JOIN fortnights LEFT JOIN spreads USING (cell, fortnight);
"""


def reference_of(question: Question) -> str:
    sums = "sum(mean) AS mean, sum(variance) AS variance FROM desk.panel JOIN estimates USING (account_id)"
    return estimates_of(question) + _quantiles(f"SELECT segment, fortnight, {sums} GROUP BY ALL")


def rules_of_thumb(question: Question) -> dict[str, str]:
    start, horizon = day(question.start), 14 * question.fortnights

    def repeating(days: int, over: str = "PARTITION BY segment") -> str:
        return _events_of(question) + _quantiles(f"""
    WITH lately AS (
        SELECT segment, account_id,
        count(day) FILTER (day BETWEEN {start} - {days} AND {start} - 1) * 14 / {days} AS own
        FROM desk.panel LEFT JOIN events USING (account_id) GROUP BY ALL
    )
    SELECT segment, fortnight, sum(usual) AS mean, 2 * mean AS variance
    FROM (SELECT *, avg(own) OVER ({over}) AS usual FROM lately), fortnights GROUP BY ALL""")

    def trending(days: int) -> str:
        return _events_of(question) + _quantiles(f"""
    WITH counts AS (
        SELECT account_id, count(*) FILTER (day BETWEEN {start} - {days} AND {start} - 1) AS lately
        FROM events GROUP BY ALL
    ),
    origins AS (SELECT DISTINCT account_id FROM placed
        WHERE day BETWEEN {start} - {horizon} - 120 AND {start} - {horizon} - 1),
    trend AS (
        SELECT fortnight, count(*) FILTER ((day - {start} + {horizon}) BETWEEN 14 * fortnight - 14 AND 14 * fortnight
            - 1)
            / count(*) FILTER (day BETWEEN {start} - {horizon + days} AND {start} - {horizon + 1}) AS ratio
        FROM events SEMI JOIN origins USING (account_id), fortnights GROUP BY ALL
    )
    SELECT segment, fortnight, coalesce(sum(lately * ratio), 0) AS mean, 2 * mean AS variance
    FROM desk.panel LEFT JOIN counts USING (account_id), trend GROUP BY ALL""")

    rule = question.subject.rule
    own = (
        {
            rule.words: reference_of(
                replace(question, subject=replace(question.subject, driver=rule.driver, cell=rule.cell))
            )
        }
        if rule
        else {}
    )
    return own | {
        "scales each segment's last four weeks by the trend": trending(28),
        "scales each segment's last eight weeks by the trend": trending(56),
        "forecasts nothing": "SELECT '' AS segment, 1 AS fortnight, 0 AS p10, 0 AS p50, 0 AS p90 LIMIT 0",
        "repeats each segment's last fortnight": repeating(14),
        "repeats each segment's last four weeks": repeating(28),
        "repeats each segment's last eight weeks": repeating(56),
        "gives every account the panel's last four weeks": repeating(28, over=""),
    }


def _events_of(question: Question) -> str:
    return f"""{STUDY}
CREATE OR REPLACE TEMP TABLE events AS SELECT account_id, day FROM ({question.subject.events});
CREATE OR REPLACE TEMP TABLE fortnights AS SELECT unnest(generate_series(1, {question.fortnights})) AS fortnight;
"""


def _quantiles(moments: str) -> str:
    """Counts are skewed, so these are a gamma distribution's, by Wilson and Hilferty's approximation."""
    return f"""
CREATE OR REPLACE TEMP MACRO at_z(centre, spread, z) AS
    -- With a mean this low, nine futures in ten have none.
    if(centre < 0.61, 0, greatest(0, floor(centre * (1 - spread + z * sqrt(spread)) ** 3)));

SELECT segment, fortnight, at_z(centre, spread, -1.28) AS p10, at_z(centre, spread, 0) AS p50,
at_z(centre, spread, 1.28) AS p90
FROM (SELECT *, mean + 0.5 AS centre, (variance + 1 / 12) / (9 * centre ** 2) AS spread FROM ({moments}))"""
