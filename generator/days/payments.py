"""Collecting money: an intent for each tender, and each card's authorisations, capture and refunds."""

import polars as pl
from polars import col, lit, when

from fiveboro.generator.days.subscriptions import CAPTURE_SECONDS
from fiveboro.generator.engine.clock import DAY, HOUR, MINUTE
from fiveboro.generator.engine.dice import Dice
from fiveboro.generator.engine.facts import fact
from fiveboro.generator.engine.frames import Frame, attach, enum_of, joined, repeated, share, stack
from fiveboro.generator.engine.plan import Chunk
from fiveboro.generator.world.manners import with_manners
from fiveboro.generator.world.processors import CURRENT, LEGACY, MIGRATION_ENDS, MIGRATION_STARTS

_DECLINES = {"insufficient_funds": 38, "do_not_honor": 30, "network_timeout": 26, "suspected_fraud": 6}
_SUSPICIOUS_DECLINES = {"insufficient_funds": 20, "do_not_honor": 40, "suspected_fraud": 40}
_SECONDS_BETWEEN_TRIES = 5
_TABLES = {"authorization": "pay_attempts", "capture": "pay_captures", "void": "pay_voids", "refund": "pay_refunds"}
SOURCE_TABLE = enum_of([*_TABLES.values(), "pay_legacy_transactions", "pay_dispute_events"])
_SOURCE = enum_of(["order", "tip_change", "gift_card", "subscription"])
_TENDER = enum_of(["card", "wallet", "gift_card", "corporate"])
KIND = enum_of([*_TABLES, "chargeback", "chargeback_reversal"])


@fact
def intents(
    orders: Frame,
    tip_changes: Frame,
    gift_cards: Frame,
    membership_bills: Frame,
    habits: Frame,
    card_traits: Frame,
    chunk: Chunk,
    dice: Dice,
) -> Frame:
    """A card is captured at `due_at`, or released then if its order `is_cancelled`."""
    for_orders = orders.select(
        "account_id",
        "order_id",
        "order_key",
        "day",
        "is_cancelled",
        "method_id",
        "^(card|wallet|gift|corporate)_cents$",
        source_type=lit("order", _SOURCE),
        source_id="order_id",
        created_at="placed_at",
        due_at=col.completed_at.fill_null(col.cancelled_at) + dice.by("order_key").between("capture", 5, 2 * MINUTE),
        is_refused=col.cancel_reason.eq_missing("payment_failed"),
    )
    sales = attach(gift_cards.filter(chunk.holds(col.day)), habits, "account_id", method_id="first_method_id")
    at_once = stack(
        tip_changes.filter(col.change_cents > 0).select(
            "account_id",
            "method_id",
            "day",
            "order_id",
            source_type=lit("tip_change", _SOURCE),
            source_id="tip_change_id",
            amount_cents="change_cents",
            created_at="changed_at",
        ),
        sales.select(
            "account_id",
            "method_id",
            "day",
            source_type=lit("gift_card", _SOURCE),
            source_id="gift_card_id",
            amount_cents="face_cents",
            created_at="sold_at",
        ),
        membership_bills.select(
            "account_id",
            "method_id",
            "day",
            "amount_cents",
            source_type=lit("subscription", _SOURCE),
            source_id="billing_attempt_id",
            created_at="attempted_at",
            is_refused=~col.is_paid,
        ),
    )
    tenders = (
        for_orders.with_columns(tender=lit("card", _TENDER), amount_cents="card_cents"),
        for_orders.with_columns(tender=lit("wallet", _TENDER), amount_cents="wallet_cents", method_id=None),
        for_orders.with_columns(tender=lit("gift_card", _TENDER), amount_cents="gift_cents", method_id=None),
        for_orders.with_columns(tender=lit("corporate", _TENDER), amount_cents="corporate_cents", method_id=None),
        at_once.with_columns(
            col.is_refused.fill_null(False),
            tender=lit("card", _TENDER),
            due_at=col.created_at + CAPTURE_SECONDS,
            is_cancelled=False,
        ),
    )
    frame = stack(*(tender.filter(col.amount_cents > 0) for tender in tenders))
    moved_on = dice.by("account_id").between("migrated", MIGRATION_STARTS, MIGRATION_ENDS)
    processor = when(col.day >= moved_on).then(CURRENT).otherwise(LEGACY).cast(pl.Int64)
    frame = attach(frame, card_traits, "method_id", "card_type").with_columns(
        processor_id=when(col.tender == "card").then(processor)
    )
    return chunk.numbered(frame, "intent_id", "created_at", "source_type", "source_id", "tender")


