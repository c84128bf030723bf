"""Refunds, saved cards and processors' deposits."""

from fiveboro.tasks.families.metric.subject import Subject, business_day
from fiveboro.tasks.families.metric.subjects.shared import ACCOUNT_JOIN, SIGNUP_CHANNEL
from fiveboro.tasks.families.metric.terms import WHOLE, Dimension, Measure, Party, mean, total

_REFUNDS = f"""(
    SELECT i.intent_id, r.reason_code, r.amount_cents * 0.01 AS amount, {business_day("r.refunded_at")} AS day
    FROM pay_refunds AS r
    JOIN pay_captures AS c ON c.capture_id = r.capture_id
    JOIN pay_attempts AS i ON i.attempt_id = c.attempt_id
    UNION ALL
    SELECT intent_id, reason_code, -amount, CAST(processed_local - INTERVAL 4 HOUR AS DATE)
    FROM pay_legacy_transactions
    WHERE txn_type = 'CREDIT'
    QUALIFY row_number() OVER (PARTITION BY reference ORDER BY row_id) = 1
)"""

REFUNDS = Subject(
    "refunds",
    "finance",
    _REFUNDS,
    "card refunds at either processor",
    "made {}",
    "t.day",
    9_000,
    joins={
        "intent": "JOIN pay_intents AS intent ON intent.intent_id = t.intent_id",
        "card": "JOIN pay_methods AS card ON card.method_id = intent.method_id",
        "reason": """ASOF JOIN (SELECT * FROM ref_codes WHERE code_set = 'refund_reason') AS reason
    ON reason.code = t.reason_code AND t.day >= reason.effective_from""",
        **ACCOUNT_JOIN,
    },
    keys={"account_id": "intent.account_id"},
    notes={"clock": "Go by business days."},
    least_level=3,
    terms=(
        total("refunded", "t.amount", "the amount refunded (as a positive number)"),
        mean("avg_refund", "t.amount", "the average refund (as a positive number)"),
        Party("account_id", "intent.account_id", "account"),
        Dimension(
            "refund_reason",
            "reason.meaning",
            "meaning of the reason code",
            "whose reason code meant {}",
            ("missing_item", "item_removed", "food_quality", "tip_reduced"),
            rarity=0.06,
        ),
        Dimension(
            "card_type", "card.card_type", "type of card", "whose card type is {}", ("credit", "debit"), rarity=0.2
        ),
        SIGNUP_CHANNEL,
    ),
)

CARDS = Subject(
    "saved_cards",
    "finance",
    "pay_methods",
    "saved payment methods",
    "added {}",
    business_day("t.added_at"),
    7_000,
    joins=ACCOUNT_JOIN,
    keys={"account_id": "t.account_id"},
    terms=(
        Measure(
            "different_cards",
            "count(DISTINCT t.fingerprint)",
            "the number of different cards behind them",
            "distinct",
            WHOLE,
        ),
        Party("account_id", "t.account_id", "account"),
        Dimension(
            "card_type",
            "t.card_type",
            "type of card | card type",
            "whose card type is {}",
            ("credit", "debit", "premium"),
            rarity=0.1,
        ),
        Dimension(
            "network",
            "t.network",
            "card network",
            "that are on the {} network",
            ("visa", "mastercard", "amex"),
            rarity=0.05,
        ),
        SIGNUP_CHANNEL,
    ),
)

BATCHES = Subject(
    "batches",
    "finance",
    "pay_settlement_batches",
    "settlement batches | processors' settlement batches",
    "with a batch date {}",
    "t.batch_date",
    400,
    joins={"processor": "JOIN pay_processors AS processor ON processor.processor_id = t.processor_id"},
    terms=(
        Measure("gross", "sum(t.gross_amount)", "the gross amount | the total before fees", "net"),
        Measure("net_deposited", "sum(t.net_amount)", "the net amount | the total after fees", "net"),
        total("processor_fees", "t.fee_amount", "the fees taken | processors' fees"),
        mean("avg_deposit", "t.net_amount", "the average net amount"),
        Dimension("platform", "processor.platform", "platform of the processor"),
    ),
)

SUBJECTS = (REFUNDS, CARDS, BATCHES)
