"""What can be done for an account, what it costs, and how the reference judges it from the tables."""

from dataclasses import dataclass

from fiveboro.generator.what_if import interventions
from fiveboro.generator.what_if.interventions import Intervention, levers

# The terms of an objective: dollars for each of a tally, and the words for one.
TERMS = {
    "completed_orders": (5.0, "completed order"),
    "redemptions": (-4.0, "completed order with a win-back discount"),
    "messages": (-0.5, "marketing message other than a win-back offer"),
    "unsubscribes": (-3.0, "unsubscribe"),
    "member_deliveries": (-0.5, "completed delivery to a member"),
    "pass_bills": (10.0, "Pass bill paid"),
    "complaints": (-12.0, "complaint"),
    "stolen_orders": (-40.0, "completed order on a stolen card"),
}
TIGHT_GATE = 300


@dataclass(frozen=True)
class Action:
    """`evidence` makes a table named for the action, with each account's `gain` before the price and its `sign`.

    It may read `now`, with each account's standing and `expected` orders, and the macros `start()` and `days()`.
    The rule of thumb goes by the `sign`.
    """

    name: str
    does: str
    cents: int
    intervention: Intervention
    terms: tuple[str, ...]
    rule: str
    evidence: str
    cents_an_order: int = 0

    @property
    def in_words(self) -> str:
        running = f", then ${self.cents_an_order / 100:.2f} for each completed order," * bool(self.cents_an_order)
        return f"'{self.name}' costs ${self.cents / 100:.2f} up front{running} and {self.does}."


OFFER = Action(
    "offer",
    "gives it the usual win-back offer, good for the first 14 days",
    50,
    interventions.winback_offer,
    ("redemptions",),
    "have been silent for three weeks and used to order most",
    """
    WITH offers AS (
        SELECT account_id, day_of(sent_at) AS day FROM mkt_messages JOIN mkt_promotions USING (promotion_id)
        WHERE promotion_type = 'winback' AND day < start() - 28
    ),
    -- Regulars who had long been silent are surely lost, so all their orders after an offer are its doing.
    around AS (
        SELECT
            o.account_id, o.day, count(*) FILTER (p.day <= o.day) AS earlier, o.day - max(p.day) FILTER (p.day <= o.day) AS quiet,
            count(*) FILTER (p.day - o.day BETWEEN 1 AND 14) > 0 AS is_back,
            count(*) FILTER (p.day - o.day BETWEEN 15 AND 28) AS later
        FROM offers AS o JOIN placed AS p USING (account_id) GROUP BY o.account_id, o.day
    ),
    lost AS (
        SELECT avg(is_back::INT) AS returns FROM around WHERE earlier >= 8 AND quiet >= 35
    ),
    staying AS (
        SELECT sum(later) / sum(earlier / (day - DATE '2023-12-31' - quiet) * 14) AS share FROM around
        WHERE earlier >= 8 AND quiet >= 35 AND is_back
    )
    SELECT
        account_id, (days_silent >= 21)::INT * orders AS sign,
        (1 - active) * least(returns, 0.35) * (1 + 5 * greatest(share, 0.3) * (0.045 + 0.3 * sure_pace) * (days() - 7))
            - active * (0.8 + 70 * sure_pace) AS gain
    FROM (SELECT *, least(1, outlook / pace) AS active, pace * orders / (orders + 3) AS sure_pace FROM now), lost, staying""",
)

_MESSAGES = """
    WITH sent AS (
        SELECT account_id, day_of(sent_at) AS day, message_id FROM mkt_messages SEMI JOIN studied USING (account_id)
        LEFT JOIN mkt_promotions USING (promotion_id) WHERE promotion_type IS DISTINCT FROM 'winback'
    ),
    -- A message's day and the next are set against the same weekdays a week later.
    effect AS (
        SELECT count(*) FILTER (p.day - s.day IN (0, 1)) / count(*) FILTER (p.day - s.day IN (7, 8)) * 2 - 2 AS days_worth
        FROM sent AS s JOIN placed AS p USING (account_id) WHERE s.day < start() - 9 AND p.day - s.day BETWEEN 0 AND 8
    ),
    leaving AS (
        SELECT count_if(event_type = 'unsubscribe') / (SELECT count(*) FROM mkt_messages) AS chance FROM mkt_message_events
    ),
    reach AS (
        SELECT account_id, sum(is_granted::INT * share) AS reach
        FROM (SELECT account_id, channel, arg_max(is_granted, (recorded_at, consent_id)) AS is_granted FROM cust_consents GROUP BY ALL)
        JOIN (SELECT channel, count(*) / sum(count(*)) OVER () AS share FROM mkt_messages GROUP BY ALL) USING (channel)
        GROUP BY ALL
    ),
    lately AS (SELECT account_id, count(*) AS messages FROM sent WHERE day >= start() - 56 GROUP BY ALL)
    SELECT
        account_id, {sign} AS sign,
        {share} * (coalesce(messages, 0) + 4 * coalesce(reach, 0)) / 84 * days()
            * (5 * {worth} * days_worth * expected / days() - 0.5 - 3 * chance) AS gain
    FROM now LEFT JOIN lately USING (account_id) LEFT JOIN reach USING (account_id), effect, leaving"""

MESSAGES = Action(
    "messages",
    "doubles its daily chance of a marketing message",
    50,
    levers(message_volume=200),
    ("messages", "unsubscribes"),
    "got the most messages lately",
    _MESSAGES.format(sign="coalesce(messages, 0)", share=0.9, worth="1.3 / (1 + expected / 50)"),
)

