"""What a courier needs in order to work: an approved application, papers, a vehicle and a phone."""

import polars as pl
from polars import col, lit, when

from fiveboro.generator.engine.clock import DAY, FIRST_DAY, HOUR, LAST_DAY, day_number
from fiveboro.generator.engine.dice import Dice
from fiveboro.generator.engine.facts import fact
from fiveboro.generator.engine.frames import Frame, counting, numbered, repeated, stack

_STEPS = ("applied", "documents_uploaded", "check_started", "check_finished", "approved")
_CHECK_FINISHED = _STEPS.index("check_finished")
_DOCUMENT_DAYS = {"photo_id": 8 * 365, "safety_course": 3 * 365, "drivers_license": 5 * 365, "insurance": 365}
_PHONES = {"Pebble 12": 22, "Pebble 14": 18, "Nimbus A3": 28, "Nimbus S9": 14, "Kestrel G": 18}
_AGENCY_TERMS = [day_number(day) for day in ("2024-03-31", "2024-08-31")]
_LAST_SEEN = col.last_day.clip(upper_bound=LAST_DAY)


@fact
def courier_applications(couriers: Frame, dice: Dice) -> Frame:
    """Beside each courier are a few applicants of that season who got only as far as `last_step`.

    Every day, too, somebody fills in the first page and no more.
    """
    roll = dice.by("courier_id", "nth")
    frame = repeated(couriers, dice.by("courier_id").between("applicants", 1, 4), "nth")
    is_hired = col.nth == 0
    channels = {"job_board": 40, "social_ad": 30, "referral": 12, "organic": 18}
    frame = frame.with_columns(
        last_step=when(is_hired).then(len(_STEPS) - 1).otherwise(roll.choice("reached", {0: 52, 1: 28, 2: 8, 3: 12})),
        channel=when(is_hired & roll.chance("knew someone", 0.2))
        .then(lit("referral"))
        .otherwise(roll.choice("channel", channels)),
        days_taken=roll.about("days", 8, 0.5) + 5,
        decided_at=col.signed_up_at - when(is_hired).then(0).otherwise(roll.between("earlier", 0, 30) * DAY),
    )
    frame = frame.with_columns(applied_at=roll.time_on("applied", col.decided_at // DAY - col.days_taken, 7, 23))
    daily = dice.by("day")
    idle = counting("day", FIRST_DAY, LAST_DAY).select(
        nth=1,
        last_step=0,
        borough_id=daily.pick("idle borough", couriers["borough_id"]),
        channel=daily.choice("idle channel", channels),
        applied_at=daily.time_on("idly applied", col.day, 7, 23),
    )
    frame = stack(frame, idle.with_columns(decided_at="applied_at"))
    frame = numbered(frame, "application_id", "applied_at", "courier_id", "nth")
    return frame.with_columns(courier_id=when(is_hired).then("courier_id"))


@fact
def application_steps(courier_applications: Frame, dice: Dice) -> Frame:
    roll = dice.by("application_id", "nth")
    frame = repeated(courier_applications, col.last_step + 1, "nth")
    progress = lit(pl.Series([0.0, 0.05, 0.3, 0.7, 1.0])).gather(col.nth) + roll.uniform("progress", 0, 0.2)
    is_approval = col.nth == len(_STEPS) - 1
    later = ((col.decided_at - col.applied_at) * progress * (col.nth > 0)).cast(pl.Int64)
    frame = frame.with_columns(
        step=lit(pl.Series(_STEPS)).gather(col.nth),
        courier_id=when(is_approval).then("courier_id"),
        reached_at=when(is_approval).then("decided_at").otherwise(col.applied_at + later),
    )
    return numbered(frame, "step_id", "reached_at", "application_id", "nth")


@fact
def background_checks(application_steps: Frame, couriers: Frame, dice: Dice) -> Frame:
    """One on applying and one each year. A courier who fails the yearly one is deactivated."""
    roll = dice.by("courier_id", "year")
    first = application_steps.filter(nth=_CHECK_FINISHED).select(
        "application_id", is_clear=col.last_step > _CHECK_FINISHED, completed_at="reached_at"
    )
    due = col.first_day + 365 * (col.year + 1)
    yearly = repeated(couriers, 4, "year").filter(due <= _LAST_SEEN)
    failed = couriers.filter(deactivation_reason="failed_recheck")
    checks = stack(
        first,
        yearly.select("courier_id", is_clear=True, completed_at=roll.time_on("at", due)),
        failed.select("courier_id", is_clear=False, completed_at=col.deactivated_at - HOUR),
    )
    return numbered(checks, "check_id", "completed_at", "application_id", "courier_id")


@fact
def courier_vehicles(couriers: Frame, dice: Dice) -> Frame:
    courier, roll = dice.by("courier_id"), dice.by("courier_id", "nth")
    frame = repeated(couriers, 1 + courier.chance("changes", 0.2), "nth").with_columns(
        effective_from=col.first_day + col.nth * courier.between("changed", 30, 700)
    )
    # In Manhattan only a few who work now and then put up with a car.
    is_car = roll.chance("car", when(col.borough_id == 1).then(0.03 * (col.keenness < 0.5)).otherwise(0.15))
    two_wheels = roll.choice("type", {"e_bike": 66, "moped": 26, "bicycle": 8})
    frame = frame.filter(col.effective_from <= _LAST_SEEN).with_columns(
        vehicle_type=when(is_car).then(lit("car")).otherwise(two_wheels),
        registered_at=when(col.nth == 0)
        .then(col.signed_up_at + roll.between("setup", 300, 7_200))
        .otherwise(roll.time_on("at", col.effective_from - 1)),
    )
    return numbered(frame, "vehicle_id", "registered_at", "courier_id")


@fact
def courier_documents(courier_vehicles: Frame, dice: Dice) -> Frame:
    """A motor needs a licence and insurance. Most papers are renewed in time, and some weeks late.

    A few couriers got all theirs through an agency, so that they run out together at a month's end, unnoticed.
    """
    kinds = numbered(Frame({"document_type": list(_DOCUMENT_DAYS), "life": list(_DOCUMENT_DAYS.values())}), "kind")
    frame = courier_vehicles.join(kinds, how="cross").sort("vehicle_id", "kind")
    frame = frame.filter(col.vehicle_type.is_in(["moped", "car"]) | (col.kind <= 2))
    frame = repeated(frame.unique(["courier_id", "kind"], keep="first", maintain_order=True), 5, "renewal")
    roll = dice.by("courier_id", "kind", "renewal")
    courier = dice.by("courier_id")
    agency_day = when(courier.chance("agency", 0.1)).then(courier.pick("term", _AGENCY_TERMS))
    aligned = when(agency_day > col.effective_from).then((agency_day - col.effective_from - 1) % col.life + 1)
    first_expiry = col.effective_from + aligned.fill_null(dice.by("courier_id", "kind").between("left", 60, col.life))
    frame = frame.with_columns(expires_on=first_expiry + col.renewal * col.life)
    delay = when(col.expires_on - col.life == agency_day).then(50).otherwise(35 * roll.chance("late", 0.1))
    renewed = col.expires_on - col.life + roll.between("early", -30, -1) + delay
    frame = frame.filter((col.renewal == 0) | (renewed <= _LAST_SEEN)).with_columns(
        verified_at=when(col.renewal == 0)
        .then(col.registered_at + 60 * col.kind)
        .otherwise(roll.time_on("at", renewed))
    )
    return numbered(frame, "document_id", "verified_at", "courier_id", "kind")


@fact
def courier_devices(couriers: Frame, dice: Dice) -> Frame:
    """Renters and people who keep losing phones add them alike, and the less they stand out the fewer."""
    courier, roll = dice.by("courier_id"), dice.by("courier_id", "nth")
    has_many = col.role.is_in(["renter", "phone_changer"])
    count = (
        when(has_many)
        .then(courier.between("many", 2, 3) + courier.chance("more", 1.1 - col.care))
        .otherwise(courier.choice("few", {1: 70, 2: 26, 3: 4}))
    )
    frame = repeated(couriers, count, "nth")
    wait = (roll.between("kept", 10, when(has_many).then(90).otherwise(300)) * (col.nth > 0)).cum_sum()
    changed_day = col.first_day.clip(FIRST_DAY) + wait.over("courier_id")
    frame = frame.with_columns(effective_from=when(col.nth == 0).then("first_day").otherwise(changed_day))
    frame = frame.filter(col.effective_from <= _LAST_SEEN).select(
        "courier_id",
        "nth",
        "effective_from",
        model=roll.choice("model", _PHONES),
        first_seen_at=roll.time_on("at", col.effective_from - 1, 18, 24),
    )
    return numbered(frame, "device_id", "first_seen_at", "courier_id").with_columns(
        platform=when(col.model.str.starts_with("Pebble")).then(lit("ios")).otherwise(lit("android"))
    )
