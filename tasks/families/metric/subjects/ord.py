"""Orders, as they were placed and as they ended."""

from fiveboro.tasks.families.metric.subject import Subject, business_day
from fiveboro.tasks.families.metric.subjects.shared import (
    ACCOUNT_JOIN,
    PLATFORMS,
    SIGNUP_CHANNEL,
    STORE_HISTORIES,
    STORE_JOINS,
    STORE_TERMS,
    borough,
    zone_of,
)
from fiveboro.tasks.families.metric.terms import Condition, Dimension, Party, dollars, mean, percent, total

_JOINS = {
    **ACCOUNT_JOIN,
    **STORE_JOINS,
    "device": "JOIN cust_devices AS device ON device.device_id = t.device_id",
    "quote": "JOIN ord_quotes AS quote ON quote.quote_id = t.quote_id",
    "tip": "LEFT JOIN ord_tips AS tip ON tip.order_id = t.order_id",
    "cancellation": "LEFT JOIN ord_cancellations AS cancellation ON cancellation.order_id = t.order_id",
    "reason": f"""ASOF JOIN (SELECT * FROM ref_codes WHERE code_set = 'cancellation_reason') AS reason
    ON reason.code = cancellation.reason_code
    AND {business_day("cancellation.cancelled_at")} >= reason.effective_from""",
    "handover": """JOIN (
    SELECT DISTINCT order_id, occurred_at FROM ord_status_events WHERE status IN ('delivered', 'collected')
) AS handover ON handover.order_id = t.order_id""",
    "grace": """ASOF JOIN (SELECT * FROM ref_policy_parameters WHERE parameter = 'late_grace') AS grace
    ON {day} >= grace.effective_from""",
    "fees": """LEFT JOIN (SELECT order_id, sum(amount_cents) AS cents FROM ord_charges GROUP BY order_id) AS fees
    ON fees.order_id = t.order_id""",
    "discount": """LEFT JOIN (
    SELECT order_id, promotion_type, -sum(amount_cents) AS cents FROM ord_discounts GROUP BY order_id, promotion_type
) AS discount ON discount.order_id = t.order_id""",
    "address": "JOIN cust_addresses AS address ON address.address_id = t.address_id",
    **zone_of("door", "address.zone_id"),
    "merged": """LEFT JOIN (
    WITH RECURSIVE chains AS (
        SELECT merged_account_id AS account_id, into_account_id AS customer_id, 1 AS hops FROM cust_account_merges
        UNION ALL
        SELECT c.account_id, m.into_account_id, c.hops + 1
        FROM chains AS c
        JOIN cust_account_merges AS m ON m.merged_account_id = c.customer_id
    )
    SELECT account_id, arg_max(customer_id, hops) AS customer_id FROM chains GROUP BY account_id
) AS merged ON merged.account_id = t.account_id""",
}

_COMPLETED = Condition("completed", "cancellation.order_id IS NULL", "that were completed", about="outcome")
_CANCELLED = Condition(
    "cancelled",
    "cancellation.order_id IS NOT NULL",
    "that were cancelled | that ended up cancelled",
    about="outcome",
    rarity=0.015,
)
_DELIVERY = Condition(
    "delivery", "t.fulfillment = 'delivery'", "that were for delivery", about="fulfillment", rarity=0.8
)
_PICKUP = Condition("pickup", "t.fulfillment = 'pickup'", "that were for pickup", about="fulfillment tip", rarity=0.1)
_ASAP = Condition("unscheduled", "t.scheduled_for IS NULL", "that were not scheduled", about="scheduled", rarity=0.9)
_SCHEDULED = Condition(
    "scheduled",
    "t.scheduled_for IS NOT NULL",
    "that were scheduled ahead | that were placed for a set time",
    rarity=0.02,
)
_TIPPED = Condition(
    "tipped", "tip.order_id IS NOT NULL", "that had a tip at checkout", about="tip", rarity=0.1, needs=(_DELIVERY,)
)
_PROMOTED = Condition(
    "promoted", "discount.order_id IS NOT NULL", "that had a promotion | that got a discount", rarity=0.1
)
_PROMISED = "coalesce(t.scheduled_for, t.placed_at + to_minutes(quote.quoted_minutes))"
_LATE = Condition(
    "late",
    f"handover.occurred_at > {_PROMISED} + to_minutes(grace.value)",
    "that were late",
    rarity=0.02,
    needs=(_COMPLETED, _DELIVERY),
)

