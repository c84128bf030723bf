"""Investigations, the enforcements that follow, and appeals against those."""

import polars as pl
from polars import col, lit, when

from fiveboro.generator.engine.clock import FIRST_DAY, HOUR, LAST_DAY, MINUTE, business_day
from fiveboro.generator.engine.dice import Dice
from fiveboro.generator.engine.facts import fact
from fiveboro.generator.engine.frames import Frame, attach, joined, numbered, stack
from fiveboro.generator.world.back_office import risk_analyst
from fiveboro.generator.world.couriers import SCHEMES as COURIER_SCHEMES
from fiveboro.generator.world.gangs import SCHEMES as CUSTOMER_SCHEMES

_SUBJECT = ("subject_type", "subject_id")
_KIND = col.subject_type.replace_strict({"account": 0, "courier": 1, "store": 2}, return_dtype=pl.Int64)
_INVESTIGATED = ["risk_review", "fraud_review", "identity_check"]
_LOOK_ALIKES = [
    *("lobby_tablet", "office_card", "loyal_regular", "mover", "unlucky", "forgetful_payer"),
    *("weak_signal", "phone_changer"),
]


@fact
def sanctions(account_statuses: Frame, courier_statuses: Frame) -> Frame:
    """Every real suspension and deactivation, with when it was lifted."""
    statuses = stack(
        account_statuses.with_columns(subject_type=lit("account"), subject_id="account_id"),
        courier_statuses.with_columns(subject_type=lit("courier"), subject_id="courier_id"),
    )
    lifted = statuses.filter(reason="review_cleared").select(
        *_SUBJECT, action=lit("suspension"), lifted_at="occurred_at"
    )
    action = col.status.replace_strict({"suspended": "suspension", "deactivated": "deactivation"}, default=None)
    frame = statuses.select(*_SUBJECT, "reason", action=action, decided_at="occurred_at").drop_nulls("action")
    return joined(frame, lifted, *_SUBJECT, "action")


@fact
def suspects(accounts: Frame, couriers: Frame, stores: Frame) -> Frame:
    """Everyone who could be investigated from `from_day` to `to_day`, and whether they deserve it."""
    self_dealing = accounts.filter(role="self_dealer")["patron_store_id"].to_list()
    return stack(
        accounts.filter(account_type="personal").select(
            "role",
            "care",
            subject_type=lit("account"),
            subject_id="account_id",
            is_guilty=col.role.is_in(CUSTOMER_SCHEMES),
            is_cleared=col.resumed_day.is_not_null(),
            from_day="opened_day",
            to_day="stopped_day",
        ),
        couriers.select(
            "role",
            "care",
            subject_type=lit("courier"),
            subject_id="courier_id",
            is_guilty=col.role.is_in(COURIER_SCHEMES),
            from_day="first_day",
            to_day=pl.min_horizontal("last_day", "suspended_day"),
        ),
        stores.select(
            subject_type=lit("store"),
            subject_id="store_id",
            is_guilty=col.store_id.is_in(self_dealing),
            from_day="live_day",
            to_day="closed_day",
        ),
    )


@fact
def investigations(sanctions: Frame, suspects: Frame, reviewed_hits: Frame, employees: Frame, dice: Dice) -> Frame:
    """Most real sanctions end a case. Other cases end in a warning or in nothing, whatever the truth."""
    party, roll = dice.by(_KIND, "subject_id"), dice.by(_KIND, "subject_id", "moment")
    hits = reviewed_hits.with_columns(subject_type=lit("account"), subject_id="account_id", moment="fired_at")
    hits = hits.filter(pl.struct("subject_id", "moment").is_first_distinct())
    leads = hits.filter("leads_to_suspension").filter(col.subject_id.is_last_distinct())
    upheld = joined(sanctions.filter(col.reason.is_in(_INVESTIGATED)), leads, *_SUBJECT)
    upheld = upheld.with_columns(col.moment.fill_null(col.decided_at))
    days_open = roll.about("days open", 5, 0.6).clip(1, 9)
    queued_at = col.fired_at + roll.between("queue", 10 * MINUTE, 14 * HOUR)
    # Failed selfies lock a courier out on the spot.
    locked_out = when(col.reason == "identity_check").then(col.decided_at - 30)
    noticed_at = locked_out.otherwise(roll.time_on("opened", business_day(col.decided_at) - days_open))
    upheld = upheld.with_columns(opened_at=queued_at.fill_null(noticed_at))

    shows = 1 - col.care.fill_null(0.4)
    stands_out = when(col.is_guilty).then(0.33 * shows).when(col.role.is_in(_LOOK_ALIKES)).then(0.17 * shows)
    # Many who are suspended and let back had been looked at, and warned, before.
    odds = stands_out.when(col.is_cleared).then(0.35).when(col.subject_type == "account").then(0.004).otherwise(0.04)
    day = party.between("reported", (col.from_day + 10).clip(FIRST_DAY), LAST_DAY + 10)
    reported = suspects.filter(party.chance("suspected", odds)).filter(day + 45 < col.to_day, day <= LAST_DAY)
    lesser = stack(
        hits.filter(~col.leads_to_suspension).with_columns(opened_at=queued_at),
        reported.select(*_SUBJECT, moment=day, opened_at=party.time_on("opened", day)),
    ).with_columns(
        decided_at=roll.time_on("decided", business_day(col.opened_at) + roll.about("days", 5, 0.7).clip(1, 20)),
        reason=when(col.subject_type == "courier").then(lit("fraud_review")).otherwise(lit("risk_review")),
    )
    frame = joined(stack(upheld, lesser), suspects.select(*_SUBJECT, "is_guilty", "is_cleared"), *_SUBJECT)
    frame = frame.with_columns(col.is_guilty.fill_null(False))
    is_warned = roll.chance("warned", when(col.is_guilty | col.is_cleared).then(0.5).otherwise(0.1))
    urgency = roll.normal("urgency") + 0.6 * col.is_guilty
    frame = frame.with_columns(
        decision=col.action.fill_null(when(is_warned).then(lit("warning")).otherwise(lit("no_action"))),
        source=when(col.hit_id.is_not_null())
        .then(lit("rule_hit"))
        .otherwise(roll.choice("source", {"pattern_report": 7, "staff_referral": 3})),
        priority=when(urgency > 1).then(lit("high")).when(urgency > -0.6).then(lit("normal")).otherwise(lit("low")),
        employee_id=risk_analyst(employees, "subject_id", dice.seed),
    )
    return numbered(frame, "case_id", "opened_at", *_SUBJECT, "moment")


