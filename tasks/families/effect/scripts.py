"""The reference, which compares like occasions, and the comparisons that a careless analyst makes."""

from fiveboro.tasks.families.effect.programmes import Programme
from fiveboro.tasks.families.effect.question import DAYS, Question
from fiveboro.tasks.simulated.study import STUDY, day

# Each account's orders so far, and the same with the older ones fading as marketing's view of them does.
_RUNNING = """
CREATE OR REPLACE TEMP TABLE running AS
SELECT
    account_id, day, sum(count(*)) OVER so_far AS orders,
    sum(count(*) * exp((day - DATE '2024-01-01') / 45)) OVER so_far AS weight
FROM placed GROUP BY account_id, day WINDOW so_far AS (PARTITION BY account_id ORDER BY day);
"""


def estimates_of(question: Question) -> str:
    """Makes a table named for each programme, with each account's `effect` and that estimate's `error`."""
    return STUDY + _RUNNING + "".join(_estimated(each, question) for each in question.programmes)


def reference_of(question: Question) -> str:
    sums = (
        f"SELECT '{each.name}' AS programme, segment, coalesce(sum(effect), 0) AS estimate, "
        f"coalesce(sqrt(sum(error) ** 2 + (0.15 * estimate) ** 2 + sum(effect ** 2) / 2), 0) AS error "
        f"FROM desk.panel LEFT JOIN {each.name} USING (account_id) GROUP BY segment"
        for each in question.programmes
    )
    return estimates_of(question) + _intervals(" UNION ALL ".join(sums))


def rules_of_thumb(question: Question) -> dict[str, str]:
    window = f"day BETWEEN {day(question.start)} AND {day(question.start)} + {DAYS - 1}"

    def guessing(effect: str) -> str:
        guesses = (
            f"""SELECT '{each.name}' AS programme, segment, coalesce({effect}, 0) AS estimate,
        abs(estimate) / 2 AS error
    FROM desk.panel
    LEFT JOIN (SELECT account_id, count(*) AS made FROM placed WHERE {window} GROUP BY ALL) USING (account_id)
    LEFT JOIN (
        SELECT account_id, count(*) AS times FROM ({each.occasions}) WHERE is_treated IS NOT false AND {window}
        GROUP BY ALL
    ) USING (account_id) GROUP BY segment"""
            for each in question.programmes
        )
        return STUDY + _intervals("\n    UNION ALL ".join(guesses))

    return {
        "says that nothing had any effect": guessing("0"),
        "compares the accounts that it reached with the others": guessing(
            "sum(made) FILTER (times > 0) - count(times) * avg(coalesce(made, 0)) FILTER (times IS NULL)"
        ),
        "credits it with an order each time": guessing("sum(times)"),
    }


def _estimated(programme: Programme, question: Question) -> str:
    """An occasion whose `is_treated` is NULL was treated, and is counted but not learnt from."""
    first, last = programme.lags
    return f"""
CREATE OR REPLACE TEMP TABLE {programme.name} AS
WITH occasions AS (
    SELECT *, day + {first - 1} AS eve, day + {last} AS until FROM ({programme.occasions})
    SEMI JOIN studied USING (account_id)
),
followed AS (
    SELECT
        o.account_id, o.day, is_treated, b.orders - a.orders AS later,
        ((2 * log2(a.weight / exp((o.day - DATE '2024-01-01') / 45)))::INT, log2(a.orders)::INT,
            log2(o.day - a.day + 1)::INT // 2) AS cell
    FROM occasions AS o
    ASOF JOIN running AS a ON a.account_id = o.account_id AND a.day <= eve
    ASOF JOIN running AS b ON b.account_id = o.account_id AND b.day <= until
),
learnt AS (FROM followed WHERE day BETWEEN DATE '2024-02-15' AND DATE '2024-12-31' - {last}),
usual AS (SELECT cell, avg(later) AS usual FROM learnt WHERE NOT is_treated GROUP BY ALL),
effect AS (
    SELECT sum(later) / sum(usual) - 1 AS lift, sqrt(sum((later - usual) ** 2)) / sum(usual) AS doubt
    FROM learnt JOIN usual USING (cell) WHERE is_treated
)
SELECT account_id, sum(lift * usual + {programme.direct}) AS effect, sum(doubt * usual) AS error
FROM followed JOIN usual USING (cell), effect
WHERE is_treated IS NOT false AND day BETWEEN {day(question.start)} AND {day(question.start)} + {DAYS - 1} GROUP BY ALL;
"""


def _intervals(estimates: str) -> str:
    return f"""
SELECT programme, segment, round(estimate - 1.28 * error, 2) AS low, round(estimate, 2) AS estimate,
    round(estimate + 1.28 * error, 2) AS high
FROM ({estimates})"""