MUTE = Action(
    "mute",
    "stops its marketing messages, though not its win-back offers",
    50,
    levers(message_volume=0),
    ("messages", "unsubscribes"),
    "have been silent longest",
    _MESSAGES.format(sign="days_silent", share=-0.85, worth=1.45),
)

PASS = Action(
    "free_pass",
    "makes it a member throughout, with no bills",
    600,
    interventions.free_pass,
    ("member_deliveries", "pass_bills"),
    "are not members and ordered most lately",
    """
    WITH joins AS (
        SELECT account_id, day_of(created_at) AS day FROM mem_subscriptions WHERE origin <> 'carried_over'
    ),
    -- Order days on which an account joined are set against those of accounts that had ordered as much and never had.
    occasions AS (
        SELECT
            account_id, day, day = joined_on AS is_join,
            (2 * log2(count(*) OVER (PARTITION BY account_id ORDER BY day RANGE 56 PRECEDING)))::INT AS busy,
            count(*) OVER (PARTITION BY account_id ORDER BY day RANGE BETWEEN 1 FOLLOWING AND 42 FOLLOWING) AS later
        FROM placed LEFT JOIN (SELECT account_id, min(day_of(created_at)) AS joined_on FROM mem_subscriptions GROUP BY ALL)
            USING (account_id)
        QUALIFY day <= coalesce(joined_on, day) AND day BETWEEN DATE '2024-02-15' AND start() - 43
            AND row_number() OVER (PARTITION BY account_id ORDER BY day) > 1
    ),
    usual AS (SELECT busy, avg(later) AS usual FROM occasions WHERE is_join IS NOT true GROUP BY ALL),
    effect AS (SELECT sum(later) / sum(usual) - 1 AS lift FROM occasions JOIN usual USING (busy) WHERE is_join),
    joining AS (SELECT (SELECT count(*) FROM joins SEMI JOIN studied USING (account_id)) / count(*) AS chance FROM placed),
    habits AS (SELECT account_id, (count_if(is_delivery) + 9) / (count(*) + 10) AS share FROM placed GROUP BY ALL)
    SELECT
        account_id, (NOT is_member)::INT * recent_orders AS sign,
        -- Members also lapse less, which matters most for those who order least.
        if(is_member, -10, expected * (5 * greatest(lift, 0.25) * (0.8 + 9 / (14 + expected)) - share / 2 - 20 * chance)) AS gain
    FROM now JOIN habits USING (account_id), effect, joining""",
)

CHECKS = Action(
    "checks",
    "has its orders checked and sealed, so that no food really is missing, wrong, poor or lost",
    500,
    interventions.no_mishaps,
    ("complaints",),
    "complained most",
    """
    WITH told AS (
        FROM placed LEFT JOIN (
            SELECT r.order_id, topic FROM sup_resolutions AS r JOIN sup_tickets USING (ticket_id) WHERE topic <> 'late'
        ) USING (order_id)
    ),
    claims AS (
        SELECT
            account_id, count(*) AS tries, count(topic) AS claims,
            count_if(topic IN ('wrong_item', 'food_quality')) AS unfaked
        FROM told GROUP BY ALL
    ),
    -- Liars say that food was missing or never came, so the other complaints show who really is let down.
    usual AS (SELECT sum(claims) / sum(tries) AS rate, sum(unfaked) / sum(tries) AS unfaked_rate FROM claims),
    kitchens AS (SELECT store_id, (count(topic) + 10) / (count(*) * any_value(rate) + 10) AS slips FROM told, usual GROUP BY ALL),
    mixes AS (
        SELECT account_id, (sum(slips * exp((day - start()) / 60)) + 2) / (sum(exp((day - start()) / 60)) + 2) AS slips
        FROM placed JOIN kitchens USING (store_id) GROUP BY ALL
    )
    SELECT
        account_id, claims AS sign,
        -- A complaint is taken to cost a quarter more, in the orders that it puts off.
        expected * (15 * rate * slips * greatest(1, (coalesce(unfaked, 0) + 1) / (tries * unfaked_rate + 3) * 1.3)) AS gain
    FROM now JOIN claims USING (account_id) JOIN mixes USING (account_id), usual""",
)

TRUST = Action(
    "trust",
    "lets it past the gate, whatever its score",
    25,
    levers(gate_score=1_000),
    ("stolen_orders",),
    "most often scored over the new mark",
    f"""
    WITH scores AS (
        SELECT account_id, gate_score, ln((gate_score + 0.5) / (999.5 - gate_score)) AS odds
        FROM ord_quotes SEMI JOIN studied USING (account_id) WHERE gate_score IS NOT NULL
    ),
    accounts AS (
        SELECT account_id, count(*) AS tries, avg(odds) AS own, var_samp(odds) AS within,
            count_if(gate_score >= {TIGHT_GATE}) AS over_mark
        FROM scores GROUP BY ALL
    ),
    usual AS (
        SELECT avg(own) AS mean, avg(within) AS noise, var_samp(own) - avg(within / tries) AS spread
        FROM accounts WHERE tries >= 10
    ),
    sample AS (SELECT arg_max(value, effective_from) / 100 AS share FROM ref_policy_parameters WHERE parameter = 'gate_sample')
    SELECT
        account_id, over_mark AS sign,
        -- A block loses its order, and is taken to lose a fifth of those to come.
        (days_known > 21)::INT * expected * 5 * (1 + expected / 10) * (1 - share) / (1 + exp(1.8 / sqrt(noise) * (
            ln({TIGHT_GATE} / (1000 - {TIGHT_GATE})) - mean - (own - mean) * spread / (spread + noise / tries)
        ))) - 0.4 * expected AS gain
    FROM now JOIN accounts USING (account_id), usual, sample""",
    cents_an_order=40,
)
