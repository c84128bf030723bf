"""Member pricing follows the subscription, and the subscription follows the money."""

from fiveboro.warehouse.checks.ledger import SUBLEDGER
from fiveboro.warehouse.verification.check import Check, Step, balance, band, spells

_STATUSES = "mem_subscription_events JOIN mem_subscriptions USING (subscription_id)"
_ENTITLED = Step(
    "entitled",
    f"""
    SELECT account_id, subscription_id, occurred_at, until FROM {spells(_STATUSES, "account_id", "occurred_at")}
    WHERE status IN ('trialing', 'active')
    """,
)
_BENEFITS = Step(
    "benefits",
    "SELECT DISTINCT order_id, subscription_id FROM mem_order_benefits WHERE order_id IN SLICE OF ord_orders",
)

PRICING = balance(
    "a delivery has a member's benefit exactly when its account's subscription is trialing or active",
    "order_id, subscription_id",
    """
    SELECT order_id, subscription_id, 1 AS amount FROM ord_orders JOIN entitled USING (account_id)
    WHERE fulfillment = 'delivery' AND placed_at >= occurred_at AND placed_at < until
    UNION ALL SELECT order_id, subscription_id, -1 FROM benefits
    """,
    steps=(_BENEFITS, _ENTITLED),
)

SERVICE_FEES = balance(
    "a delivery's service fee and what a membership saved on it add up to the usual fee",
    "order_id",
    f"""
    WITH rates AS (
        FROM {spells("ref_policy_parameters", "parameter", "effective_from")} WHERE parameter = 'service_fee_rate'
    ),
    deliveries AS (
        SELECT order_id, subtotal, business_date(placed_at) AS day FROM ord_orders WHERE fulfillment = 'delivery'
    )
    SELECT order_id, -(((subtotal * 100)::BIGINT * value + 5000) // 10000) AS amount
    FROM deliveries JOIN rates ON day >= effective_from AND day < until
    UNION ALL SELECT order_id, amount_cents FROM ord_charges WHERE charge_type = 'service_fee'
    UNION ALL SELECT order_id, saved_cents FROM mem_order_benefits WHERE charge_type = 'service_fee'
    """,
)

LIVES = Check(
    "an account has one subscription at a time, and each is billed or ended on the day that it is due",
    """
    SELECT event_id
    FROM (
        SELECT
            event_id, subscription_id, status, next_due_date,
            lead(subscription_id) OVER life AS next_subscription_id,
            lead(event_type) OVER life AS next_type,
            business_date(lead(occurred_at) OVER life) AS next_day
        FROM mem_subscription_events JOIN mem_subscriptions USING (subscription_id)
        WINDOW life AS (PARTITION BY account_id ORDER BY occurred_at)
    )
    WHERE (status = 'ended') = (next_subscription_id = subscription_id)
        OR coalesce(next_day, DATE '2025-01-01') > next_due_date
        OR (next_day < next_due_date AND next_type NOT IN ('cancel_requested', 'account_stopped'))
    """,
)

BILLS = Check(
    "a membership's bill is its plan's price, and is paid exactly when its card is captured",
    """
    WITH dues AS (FROM pay_intents WHERE source_type = 'subscription'),
    captured AS (
        SELECT intent_id, c.amount_cents AS cents
        FROM pay_captures AS c JOIN (FROM pay_attempts SEMI JOIN dues USING (intent_id)) USING (attempt_id)
        UNION SELECT intent_id, amount * 100 FROM pay_legacy_transactions SEMI JOIN dues USING (intent_id)
        WHERE txn_type = 'SALE'
    ),
    intents AS (
        SELECT source_id AS billing_attempt_id, amount_cents AS asked, cents
        FROM dues LEFT JOIN captured USING (intent_id)
    ),
    bills AS (
        SELECT billing_attempt_id, amount_cents, outcome, price_cents
        FROM mem_billing_attempts AS b
        ASOF LEFT JOIN mem_plan_prices AS p ON p.plan_id = b.plan_id AND business_date(finished_at) >= effective_from
    )
    SELECT billing_attempt_id FROM bills FULL JOIN intents USING (billing_attempt_id)
    WHERE amount_cents IS DISTINCT FROM price_cents
        OR amount_cents IS DISTINCT FROM asked
        OR cents IS DISTINCT FROM CASE WHEN outcome = 'paid' THEN amount_cents END
    """,
)

MONTHLY_PRICE = Check(
    "the monthly membership costs $9.99",
    "SELECT effective_from FROM mem_plan_prices JOIN mem_plans USING (plan_id) "
    "WHERE term_months = 1 AND price_cents <> 999",
)

DEFERRED = Check(
    "deferred membership revenue equals the days paid for beyond the extract",
    """
    SELECT sum(cents) AS cents_apart
    FROM (
        SELECT debit_cents - credit_cents AS cents
        FROM subledger JOIN gl_account_combinations USING (combination_id) WHERE account_number = 2220
        UNION ALL
        SELECT amount_cents - (2 * amount_cents * passed + days) // (2 * days)
        FROM (
            SELECT
                amount_cents,
                term_last_date - term_first_date + 1 AS days,
                DATE '2025-02-01' - term_first_date AS passed
            FROM mem_billing_attempts
        )
        WHERE passed < days
    )
    HAVING sum(cents) <> 0
    """,
    steps=(SUBLEDGER,),
)

MEMBER_SHARE = band(
    "members' share of deliveries",
    0.35,
    0.45,
    """
    SELECT (SELECT count(*) FROM benefits) / count(*) AS value
    FROM ord_orders WHERE fulfillment = 'delivery'
    """,
    (_BENEFITS,),
)
