"""Chargebacks."""

import polars as pl
from polars import col, lit, when

from fiveboro.generator.engine.clock import DAY, iso_weekday, month_start
from fiveboro.generator.engine.dice import Dice
from fiveboro.generator.engine.facts import fact
from fiveboro.generator.engine.frames import Frame, attach, joined, stack
from fiveboro.generator.engine.plan import Chunk
from fiveboro.generator.world.manners import with_manners

_AT_THE_DOOR_METRES = 60
# The chance of winning a contested chargeback with no proof of delivery, and with a proof of each worth.
_WINS = {"fraud": (0.1, 0.3, 0.5), "not_received": (0.15, 0.65, 0.9), "not_as_described": (0.4, 0.55, 0.6)}
_LEAST_WORTH_A_TRY_CENTS = 2_500
_MONDAY, _THURSDAY = 1, 4


def _next(weekday: int, instant: pl.Expr) -> pl.Expr:
    """The first such day after an instant's UTC date. Banks send chargebacks twice a week, and rulings once."""
    return instant // DAY + (weekday - iso_weekday(instant // DAY) - 1) % 7 + 1


def _sent_on(noticed_at: pl.Expr, roll: Dice) -> pl.Expr:
    """A third of claims wait for the bank's statement cycle, which turns on the 1st and the 16th."""
    day = noticed_at // DAY
    cycle = when(day < month_start(day) + 15).then(month_start(day) + 15).otherwise(month_start(day, 1))
    batch = pl.min_horizontal(_next(_MONDAY, noticed_at), _next(_THURSDAY, noticed_at))
    return when(roll.chance("waits for the cycle", 1 / 3)).then(cycle).otherwise(batch)


@fact
def disputes(intents: Frame, refunds: Frame, orders: Frame, manners: Frame, chunk: Chunk, dice: Dice) -> Frame:
    """Stolen cards bring most of them, and complaints that we denied bring others. None follows a refund."""
    roll = dice.by("order_key")
    frame = intents.filter(~col.is_cancelled, source_type="order", tender="card")
    frame = attach(frame.join(refunds, on="intent_id", how="anti"), orders, "order_id", "role", "remedy", "is_hijacked")
    is_holders_own = (col.role == "takeover_victim") & ~col.is_hijacked
    is_disowned = ~is_holders_own & roll.chance("disowned", col.disowns)
    is_aggrieved = roll.chance("disputed", when(col.remedy.eq_missing("denied")).then(0.15).otherwise(0.0016))
    claim = roll.choice("claim", {"fraud": 3, "not_received": 4, "not_as_described": 3})
    frame = with_manners(frame, manners, "disowns").filter(is_disowned | is_aggrieved)
    noticed_at = col.due_at + DAY + roll.about("noticed", 14 * DAY, 0.6)
    frame = frame.with_columns(
        reason=when(is_disowned).then(lit("fraud")).otherwise(claim),
        is_stolen=(col.role == "stolen_card") | col.is_hijacked,
        opened_at=roll.time_on("sent", _sent_on(noticed_at, roll)),
    )
    return chunk.numbered(frame, "dispute_id", "opened_at", "intent_id")


@fact
def decided_disputes(disputes: Frame, dropoff_proofs: Frame, dice: Dice) -> Frame:
    """A proof taken at the door helps us win, and a PIN or a signature most. Little helps if the card was stolen."""
    roll = dice.by("order_key")
    proofs = dropoff_proofs.filter(~col.is_redelivery, col.metres_from_door <= _AT_THE_DOOR_METRES)
    frame = joined(disputes, proofs.select("order_id", worth=1 + (col.proof_type != "photo")), "order_id")
    odds = col.reason.replace_strict(_WINS, return_dtype=pl.List(pl.Float64)).list.get(col.worth.fill_null(0))
    is_hopeless = (col.reason == "fraud") & col.worth.is_null() & (col.amount_cents < _LEAST_WORTH_A_TRY_CENTS)
    is_contested = ~is_hopeless & roll.chance("contested", when(col.reason == "fraud").then(0.4).otherwise(0.8))
    wins = is_contested & roll.chance("won", odds * when(col.is_stolen).then(0.35).otherwise(1))
    return frame.with_columns(
        contested_at=when(is_contested).then(col.opened_at + roll.between("evidence", DAY, 9 * DAY)),
        decided_at=roll.time_on("ruled", _next(_THURSDAY, col.opened_at + roll.between("decided", 10 * DAY, 66 * DAY))),
        outcome=when(wins).then(lit("won")).otherwise(lit("lost")),
    )


@fact
def dispute_events(decided_disputes: Frame, chunk: Chunk) -> Frame:
    shared = "dispute_id", "processor_id", "amount_cents"
    events = stack(
        decided_disputes.select(*shared, status=lit("opened"), at="opened_at"),
        decided_disputes.select(*shared, status=lit("evidence_submitted"), at="contested_at").drop_nulls("at"),
        decided_disputes.select(*shared, status="outcome", at="decided_at"),
    )
    return chunk.numbered(events, "event_id", "at", "dispute_id")
