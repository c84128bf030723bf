"""Stores are billed by their contracts, and paid what they have earned."""

from fiveboro.warehouse.verification.check import Check, Step, balance, band

_COMPLETED = """
    SELECT *, business_date(placed_at) AS day FROM ord_orders
    ANTI JOIN (FROM ord_cancellations WHERE order_id IN SLICE OF ord_orders) USING (order_id)
    WHERE order_id IN SLICE OF ord_orders
"""


def _commission(known: str) -> str:
    """Each completed order's commission by component, under the best of the contracts for which `known` holds."""
    return f"""
    SELECT order_id, store_id, contract_id, entry_type, (subtotal_cents * rate_bps + 5000) // 10000 AS cents
    FROM (
        SELECT order_id, o.store_id, fulfillment, (subtotal * 100)::BIGINT AS subtotal_cents,
            arg_max(contract_id, precedence) AS contract_id
        FROM completed AS o
        JOIN (SELECT *, rank() OVER (ORDER BY effective_from, recorded_at) AS precedence FROM mer_contracts) AS c
            ON c.store_id = o.store_id
        WHERE effective_from <= day AND {known}
        GROUP BY ALL
    )
    JOIN (SELECT *, component || '_commission' AS entry_type FROM mer_contract_rates) USING (contract_id)
    WHERE component NOT IN ('delivery', 'pickup') OR component = fulfillment
    """


PAYABLES = balance(
    "payables equal the completed orders, under the contract known when each was placed",
    "order_id, store_id, entry_type, contract_id",
    f"""
    WITH completed AS ({_COMPLETED}),
    removed AS (
        SELECT line_id, order_id, store_id, quantity, unit_price_cents
        FROM ord_lines SEMI JOIN (FROM ord_substitutions WHERE action = 'removed') USING (line_id)
        JOIN completed USING (order_id) WHERE order_id IN SLICE OF ord_orders
    )
    SELECT order_id, store_id, entry_type, contract_id, -amount_cents AS amount FROM stl_payables
    WHERE order_id IN SLICE OF ord_orders
    UNION ALL SELECT order_id, store_id, 'sale', NULL, (subtotal * 100)::BIGINT FROM completed
    UNION ALL SELECT order_id, store_id, 'store_discount', NULL, amount_cents
    FROM completed JOIN ord_discounts USING (order_id) WHERE funded_by = 'store' AND order_id IN SLICE OF ord_orders
    UNION ALL SELECT order_id, store_id, entry_type, contract_id, -cents
    FROM ({_commission("recorded_at <= placed_at")})
    UNION ALL SELECT order_id, store_id, 'removed_line', NULL, -quantity * unit_price_cents FROM removed
    UNION ALL SELECT order_id, store_id, 'removed_line', NULL, -quantity * o.unit_price_cents
    FROM ord_line_options AS o JOIN removed USING (line_id)
    """,
)

_DUE = Step(
    "due",
    f"WITH completed AS ({_COMPLETED}) SELECT store_id, sum(cents) AS cents FROM ({_commission('true')}) GROUP BY ALL",
)

TRUE_UPS = balance(
    "billed commission with its true-ups equals the commission under the contracts as amended",
    "store_id",
    """
    SELECT store_id, cents::BIGINT AS amount FROM due
    UNION ALL SELECT store_id, amount_cents FROM stl_payables WHERE contract_id IS NOT NULL
    UNION ALL SELECT store_id, (amount * 100)::BIGINT FROM stl_adjustments WHERE adjustment_type = 'commission_true_up'
    """,
    steps=(_DUE,),
)

CAPS = Check(
    "billed commission respects the caps, unless its contract breaches them",
    """
    WITH classes (component, parameter) AS (
        VALUES ('delivery', 'delivery_commission_cap'), ('card_processing', 'card_processing_cap'),
            ('pickup', 'other_commission_cap'), ('marketing', 'other_commission_cap')
    ),
    caps AS (
        SELECT contract_id, parameter, value, row_number() OVER () AS cap
        FROM mer_contract_rates JOIN classes USING (component) JOIN ref_policy_parameters USING (parameter)
        GROUP BY contract_id, parameter, effective_from, value HAVING sum(rate_bps) <= value
    ),
    billed AS (
        -- Each component is rounded by itself, so may be half a cent over.
        SELECT order_id, cap, any_value(value) AS value, sum(-10000 * amount_cents - 5000)::BIGINT AS least
        FROM stl_payables
        JOIN (SELECT *, component || '_commission' AS entry_type FROM caps JOIN classes USING (parameter))
            USING (contract_id, entry_type)
        WHERE order_id IN SLICE OF ord_orders GROUP BY order_id, cap
    )
    SELECT order_id, value AS cap_bps
    FROM billed JOIN (FROM ord_orders WHERE order_id IN SLICE OF ord_orders) USING (order_id)
    WHERE least > (subtotal * 100)::BIGINT * value
    """,
)

