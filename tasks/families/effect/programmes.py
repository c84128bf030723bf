"""What can be asked the effect of, how the world is re-run without it, and how the reference estimates it."""

from dataclasses import dataclass

from fiveboro.generator.what_if import interventions
from fiveboro.generator.what_if.interventions import Intervention, levers


@dataclass(frozen=True)
class Programme:
    """`occasions` gives each `account_id` and `day` on which it could have struck, and whether it `is_treated`.

    The reference sets treated occasions against others of accounts that had ordered as much, by the orders from
    `lags[0]` to `lags[1]` days later. Each treated one also adds `direct` orders by itself.
    """

    name: str
    area: str
    purpose: str
    without: str
    intervention: Intervention
    occasions: str
    lags: tuple[int, int] = (1, 28)
    direct: int = 0
    is_common: bool = False


_SENT = """SELECT account_id, day_of(sent_at) AS day, true AS is_sent FROM mkt_messages
        LEFT JOIN mkt_promotions USING (promotion_id) WHERE promotion_type IS {} DISTINCT FROM 'winback'"""
_WEEKLY = """(SELECT account_id, min(day) AS since FROM placed GROUP BY ALL)
    JOIN (SELECT calendar_date AS day FROM ref_calendar_days WHERE isodow(day) = {}) ON day > since"""

PROGRAMMES = (
    Programme(
        "messages",
        "growth",
        "Marketing claims every order that follows a message.",
        "no marketing message had been sent, other than win-back offers",
        levers(message_volume=0),
        f"""SELECT account_id, day, is_sent IS NOT NULL AS is_treated FROM {_WEEKLY.format(4)}
    LEFT JOIN ({_SENT.format("")}) USING (account_id, day)
    UNION ALL SELECT account_id, day, NULL FROM ({_SENT.format("")}) WHERE isodow(day) <> 4""",
        (0, 2),
        is_common=True,
    ),
    Programme(
        "winback",
        "finance",
        "Finance doubts that win-back offers pay.",
        "no win-back offer had been sent",
        levers(winback_offer=0),
        f"""SELECT account_id, day, is_sent IS NOT NULL AS is_treated FROM {_WEEKLY.format(2)}
    LEFT JOIN ({_SENT.format("NOT")}) USING (account_id, day)
    ANTI JOIN (SELECT account_id, unnest(generate_series(day, day + 20, INTERVAL 1 DAY))::DATE AS day FROM placed)
        USING (account_id, day)""",
        is_common=True,
    ),
    Programme(
        "cancellations",
        "marketplace",
        "Operations wants to know what a failed order does to a customer.",
        "no order had been cancelled",
        interventions.no_cancellations,
        "SELECT account_id, day, NOT is_completed AS is_treated FROM placed",
    ),
    Programme(
        "joining",
        "accounting",
        "The controller asks what the Pass brings in, besides its fees.",
        "nobody had started a Pass subscription, though those already running went on",
        interventions.no_joining,
        """SELECT DISTINCT account_id, day, day IS NOT DISTINCT FROM joined_on AS is_treated FROM placed
    LEFT JOIN (SELECT account_id, min(day_of(created_at)) AS joined_on FROM mem_subscriptions GROUP BY ALL)
        USING (account_id)
    WHERE day <= coalesce(joined_on, day)
    UNION ALL SELECT account_id, day_of(created_at), NULL FROM mem_subscriptions WHERE origin = 'rejoined'""",
    ),
    Programme(
        "gate",
        "trust",
        "Risk is asked what its checkout gate costs in trade.",
        "the gate had blocked no checkout",
        levers(gate_score=1_000),
        "SELECT account_id, day_of(quoted_at) AS day, is_blocked AS is_treated "
        "FROM ord_quotes WHERE gate_score IS NOT NULL",
        direct=-1,
    ),
    Programme(
        "mishaps",
        "trust",
        "Support wants to know what bad orders cost us later.",
        "no food had really been missing, wrong, poor or lost",
        interventions.no_mishaps,
        """SELECT account_id, day, topic IS NOT NULL AS is_treated FROM placed LEFT JOIN (
        SELECT r.order_id, topic FROM sup_resolutions AS r JOIN sup_tickets USING (ticket_id) WHERE topic <> 'late'
    ) USING (order_id) WHERE is_completed""",
    ),
)
