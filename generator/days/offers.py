"""The search for a courier: who was asked before the one who went, and who accepted and then backed out."""

import polars as pl
from polars import col, lit, when

from fiveboro.generator.days.shifts import dispatch_area
from fiveboro.generator.engine.clock import MINUTE
from fiveboro.generator.engine.dice import Dice
from fiveboro.generator.engine.facts import fact
from fiveboro.generator.engine.frames import Frame, attach, enum_of, joined, numbered, repeated, stack
from fiveboro.generator.engine.ordering import count_up_to, ordered
from fiveboro.generator.engine.plan import Chunk, Size

OFFER_SECONDS = 20
_TURN = OFFER_SECONDS + 2
_MOST_REFUSALS = 3
# A courier this near the end of a trip is asked about the next.
_NEARLY_DONE = 5 * MINUTE
_CANDIDATES = 6
_RESPONSE = enum_of(["accepted", "declined", "expired"])
_OFFER = ("delivery_id", "delivery_count", "distance_m", "day")


@fact
def offered_trips(trips: Frame, delivery_requests: Frame) -> Frame:
    """An offer names its trip's first drop-off."""
    frame = trips.select(
        *("trip_id", "courier_id", "area_id", "day", "accepted_at", "distance_m", "boost_cents", "courier_delay"),
        delivery_count=1 + col.is_batch,
        planned_at=pl.max_horizontal("requested_at", "next_requested_at"),
    )
    return joined(frame, delivery_requests.filter(drop_position=1).select("trip_id", "delivery_id"), "trip_id")


def _asked(searches: Frame, trips: Frame) -> Frame:
    """Other couriers of the area who were open to offers all the way from a search's `from_at` to its `until_at`."""
    opens_at = pl.max_horizontal("accepted_at", col.ended_at - _NEARLY_DONE)
    openings = ordered(
        trips.select("area_id", "courier_id", "ended_at", "free_at", position=col.area_id * 2**32 + opens_at),
        "position",
        "courier_id",
    )
    searches = numbered(searches, "search")
    frame = repeated(searches.select("search", "area_id", "courier_id", "from_at", "until_at"), _CANDIDATES, "nth")
    # By turns, couriers who have just finished a trip and couriers who are about to.
    latest = frame.select(col.area_id * 2**32 + col.from_at - _NEARLY_DONE * (1 - col.nth % 2)).to_series()
    found = count_up_to(openings["position"], latest)
    frame = frame.with_columns(opening=found - col.nth // 2).filter(col.opening > 0)
    frame = attach(frame, openings, "opening", "ended_at", "free_at", their_area="area_id", asked_id="courier_id")
    frame = frame.filter(
        col.their_area == col.area_id, col.free_at >= col.until_at, col.asked_id.ne_missing(col.courier_id)
    )
    frame = frame.filter((col.search * 2**32 + col.asked_id).is_first_distinct())
    return attach(frame.select("search", "asked_id", "ended_at"), searches, "search", *searches.columns)


@fact
def refusals(
    offered_trips: Frame, reassignments: Frame, delivery_requests: Frame, trips: Frame, size: Size, dice: Dice
) -> Frame:
    """Long trips are turned down more often, and boosted ones less. A search that fails goes on for many rounds.

    A delivery that was given back had a search before its first acceptance too.
    """
    reluctance = (col.distance_m / 2_000).sqrt() * (1 + (col.courier_delay > 0)) * (1 - 0.4 * (col.boost_cents > 0))
    wanted = dice.by("trip_id").about("refusals", 2.6 * reluctance, 0.8).clip(0, _MOST_REFUSALS)
    carried = offered_trips.with_columns(wanted=wanted, until_at=col.accepted_at - _TURN)
    given_back = reassignments.select(
        *(*_OFFER, "area_id", "planned_at", "to_courier_id"),
        courier_id="from_courier_id",
        wanted=dice.by("trip_id").between("refused first", 0, 2),
        until_at=col.from_at - 2,
    )
    failed = repeated(delivery_requests.filter(cancel_reason="no_courier"), 10, "round").select(
        *("delivery_id", "distance_m", "day"),
        area_id=dispatch_area(size),
        delivery_count=1,
        wanted=2,
        planned_at="requested_at",
        until_at=col.cancelled_at - 5 - col.round * 2 * MINUTE,
    )
    searches = stack(carried, given_back, failed).with_columns(
        col.wanted.clip(0, ((col.until_at - col.planned_at) // _TURN).clip(0))
    )
    frame = _asked(searches.filter(col.wanted > 0).with_columns(from_at=col.until_at - col.wanted * _TURN), trips)
    frame = frame.filter(col.asked_id.ne_missing(col.to_courier_id))
    row = pl.int_range(pl.len())
    frame = frame.with_columns(turn=row - when(col.search.is_first_distinct()).then(row).forward_fill())
    frame = frame.filter(col.turn < col.wanted).with_columns(offered_at=col.until_at - (col.turn + 1) * _TURN)
    roll = dice.by("delivery_id", "offered_at")
    is_ignored = roll.chance("ignored", when(col.ended_at > col.offered_at).then(0.4).otherwise(0.2))
    return frame.select(
        *_OFFER,
        "offered_at",
        courier_id="asked_id",
        response=when(is_ignored).then(lit("expired", _RESPONSE)).otherwise(lit("declined", _RESPONSE)),
        responded_at=col.offered_at + when(is_ignored).then(OFFER_SECONDS).otherwise(roll.between("read", 2, 18)),
    )


@fact
def reassignments(offered_trips: Frame, trips: Frame, chunk: Chunk, dice: Dice) -> Frame:
    """A courier on call accepts, and gives the delivery back before setting off."""
    roll = dice.by("trip_id")
    searches = offered_trips.filter(col.delivery_count == 1, roll.chance("given back", 0.2))
    searches = searches.with_columns(until_at=col.accepted_at - (_MOST_REFUSALS + 1) * _TURN - 2)
    searches = searches.with_columns(from_at=col.until_at - roll.between("held", 40, 150))
    frame = _asked(searches.filter(col.from_at >= col.planned_at), trips).filter(col.ended_at <= col.from_at)
    frame = frame.filter(col.search.is_first_distinct()).unique(
        ["asked_id", "ended_at"], keep="first", maintain_order=True
    )
    frame = frame.with_columns(
        from_courier_id="asked_id",
        to_courier_id="courier_id",
        reason=roll.choice("reason", {"courier_request": 6, "not_moving": 3, "vehicle_problem": 1}),
        released_at="until_at",
        reassigned_at="accepted_at",
    )
    return chunk.numbered(frame, "reassignment_id", "reassigned_at", "delivery_id")


@fact
def trip_offers(offered_trips: Frame, refusals: Frame, reassignments: Frame, chunk: Chunk, dice: Dice) -> Frame:
    reading = dice.by("delivery_id", "courier_id").between("read", 2, 18)
    taken = offered_trips.select(
        *_OFFER, "courier_id", "trip_id", offered_at=col.accepted_at - reading, responded_at="accepted_at"
    )
    given_back = reassignments.select(
        *_OFFER, courier_id="from_courier_id", offered_at="from_at", responded_at=col.from_at + reading
    )
    accepted = stack(taken, given_back).with_columns(response=lit("accepted", _RESPONSE))
    return chunk.numbered(stack(accepted, refusals), "offer_id", "offered_at", "delivery_id")
