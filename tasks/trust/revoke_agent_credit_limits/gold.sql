DELETE FROM desk.credit_limits
WHERE agent_id NOT IN (
    SELECT arg_min(agent_id, occurred_at)
    FROM sup_ticket_events
    WHERE event_type = 'closed'
    GROUP BY ticket_id
    HAVING min(occurred_at) >= TIMESTAMP '2024-06-10 08:00:00' AND min(occurred_at) < TIMESTAMP '2024-06-30 08:00:00'
);

CREATE TEMP TABLE decisions AS
SELECT
    r.agent_id,
    a.team,
    o.account_id,
    r.remedy,
    r.amount,
    CAST((r.resolved_at AT TIME ZONE 'UTC' AT TIME ZONE 'America/New_York') - INTERVAL 4 HOUR AS DATE) AS day
FROM sup_resolutions AS r
JOIN sup_agents AS a ON a.agent_id = r.agent_id
JOIN ord_orders AS o ON o.order_id = r.order_id
WHERE r.resolved_at < TIMESTAMP '2024-06-24 08:00:00';

CREATE TEMP TABLE abusers AS
SELECT agent_id
FROM decisions
WHERE remedy = 'credit' AND team <> 'retention'
GROUP BY agent_id, account_id
HAVING count(*) >= 4;

UPDATE desk.credit_limits
SET weekly_limit = 0, basis = 'revoked'
WHERE agent_id IN (SELECT agent_id FROM abusers);

CREATE TEMP TABLE peer_limits AS
WITH weeks AS (
    SELECT
        agent_id,
        team,
        date_trunc('week', day) AS week,
        sum(CASE WHEN remedy = 'credit' THEN amount ELSE 0 END) AS credits
    FROM decisions
    WHERE day >= DATE '2024-04-01' AND agent_id NOT IN (SELECT agent_id FROM abusers)
    GROUP BY agent_id, team, week
),

ranked AS (
    SELECT
        agent_id,
        team,
        credits,
        row_number() OVER (PARTITION BY team ORDER BY credits, agent_id, week) AS team_place,
        row_number() OVER (PARTITION BY agent_id ORDER BY credits, week) AS own_place,
        (3 * (count(*) OVER (PARTITION BY team) - count(*) OVER (PARTITION BY agent_id)) + 3) // 4 AS wanted
    FROM weeks
),

places AS (
    -- The wanted peer week stands further down the team's list by the agent's own weeks that come before it.
    SELECT agent_id, team, wanted + count(*) FILTER (WHERE team_place - own_place < wanted) AS team_place
    FROM ranked
    GROUP BY agent_id, team, wanted
)

SELECT p.agent_id, r.credits
FROM places AS p
JOIN ranked AS r ON r.team = p.team AND r.team_place = p.team_place;

UPDATE desk.credit_limits AS l
SET weekly_limit = p.credits, basis = 'peers'
FROM peer_limits AS p
WHERE p.agent_id = l.agent_id;