@fact
def refunds(orders: Frame, substitutions: Frame, tip_changes: Frame, intents: Frame, dice: Dice) -> Frame:
    """All go to the order's card, and together they never pass what it paid."""
    roll = dice.by("order_key")
    removed = substitutions.filter(action="removed").group_by("order_id").agg(removed_cents=col.amount_cents.sum())
    with_tax = share(col.removed_cents, when(col.is_tax_exempt).then(100_000).otherwise(108_875), 100_000)
    frame = joined(orders, removed, "order_id").with_columns(removed_cents=with_tax.fill_null(0))
    part = {"late": 25, "missing_item": 35, "wrong_item": 50, "food_quality": 45}
    asked = col.subtotal_cents * col.complaint.replace_strict(part, default=None) / 100 * roll.uniform("part", 0.5, 1.5)
    most = col.card_cents - col.tip_cents - col.removed_cents
    # A large refund waits for a supervisor.
    review = when(col.amount_cents > 2_500).then(roll.between("review", HOUR, 4 * DAY)).otherwise(0)
    granted = frame.filter(remedy="refund").with_columns(amount_cents=pl.min_horizontal(asked.cast(pl.Int64), most))
    owed = stack(
        granted.select("order_id", "amount_cents", reason="complaint", at=col.resolved_at + review),
        frame.select(
            "order_id", amount_cents="removed_cents", reason=lit("item_removed"), at=col.completed_at + 3 * MINUTE
        ),
        tip_changes.select("order_id", amount_cents=-col.change_cents, reason=lit("tip_reduced"), at="changed_at"),
    ).filter(col.amount_cents > 0)
    return joined(owed, intents.filter(source_type="order", tender="card").select("order_id", "intent_id"), "order_id")


@fact
def card_transactions(intents: Frame, refunds: Frame, manners: Frame, chunk: Chunk, dice: Dice) -> Frame:
    """Everything that either processor did, once each. `source_table` and `row_id` say where it was recorded."""
    intent, roll = dice.by("intent_id"), dice.by("intent_id", "attempt")
    paid_by_card = intents.select(
        *("intent_id", "account_id", "day", "amount_cents", "created_at", "due_at"),
        *("is_cancelled", "is_refused", "card_type", "processor_id"),
    ).filter(intents["tender"] == "card")
    paid_by_card = with_manners(paid_by_card, manners, "declines").with_columns(
        is_doubted=intent.chance("doubted", col.declines)
    )
    risk = col.card_type.replace_strict({"prepaid": 0.2, "debit": 0.085}, default=0.045)
    risk *= when(col.processor_id == LEGACY).then(1.3).otherwise(1.0)
    stumbles = (col.is_doubted | intent.chance("declined", risk)) * intent.choice("times", {1: 8, 2: 2})
    declines = when(col.is_refused).then(intent.between("tries", 2, 3)).otherwise(stumbles)
    attempts = repeated(paid_by_card.with_columns(declines=declines), col.declines + ~col.is_refused, "attempt")
    attempts = attempts.select(
        "intent_id",
        "amount_cents",
        kind=lit("authorization", KIND),
        attempt_number=col.attempt + 1,
        result=when(col.attempt == col.declines)
        .then(lit("approved"))
        .when(col.is_doubted)
        .then(roll.choice("doubt", _SUSPICIOUS_DECLINES))
        .otherwise(roll.choice("why", _DECLINES)),
        at=col.created_at + 1 + col.attempt * _SECONDS_BETWEEN_TRIES + roll.between("latency", 0, 2),
    )
    settled = paid_by_card.filter(~col.is_refused).select(
        "intent_id",
        "amount_cents",
        kind=when(col.is_cancelled).then(lit("void", KIND)).otherwise(lit("capture", KIND)),
        at="due_at",
    )
    frame = stack(attempts, settled, refunds.drop("order_id").with_columns(kind=lit("refund", KIND)))
    frame = attach(frame, intents, "intent_id", "processor_id", "card_type", "account_id", "order_id", "source_type")
    frame = chunk.numbered(frame, "transaction_id", "at", "intent_id", "kind", "reason").with_columns(
        col.result.fill_null("approved"),
        source_table=when(col.processor_id == LEGACY)
        .then(lit("pay_legacy_transactions", SOURCE_TABLE))
        .otherwise(col.kind.replace_strict(_TABLES, return_dtype=SOURCE_TABLE)),
    )
    return frame.with_columns(row_id=pl.int_range(pl.len()).over("source_table") + chunk.first_id)
