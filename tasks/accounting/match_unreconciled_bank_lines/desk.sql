CREATE TABLE desk.bank_matches_proposed (
    line_id BIGINT, event_id BIGINT, event_type VARCHAR, source_id BIGINT, amount DECIMAL(18, 2), status VARCHAR
);

INSERT INTO desk.bank_matches_proposed
SELECT l.line_id, e.event_id, e.event_type, e.source_id, l.amount, 'confirmed' AS status
FROM bank_statement_lines AS l
JOIN bank_statements AS s ON s.statement_id = l.statement_id
JOIN bank_matches AS m ON m.line_id = l.line_id
JOIN gl_subledger_events AS e ON e.event_id = m.event_id
WHERE m.method = 'manual' AND s.statement_date >= DATE '2024-09-01';

INSERT INTO desk.bank_matches_proposed
SELECT l.line_id, NULL AS event_id, NULL AS event_type, NULL AS source_id, l.amount, 'query' AS status
FROM bank_statement_lines AS l
JOIN bank_statements AS s ON s.statement_id = l.statement_id
WHERE l.line_type = 'receipt'
    AND NOT regexp_matches(l.description, '[0-9]$')
    AND s.statement_date >= DATE '2024-07-01'
    AND l.line_id NOT IN (SELECT line_id FROM desk.bank_matches_proposed);
