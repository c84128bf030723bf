DELETE FROM desk.bank_matches_proposed WHERE status = 'query';

INSERT INTO desk.bank_matches_proposed
WITH open_lines AS (
    SELECT
        l.line_id,
        l.amount,
        s.bank_account_id,
        s.statement_date,
        row_number() OVER (PARTITION BY s.statement_id, l.amount ORDER BY l.line_id) AS place
    FROM bank_statement_lines AS l
    JOIN bank_statements AS s ON s.statement_id = l.statement_id
    WHERE l.line_id NOT IN (SELECT line_id FROM bank_matches)
),

cash_moves AS (
    SELECT l.event_id, a.bank_account_id, (l.debit_cents - l.credit_cents) * 0.01 AS amount
    FROM gl_subledger_lines AS l
    JOIN gl_account_combinations AS c ON c.combination_id = l.combination_id
    JOIN bank_accounts AS a ON a.account_number = c.account_number
    WHERE l.event_id NOT IN (SELECT event_id FROM bank_matches)
),

banking_days AS (
    SELECT calendar_date FROM ref_calendar_days WHERE is_banking_day
),

open_events AS (
    SELECT
        e.event_id,
        e.event_type,
        e.source_id,
        m.bank_account_id,
        m.amount,
        d.calendar_date AS bank_date,
        row_number() OVER (PARTITION BY m.bank_account_id, d.calendar_date, m.amount ORDER BY e.event_id) AS place
    FROM cash_moves AS m
    JOIN gl_subledger_events AS e ON e.event_id = m.event_id
    ASOF JOIN banking_days AS d ON e.accounting_date <= d.calendar_date
)

SELECT l.line_id, e.event_id, e.event_type, e.source_id, l.amount, 'proposed' AS status
FROM open_lines AS l
JOIN open_events AS e
    ON e.bank_account_id = l.bank_account_id
    AND e.bank_date = l.statement_date
    AND e.amount = l.amount
    AND e.place = l.place;
