"""Stores' pauses and inspections."""

from fiveboro.tasks.families.metric.subject import Subject
from fiveboro.tasks.families.metric.subjects.shared import STORE_HISTORIES, STORE_JOINS, STORE_TERMS
from fiveboro.tasks.families.metric.terms import WHOLE, Condition, Dimension, Party, mean, percent, total

_MINUTES = "date_diff('second', t.started_local, t.ended_local) / 60"

PAUSES = Subject(
    "pauses",
    "marketplace",
    "mer_store_pauses",
    "store pauses | pauses in stores' order-taking",
    "begun {}",
    "CAST(t.started_local - INTERVAL 4 HOUR AS DATE)",
    3_000,
    joins=STORE_JOINS,
    keys={"store_id": "t.store_id"},
    terms=(
        mean("avg_pause_minutes", _MINUTES, "the average length in minutes (by the wall clock)"),
        Party("store_id", "t.store_id", "store"),
        Dimension(
            "reason",
            "t.reason",
            "reason | reason for pausing",
            "whose reason was {}",
            ("too_busy", "staff_shortage", "tablet_offline"),
            rarity=0.1,
        ),
        *(*STORE_TERMS, *STORE_HISTORIES),
    ),
)

_TOP = Condition("grade_a", "t.grade = 'A'", "that gave an A", about="grade", rarity=0.6)

INSPECTIONS = Subject(
    "inspections",
    "marketplace",
    "mer_inspections",
    "health inspections | inspections",
    "carried out {}",
    "t.inspected_on",
    400,
    joins=STORE_JOINS,
    keys={"store_id": "t.store_id"},
    notes={"filing": "Each counts only for the store that it is filed under."},
    terms=(
        mean("avg_points", "t.score", "the average score | the mean violation points"),
        total("points", "t.score", "the total violation points", WHOLE),
        percent("grade_a_pct", _TOP, "the percentage graded A"),
        Party("store_id", "t.store_id", "store"),
        Dimension("grade", "t.grade", "grade | letter grade", "that gave the grade {}", ("A", "B"), rarity=0.12),
        Dimension("inspection_type", "t.inspection_type", "type of inspection"),
        *STORE_TERMS,
    ),
)

SUBJECTS = (PAUSES, INSPECTIONS)
