"""Support's tickets."""

from fiveboro.tasks.families.metric.subject import Subject, business_day
from fiveboro.tasks.families.metric.terms import Condition, Dimension, mean, percent, total

_JOINS = {
    "events": """JOIN (
    SELECT
        ticket_id,
        min(occurred_at) FILTER (WHERE event_type = 'assigned') AS assigned_at,
        min(occurred_at) FILTER (WHERE event_type = 'closed') AS closed_at,
        bool_or(event_type = 'reopened') AS is_reopened,
        bool_or(event_type = 'transferred') AS is_transferred
    FROM sup_ticket_events
    GROUP BY ticket_id
) AS events ON events.ticket_id = t.ticket_id""",
    "target": "ASOF JOIN sup_sla_policies AS target ON target.channel = t.channel AND {day} >= target.effective_from",
    "survey": "LEFT JOIN sup_surveys AS survey ON survey.ticket_id = t.ticket_id",
    "resolution": "LEFT JOIN sup_resolutions AS resolution ON resolution.ticket_id = t.ticket_id",
}
_WAIT = "date_diff('second', t.opened_at, events.assigned_at)"
_CLOSED = Condition("closed", "events.closed_at IS NOT NULL", "that have been closed at least once")
_SURVEYED = Condition(
    "surveyed", "survey.score IS NOT NULL", "that have an answered survey", about="requester_type topic", rarity=0.15
)
_RESOLVED = Condition(
    "resolved", "resolution.remedy IS NOT NULL", "that have a resolution", about="requester_type topic", rarity=0.3
)
_SATISFIED = Condition("satisfied", "survey.score >= 4", "", rarity=0.3, needs=(_SURVEYED,))
_REOPENED = Condition("reopened", "events.is_reopened", "that were reopened", rarity=0.02, needs=(_CLOSED,))
_TRANSFERRED = Condition("transferred", "events.is_transferred", "that were transferred", rarity=0.03, needs=(_CLOSED,))
_PROMPT = Condition(
    "prompt", f"{_WAIT} <= target.wait_target_seconds", "whose wait was within target", rarity=0.2, needs=(_CLOSED,)
)
_TOPICS = ("late", "missing_item", "wrong_item", "food_quality", "order_status")

TICKETS = Subject(
    "tickets",
    "trust",
    "sup_tickets",
    "support tickets | tickets",
    "opened {}",
    business_day("t.opened_at"),
    24_000,
    joins=_JOINS,
    notes={"internal": "Internal accounts' tickets count."},
    terms=(
        mean("avg_wait_seconds", _WAIT, "the average wait in seconds", needs=(_CLOSED,)),
        mean(
            "avg_close_minutes",
            "date_diff('second', t.opened_at, events.closed_at) / 60",
            "the average time to close in minutes",
            needs=(_CLOSED,),
        ),
        mean("avg_survey_score", "survey.score", "the average survey score", needs=(_SURVEYED,)),
        total(
            "granted",
            "coalesce(resolution.amount, 0)",
            "the refunds and credits granted",
            about="remedy",
            rarity=0.5,
            needs=(_RESOLVED,),
        ),
        percent("satisfaction_pct", _SATISFIED, "satisfaction"),
        percent("reopen_pct", _REOPENED, "the reopen rate"),
        percent("transfer_pct", _TRANSFERRED, "the percentage transferred"),
        percent("within_target_pct", _PROMPT, "the percentage whose wait was within target"),
        Dimension(
            "channel",
            "t.channel",
            "channel | support channel",
            "that came by {}",
            ("chat", "phone", "email"),
            rarity=0.1,
        ),
        Dimension("topic", "t.topic", "topic", "whose topic is {}", _TOPICS, rarity=0.02),
        Dimension(
            "requester_type",
            "t.requester_type",
            "type of requester",
            "whose requester is of the type {}",
            ("account", "courier", "store"),
            about="topic",
            rarity=0.05,
        ),
        Dimension(
            "remedy",
            "resolution.remedy",
            "remedy",
            "whose remedy was a {}",
            ("refund", "credit"),
            rarity=0.25,
            needs=(_RESOLVED,),
        ),
        *(_REOPENED, _TRANSFERRED, _PROMPT),
    ),
)

SUBJECTS = (TICKETS,)
