"""What stores are charged and paid."""

from fiveboro.tasks.families.metric.subject import Subject, business_day
from fiveboro.tasks.families.metric.subjects.shared import STORE_JOINS, STORE_TERMS
from fiveboro.tasks.families.metric.terms import WHOLE, Condition, Dimension, Party, dollars, mean, percent, total

_STORE = Party("store_id", "t.store_id", "store")
_APPEALED = Condition("appealed", "appeal.outcome IS NOT NULL", "that have a decided appeal", rarity=0.1)

ERROR_CHARGES = Subject(
    "error_charges",
    "finance",
    "stl_error_charges",
    "error charges | error charges to stores",
    "charged {}",
    business_day("t.charged_at"),
    4_000,
    joins={
        "appeal": "LEFT JOIN stl_error_charge_appeals AS appeal ON appeal.error_charge_id = t.error_charge_id",
        **STORE_JOINS,
    },
    keys={"store_id": "t.store_id"},
    notes={"internal": "Those on internal accounts' orders count."},
    terms=(
        dollars("charged", "t.amount_cents", "the amount charged before appeals"),
        dollars(
            "net_charged",
            "t.amount_cents - coalesce(appeal.reversed_cents, 0)",
            "net error charges (whenever an appeal was decided)",
        ),
        mean("avg_error_charge", "t.amount_cents / 100", "the average charge before appeals"),
        percent("appealed_pct", _APPEALED, "the percentage with a decided appeal"),
        Dimension(
            "reason",
            "t.reason",
            "reason | complaint",
            "whose reason is {}",
            ("missing_item", "wrong_item", "food_quality"),
            rarity=0.15,
        ),
        Dimension("appeal_outcome", "appeal.outcome", "outcome of the appeal", needs=(_APPEALED,)),
        *(_STORE, _APPEALED, *STORE_TERMS),
    ),
)

_HELD = Condition("held", "t.is_held", "that were issued under a hold", rarity=0.003)

STATEMENTS = Subject(
    "statements",
    "finance",
    "stl_statements",
    "stores' weekly statements | store statements",
    "for the weeks that start {}",
    "t.week_start",
    18_000,
    joins=STORE_JOINS,
    keys={"store_id": "t.store_id"},
    notes={"internal": "Take the figures as the statements give them."},
    terms=(
        total("stated_sales", "t.sales", "the sales on them | their total sales"),
        total("billed_commission", "t.commission", "the commission billed | their total commission"),
        total("released", "t.payout", "the payouts that they released"),
        total("stated_orders", "t.orders", "the orders on them", WHOLE),
        total("stated_ad_charges", "t.ad_charges", "the advertising deducted", rarity=0.05),
        mean("avg_payout", "t.payout", "the average payout per statement (zeros included)"),
        percent("held_pct", _HELD, "the percentage issued under a hold"),
        *(_STORE, *STORE_TERMS),
    ),
)

SUBJECTS = (ERROR_CHARGES, STATEMENTS)
