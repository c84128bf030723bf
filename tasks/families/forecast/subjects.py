"""What can be forecast. Each subject is a count of events among a panel of accounts, by segment."""

from dataclasses import dataclass
from typing import NamedTuple

_MONTH = "if(opened_on < DATE '2024-01-01', 'before 2024', strftime(opened_on, '%B'))"
# Small, then tiny. With larger segments the score would hang on one guess at the city's level, and so on luck.
_COHORTS = tuple(f"{_MONTH} || ', ' || {place}" for place in ("neighborhood", "zone"))
_PLACES = ("zone || ', ' || signup_channel", f"zone || ', ' || {_MONTH}")
_BUSY = "(log2(outlook) * 1.5)::INT"


class Rule(NamedTuple):
    """A subject's own rule of thumb, which is fitted as the reference is."""

    words: str
    driver: str
    cell: str


@dataclass(frozen=True)
class Subject:
    """`events` gives each event's `account_id` and `day`. The reference expects events in proportion to `driver`.

    It learns the proportion for each `cell`. Both may use an account's standing, and its `past` events.
    """

    area: str
    purpose: str
    counted: str
    tally: str
    events: str
    segments: tuple[str, ...] = _PLACES
    driver: str = "outlook"
    cell: str = _BUSY
    rule: Rule | None = None
    first_month: int = 6
    highest_level: int = 5


SUBJECTS = (
    Subject(
        "growth",
        "Growth wants to know how each sign-up cohort will hold up.",
        "orders placed, cancelled or not",
        "orders",
        "FROM placed",
        _COHORTS,
    ),
    Subject(
        "marketplace",
        "Operations is planning couriers by customers' home zone.",
        "delivery orders placed that get completed",
        "deliveries",
        "FROM placed WHERE is_delivery AND is_completed",
        driver="outlook * (past + 17) / (orders + 20)",
    ),
    Subject(
        "finance",
        "Finance needs churn by cohort for the plan.",
        "accounts that churn, which is each time that one has placed no order on the 28 days after its last, on the "
        "28th of them; cancelled orders count as placed",
        "churns",
        "SELECT account_id, day + 28 AS day FROM (SELECT DISTINCT account_id, day FROM placed) "
        "QUALIFY coalesce(lead(day) OVER (PARTITION BY account_id ORDER BY day) - day > 28, true)",
        _COHORTS,
        driver="1",
        cell="(least((days_silent - 1) // 14, 2), log2(outlook)::INT)",
        rule=Rule("rolls accounts forward by their fortnights of silence", "1", "least((days_silent - 1) // 14, 2)"),
    ),
    Subject(
        "trust",
        "Support is planning its queues by customers' home zone.",
        "orders placed that draw a complaint, true or false",
        "complaints",
        "FROM placed SEMI JOIN sup_resolutions USING (order_id)",
        driver="outlook * if(past >= 4 AND past > 0.18 * orders, past / (orders + 3), (past + 4) / (orders + 70))",
        cell="greatest(-5, least(log2(outlook)::INT, -3))",
        rule=Rule("applies the usual complaint rate to the last four weeks' orders", "recent_orders", "1"),
    ),
    Subject(
        "finance",
        "Finance is budgeting for members' benefits.",
        "delivery orders placed as a member that get completed",
        "member_deliveries",
        "FROM placed SEMI JOIN mem_order_benefits USING (order_id) WHERE is_completed",
        cell="(is_member, is_leaving, least(log2(outlook)::INT, -3))",
        first_month=9,
    ),
    Subject(
        "accounting",
        "Treasury is planning for cash from the Pass.",
        "membership bills paid, by current members or new ones",
        "pass_bills",
        "SELECT account_id, day_of(occurred_at + INTERVAL 1 HOUR) AS day FROM mem_subscription_events "
        "JOIN mem_subscriptions USING (subscription_id) "
        "WHERE event_type IN ('started', 'trial_converted', 'renewed', 'recovered', 'resumed', 'plan_changed')",
        driver="if(days_to_bill IS NULL, outlook, 1)",
        cell="(is_leaving, coalesce(least(days_to_bill, 42) // 5, -1))",
        first_month=9,
        rule=Rule("bills every member at the usual rate", "is_member::INT", "1"),
        highest_level=3,
    ),
)
