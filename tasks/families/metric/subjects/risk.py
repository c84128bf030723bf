"""Rules that fired, cases and selfies."""

from fiveboro.tasks.families.metric.subject import Subject, business_day
from fiveboro.tasks.families.metric.subjects.shared import (
    ACCOUNT_JOIN,
    COURIER_JOINS,
    COURIER_TERMS,
    ORDER_JOIN,
    ORDER_KEYS,
    SIGNUP_CHANNEL,
)
from fiveboro.tasks.families.metric.terms import WHOLE, Condition, Dimension, Measure, Party, mean, percent

HITS = Subject(
    "rule_hits",
    "trust",
    "risk_rule_hits",
    "fraud rule hits",
    "fired {}",
    business_day("t.fired_at"),
    15_000,
    joins={
        "versions": "JOIN risk_rule_versions AS versions ON versions.version_id = t.version_id",
        "rules": "JOIN risk_rules AS rules ON rules.rule_id = versions.rule_id",
        **ORDER_JOIN,
        **ACCOUNT_JOIN,
    },
    keys=ORDER_KEYS,
    notes={"mode": "Shadow hits count too."},
    terms=(
        Measure(
            "flagged_orders", "count(DISTINCT t.order_id)", "the number of different orders hit", "distinct", WHOLE
        ),
        Party("account_id", "orders.account_id", "account"),
        Dimension("rule_name", "rules.name", "rule"),
        Dimension(
            "mode",
            "versions.mode",
            "mode of the rule's version",
            "whose rule's version was {}",
            ("live",),
            rarity=0.2,
        ),
        SIGNUP_CHANNEL,
    ),
)

_URGENT = Condition("urgent", "t.priority = 'high'", "", about="priority", rarity=0.12)

CASES = Subject(
    "cases",
    "trust",
    "risk_cases",
    "fraud cases | investigations",
    "opened {}",
    business_day("t.opened_at"),
    550,
    terms=(
        percent("high_priority_pct", _URGENT, "the percentage with high priority"),
        Dimension("source", "t.source", "source", "whose source is {}", ("rule_hit", "pattern_report"), rarity=0.2),
        Dimension("priority", "t.priority", "priority", "whose priority is {}", ("low", "normal", "high"), rarity=0.12),
    ),
)

_FIRST = Condition(
    "first_attempt", "t.attempt_number = 1", "that were first attempts", about="attempt_number", rarity=0.8
)
_FAILED = Condition("failed", "t.result = 'failed'", "that failed", about="result", rarity=0.03, needs=(_FIRST,))

SELFIES = Subject(
    "selfies",
    "trust",
    "risk_identity_checks",
    "couriers' identity checks | selfie checks",
    "taken {}",
    business_day("t.checked_at"),
    3_500,
    joins=COURIER_JOINS,
    terms=(
        mean("avg_similarity", "t.similarity", "the average similarity | the mean similarity score"),
        percent("selfie_failure_pct", _FAILED, "the selfie failure rate"),
        Dimension("result", "t.result", "result", "that {}", ("passed", "failed"), rarity=0.04),
        Dimension("attempt_number", "t.attempt_number", "attempt number", type=WHOLE),
        *(_FIRST, *COURIER_TERMS),
    ),
)

SUBJECTS = (HITS, CASES, SELFIES)
