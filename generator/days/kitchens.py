"""An order in the kitchen: confirmed and cooked, or cancelled."""

import polars as pl
from polars import col, lit, when

from fiveboro.generator.engine.dice import Dice
from fiveboro.generator.engine.facts import fact
from fiveboro.generator.engine.frames import Frame, attach
from fiveboro.generator.engine.ordering import ordered
from fiveboro.generator.engine.plan import Chunk
from fiveboro.generator.world.codes import category_of

_REASONS = {"changed_mind": 34, "wrong_address": 8, "item_unavailable": 20, "store_too_busy": 12, "no_courier": 8}
_REACHING_SUPPORT_SECONDS = 240
_PAYMENT_FAILURES = 0.13


@fact
def cooking(checkouts: Frame, dice: Dice) -> Frame:
    """No courier is ever sent for a cancelled order. Only one that found no courier was cooked."""
    roll = dice.by("order_key")
    reason = roll.choice("reason", _REASONS)
    reason = (
        when(roll.chance("card", when(col.role == "stolen_card").then(0.8).otherwise(_PAYMENT_FAILURES)))
        .then(lit("payment_failed"))
        .when(col.courier_delay > 900)
        .then(lit("no_courier"))
        .when(col.kitchen_delay > 900)
        .then(lit("store_too_busy"))
        .when(col.is_pickup & reason.is_in(["wrong_address", "no_courier"]))
        .then(lit("changed_mind"))
        .otherwise(reason)
    )
    frame = checkouts.with_columns(
        cancel_reason=when(col.is_cancelled).then(reason),
        confirmed_at=col.released_at + 20 + roll.about("confirm", 45, 0.7),
    )
    cooked = (col.prep_seconds * roll.skewed("prep", 0.95, 0.1)).cast(pl.Int64)
    frame = frame.with_columns(ready_at=col.confirmed_at + cooked + col.kitchen_delay)
    cancelled_at = (
        when(col.cancel_reason == "payment_failed")
        .then(col.placed_at + 19)
        .when(col.cancel_reason == "no_courier")
        .then(col.ready_at + roll.between("gave up", 600, 1_500))
        .when(col.is_cancelled)
        .then(roll.between("cancelled", col.placed_at + 45, col.confirmed_at + cooked // 2))
    )
    fault = category_of("cancellation_reason", col.cancel_reason)
    pressed_by = (
        when(col.cancel_reason.is_in(["payment_failed", "no_courier"]) & roll.chance("automatic", 0.8))
        .then(lit("system"))
        .when(col.cancel_reason == "payment_failed")
        .then(lit("system"))
        .when(roll.chance("called us", 0.3) & (cancelled_at - col.placed_at > _REACHING_SUPPORT_SECONDS))
        .then(lit("support"))
        .when((fault == "store") & roll.chance("own button", 0.7))
        .then(lit("store"))
        .otherwise(lit("customer"))
    )
    frame = frame.with_columns(
        cancelled_at=cancelled_at, cancel_fault=fault, cancelled_by=when(col.is_cancelled).then(pressed_by)
    )
    return frame.with_columns(
        when(~col.is_cancelled | (col(step) < col.cancelled_at)).then(step) for step in ("confirmed_at", "ready_at")
    )


@fact
def pauses(placements: Frame, stores: Frame, chunk: Chunk, dice: Dice) -> Frame:
    """A store that is behind pauses after an order, and resumes before its next one."""
    roll = dice.by("order_id")
    frame = ordered(placements["order_id", "store_id", "day", "placed_at", "closes_at", "kitchen_delay"], "store_id")
    is_followed = (col.store_id == col.store_id.shift(-1)) & (col.day == col.day.shift(-1))
    frame = frame.with_columns(limit=when(is_followed).then(col.placed_at.shift(-1)).otherwise("closes_at"))
    is_behind = col.kitchen_delay > 400
    frame = attach(frame, stores, "store_id", "slowness")
    frame = frame.filter(roll.chance("pauses", when(is_behind).then(0.12).otherwise(0.006 * col.slowness)))
    frame = frame.with_columns(started_at=col.placed_at + roll.between("after", 30, 400))
    other = roll.choice("reason", {"staff_shortage": 4, "equipment": 2, "tablet_offline": 4})
    frame = frame.filter(col.limit - col.started_at > 180).with_columns(
        ended_at=pl.min_horizontal(col.started_at + 120 + roll.about("length", 1_300, 0.7), col.limit - 1),
        reason=when(is_behind).then(lit("too_busy")).otherwise(other),
    )
    return chunk.numbered(frame, "pause_id", "started_at", "order_id")
