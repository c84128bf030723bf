"""A win-back offer pays only for those who are really lost."""

from fiveboro.generator.what_if import interventions
from fiveboro.tasks.families.decision.action import Action

OFFER = Action(
    "offer",
    "puts the usual win-back offer in its app, which needs no consent, for one use in the first 14 days",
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
            o.account_id, o.day, count(*) FILTER (p.day <= o.day) AS earlier,
            o.day - max(p.day) FILTER (p.day <= o.day) AS quiet,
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
    FROM (SELECT *, pace * orders / (orders + 3) AS sure_pace FROM now), lost, staying""",
)
