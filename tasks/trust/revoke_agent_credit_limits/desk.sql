CREATE TABLE desk.credit_limits (
    agent_id BIGINT,
    weekly_limit DECIMAL(18,2),
    basis VARCHAR
);

INSERT INTO desk.credit_limits
SELECT agent_id, 100.00 AS weekly_limit, 'flat' AS basis
FROM sup_agents;
