"""Payments from customers."""

from polars import col, lit, when

from fiveboro.generator.engine.clock import DAY, business_day
from fiveboro.generator.engine.dice import Dice
from fiveboro.generator.engine.facts import projection
from fiveboro.generator.engine.frames import Frame, joined, stack
from fiveboro.generator.engine.plan import Chunk
from fiveboro.generator.world.codes import code_for

_LEGACY_TYPES = {"authorization": "AUTH", "capture": "SALE", "void": "VOID", "refund": "CREDIT"}
_REASON_CODE = code_for("refund_reason", col.reason, business_day(col.at))


@projection
def pay_processors(processors: Frame) -> Frame:
    return processors


@projection
def pay_processor_fee_rates(fee_rates: Frame) -> Frame:
    return fee_rates


@projection
def pay_methods(cards: Frame) -> Frame:
    return cards


@projection
def pay_intents(intents: Frame) -> Frame:
    return intents


@projection
def pay_attempts(card_transactions: Frame) -> Frame:
    return card_transactions.filter(source_table="pay_attempts").with_columns(
        attempt_id="row_id", result_code=code_for("authorization_result", col.result, col.at // DAY), attempted_at="at"
    )


@projection
def pay_captures(card_transactions: Frame) -> Frame:
    captures = _following(card_transactions, "pay_captures", "pay_attempts", "attempt_id")
    return captures.with_columns(capture_id="row_id", captured_at="at")


@projection
def pay_voids(card_transactions: Frame) -> Frame:
    voids = _following(card_transactions, "pay_voids", "pay_attempts", "attempt_id")
    return voids.with_columns(void_id="row_id", voided_at="at")


@projection
def pay_refunds(card_transactions: Frame) -> Frame:
    refunds = _following(card_transactions, "pay_refunds", "pay_captures", "capture_id")
    return refunds.with_columns(refund_id="row_id", reason_code=_REASON_CODE, refunded_at="at")


def _following(transactions: Frame, table: str, parent_table: str, parent_id: str) -> Frame:
    """A table's rows, each with the id of the approved row before it in its intent's life."""
    parents = transactions.select("intent_id", "row_id", "source_table", "result")
    parents = parents.filter(source_table=parent_table, result="approved")
    return joined(
        transactions.filter(source_table=table), parents.select("intent_id", col.row_id.alias(parent_id)), "intent_id"
    )


@projection
def pay_legacy_transactions(card_transactions: Frame, replayed_days: Frame, chunk: Chunk, dice: Dice) -> Frame:
    """The file of some days was loaded twice."""
    frame = card_transactions.filter(source_table="pay_legacy_transactions").with_columns(
        reference=dice.by(col.at // DAY).digits("reference", 4) + "-" + col.row_id.cast(str).str.zfill(10),
        txn_type=col.kind.replace_strict(_LEGACY_TYPES),
        response_code=code_for("legacy_response", col.result, col.at // DAY),
        reason_code=_REASON_CODE,
        amount=when(col.kind.is_in(["void", "refund"])).then(-col.amount_cents).otherwise("amount_cents"),
        processed_local="at",
    )
    replayed = frame.filter((col.at // DAY).is_in(replayed_days["day"].to_list()))
    return stack(frame, chunk.numbered(replayed, "row_id").with_columns(col.row_id + len(frame)))


@projection
def pay_disputes(disputes: Frame) -> Frame:
    return disputes.rename({"amount_cents": "amount"})


@projection
def pay_dispute_events(dispute_events: Frame) -> Frame:
    return dispute_events.rename({"at": "occurred_at"})


@projection
def pay_processor_fees(movements: Frame, chunk: Chunk) -> Frame:
    return chunk.numbered(movements.filter(col.fee_cents > 0), "fee_id").with_columns(
        fee_type=when(col.kind == "capture").then(lit("processing")).otherwise(lit("dispute")),
        source_id="row_id",
        amount_cents="fee_cents",
        assessed_at="at",
    )


@projection
def pay_settlement_batches(settlement_batches: Frame) -> Frame:
    return settlement_batches.with_columns(
        batch_date="batch_day",
        deposit_date="deposit_day",
        gross_amount="gross_cents",
        fee_amount="fee_cents",
        net_amount="net_cents",
        closed_at="reported_at",
    )


@projection
def pay_settlement_lines(movements: Frame) -> Frame:
    return movements.with_columns(
        settlement_line_id="movement_id", line_type="kind", source_id="row_id", gross_cents="amount_cents"
    )