ORDERS = Subject(
    "orders",
    "marketplace",
    "ord_orders",
    "orders",
    "placed {}",
    business_day("t.placed_at"),
    200_000,
    joins=_JOINS,
    keys={"account_id": "t.account_id", "store_id": "t.store_id"},
    notes={"outcome": "Cancelled orders count too."},
    is_about_orders=True,
    terms=(
        total("sales", "t.subtotal", "sales | total sales", needs=(_COMPLETED,)),
        total("order_value", "t.total", "the sum of the order totals | what the orders' totals come to"),
        mean("avg_subtotal", "t.subtotal", "the average subtotal | the mean subtotal per order"),
        mean("avg_total", "t.total", "the average order total"),
        dollars(
            "customer_fees",
            "coalesce(fees.cents, 0)",
            "customer fees | total customer fees",
            rarity=0.5,
            needs=(_COMPLETED,),
        ),
        dollars(
            "discounts",
            "coalesce(discount.cents, 0)",
            "the discounts given (whoever funded them, as a positive amount)",
            rarity=0.1,
        ),
        total(
            "tips", "coalesce(tip.amount, 0)", "the tips given at checkout", about="tip", rarity=0.1, needs=(_DELIVERY,)
        ),
        mean("avg_quoted_minutes", "quote.quoted_minutes", "the average minutes quoted", needs=(_ASAP,)),
        mean(
            "avg_door_minutes",
            "date_diff('second', t.placed_at, handover.occurred_at) / 60",
            "the average order-to-door time in minutes",
            needs=(_COMPLETED, _DELIVERY, _ASAP),
        ),
        percent("cancelled_pct", _CANCELLED, "the cancellation rate | the percentage cancelled"),
        percent("late_pct", _LATE, "the late rate | the percentage late"),
        percent("pickup_pct", _PICKUP, "the pickup share | the percentage for pickup"),
        percent("scheduled_pct", _SCHEDULED, "the percentage scheduled ahead"),
        percent("tipped_pct", _TIPPED, "the percentage with a tip at checkout"),
        percent("promoted_pct", _PROMOTED, "the percentage with a promotion | the share with a discount"),
        Party("account_id", "t.account_id", "account", about="person"),
        Party("customer_id", "coalesce(merged.customer_id, t.account_id)", "customer", about="person"),
        Party("store_id", "t.store_id", "store"),
        Dimension("fulfillment", "t.fulfillment", "kind of fulfillment"),
        Dimension(
            "platform",
            "device.platform",
            "platform | device platform",
            "that came from the {} platform",
            PLATFORMS,
            rarity=0.05,
        ),
        borough("dropoff_borough", "door", "drop-off borough", "whose drop-off was in {}", (_DELIVERY,)),
        Dimension("promotion_type", "discount.promotion_type", "type of promotion", needs=(_PROMOTED,)),
        Dimension("cancelled_by", "cancellation.cancelled_by", "party that cancelled", needs=(_CANCELLED,)),
        Dimension("fault", "reason.category", "party at fault", needs=(_CANCELLED,)),
        Dimension(
            "cancellation_reason", "reason.meaning", "meaning of the reason code", about="fault", needs=(_CANCELLED,)
        ),
        *(SIGNUP_CHANNEL, *STORE_TERMS, *STORE_HISTORIES),
        *(_COMPLETED, _CANCELLED, _DELIVERY, _PICKUP, _SCHEDULED, _TIPPED, _PROMOTED, _LATE),
    ),
)

SUBJECTS = (ORDERS,)
