"""A message costs the same for everyone, and brings most from those who order most."""

from fiveboro.generator.what_if.interventions import levers
from fiveboro.tasks.families.decision.action import Action

_MESSAGES = """
    WITH sent AS (
        SELECT account_id, day_of(sent_at) AS day, message_id FROM mkt_messages SEMI JOIN studied USING (account_id)
        LEFT JOIN mkt_promotions USING (promotion_id) WHERE promotion_type IS DISTINCT FROM 'winback'
    ),
    -- A message's day and the next are set against the same weekdays a week later.
    effect AS (
        SELECT count(*) FILTER (p.day - s.day IN (0, 1)) / count(*) FILTER (p.day - s.day IN (7, 8)) * 2 - 2
            AS days_worth
        FROM sent AS s JOIN placed AS p USING (account_id) WHERE s.day < start() - 9 AND p.day - s.day BETWEEN 0 AND 8
    ),
    leaving AS (
        SELECT count_if(event_type = 'unsubscribe') / (SELECT count(*) FROM mkt_messages) AS chance
        FROM mkt_message_events
    ),
    reach AS (
        SELECT account_id, sum(is_granted::INT * share) AS reach
        FROM (SELECT account_id, channel, arg_max(is_granted, (recorded_at, consent_id)) AS is_granted
            FROM cust_consents GROUP BY ALL)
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
