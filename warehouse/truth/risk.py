"""What the risk team saw and did, beside what was so."""

from fiveboro.warehouse.schema.table import Code, Date, Flag, Int, Text, Utc, table
from fiveboro.warehouse.tables.risk import SUBJECT_ID, SUBJECT_TYPE

SCORES = table(
    "order_scores",
    "an order's score from a model",
    key="order_id model_version",
    recorded="scored_at",
    order_id=Int("The order"),
    model_version=Int("The model"),
    score=Int("The score"),
    is_primary=Flag("Whether rules used it"),
    is_hijacked=Flag("Whether a thief placed the order from another person's account"),
    scored_at=Utc("When it was scored"),
)

HITS = table(
    "rule_hits",
    "a rule firing",
    key="hit_id",
    recorded="fired_at",
    hit_id=Int("The hit"),
    order_id=Int("The order"),
    account_id=Int("Its account"),
    day=Date("Its business day"),
    rule=Text("The rule's name"),
    mode=Code("The rule's mode that day", "live shadow"),
    threshold=Int("Its threshold that day"),
    observed=Int("The order's measure"),
    fired_at=Utc("When it fired"),
)

INVESTIGATIONS = table(
    "investigations",
    "a case",
    key="case_id",
    recorded="opened_at",
    case_id=Int("The case"),
    subject_type=SUBJECT_TYPE,
    subject_id=SUBJECT_ID,
    is_guilty=Flag("Whether that party really runs a scheme"),
    source=Text("What prompted it"),
    hit_id=Int("The hit", null="unless one prompted it"),
    priority=Text("How urgent it looked"),
    opened_at=Utc("When it was opened"),
    decision=Code("The decision", "no_action warning suspension deactivation", known_at="decided_at"),
    decided_at=Utc("When it was decided", known_at="decided_at"),
)

ENFORCEMENTS = table(
    "enforcements",
    "an enforcement and its appeal",
    key="enforcement_id",
    recorded="enforced_at",
    enforcement_id=Int("The enforcement"),
    case_id=Int("The case", null="with none"),
    subject_type=SUBJECT_TYPE,
    subject_id=SUBJECT_ID,
    action=Code("What was done", "warning suspension deactivation"),
    reason=Text("Why"),
    enforced_at=Utc("When it took effect"),
    appeal_outcome=Code("The appeal's outcome", "granted denied", null="with none", known_at="appeal_decided_at"),
    appeal_decided_at=Utc("When that was decided", null="with none", known_at="appeal_decided_at"),
    appeal_filed_at=Utc("When it was filed", null="with none", known_at="appeal_decided_at"),
)

IDENTITY_CHECKS = table(
    "identity_checks",
    "a courier's selfie",
    key="check_id",
    recorded="checked_at",
    check_id=Int("The check"),
    courier_id=Int("The courier"),
    is_renter=Flag("Whether the account is rented out on some days"),
    attempt_number=Int("From 1"),
    similarity=Int("The match, from 0 to 100"),
    result=Code("The result", "passed failed"),
    checked_at=Utc("When it was taken"),
)

RULE_VERSIONS = table(
    "fraud_rule_versions",
    "a rule's terms from a business day",
    key="version_id",
    recorded="recorded_at",
    version_id=Int("The version"),
    name=Text("The rule"),
    comparison=Text("How the measure is held against the threshold"),
    effective_from=Date("Its first business day"),
    threshold=Int("The threshold"),
    mode=Code("Its mode", "live shadow off"),
    recorded_at=Utc("When it was entered"),
)

PARTIES = table(
    "investigated_parties",
    "a party in a case",
    key="case_id subject_type subject_id",
    recorded="added_at",
    case_id=Int("The case"),
    subject_type=SUBJECT_TYPE,
    subject_id=SUBJECT_ID,
    involvement=Code("Its part in the case", "primary linked"),
    added_at=Utc("When it was added"),
)

STEPS = table(
    "investigation_steps",
    "a step in a case",
    key="event_id",
    recorded="occurred_at",
    event_id=Int("The step"),
    case_id=Int("The case"),
    event_type=Code("What was done", "assigned evidence_reviewed subject_contacted decided"),
    employee_id=Int("The analyst"),
    occurred_at=Utc("When"),
)
