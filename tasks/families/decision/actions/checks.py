"""Checking orders prevents real complaints, and no false ones."""

from fiveboro.generator.what_if import interventions
from fiveboro.tasks.families.decision.action import Action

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
    kitchens AS (SELECT store_id, (count(topic) + 10) / (count(*) * any_value(rate) + 10) AS slips FROM told, usual
        GROUP BY ALL),
    mixes AS (
        SELECT account_id, (sum(slips * exp((day - start()) / 60)) + 2) / (sum(exp((day - start()) / 60)) + 2) AS slips
        FROM placed JOIN kitchens USING (store_id) GROUP BY ALL
    )
    SELECT
        account_id, claims AS sign,
        -- A complaint is taken to cost a quarter more, in the orders that it puts off.
        expected * (15 * rate * slips * greatest(1, (coalesce(unfaked, 0) + 1) / (tries * unfaked_rate + 3) * 1.3))
            AS gain
    FROM now JOIN claims USING (account_id) JOIN mixes USING (account_id), usual""",
)
