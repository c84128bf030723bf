"""The reference, which weighs its chance of being right against the costs, and the rules of thumb."""

from itertools import combinations

from fiveboro.tasks.families.fraud.question import ORDER_DOLLARS, WEEKS, Question
from fiveboro.tasks.families.fraud.signals import signals_sql


def judged_of(question: Question) -> str:
    """Makes `judged`: the signals, with the `gain` that the reference expects from a stop."""
    chances = ",\n".join(
        f"{each.chance} AS chance_{nth}, {each.trace} AS trace_{nth}" for nth, each in enumerate(question.schemes)
    )
    saved = " + ".join(f"chance_{nth} * {each.dollars} * {each.times}" for nth, each in enumerate(question.schemes))
    guilty = ", ".join(f"chance_{nth}" for nth in range(len(question.schemes)))
    return f"""{signals_sql(question.start)}
CREATE OR REPLACE TEMP TABLE judged AS
SELECT *, round({saved} - (1 - greatest({guilty})) * {ORDER_DOLLARS} * expected - {question.review_dollars}, 2) AS gain
FROM (SELECT *, 0.9 * pace * active * {7 * WEEKS} AS expected, {chances} FROM signals);
"""


def reference_of(question: Question) -> str:
    return (
        f"{judged_of(question)}\nSELECT account_id FROM judged SEMI JOIN desk.panel USING (account_id) WHERE gain > 0"
    )


def rules_of_thumb(question: Question) -> dict[str, str]:
    scripts = {
        "stops nobody": "SELECT account_id FROM desk.panel LIMIT 0",
        "stops everybody": "SELECT account_id FROM desk.panel",
        "stops one in a hundred by lot": "SELECT account_id FROM desk.panel WHERE hash(account_id) % 100 = 0",
        "stops whoever hit the risk rules three times": "SELECT account_id FROM risk_rule_hits JOIN ord_orders USING "
        "(order_id) SEMI JOIN desk.panel USING (account_id) GROUP BY ALL HAVING count(*) >= 3",
    }
    for count in sorted({1, len(question.schemes)}):
        for schemes in combinations(question.schemes, count):
            rule = " OR ".join(f"({each.rule})" for each in schemes)
            scripts[f"stops those who {', or '.join(each.rule_in_words for each in schemes)}"] = (
                f"{signals_sql(question.start)}\n"
                f"SELECT account_id FROM signals SEMI JOIN desk.panel USING (account_id) WHERE {rule}"
            )
    return scripts
