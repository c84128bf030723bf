"""Sales tax follows the orders into the filings, and the 1099 forms follow the payments."""

from fiveboro.warehouse.checks.ledger import SUBLEDGER
from fiveboro.warehouse.verification.check import Check

CHARGED = Check(
    "an order's tax lines equal its tax, and its refunds give back no more",
    """
    WITH lines AS (
        SELECT order_id, sum(tax_cents) FILTER (line_type = 'sale') AS charged, sum(tax_cents) AS kept
        FROM tax_order_lines WHERE order_id IN SLICE OF ord_orders GROUP BY order_id
    )
    SELECT order_id FROM (FROM ord_orders WHERE order_id IN SLICE OF ord_orders) LEFT JOIN lines USING (order_id)
    LEFT JOIN (FROM ord_cancellations WHERE order_id IN SLICE OF ord_orders) USING (order_id)
    WHERE charged IS DISTINCT FROM if(cancelled_at IS NULL, tax * 100, NULL) OR kept < 0
    """,
)

RATES = Check(
    "a sale is taxed at each jurisdiction's rate, 8.875% in all unless it is exempt",
    """
    WITH rates AS (
        SELECT jurisdiction_id, category_id, is_taxable, arg_max(rate_per_100k, effective_from) AS rate,
            sum(rate) OVER (PARTITION BY category_id) AS whole_rate
        FROM tax_rates JOIN tax_categories USING (category_id) GROUP BY jurisdiction_id, category_id, is_taxable
    )
    SELECT tax_line_id FROM tax_order_lines LEFT JOIN rates USING (jurisdiction_id, category_id)
    WHERE line_type = 'sale'
        AND (tax_cents IS DISTINCT FROM (base_cents * rate + 50000) // 100000 OR whole_rate <> if(is_taxable, 8875, 0))
    """,
)

FILINGS = Check(
    "a sales-tax filing equals its month's tax lines",
    """
    WITH hourly AS (
        SELECT date_trunc('hour', recorded_at) AS hour, jurisdiction_id, category_id,
            sum(base_cents) AS base, sum(tax_cents) AS cents
        FROM tax_order_lines GROUP BY ALL
    ),
    months AS (
        SELECT
            date_trunc('month', business_date(hour))::DATE AS period_start,
            [
                sum(base * (j.code = 'NYS')::INT), sum(base * (j.code = 'NYS' AND NOT is_taxable)::INT),
                sum(cents * (j.code = 'NYS')::INT), sum(cents * (j.code = 'NYC')::INT),
                sum(cents * (j.code = 'MCTD')::INT), sum(cents)
            ] AS due
        FROM hourly JOIN tax_jurisdictions AS j USING (jurisdiction_id) JOIN tax_categories USING (category_id)
        GROUP BY 1
    )
    SELECT period_start FROM months FULL JOIN tax_filings USING (period_start)
    WHERE year(period_start) = 2024 AND due IS DISTINCT FROM
        [(100 * figure)::HUGEINT FOR figure IN [net_sales, exempt_sales, state_tax, city_tax, mctd_tax, tax]]
    """,
)

CONTROL_ACCOUNT = Check(
    "the ledger's sales tax payable equals the tax lines less the filings",
    """
    SELECT sum(cents) AS cents_apart
    FROM (
        SELECT debit_cents - credit_cents AS cents
        FROM subledger JOIN gl_account_combinations USING (combination_id) WHERE account_number = 2100
        UNION ALL SELECT tax_cents FROM tax_order_lines
        UNION ALL SELECT -tax * 100 FROM tax_filings
    )
    HAVING sum(cents) <> 0
    """,
    steps=(SUBLEDGER,),
)

FORMS = Check(
    "a payee's latest 1099 equals the year's payments, and only those over the threshold have one",
    """
    WITH payments (form, payee_id, paid_at, amount) AS (
        SELECT '1099-K', entity_id, issued_at, sales FROM stl_statements
        UNION ALL SELECT '1099-NEC', courier_id, sent_at, amount FROM earn_payouts
        UNION ALL SELECT '1099-NEC', courier_id, requested_at, amount - fee FROM earn_instant_cashouts
        UNION ALL SELECT '1099-NEC', courier_id, returned_at, -r.amount
        FROM earn_payout_returns AS r JOIN earn_payouts USING (payout_id)
    ),
    due AS (
        SELECT form, payee_id, sum(amount) AS paid FROM payments
        WHERE paid_at >= utc('2024-01-01') AND paid_at < utc('2025-01-01')
        GROUP BY form, payee_id HAVING if(form = '1099-K', paid > 5000, paid >= 600)
    ),
    filed AS (
        SELECT form, coalesce(entity_id, courier_id) AS payee_id, arg_max(amount, filed_at) AS reported
        FROM tax_information_returns JOIN tax_profiles USING (profile_id) GROUP BY ALL
    )
    FROM due FULL JOIN filed USING (form, payee_id) WHERE paid IS DISTINCT FROM reported
    """,
)
