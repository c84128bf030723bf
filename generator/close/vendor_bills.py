"""What vendors bill for. The lines of one bill have the same `supplier_id` and `bill`."""

import polars as pl
from polars import col, lit, when

from fiveboro.generator.engine.clock import FIRST_DAY, LAST_DAY, month_start
from fiveboro.generator.engine.dice import Dice
from fiveboro.generator.engine.facts import fact
from fiveboro.generator.engine.frames import Frame, attach, literal, repeated, stack

_SERVICES = [
    ("hosting", "Compute and storage units", 85),
    ("software", "Subscription seats", 1_900),
    ("licenses", "Annual license seats", 24_000),
    ("rent", "Office rent, square feet", 525),
    ("insurance", "Annual premium, units of cover", 12_500),
    ("cleaning", "Cleaning hours", 2_900),
    ("outsourced_support", "Agent hours", 1_650),
]
_BILLS_A_YEAR = {"weekly": 104, "monthly": 12, "usage": 12, "yearly": 1}
_LIST_MARKUP_PERCENT = 5
_LINE = ("supplier_id", "bill", "invoice_day", "description", "account", "quantity", "unit_cents")


@fact
def billed_lines(
    suppliers: Frame,
    business_days: Frame,
    purchases: Frame,
    purchase_receipts: Frame,
    campaign_days: Frame,
    dice: Dice,
) -> Frame:
    roll = dice.by("purchase")
    informal = purchases.filter(~col.has_order).with_columns(
        bill=2 * col.purchase, invoice_day=col.ordered_day + roll.between("sent", 2, 20)
    )
    lines = stack(
        _services(suppliers, business_days, dice),
        informal.select(_LINE),
        _deliveries(purchase_receipts, dice),
        _advertising(campaign_days, dice),
    )
    return lines.with_columns(
        col.matched_cents.fill_null(0), col.is_standing.fill_null(False), amount_cents=col.quantity * col.unit_cents
    )


def _services(suppliers: Frame, business_days: Frame, dice: Dice) -> Frame:
    """Fixed fees are billed ahead, and usage afterwards. Cleaners bill each of two floors alike, on the same day."""
    firm, roll = dice.by("supplier_id"), dice.by("supplier_id", "bill")
    frame = suppliers.join(literal("category description list_cents", _SERVICES), on="category", maintain_order="left")
    frame = frame.with_columns(bills=col.billing.replace_strict(_BILLS_A_YEAR))
    months = business_days.group_by(month=month_start(col.day)).agg(col.orders.sum()).sort("month")
    frame = repeated(frame, col.bills, "bill").with_columns(month_number=col.bill % 12 + 1)
    frame = attach(frame, months, "month_number", "month", busyness=col.orders / col.orders.mean())
    is_weekly, is_yearly, is_usage = (col.billing == billing for billing in ("weekly", "yearly", "usage"))
    renewal = month_start(firm.between("renewal", FIRST_DAY, LAST_DAY - 240))
    frame = frame.with_columns(
        service_from=when(is_weekly)
        .then(FIRST_DAY + col.bill // 2 * 7)
        .when(is_yearly)
        .then(renewal)
        .otherwise("month"),
        unit_cents=col.list_cents * firm.between("dearness", 80, 125) // 100,
    ).with_columns(
        service_to=when(is_weekly)
        .then(col.service_from + 6)
        .when(is_yearly)
        .then(month_start(col.service_from, 12) - 1)
        .otherwise(month_start(col.service_from, 1) - 1)
    )
    use = when(is_usage).then(roll.skewed("use", col.busyness, 0.04)).otherwise(1)
    return frame.with_columns(
        quantity=(col.yearly_cents / col.bills * use / col.unit_cents).round().cast(pl.Int64).clip(1),
        invoice_day=when(col.is_linked)
        .then("service_to")
        .when(is_usage | is_weekly)
        .then(col.service_to + 1)
        .otherwise("service_from"),
        description=col.description
        + when(is_weekly).then(pl.format(", floor {}", col.bill % 2 + 4)).otherwise(lit("")),
    ).select(*_LINE, "service_from", "service_to")


def _deliveries(receipts: Frame, dice: Dice) -> Frame:
    """A bill for each shipment, unless the vendor forgets. Some lines are dearer than agreed, or count too many."""
    shipment, roll = dice.by("purchase", "shipment"), dice.by("receipt_id")
    markup = (
        when(col.overbills)
        .then(_LIST_MARKUP_PERCENT)
        .otherwise(roll.chance("dearer", 0.1) * roll.between("markup", 2, 12))
    )
    return (
        receipts.filter(col.is_standing | shipment.chance("billed", 0.97))
        .with_columns(
            bill=2 * col.purchase + col.shipment,
            invoice_day=col.billed_day.fill_null(col.received_day + 1 + shipment.about("sent", 6, 0.9)),
            matched_cents="amount_cents",
            quantity=col.quantity + roll.chance("miscounted", 0.05) * (col.quantity // 10 + 1),
            unit_cents=col.unit_cents + col.unit_cents * markup // 100,
        )
        .select(*_LINE, "receipt_id", "order_line_id", "matched_cents", "is_standing")
    )


def _advertising(campaign_days: Frame, dice: Dice) -> Frame:
    """A platform bills a month once its figures have stopped moving."""
    months = campaign_days.group_by("supplier_id", "campaign_id", description="name", service_from=month_start(col.day))
    frame = months.agg(unit_cents=col.spend_cents.sum()).filter(col.unit_cents > 0).sort("campaign_id", "service_from")
    return frame.with_columns(
        bill="service_from",
        service_to=month_start(col.service_from, 1) - 1,
        invoice_day=month_start(col.service_from, 1) + dice.by("supplier_id").between("billing day", 6, 8),
        account=2330,
        quantity=1,
    )