@fact
def investigation_steps(investigations: Frame, dice: Dice) -> Frame:
    roll = dice.by("case_id")

    def step(frame: Frame, name: str, earliest: float, latest: float) -> Frame:
        elapsed = (col.decided_at - col.opened_at) * roll.uniform(name, earliest, latest)
        at = col.opened_at + elapsed.cast(pl.Int64)
        return frame.select("case_id", "employee_id", event_type=lit(name), occurred_at=at)

    steps = stack(
        step(investigations, "assigned", 0.0, 0.15),
        step(investigations, "evidence_reviewed", 0.2, 0.6),
        step(investigations.filter(roll.chance("contacted", 0.4)), "subject_contacted", 0.65, 0.9),
        investigations.select(
            "case_id", "employee_id", "decision", event_type=lit("decided"), occurred_at="decided_at"
        ),
    )
    return numbered(steps, "event_id", "occurred_at", "case_id")


@fact
def investigated_parties(investigations: Frame, accounts: Frame, dice: Dice) -> Frame:
    """Analysts add some of the accounts that share a device or a card with theirs, and a store that it favours."""
    cases = investigations.filter(subject_type="account").select(
        "case_id", "opened_at", account_id="subject_id", added_at=(col.opened_at * 2 + col.decided_at) // 3
    )
    cases = attach(cases, accounts, "account_id", "gang_id", "device_key", "card_key", "patron_store_id")
    sharers = accounts.select(
        "gang_id", device="device_key", card="card_key", subject_id="account_id", since="opened_at"
    )
    mates = cases.join(sharers.drop_nulls("gang_id"), on="gang_id").filter(
        (col.device == col.device_key) | (col.card == col.card_key),
        col.subject_id != col.account_id,
        col.since < col.opened_at,
        dice.by("case_id", "subject_id").chance("found", 0.5),
    )
    favorites = cases.drop_nulls("patron_store_id").filter(dice.by("case_id").chance("store", 0.6))
    linked = stack(
        mates.select("case_id", "subject_id", "added_at", subject_type=lit("account")),
        favorites.select("case_id", "added_at", subject_id="patron_store_id", subject_type=lit("store")),
    )
    return stack(
        investigations.select("case_id", *_SUBJECT, involvement=lit("primary"), added_at="opened_at"),
        linked.with_columns(involvement=lit("linked")),
    )


@fact
def enforcements(investigations: Frame, sanctions: Frame) -> Frame:
    frame = stack(
        investigations.filter(col.decision != "no_action").with_columns(action="decision"),
        sanctions.filter(~col.reason.is_in(_INVESTIGATED)),
    ).select("case_id", *_SUBJECT, "action", "reason", "lifted_at", enforced_at="decided_at")
    return numbered(frame, "enforcement_id", "enforced_at", *_SUBJECT, "case_id")


@fact
def appeals(enforcements: Frame, employees: Frame, dice: Dice) -> Frame:
    """Every reinstatement is an appeal granted. Some of those who stay out have appealed in vain."""
    roll = dice.by("enforcement_id")
    is_lifted = col.lifted_at.is_not_null()
    frame = enforcements.filter(col.action != "warning", is_lifted | roll.chance("appeals", 0.35))
    refused_at = roll.time_on("refused", business_day(col.enforced_at) + roll.between("days", 2, 25))
    frame = frame.with_columns(decided_at=col.lifted_at.fill_null(refused_at))
    frame = frame.with_columns(
        outcome=when(is_lifted).then(lit("granted")).otherwise(lit("denied")),
        filed_at=roll.between("filed", col.enforced_at + 10 * MINUTE, (col.enforced_at + col.decided_at) // 2),
        employee_id=risk_analyst(employees, "subject_id", dice.seed),
    )
    return numbered(frame, "appeal_id", "decided_at", "enforcement_id")
