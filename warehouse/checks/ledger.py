"""The books balance, each level equals the one beneath it, and the bank agrees."""

from fiveboro.warehouse.schema.declarations import tables
from fiveboro.warehouse.timeline import EXTRACTED_ON
from fiveboro.warehouse.verification.check import Check, Step, band

_LINES = """(
    SELECT journal_id, journal_type, event_type, accounting_date, period_id, combination_id, account_number,
        coalesce(debit, 0) AS debit, coalesce(credit, 0) AS credit
    FROM gl_journal_lines JOIN gl_journals USING (journal_id) JOIN gl_account_combinations USING (combination_id)
)"""
_POSTED = "(SELECT journal_id, occurred_at AS posted_at FROM gl_journal_status_events WHERE status = 'posted')"
# Every table that a booking points to.
_SOURCE_TABLES = """
    ads_daily_charges ap_invoice_lines ap_invoices ap_payments ap_receipts bank_accounts corp_invoices
    corp_order_allowances corp_receipts cust_gift_card_entries cust_wallet_entries dsp_trips earn_instant_cashouts
    earn_lines earn_minimum_pay_adjustments earn_payout_returns earn_payouts earn_quest_awards hr_payroll_lines
    mem_billing_attempts mkt_daily_spend ord_orders ord_tip_changes pay_captures pay_dispute_events
    pay_legacy_transactions pay_refunds pay_settlement_batches stl_adjustments stl_error_charge_appeals
    stl_error_charges stl_payout_returns stl_payouts tax_filings
"""
_ID_BITS = "{0} >> 6 AS block, bit_or(1::UBIGINT << ({0} & 63)::UBIGINT) AS ids, partition_month"
_SOURCE_IDS = " UNION ALL ".join(
    f"SELECT '{name}' AS source_table, {_ID_BITS.format(tables()[name].primary_key[0])} FROM {name} GROUP BY ALL"
    for name in _SOURCE_TABLES.split()
)
SUBLEDGER = Step(
    "subledger",
    """
    SELECT accounting_date, event_type, rule_id, combination_id, min(line_id) AS line_id,
        sum(debit_cents) AS debit_cents, sum(credit_cents) AS credit_cents
    FROM (FROM gl_subledger_lines WHERE event_id IN SLICE OF gl_subledger_events)
    LEFT JOIN (FROM gl_subledger_events WHERE event_id IN SLICE OF gl_subledger_events) USING (event_id)
    GROUP BY ALL
    """,
)

SOURCES = Check(
    "every subledger event's source row is there in every as-of view",
    f"""
    -- Ids are held 64 to a number, a bit for each, which makes the join that much smaller.
    SELECT e.source_table, e.block * 64 AS among_64_ids_from, e.partition_month
    FROM (SELECT source_table, {_ID_BITS.format("source_id")} FROM gl_subledger_events GROUP BY ALL) AS e
    LEFT JOIN ({_SOURCE_IDS}) AS s
        ON s.source_table = e.source_table AND s.block = e.block AND s.partition_month <= e.partition_month
    GROUP BY e.source_table, e.block, e.partition_month, e.ids HAVING e.ids & bit_or(s.ids) IS DISTINCT FROM e.ids
    """,
)

EVENTS = Check(
    "every subledger event has lines, and they balance",
    """
    WITH lines AS (
        SELECT event_id, sum(debit_cents - credit_cents) AS cents FROM gl_subledger_lines
        WHERE event_id IN SLICE OF gl_subledger_events GROUP BY ALL
    )
    SELECT event_id, cents FROM gl_subledger_events LEFT JOIN lines USING (event_id)
    WHERE event_id IN SLICE OF gl_subledger_events AND cents IS DISTINCT FROM 0
    """,
)

RULES = Check(
    "every subledger line follows the posting rule in force",
    """
    WITH rules AS (
        SELECT *, lead(effective_from) OVER (PARTITION BY event_type, component, side ORDER BY effective_from) AS ends
        FROM gl_posting_rules
    )
    SELECT line_id
    FROM subledger AS e
    JOIN gl_account_combinations AS c USING (combination_id)
    JOIN rules AS r USING (rule_id)
    WHERE r.event_type <> e.event_type OR r.account_number <> c.account_number
        OR accounting_date < effective_from OR accounting_date >= ends
    """,
    steps=(SUBLEDGER,),
)

JOURNALS = Check(
    "every journal has lines, and they balance",
    f"""
    SELECT journal_id, apart FROM gl_journals
    LEFT JOIN (SELECT journal_id, sum(debit - credit) AS apart FROM {_LINES} GROUP BY ALL) USING (journal_id)
    WHERE apart IS DISTINCT FROM 0
    """,
)

SUMMARIES = Check(
    "the subledger's totals equal their journals",
    f"""
    -- The last day is summed on the morning after the extract.
    SELECT accounting_date, event_type, combination_id
    FROM (
        SELECT accounting_date, event_type, combination_id, sum(debit_cents) AS debits, sum(credit_cents) AS credits
        FROM subledger WHERE accounting_date < DATE '{EXTRACTED_ON}' GROUP BY ALL
        UNION ALL
        SELECT accounting_date, event_type, combination_id, -100 * debit, -100 * credit
        FROM {_LINES} WHERE journal_type = 'subledger'
    )
    GROUP BY ALL HAVING sum(debits) <> 0 OR sum(credits) <> 0
    """,
    steps=(SUBLEDGER,),
)

