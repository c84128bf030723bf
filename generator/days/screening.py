"""Screening for fraud: every order is scored and put to the rules, and couriers are asked for selfies."""

import polars as pl
from polars import col, when

from fiveboro.generator.engine.clock import DAY, HOUR, MINUTE, business_day, day_number
from fiveboro.generator.engine.dice import Dice
from fiveboro.generator.engine.facts import fact, summary
from fiveboro.generator.engine.frames import Frame, attach, in_force, repeated, stack
from fiveboro.generator.engine.plan import Chunk
from fiveboro.generator.world.conduct import with_tell
from fiveboro.generator.world.courier_conduct import with_courier_habits
from fiveboro.generator.world.fraud_rules import SECOND_MODEL_ADOPTED_ON, SECOND_MODEL_TRIED_ON
from fiveboro.generator.world.outages import down_until

PASSING_SIMILARITY = 70
_SELFIE_TRIES = 3


@fact
def screened_orders(
    checkouts: Frame,
    accounts: Frame,
    conduct: Frame,
    link_traits: Frame,
    card_traits: Frame,
    device_sharers: Frame,
    card_sharers: Frame,
    outages: Frame,
    dice: Dice,
) -> Frame:
    """Each measure is named for its rule. Orders placed while the scorer is down wait until it is back."""
    frame = checkouts.select(
        *("order_id", "account_id", "day", "placed_at", "is_hijacked", "link_id", "device_id", "method_id"),
        large_basket="subtotal_cents",
    )
    frame = attach(attach(frame, accounts, "account_id", "opened_at"), card_traits, "method_id", "thing", "card_type")
    frame = attach(frame, link_traits, "link_id", "is_second", linked_at="added_at")
    for sharers, key in ((device_sharers, "device_id"), (card_sharers, "thing")):
        frame = frame.join_asof(sharers, left_on="placed_at", right_on="added_at", by=key, check_sortedness=False)
        frame = frame.drop("added_at")
    frame = frame.with_columns(
        col("shared_device", "shared_card").fill_null(1),
        new_account=(col.placed_at - col.opened_at) // MINUTE,
        new_device=when(col.is_second).then((col.placed_at - col.linked_at) // HOUR),
        back_at=down_until(outages, "risk_scorer", col.placed_at),
    )
    backlog = col.back_at + 10 * MINUTE - (col.back_at - col.placed_at) // MINUTE
    return with_tell(frame, conduct).with_columns(
        scored_at=backlog.fill_null(col.placed_at + 1),
        suspicion=0.7 * (col.new_account < 7 * DAY // MINUTE)
        + 0.8 * (col.new_device < 96).fill_null(False)
        + 0.5 * (col.card_type == "prepaid")
        + 0.15 * (col.shared_device + col.shared_card - 2).clip(0, 6)
        + 0.35 * (col.large_basket / 2_800).log()
        + dice.by("account_id").normal("profile", 0.45),
    )


@fact
def order_scores(screened_orders: Frame, dice: Dice) -> Frame:
    """The second model is the sharper. It ran beside the first for some weeks before it took over."""
    is_adopted = col.day >= day_number(SECOND_MODEL_ADOPTED_ON)
    orders = screened_orders.select("order_id", "day", "scored_at", "is_hijacked", "suspicion", "tell")
    frame = stack(
        orders.filter(~is_adopted).with_columns(model_version=1, is_primary=True),
        orders.filter(col.day >= day_number(SECOND_MODEL_TRIED_ON)).with_columns(
            model_version=2, is_primary=is_adopted
        ),
    )
    noise = dice.by("order_id", "model_version").normal("noise")
    first, second = -2.1 + col.tell + 0.85 * noise, -2.2 + 1.3 * col.tell + 0.7 * noise
    log_odds = col.suspicion + when(col.model_version == 1).then(first).otherwise(second)
    return frame.with_columns(score=(1_000 / (1 + (-log_odds).exp())).cast(pl.Int64))


@fact
def rule_hits(screened_orders: Frame, order_scores: Frame, fraud_rule_versions: Frame, chunk: Chunk) -> Frame:
    orders = screened_orders.with_columns(high_score=order_scores.filter("is_primary")["score"])
    hits = []
    for (name, rule_id, comparison), versions in fraud_rule_versions.group_by("name", "rule_id", "comparison"):
        sign = 1 if comparison == "at_least" else -1
        frame = orders.select("order_id", "account_id", "day", rule_id=rule_id, observed=name, fired_at="scored_at")
        frame = frame.filter(sign * col.observed >= (sign * versions["threshold"]).min())
        frame = in_force(frame, versions, "rule_id", "day", "version_id", "threshold", "mode", rule="name")
        hits.append(frame.filter(col("mode") != "off", sign * col.observed >= sign * col.threshold))
    return chunk.numbered(stack(*hits), "hit_id", "fired_at", "order_id", "rule_id")


@summary
def reviewed_hits(rule_hits: Frame, accounts: Frame, dice: Dice) -> Frame:
    """Analysts have time for few of the live hits. One that `leads_to_suspension` came in the weeks before it."""
    frame = attach(rule_hits.filter(mode="live"), accounts, "account_id", "fate", "stopped_at")
    notice = (col.stopped_at - col.fired_at).fill_null(365 * DAY)
    frame = frame.with_columns(leads_to_suspension=col.fate.eq_missing("suspended") & notice.is_between(DAY, 21 * DAY))
    is_picked = dice.by("order_id", "rule_id").chance(
        "picked", when(col.rule == "high_score").then(0.04).otherwise(0.01)
    )
    return frame.filter(col.leads_to_suspension | (is_picked & (notice > 45 * DAY))).select(
        "hit_id", "account_id", "fired_at", "leads_to_suspension"
    )


@fact
def identity_checks(
    worked_shifts: Frame, courier_conduct: Frame, courier_statuses: Frame, chunk: Chunk, dice: Dice
) -> Frame:
    """A stand-in who fails fetches the account's owner. A courier who never passes is suspended."""
    session, roll = dice.by("courier_id", "ends_at"), dice.by("courier_id", "ends_at", "attempt")
    asked = worked_shifts.select(
        "courier_id",
        "day",
        "is_rented_out",
        is_exposed=col.day.eq_missing(col.exposed_day),
        ends_at=col.started_at - 10,
        passes=True,
    )
    asked = with_courier_habits(
        asked.filter(col.is_exposed | session.chance("asked", 0.12)), courier_conduct, "mismatch", "poor_camera"
    )
    locked_out = courier_statuses.filter(reason="identity_check").filter(chunk.holds(business_day(col.occurred_at)))
    frame = stack(asked, locked_out.select("courier_id", ends_at=col.occurred_at - MINUTE, passes=False))
    frame = attach(frame, courier_conduct, "courier_id", is_renter=col.role == "renter")
    is_stand_in = col.is_rented_out.fill_null(col.is_renter)
    bad_camera = dice.by("courier_id").skewed("camera", 0.03, 0.9) * col.poor_camera
    stumbles = session.chance("fails", when(is_stand_in).then("mismatch").otherwise(bad_camera.clip(0, 0.6)))
    stumbles |= col.is_exposed.fill_null(False)
    failures = when(col.passes).then(stumbles * session.choice("times", {1: 7, 2: 3})).otherwise(_SELFIE_TRIES)
    frame = repeated(frame.with_columns(failures=failures), col.failures + col.passes, "attempt")
    has_failed = col.attempt < col.failures
    shortfall = roll.about("shortfall", when(is_stand_in).then(18).otherwise(11), 0.6).clip(1, 65)
    pause = session.about("pause", when(is_stand_in).then(100).otherwise(50), 0.7).clip(10, 10 * MINUTE)
    frame = frame.with_columns(
        attempt_number=col.attempt + 1,
        result=when(has_failed).then(pl.lit("failed")).otherwise(pl.lit("passed")),
        similarity=when(has_failed)
        .then(PASSING_SIMILARITY - shortfall)
        .otherwise((100 - roll.about("match", 9, 0.5)).clip(PASSING_SIMILARITY)),
        checked_at=col.ends_at - (col.failures + col.passes - 1 - col.attempt) * pause,
    )
    return chunk.numbered(frame, "check_id", "checked_at", "courier_id", "ends_at")
