"""A free Pass brings orders, and forgoes the bills of those who would have paid."""

from fiveboro.generator.what_if import interventions
from fiveboro.tasks.families.decision.action import Action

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
        FROM placed LEFT JOIN (SELECT account_id, min(day_of(created_at)) AS joined_on FROM mem_subscriptions
            GROUP BY ALL)
            USING (account_id)
        QUALIFY day <= coalesce(joined_on, day) AND day BETWEEN DATE '2024-02-15' AND start() - 43
            AND row_number() OVER (PARTITION BY account_id ORDER BY day) > 1
    ),
    usual AS (SELECT busy, avg(later) AS usual FROM occasions WHERE is_join IS NOT true GROUP BY ALL),
    effect AS (SELECT sum(later) / sum(usual) - 1 AS lift FROM occasions JOIN usual USING (busy) WHERE is_join),
    joining AS (SELECT (SELECT count(*) FROM joins SEMI JOIN studied USING (account_id)) / count(*) AS chance
        FROM placed),
    habits AS (SELECT account_id, (count_if(is_delivery) + 9) / (count(*) + 10) AS share FROM placed GROUP BY ALL)
    SELECT
        account_id, (NOT is_member)::INT * recent_orders AS sign,
        -- Members also lapse less, which matters most for those who order least.
        if(is_member, -10, expected
            * (5 * greatest(lift, 0.25) * (0.8 + 9 / (14 + expected)) - share / 2 - 20 * chance)) AS gain
    FROM now JOIN habits USING (account_id), effect, joining""",
)
