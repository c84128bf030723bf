"""What couriers earn, and take early."""

from fiveboro.tasks.families.metric.subject import Subject, business_day
from fiveboro.tasks.families.metric.subjects.shared import ANY_ORDERS, COURIER_JOINS, COURIER_TERMS, VEHICLE
from fiveboro.tasks.families.metric.terms import Condition, Dimension, dollars, mean, total

_FARE = Condition("fare", "t.line_type IN ('base', 'boost', 'wait')", "that are fares", about="line_type", rarity=0.6)
_TIP = Condition(
    "tip", "t.line_type IN ('tip', 'tip_change')", "that are tips or changes of tips", about="line_type", rarity=0.08
)

EARNINGS = Subject(
    "earning_lines",
    "finance",
    "earn_lines",
    "couriers' earning lines | courier earnings lines",
    "posted {}",
    business_day("t.earned_at"),
    300_000,
    joins=COURIER_JOINS,
    notes=ANY_ORDERS,
    terms=(
        dollars("earned", "t.amount_cents", "the net amount | the signed sum of the amounts", "net"),
        dollars("fares", "t.amount_cents", "the total of the fares", needs=(_FARE,)),
        dollars("net_tips", "t.amount_cents", "the net tips", "net", needs=(_TIP,)),
        mean("avg_line", "t.amount_cents / 100", "the average amount of a line"),
        Dimension(
            "line_type",
            "t.line_type",
            "type of line | line type",
            "that are of the type {}",
            ("base", "wait", "tip", "boost"),
            rarity=0.03,
        ),
        *(_FARE, *COURIER_TERMS),
    ),
)

CASHOUTS = Subject(
    "cashouts",
    "finance",
    "earn_instant_cashouts",
    "instant cash-outs | couriers' cash-outs",
    "requested {}",
    business_day("t.requested_at"),
    5_000,
    joins=COURIER_JOINS,
    terms=(
        total("cashed_out", "t.amount", "the amount cashed out (fees included)"),
        total("cashout_fees", "t.fee", "the fees that we kept | our fees"),
        total("paid_out", "t.amount - t.fee", "what couriers received after fees"),
        mean("avg_cashout", "t.amount", "the average amount before the fee"),
        *(VEHICLE, *COURIER_TERMS),
    ),
)

SUBJECTS = (EARNINGS, CASHOUTS)
