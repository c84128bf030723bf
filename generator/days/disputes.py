"""Chargebacks."""

from polars import col, lit, when

from fiveboro.generator.engine.clock import DAY
from fiveboro.generator.engine.dice import Dice
from fiveboro.generator.engine.facts import fact
from fiveboro.generator.engine.frames import Frame, attach, stack
from fiveboro.generator.engine.plan import Chunk


@fact
def disputes(intents: Frame, refunds: Frame, orders: Frame, chunk: Chunk, dice: Dice) -> Frame:
    """Stolen cards bring most of them, and complaints that we denied bring others. None follows a refund."""
    roll = dice.by("order_key")
    frame = intents.filter(~col.is_cancelled, source_type="order", tender="card")
    frame = attach(frame.join(refunds, on="intent_id", how="anti"), orders, "order_id", "role", "remedy", "is_hijacked")
    is_stolen, was_denied = (col.role == "stolen_card") | col.is_hijacked, col.remedy.eq_missing("denied")
    frame = frame.filter(
        roll.chance("disputed", when(is_stolen).then(0.75).when(was_denied).then(0.15).otherwise(0.0016))
    )
    claim = roll.choice("claim", {"fraud": 3, "not_received": 4, "not_as_described": 3})
    frame = frame.with_columns(
        reason=when(is_stolen).then(lit("fraud")).otherwise(claim),
        opened_at=col.due_at + DAY + roll.about("noticed", 16 * DAY, 0.6),
    )
    is_contested = roll.chance("contested", when(col.reason == "fraud").then(0.4).otherwise(0.8))
    frame = frame.with_columns(
        contested_at=when(is_contested).then(col.opened_at + roll.between("evidence", DAY, 9 * DAY)),
        decided_at=col.opened_at + roll.between("decided", 12 * DAY, 70 * DAY),
        outcome=when(is_contested & roll.chance("won", when(is_stolen).then(0.08).otherwise(0.55)))
        .then(lit("won"))
        .otherwise(lit("lost")),
    )
    return chunk.numbered(frame, "dispute_id", "opened_at", "intent_id")


@fact
def dispute_events(disputes: Frame, chunk: Chunk) -> Frame:
    shared = "dispute_id", "processor_id", "amount_cents"
    events = stack(
        disputes.select(*shared, status=lit("opened"), at="opened_at"),
        disputes.select(*shared, status=lit("evidence_submitted"), at="contested_at").drop_nulls("at"),
        disputes.select(*shared, status="outcome", at="decided_at"),
    )
    return chunk.numbered(events, "event_id", "at", "dispute_id")
