WITH billed AS (
    SELECT
        v.category,
        CAST((i.entered_at AT TIME ZONE 'UTC' AT TIME ZONE 'America/New_York') - INTERVAL 4 HOUR AS DATE) AS booked_on,
        l.service_from,
        l.service_to,
        CAST(l.amount * 100 AS BIGINT) AS cents
    FROM ap_invoice_lines AS l
    JOIN ap_invoices AS i ON i.invoice_id = l.invoice_id
    JOIN ap_vendors AS v ON v.vendor_id = i.vendor_id
    WHERE l.gl_account = 1300
),

covers AS (
    SELECT category, booked_on, service_from, cents
    FROM billed
    UNION ALL
    SELECT category, service_to + 1, service_to + 1, (cents * 107 + 50) // 100
    FROM billed
),

months AS (
    SELECT CAST(m.starts_at AS DATE) AS month
    FROM generate_series(DATE '2024-01-01', DATE '2025-06-01', INTERVAL 1 MONTH) AS m (starts_at)
),

positions AS (
    SELECT
        m.month,
        c.category,
        c.cents,
        date_diff('month', c.booked_on, m.month) AS months_on_books,
        date_diff('month', c.service_from, m.month) + 1 AS nth
    FROM months AS m
    CROSS JOIN covers AS c
),

running AS (
    -- Totals to date, so that the twelfths add up to the bill.
    SELECT
        month,
        category,
        sum(CASE WHEN months_on_books > 0 THEN cents ELSE 0 END) AS added_before,
        sum(CASE WHEN months_on_books >= 0 THEN cents ELSE 0 END) AS added,
        sum(cents * least(greatest(nth - 1, 0), 12) // 12) AS expensed_before,
        sum(cents * least(greatest(nth, 0), 12) // 12) AS expensed,
        sum(CASE WHEN months_on_books >= 0 THEN cents * least(nth + 3, 12) // 12 ELSE 0 END) AS expensed_soon
    FROM positions
    GROUP BY month, category
)

SELECT
    month,
    category,
    (added_before - expensed_before) * 0.01 AS opening,
    (added - added_before) * 0.01 AS additions,
    (expensed - expensed_before) * 0.01 AS expense,
    (added - expensed) * 0.01 AS closing,
    (expensed_soon - expensed) * 0.01 AS due_in_three_months
FROM running
