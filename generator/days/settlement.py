"""Money that moves at a processor, the fee on it, and the daily batch that it is paid out in."""

import polars as pl
from polars import col, lit, when

from fiveboro.generator.days.payments import KIND, SOURCE_TABLE
from fiveboro.generator.engine.clock import DAY, FIRST_DAY, HOUR
from fiveboro.generator.engine.dice import Dice
from fiveboro.generator.engine.facts import fact, summary
from fiveboro.generator.engine.frames import Frame, attach, in_force, share, stack
from fiveboro.generator.engine.plan import Chunk
from fiveboro.generator.world.processors import LEGACY

_CARD_TYPES = {"credit": 0, "debit": 1, "prepaid": 2, "premium": 3}


@fact
def movements(
    card_transactions: Frame, dispute_events: Frame, fee_rates: Frame, processors: Frame, chunk: Chunk, dice: Dice
) -> Frame:
    """A batch holds a UTC date's movements. Fees are not returned with a refund or a chargeback won."""
    cards = card_transactions.select(
        "processor_id", "source_table", "row_id", "at", "amount_cents", "kind", "card_type"
    )
    disputes = dispute_events.with_columns(source_table=lit("pay_dispute_events", SOURCE_TABLE), row_id="event_id")
    disputes = attach(disputes, processors, "processor_id", "dispute_fee_cents")
    frame = stack(
        _with_fees(cards.filter(kind="capture"), fee_rates, dice),
        cards.filter(kind="refund").with_columns(-col.amount_cents),
        disputes.filter(status="opened").with_columns(
            -col.amount_cents, kind=lit("chargeback", KIND), fee_cents="dispute_fee_cents"
        ),
        disputes.filter(status="won").with_columns(kind=lit("chargeback_reversal", KIND)),
    )
    batch_day = col.at // DAY
    frame = frame.with_columns(
        col.fee_cents.fill_null(0),
        batch_day=batch_day,
        batch_id=(batch_day - FIRST_DAY) * 2 + col.processor_id,
        reported_at=(batch_day + 1) * DAY + (9 + col.processor_id) * HOUR,
    )
    return chunk.numbered(frame, "movement_id", "at", "source_table", "row_id")


def _with_fees(captures: Frame, fee_rates: Frame, dice: Dice) -> Frame:
    """The legacy processor bills a few debit cards at the credit rate."""
    is_downgraded = (
        (col.processor_id == LEGACY) & (col.card_type == "debit") & dice.by("row_id").chance("misread", 0.06)
    )
    billed_as = when(is_downgraded).then(lit("credit")).otherwise("card_type")

    def tariff(card_type: pl.Expr) -> pl.Expr:
        return col.processor_id * len(_CARD_TYPES) + card_type.replace_strict(_CARD_TYPES)

    billed = fee_rates.with_columns(tariff=tariff(col.card_type), effective_from="billed_from")
    frame = captures.with_columns(tariff=tariff(billed_as), utc_day=col.at // DAY)
    frame = in_force(frame, billed, "tariff", "utc_day", "rate_bps", "fixed_cents")
    return frame.with_columns(fee_cents=share(col.amount_cents, col.rate_bps) + col.fixed_cents)


@summary
def batch_parts(movements: Frame) -> Frame:
    return movements.group_by("batch_id", "processor_id", "batch_day", "reported_at").agg(
        gross_cents=col.amount_cents.sum(), fee_cents=col.fee_cents.sum()
    )
