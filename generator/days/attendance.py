"""Around a shift: the slot reserved for it, the phone used, what went wrong, and what it adds to a zone's supply."""

import polars as pl
from polars import col, lit, when

from fiveboro.generator.engine.clock import HOUR, MINUTE, day_number, month_start
from fiveboro.generator.engine.dice import Dice
from fiveboro.generator.engine.facts import fact, summary
from fiveboro.generator.engine.frames import Frame, attach, in_force, joined, repeated, stack, totals
from fiveboro.generator.engine.plan import Chunk
from fiveboro.generator.world.calendar import PAY_RISE_DAY
from fiveboro.generator.world.courier_conduct import with_courier_habits

_SLOT = 30 * MINUTE
_PHONE_DAYS = 365
_WARM_MONTHS = day_number("2024-05-01"), day_number("2024-09-30")


@fact
def shift_reservations(shifts: Frame, couriers: Frame, business_days: Frame, chunk: Chunk, dice: Dice) -> Frame:
    """Few bother before the pay rise, and nearly all after it. Some book a later slot too and never come back.

    A warm evening tempts more of them away.
    """
    roll = dice.by("shift_id")
    is_enforced = col.day >= PAY_RISE_DAY
    frame = attach(shifts, business_days, "day", day_starts_at="starts_at").with_columns(
        starts_at=col.started_at // _SLOT * _SLOT, ends_at=(col.ended_at // _SLOT + 1) * _SLOT
    )
    kept = frame.filter(roll.chance("reserves", when(is_enforced).then(0.93).otherwise(0.35)))
    missed = frame.filter(
        col.shift_id == col.shift_id.max().over("workday"),
        col.ends_at < col.day_starts_at + 17 * HOUR,
        roll.chance(
            "no show", when(col.day.is_between(*_WARM_MONTHS)).then(0.25).when(is_enforced).then(0.1).otherwise(0.2)
        ),
    ).with_columns(
        starts_at=col.ends_at + HOUR, ends_at=col.ends_at + roll.between("slots", 4, 8) * _SLOT, shift_id=None
    )
    frame = attach(stack(kept, missed), couriers, "courier_id", "activated_at", "reinstated_at")
    active_since = when(col.reinstated_at < col.starts_at).then("reinstated_at").otherwise("activated_at")
    booking = dice.by("courier_id", "starts_at")
    reserved_at = pl.max_horizontal(col.starts_at - booking.about("ahead", 14 * HOUR, 0.7), active_since + MINUTE)
    return chunk.numbered(
        frame.with_columns(reserved_at=reserved_at), "reservation_id", "reserved_at", "courier_id", "starts_at"
    )


@fact
def worked_shifts(
    shifts: Frame,
    shift_segments: Frame,
    shift_reservations: Frame,
    courier_devices: Frame,
    courier_conduct: Frame,
    dice: Dice,
) -> Frame:
    """The holder works from the newest phone, or now and then a spare. A stand-in borrows it or brings another."""
    roll = dice.by("courier_id", "day")
    frame = in_force(shifts, courier_devices, "courier_id", "day", "nth")
    frame = with_courier_habits(frame, courier_conduct, "rents", "own_phone", "spare_phone")
    frame = attach(frame, courier_conduct, "courier_id", "exposed_day")
    frame = frame.with_columns(is_rented_out=roll.chance("rented", col.rents) | col.day.eq_missing(col.exposed_day))
    is_other = roll.chance("other phone", when(col.is_rented_out).then("own_phone").otherwise("spare_phone"))
    # Anyone's phone may be away for repair for a few days.
    courier = dice.by("courier_id")
    is_other |= (col.day + courier.between("broke", 0, _PHONE_DAYS)) % _PHONE_DAYS <= courier.between("repair", 1, 4)
    frame = frame.with_columns(
        nth=when(is_other & (col.nth > 0)).then(roll.between("which", 0, col.nth - 1)).otherwise("nth")
    )
    frame = joined(frame, courier_devices.select("courier_id", "nth", "device_id"), "courier_id", "nth")
    frame = joined(frame, shift_reservations.select("shift_id", "reservation_id"), "shift_id")
    seconds = shift_segments.select("shift_id", *_seconds_by_state(col.ended_at - col.started_at))
    return joined(frame, seconds.group_by("shift_id").sum(), "shift_id")


def _seconds_by_state(seconds: pl.Expr) -> list[pl.Expr]:
    return [(seconds * (col.state == state)).alias(f"{state}_seconds") for state in ("trip", "on_call")]


@fact
def courier_incidents(trips: Frame, couriers: Frame, chunk: Chunk, dice: Dice) -> Frame:
    """Accidents come with bad weather. None is bad enough to end its trip, and a faulty brake brings several."""
    roll = dice.by("trip_id")
    is_faulty = dice.by("courier_id", "day").chance("faulty", 0.0005)
    is_accident = roll.chance("accident", when(is_faulty).then(0.35).otherwise(0.0007 * (1 + 5 * col.roughness)))
    falls = couriers.select("courier_id", day="hurt_day").drop_nulls()
    last_rides = trips.select("trip_id", "courier_id", "day").join(falls, on=["courier_id", "day"])
    is_bad_fall = col.trip_id.is_in(last_rides.group_by("courier_id").agg(col.trip_id.max())["trip_id"].to_list())
    is_accident |= is_bad_fall
    frame = trips.filter(is_accident | roll.chance("crime", 0.0007)).with_columns(
        incident_type=when(is_accident)
        .then(roll.choice("kind of accident", {"collision": 4, "fall": 6}))
        .otherwise(roll.choice("kind of crime", {"theft": 7, "harassment": 3})),
        is_injured=is_bad_fall | is_accident & roll.chance("hurt", 0.3 + 0.3 * is_faulty),
        occurred_at=roll.between("at", col.accepted_at, col.ended_at),
        reported_at=col.ended_at + roll.about("reported", 2 * HOUR, 1.2),
    )
    return chunk.numbered(frame, "incident_id", "reported_at", "trip_id")


@fact
def zone_supply_hours(shift_segments: Frame, delivery_requests: Frame, chunk: Chunk) -> Frame:
    """Time counts towards the zone of its trip's first store, and is cut at each clock hour."""
    worked = shift_segments.filter(col.state != "paused").select("zone_id", "state", "started_at", "ended_at")
    worked = repeated(worked, (col.ended_at - 1) // HOUR - col.started_at // HOUR + 1, "nth")
    worked = worked.with_columns(hour_starts_at=(col.started_at // HOUR + col.nth) * HOUR)
    inside = col.ended_at.clip(upper_bound=col.hour_starts_at + HOUR) - col.started_at.clip(col.hour_starts_at)
    frame = stack(
        worked.select("zone_id", "hour_starts_at", *_seconds_by_state(inside)),
        delivery_requests.select(
            "zone_id", hour_starts_at=col.requested_at // HOUR * HOUR, deliveries_requested=lit(1, pl.Int64)
        ),
    )
    frame = frame.group_by("zone_id", "hour_starts_at").sum()
    frame = frame.with_columns(computed_at=col.hour_starts_at + HOUR + 5 * MINUTE)
    return chunk.numbered(frame, "supply_hour_id", "hour_starts_at", "zone_id")


@summary
def monthly_courier_work(trip_offers: Frame) -> Frame:
    days = totals(
        trip_offers, ["courier_id", "day"], offers=pl.len().cast(pl.Int64), trips=col.trip_id.count().cast(pl.Int64)
    )
    return days.group_by("courier_id", month=month_start(col.day)).agg(col("offers", "trips").sum())
