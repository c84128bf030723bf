WITH journals AS (
    SELECT
        j.journal_id,
        j.journal_type,
        j.period_id,
        sum(l.debit) AS amount,
        sum(coalesce(l.credit, -l.debit)) FILTER (WHERE c.account_number >= 4000) AS result
    FROM gl_journals AS j
    JOIN gl_journal_lines AS l ON l.journal_id = j.journal_id
    JOIN gl_account_combinations AS c ON c.combination_id = l.combination_id
    WHERE j.journal_id IN (SELECT journal_id FROM gl_journal_status_events WHERE status = 'posted')
        AND j.period_id BETWEEN 202401 AND 202412
    GROUP BY j.journal_id, j.journal_type, j.period_id
),

periods AS (
    -- December's reversals are dated in 2025, so they are looked up among all journals.
    SELECT
        j.period_id,
        count(*) FILTER (WHERE j.journal_type = 'accrual') AS accruals,
        sum(CASE WHEN j.journal_type = 'accrual' THEN j.amount ELSE 0 END) AS accrued,
        sum(CASE WHEN j.journal_type = 'accrual' AND r.journal_id IS NULL THEN j.amount ELSE 0 END) AS stale,
        sum(j.result) AS operating_result
    FROM journals AS j
    LEFT JOIN gl_journals AS r ON r.reverses_journal_id = j.journal_id
    GROUP BY j.period_id
)

SELECT
    period_id,
    accruals,
    accrued,
    stale,
    operating_result,
    operating_result + lag(stale, 1, 0) OVER (ORDER BY period_id) AS corrected_result,
    sum(stale) OVER (ORDER BY period_id) - stale AS liabilities_overstated
FROM periods