BALANCES = Check(
    "the balances at each close equal the journals posted by then",
    f"""
    SELECT close_id, combination_id
    FROM (
        SELECT close_id, combination_id, sum(debit - credit) AS closing,
            sum(if(l.period_id = c.period_id, debit, 0)) AS debits,
            sum(if(l.period_id = c.period_id, credit, 0)) AS credits
        FROM {_LINES} AS l JOIN {_POSTED} USING (journal_id)
        JOIN gl_period_closes AS c ON l.period_id <= c.period_id AND posted_at <= c.occurred_at AND action = 'closed'
        GROUP BY ALL
    )
    FULL JOIN gl_balances USING (close_id, combination_id)
    WHERE closing IS DISTINCT FROM closing_balance OR debits <> period_debits OR credits <> period_credits
        OR opening_balance + period_debits - period_credits <> closing_balance
    """,
)

OPEN_PERIODS = Check(
    "nothing posts to a closed period",
    f"""
    SELECT journal_id, close_id
    FROM (SELECT journal_id, period_id, posted_at FROM gl_journals JOIN {_POSTED} USING (journal_id)) AS j
    ASOF JOIN gl_period_closes AS c ON c.period_id = j.period_id AND j.posted_at >= c.occurred_at
    WHERE action = 'closed'
    """,
)

APPROVALS = Check(
    "a manual journal is entered, then approved, then posted once",
    """
    SELECT journal_id
    FROM gl_journals JOIN gl_journal_status_events USING (journal_id)
    GROUP BY journal_id, created_by, created_at
    HAVING min(occurred_at) < created_at OR count(*) FILTER (status = 'posted') > 1 OR (
        created_by IS NOT NULL
        AND min(occurred_at) FILTER (status = 'posted')
            < coalesce(max(occurred_at) FILTER (status = 'approved'), TIMESTAMP 'infinity')
    )
    """,
)

MANUAL_JOURNALS = Check(
    "only the subledger posts to control accounts",
    f"""
    SELECT journal_id, account_number FROM {_LINES} JOIN gl_accounts USING (account_number)
    WHERE is_control AND journal_type <> 'subledger'
    """,
)

REVERSALS = Check(
    "a reversal undoes its accrual",
    f"""
    WITH pairs AS (
        SELECT journal_id AS reversal_id, unnest([journal_id, reverses_journal_id]) AS journal_id
        FROM gl_journals WHERE journal_type = 'reversal'
    )
    SELECT reversal_id, combination_id FROM pairs JOIN {_LINES} USING (journal_id)
    GROUP BY ALL HAVING sum(debit - credit) <> 0
    """,
)

PLANS = Check(
    "a budget is approved before the periods that it plans",
    """
    SELECT version_id, period_id FROM gl_budget_lines JOIN ref_fiscal_periods USING (period_id)
    WHERE approved_at >= starts_on
    """,
)

BUDGET = band(
    "planned gross revenue over the actual, in each version,",
    0.7,
    1.4,
    f"""
    WITH actuals AS (
        SELECT period_id, combination_id, sum(credit - debit) AS actual FROM {_LINES}
        WHERE account_number BETWEEN 4000 AND 4799 GROUP BY ALL
    )
    SELECT version_id, sum(amount) / sum(actual) AS value
    FROM gl_budget_lines JOIN actuals USING (period_id, combination_id) GROUP BY ALL
    """,
)

STATEMENTS = Check(
    "bank statements roll forward, equal their lines and are never overdrawn",
    """
    SELECT statement_id
    FROM bank_statements
    LEFT JOIN (SELECT statement_id, sum(amount) AS moved FROM bank_statement_lines GROUP BY ALL) USING (statement_id)
    QUALIFY opening_balance <> lag(closing_balance) OVER (PARTITION BY bank_account_id ORDER BY statement_date)
        OR closing_balance <> opening_balance + coalesce(moved, 0)
        OR total_credits - total_debits <> coalesce(moved, 0)
        OR closing_balance < 0
    """,
)

CASH = Check(
    "every bank statement's balance equals its cash account",
    f"""
    WITH books AS (
        SELECT bank_account_id, accounting_date,
            sum(sum(debit - credit)) OVER (PARTITION BY bank_account_id ORDER BY accounting_date) AS balance
        FROM {_LINES} JOIN bank_accounts USING (account_number)
        GROUP BY bank_account_id, accounting_date
    )
    SELECT statement_id, closing_balance, balance
    FROM bank_statements AS s
    ASOF LEFT JOIN books AS b ON b.bank_account_id = s.bank_account_id AND s.statement_date >= b.accounting_date
    WHERE closing_balance IS DISTINCT FROM balance
    """,
)

DEPOSITS = Check(
    "processors' deposits equal the bank's lines for them",
    f"""
    SELECT day, amount
    FROM (
        SELECT deposit_date AS day, net_amount AS amount, 1 AS times FROM pay_settlement_batches
        WHERE net_amount <> 0 AND deposit_date < DATE '{EXTRACTED_ON}'
        UNION ALL
        SELECT statement_date, amount, -1 FROM bank_statement_lines JOIN bank_statements USING (statement_id)
        WHERE description LIKE 'MERCHANT SETTLEMENT%'
    )
    GROUP BY ALL HAVING sum(times) <> 0
    """,
)

MATCHES = Check(
    "a bank line is matched once, to an event that moved the same cash",
    """
    WITH booked AS (
        SELECT event_id, bank_account_id, sum(debit_cents - credit_cents) AS cents
        FROM gl_subledger_lines
        JOIN gl_account_combinations USING (combination_id) JOIN bank_accounts USING (account_number)
        GROUP BY ALL
    )
    SELECT match_id
    FROM bank_matches JOIN bank_statement_lines USING (line_id) JOIN bank_statements USING (statement_id)
    LEFT JOIN booked USING (event_id, bank_account_id)
    QUALIFY amount * 100 IS DISTINCT FROM cents OR count(*) OVER (PARTITION BY line_id) > 1
    """,
)