ERROR_CHARGES = Check(
    "an error charge follows its order's resolution, and passes neither the refund nor the subtotal",
    """
    SELECT error_charge_id
    FROM stl_error_charges AS e
    JOIN ord_orders AS o USING (order_id)
    JOIN sup_resolutions AS r USING (resolution_id)
    LEFT JOIN stl_error_charge_appeals AS a USING (error_charge_id)
    WHERE r.order_id <> e.order_id OR o.store_id <> e.store_id OR e.charged_at < r.resolved_at
        OR e.amount_cents > least(e.refunded_cents, o.subtotal * 100)
        OR a.reversed_cents > e.amount_cents OR a.filed_at < e.charged_at OR a.decided_at < a.filed_at
    """,
)

BALANCES = Check(
    "a store's balance rolls from one statement to the next",
    """
    SELECT statement_id FROM stl_statements
    QUALIFY opening_balance <> lag(closing_balance, 1, 0) OVER (PARTITION BY store_id ORDER BY week_start)
        OR closing_balance <> opening_balance + sales - store_discounts - commission - removed_lines - error_charges
            + adjustments - ad_charges + returned_payouts - payout
        OR payout <> if(is_held, 0, greatest(closing_balance + payout, 0))
    """,
)

STATEMENTS = balance(
    "a store's statement equals its parts",
    "store_id, week_start, line",
    """
    WITH entries (store_id, recorded_at, line, cents) AS (
        SELECT store_id, recorded_at, if(contract_id IS NULL, entry_type, 'commission'), amount_cents FROM stl_payables
        UNION ALL SELECT store_id, charged_at, 'error', -amount_cents FROM stl_error_charges
        UNION ALL SELECT store_id, decided_at, 'error', reversed_cents
        FROM stl_error_charge_appeals JOIN stl_error_charges USING (error_charge_id)
        UNION ALL SELECT store_id, recorded_at, 'adjustment', (amount * 100)::BIGINT FROM stl_adjustments
        UNION ALL SELECT store_id, charged_at, 'ads', -amount_cents
        FROM ads_daily_charges JOIN ads_campaigns USING (campaign_id)
        UNION ALL SELECT store_id, returned_at, 'return', (r.amount * 100)::BIGINT
        FROM stl_payout_returns AS r JOIN stl_payouts USING (payout_id) JOIN stl_statements USING (statement_id)
    )
    FROM (
        SELECT store_id, week_of(business_date(recorded_at)) AS week_start, line, cents AS amount FROM entries
        UNION ALL SELECT
            store_id,
            week_start,
            unnest(['sale', 'store_discount', 'commission', 'removed_line', 'error', 'adjustment', 'ads', 'return']),
            (100 * unnest([
                -sales, store_discounts, commission, removed_lines, error_charges, -adjustments, ad_charges,
                -returned_payouts
            ]))::BIGINT
        FROM stl_statements
    )
    WHERE week_start <= DATE '2025-01-20'
    """,
)

HOLDS = Check(
    "a statement is held exactly when its store has an open hold",
    """
    WITH running AS (
        SELECT store_id, occurred_at,
            sum(if(action = 'placed', 1, -1)) OVER (PARTITION BY store_id ORDER BY occurred_at) AS open_holds
        FROM stl_holds
    )
    SELECT statement_id
    FROM stl_statements AS s ASOF LEFT JOIN running AS h ON h.store_id = s.store_id AND s.issued_at >= h.occurred_at
    WHERE is_held <> (coalesce(open_holds, 0) > 0)
    """,
)

PAYOUTS = Check(
    "a statement's payout goes to the latest account of the owner known at the time",
    """
    WITH owners AS (
        SELECT statement_id, arg_max(o.entity_id, effective_from) AS owner_id
        FROM stl_statements JOIN mer_store_ownerships AS o USING (store_id)
        WHERE recorded_at <= issued_at AND effective_from <= week_end + 1
        GROUP BY statement_id
    ),
    paid AS (FROM stl_statements LEFT JOIN owners USING (statement_id) LEFT JOIN stl_payouts USING (statement_id))
    SELECT statement_id
    FROM paid AS p
    ASOF LEFT JOIN mer_bank_accounts AS b ON b.entity_id = p.entity_id AND coalesce(sent_at, issued_at) >= b.added_at
    WHERE p.entity_id IS DISTINCT FROM owner_id OR payout <> coalesce(amount, 0)
        OR (payout > 0 AND p.bank_account_id IS DISTINCT FROM b.bank_account_id)
    """,
)

CONTROL_ACCOUNT = Check(
    "the ledger owes stores their last statements' balances and payouts",
    """
    SELECT sum(cents) AS cents_apart
    FROM (
        SELECT debit_cents - credit_cents AS cents
        FROM gl_subledger_lines JOIN gl_account_combinations USING (combination_id)
        WHERE account_number = 2000 AND occurred_at < utc('2025-01-27 04:00')
        UNION ALL SELECT (closing_balance + payout) * 100 FROM stl_statements WHERE week_start = DATE '2025-01-20'
    )
    HAVING sum(cents) <> 0
    """,
)

MERCHANT_FEES = band(
    "merchant fees per delivery in the fourth quarter",
    5.0,
    6.4,
    """
    SELECT -sum(amount_cents) / 100 / count(*) FILTER (entry_type = 'delivery_commission') AS value
    FROM stl_payables JOIN ord_orders USING (order_id)
    WHERE contract_id IS NOT NULL AND fulfillment = 'delivery' AND placed_at >= utc('2024-10-01 04:00')
    """,
)
