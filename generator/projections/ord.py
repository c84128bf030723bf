"""Orders."""

from polars import col, lit, when

from fiveboro.generator.days.quotes import CHARGES
from fiveboro.generator.engine.clock import business_day
from fiveboro.generator.engine.dice import Dice
from fiveboro.generator.engine.facts import projection
from fiveboro.generator.engine.frames import Frame, enum_of, joined, place_in, stack
from fiveboro.generator.engine.ordering import ordered
from fiveboro.generator.engine.plan import Chunk
from fiveboro.generator.world.codes import code_for

_WAY = enum_of(["pickup", "delivery"])
FULFILLMENT = when(col.is_pickup).then(lit("pickup", _WAY)).otherwise(lit("delivery", _WAY))


@projection
def ord_orders(orders: Frame, quotes: Frame) -> Frame:
    accepted = quotes.filter(col.second_thought < 0).select("order_id", "quote_id")
    return joined(orders, accepted, "order_id").with_columns(
        fulfillment=FULFILLMENT, subtotal="subtotal_cents", tax="tax_cents", total="total_cents"
    )


@projection
def ord_lines(lines: Frame) -> Frame:
    return lines.rename({"placed_at": "created_at"})


@projection
def ord_line_options(line_options: Frame) -> Frame:
    return line_options.rename({"placed_at": "created_at"})


@projection
def ord_status_events(orders: Frame, chunk: Chunk, dice: Dice) -> Frame:
    """The event bus now and then holds a message back, or sends it twice."""
    roll = dice.by("order_id", "step")
    orders = orders.with_columns(collected_at=when(col.is_pickup).then("completed_at"))
    statuses = ("placed", "confirmed", "ready", "picked_up", "delivered", "collected", "cancelled")
    events = stack(
        *(
            orders.select(
                "order_id", step=step, status=lit(status, enum_of(statuses)), occurred_at=f"{status}_at"
            ).drop_nulls()
            for step, status in enumerate(statuses)
        )
    )
    lag = roll.between("lag", 0, 2) + roll.chance("held back", 0.012) * roll.between("backlog", 60, 2_400)
    events = events.with_columns(received_at=col.occurred_at + lag)
    repeats = events.filter(roll.chance("repeated", 0.015)).with_columns(col.received_at + roll.between("retry", 1, 90))
    return chunk.numbered(stack(events, repeats), "event_id", "received_at", "order_id", "step")


@projection
def ord_quotes(quotes: Frame) -> Frame:
    return quotes.with_columns(fulfillment=FULFILLMENT)


@projection
def ord_charges(orders: Frame) -> Frame:
    kinds = enum_of(CHARGES)
    charges = (
        orders.select(
            "order_id", charge_type=lit(charge, kinds), amount_cents=f"{charge}_cents", created_at="placed_at"
        )
        for charge in CHARGES
    )
    return stack(*(charge.filter(col.amount_cents > 0) for charge in charges))


@projection
def ord_discounts(orders: Frame) -> Frame:
    promoted = orders.select("order_id", "^promo.*$", "^.*_discount_cents$", created_at="placed_at")
    promoted = promoted.drop_nulls("promotion_id")
    parts = (
        promoted.with_columns(funded_by=lit(party), amount_cents=-col(f"{party}_discount_cents"))
        for party in ("platform", "store")
    )
    return stack(*parts).filter(col.amount_cents < 0)


@projection
def ord_tips(orders: Frame) -> Frame:
    method = when(col.is_preset_tip).then(lit("preset")).otherwise(lit("custom"))
    tips = orders.select("order_id", amount="tip_cents", entry_method=method, created_at="placed_at")
    return tips.filter(col.amount > 0)


@projection
def ord_tip_changes(tip_changes: Frame) -> Frame:
    return tip_changes.rename({"new_tip_cents": "new_amount"})


@projection
def ord_cancellations(orders: Frame) -> Frame:
    code = code_for("cancellation_reason", col.cancel_reason, business_day(col.cancelled_at))
    return orders.filter("is_cancelled").with_columns(reason_code=code)


@projection
def ord_substitutions(substitutions: Frame) -> Frame:
    return substitutions


@projection
def ord_kitchen_tickets(orders: Frame) -> Frame:
    frame = orders.select(
        "order_id", kitchen_day=col.store_id * 2**16 + col.day, confirmed_local="confirmed_at", ready_local="ready_at"
    )
    frame = ordered(frame.drop_nulls("ready_local"), "kitchen_day", "confirmed_local")
    return frame.with_columns(ticket_number=place_in("kitchen_day"))


@projection
def ord_ratings(ratings: Frame) -> Frame:
    return ratings


@projection
def ord_reviews(reviews: Frame) -> Frame:
    return reviews
