"""What head office orders, and when it arrives."""

import polars as pl
from polars import col, when

from fiveboro.generator.engine.clock import FIRST_DAY, LAST_DAY
from fiveboro.generator.engine.dice import Dice
from fiveboro.generator.engine.facts import fact
from fiveboro.generator.engine.frames import Frame, joined, literal, numbered, repeated, stack
from fiveboro.generator.engine.plan import SCALES, Size
from fiveboro.generator.world.banking_days import banking_day_from
from fiveboro.generator.world.books import EXTRACT_DAY
from fiveboro.generator.world.standing_orders import standing_lines

_CATALOG = {
    "professional": {"Partner hours": 42_500, "Associate hours": 21_000, "Analyst hours": 12_500, "Filings": 9_500},
    "courier_gear": {"Insulated bag": 2_400, "Reflective vest": 900, "Helmet": 3_200, "Bicycle lights": 1_400},
    "office_supplies": {"Paper, case": 4_600, "Toner": 8_900, "Coffee, case": 5_400, "Window stickers, roll": 2_800},
    "equipment": {"Laptop": 119_900, "Monitor": 27_900, "Store tablet": 18_900, "Receipt printer": 21_500},
}
_ITEMS_PER_TRADE = 4


@fact
def purchases(suppliers: Frame, calendar: Frame, size: Size, dice: Dice) -> Frame:
    """A row for each item bought. Some people buy without raising a purchase order."""
    roll, line = dice.by("purchase"), dice.by("purchase", "line")
    each = round(12 * max(1.0, size.orders / SCALES["small"]) ** 0.4)
    firms = suppliers.filter(billing="ordered").select(
        "supplier_id", "category", "account", "cost_center", "yearly_cents", "nth"
    )
    frame = numbered(repeated(firms, each, "turn"), "purchase").with_columns(
        ordered_day=banking_day_from(calendar, roll.between("day", FIRST_DAY, LAST_DAY)),
        has_order=roll.chance("formal", 0.8),
    )
    frame = repeated(frame, roll.between("lines", 1, 3), "line").with_columns(
        item=(roll.between("first item", 0, _ITEMS_PER_TRADE - 1) + col.line) % _ITEMS_PER_TRADE,
        worth=line.skewed("worth", col.yearly_cents / each / 2.3, 0.5),
    )
    frame = stack(frame, standing_lines(firms, calendar, first_purchase=len(firms) * each + 1))
    catalog = [(trade, nth, *item) for trade, items in _CATALOG.items() for nth, item in enumerate(items.items())]
    frame = joined(frame, literal("category item description list_cents", catalog), "category", "item")
    frame = frame.with_columns(unit_cents=col.list_cents * dice.by("supplier_id").between("dearness", 90, 110) // 100)
    return frame.with_columns(
        col.overbills.fill_null(False),
        quantity=(col.worth / col.unit_cents).round().cast(pl.Int64).clip(1),
        is_standing=col.delivery_day.is_not_null(),
    )


@fact
def purchase_orders(purchases: Frame, lasting_staff: Frame, dice: Dice) -> Frame:
    roll = dice.by("purchase")
    frame = purchases.filter("has_order", col.purchase.is_last_distinct())
    frame = frame.select("purchase", "supplier_id", "cost_center", "ordered_day", "delivery_day")
    for place, duty in enumerate(("approved_by", "requested_by")):
        signers = lasting_staff.filter(place=place).select("cost_center", col.employee_id.alias(duty))
        frame = joined(frame, signers, "cost_center")
    frame = frame.with_columns(
        ordered_at=roll.time_on("ordered", col.ordered_day),
        needed_day=col.delivery_day.fill_null(col.ordered_day + roll.between("lead", 7, 21)),
    )
    return numbered(frame, "purchase_order_id", "ordered_at", "purchase")


@fact
def purchase_order_lines(purchases: Frame, purchase_orders: Frame) -> Frame:
    headers = purchase_orders.select("purchase", "purchase_order_id", "ordered_at", "requested_by")
    return numbered(purchases.join(headers, on="purchase"), "order_line_id", "purchase_order_id", "line")


@fact
def purchase_receipts(purchase_order_lines: Frame, calendar: Frame, dice: Dice) -> Frame:
    """Most lines come whole. Some come in two shipments, and of a few the rest never comes."""
    line, shipment = dice.by("order_line_id"), dice.by("purchase", "shipment")
    held_back = (col.quantity * line.uniform("held back", 0.1, 0.6)).ceil().cast(pl.Int64)
    lines = purchase_order_lines.with_columns(
        missing=held_back.clip(0, col.quantity - 1) * (line.chance("split", 0.25) & ~col.is_standing),
        first_wait=dice.by("purchase").about("wait", 9, 0.5) + 1,
    )
    frame = stack(
        lines.with_columns(shipment=0, quantity=col.quantity - col.missing),
        lines.filter(col.missing > 0, line.chance("completed", 0.75)).with_columns(shipment=1, quantity="missing"),
    )
    wait = col.first_wait + when(col.shipment > 0).then(shipment.between("rest", 6, 25)).otherwise(0)
    frame = frame.with_columns(
        received_day=col.delivery_day.fill_null(banking_day_from(calendar, col.ordered_day + wait))
    )
    frame = frame.filter(col.received_day <= EXTRACT_DAY).with_columns(
        received_at=shipment.time_on("received", col.received_day), amount_cents=col.quantity * col.unit_cents
    )
    return numbered(frame, "receipt_id", "received_at", "order_line_id")
