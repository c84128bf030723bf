"""The people who deliver, among them the planted schemes and the honest couriers who look like them."""

import polars as pl
from polars import col, lit, when

from fiveboro.generator.engine.clock import FIRST_DAY, LAST_DAY, NEVER, day_number, month_start
from fiveboro.generator.engine.dice import Dice
from fiveboro.generator.engine.facts import fact
from fiveboro.generator.engine.frames import Frame, attach, joined, numbered, repeated, stack
from fiveboro.generator.engine.plan import Size
from fiveboro.generator.world.care import CLUMSY, with_care
from fiveboro.generator.world.names import full_name

SCHEMES = ["spoofer", "renter", "colluder"]
# Each borough starts with this many, so that a thin day with scattered trips still finds a courier for each shift.
_REGULARS = 40
_ORDERS_PER_COURIER = 450
# On the first day of each quarter, a recruiting fair in the busiest borough signs up a few keen couriers.
_FAIRS, _RECRUITS_PER_FAIR = 4, 2
_ROLES = {"ordinary": 87, "spoofer": 2.5, "renter": 2.5, "weak_signal": 4, "phone_changer": 4}
# Dealt to each borough's keenest regulars, so that every role has couriers who really work.
_KEENEST_ROLES = ("spoofer", "renter", "weak_signal", "phone_changer", *["ordinary"] * 4)
_SWEEP_STARTS = day_number("2024-08-20")
_WALKS_OFF = day_number("2024-08-01")
_BAD_FALLS = [day_number(f"2024-{day}") for day in ("01-16", "02-13", "12-27", "12-28", "12-29")]
_HONEST_REASONS = {"low_ratings": 35, "safety": 20, "failed_recheck": 20, "fraud_review": 25}


@fact
def couriers(neighborhoods: Frame, accounts: Frame, names: Frame, size: Size, dice: Dice) -> Frame:
    """A courier works from `first_day` to `last_day`, but not from `suspended_day` to `resumed_day`.

    Most who leave just stop coming, and stay active on paper. A deactivation is for good. A cheat changes habits
    on `wary_from`, after a review or a partner's suspension.
    """
    roll = dice.by("borough_id", "rank")
    demand = neighborhoods.group_by("borough_id", maintain_order=True).agg(col.demand.sum())
    demand = demand.with_columns(borough_share=col.demand / col.demand.sum())
    roster = _REGULARS + (col.borough_share * size.orders / _ORDERS_PER_COURIER).cast(int)
    is_regular = col.rank < _REGULARS
    is_veteran = is_regular | roll.chance("veteran", 0.45)
    joined_day = when(is_veteran).then(FIRST_DAY - roll.between("tenure", 5, 900))
    frame = repeated(demand, roster, "rank").with_columns(
        first_day=joined_day.otherwise(roll.between("joined", FIRST_DAY, LAST_DAY - 7)),
        keenness=roll.normal("keenness"),
        **full_name(names, roll),
    )
    recruit = col.rank - _REGULARS
    is_recruit = (col.demand == col.demand.max()) & recruit.is_between(0, _FAIRS * _RECRUITS_PER_FAIR - 1)
    onboarding = roll.between("onboarding", 2, 6)
    fair_day = month_start(FIRST_DAY + recruit % _FAIRS * 93)
    frame = frame.with_columns(
        first_day=when(is_recruit).then(fair_day + onboarding).otherwise("first_day"),
        keenness=when(is_recruit).then(col.keenness.clip(1)).otherwise("keenness"),
    )
    leaves = col.first_day.clip(FIRST_DAY) + roll.about("stay", 260, 0.9) + 7
    frame = frame.with_columns(
        last_day=when(is_regular | (leaves > LAST_DAY)).then(NEVER).otherwise(leaves),
        signed_up_at=roll.time_on("signed up", col.first_day - onboarding),
        activated_at=roll.time_on("activated", col.first_day - 1),
    )
    frame = _with_partners(_with_roles(frame, dice), attach(accounts, neighborhoods, "neighborhood_id", "borough_id"))
    frame = numbered(
        _with_last_shifts(_with_fates(frame, roll), roll), "courier_id", "signed_up_at", "borough_id", "rank"
    )
    return frame.drop("demand", "rank", "place", "gang_id", "partner_care", "partner_wary_from").rename(
        {"kind": "role_id", "nth": "care_rank"}
    )


def _with_roles(frame: Frame, dice: Dice) -> Frame:
    place = when(col.rank < _REGULARS).then(-col.keenness).rank("ordinal").over("borough_id").cast(pl.Int64) - 1
    turn = (col.place + dice.by("borough_id").between("first dealt", 0, 7)) % len(_KEENEST_ROLES)
    dealt = when(col.place < len(_KEENEST_ROLES)).then(lit(pl.Series(_KEENEST_ROLES)).gather(turn))
    drawn = dice.by("borough_id", "rank").choice("role", _ROLES)
    frame = frame.with_columns(place=place, gang_id=pl.int_range(pl.len())).with_columns(role=dealt.otherwise(drawn))
    # The roles that are dealt are played clumsily, so that the plainest cases have plenty of trips.
    luck = dice.by("gang_id").uniform("turn") - dealt.is_not_null()
    frame = frame.with_columns(
        kind=col.role.replace_strict({role: kind for kind, role in enumerate(_ROLES)}),
        nth=luck.rank("ordinal").over("role").cast(pl.Int64) - 1,
    )
    return with_care(frame, frame["borough_id"].n_unique(), dice)


def _with_partners(frame: Frame, accounts: Frame) -> Frame:
    """Each group of colluding customers has one courier, a keen veteran of its own borough."""
    groups = accounts.filter(col.role == "colluder", col.account_id == col.group_id).select(
        "borough_id",
        partner_care="care",
        partner_wary_from="wary_from",
        partner_group_id="group_id",
        place=pl.int_range(pl.len()).over("borough_id") * 2 + 1,
    )
    is_free = (col.role == "ordinary") & (col.first_day < FIRST_DAY) & (col.last_day == NEVER)
    place = when(is_free).then(-col.keenness).rank("ordinal").over("borough_id").cast(pl.Int64)
    frame = joined(frame.with_columns(place=place), groups, "borough_id", "place")
    return frame.with_columns(
        role=when(col.partner_group_id.is_null()).then("role").otherwise(lit("colluder")),
        care=col.partner_care.fill_null(col.care),
    )


def _with_fates(frame: Frame, roll: Dice) -> Frame:
    """Some clumsy cheats get away with it all year, some are reviewed and let back, and a summer sweep gets some."""
    cheats, is_clumsy = col.role.is_in(SCHEMES), col.care <= CLUMSY
    is_overlooked, is_watched, is_swept = (
        cheats & is_clumsy & (col.nth % 5).is_in(turns) for turns in ([0, 2], [1], [3])
    )
    is_caught = is_swept | cheats & ~is_overlooked & ~is_watched & roll.chance("caught", 0.6 - 0.5 * col.care)
    earliest = col.first_day.clip(FIRST_DAY) + when(is_caught).then(150).otherwise(20)
    frame = frame.with_columns(
        deactivated_day=when(is_swept & (earliest < _SWEEP_STARTS))
        .then(_SWEEP_STARTS + roll.between("swept", 0, 9))
        .otherwise(earliest + roll.between("deactivated", 0, 280)),
        suspended_day=when(is_watched)
        .then(col.first_day.clip(FIRST_DAY) + roll.between("watched", 90, 230))
        .otherwise(roll.between("suspended", col.first_day.clip(FIRST_DAY) + 10, LAST_DAY + 10)),
    )
    is_let_go = is_caught | roll.chance("let go", when(col.role == "ordinary").then(0.06).otherwise(0.15))
    is_let_go &= ~is_overlooked & ~is_watched & (col.deactivated_day <= col.last_day.clip(upper_bound=LAST_DAY))
    reason = when(is_caught & roll.chance("named", 0.6)).then(lit("fraud_review"))
    frame = frame.with_columns(
        deactivated_at=when(is_let_go).then(roll.time_on("deactivated at", col.deactivated_day)),
        deactivation_reason=when(is_let_go).then(reason.otherwise(roll.choice("reason", _HONEST_REASONS))),
        last_day=when(is_let_go).then(col.deactivated_day - 1).otherwise("last_day"),
        resumed_day=col.suspended_day + roll.between("review", 1, 14),
    )
    is_reviewed = roll.chance("reviewed", when(cheats).then(0.6 - 0.45 * col.care).otherwise(0.08))
    is_suspended = (is_watched | is_reviewed & ~is_overlooked & ~is_swept) & (
        col.resumed_day < col.last_day.clip(upper_bound=LAST_DAY)
    )
    return frame.with_columns(
        when(is_suspended).then(col("suspended_day", "resumed_day")).name.keep(),
        wary_from=pl.min_horizontal(when(cheats & is_suspended).then(col.resumed_day + 1), "partner_wary_from", NEVER),
        suspended_at=when(is_suspended).then(roll.time_on("suspended at", col.suspended_day)),
        reinstated_at=when(is_suspended).then(roll.time_on("reinstated at", col.resumed_day)),
    ).drop("deactivated_day")


def _with_last_shifts(frame: Frame, roll: Dice) -> Frame:
    """A few give up after a bad fall on `hurt_day`. A renter's last day, `exposed_day`, brings a failed selfie.

    One renter does not wait for what follows, and just stops coming.
    """
    stays = (col.first_day < FIRST_DAY) & (col.last_day == NEVER) & col.suspended_day.is_null()

    def turn(is_eligible: pl.Expr) -> pl.Expr:
        return when(stays & is_eligible).then(roll.uniform("last shift")).rank("ordinal").cast(pl.Int64) - 1

    is_renter = col.role == "renter"
    frame = frame.with_columns(
        hurt_day=turn(col.role == "ordinary").replace_strict(dict(enumerate(_BAD_FALLS)), default=None),
        exposed_day=when(turn(is_renter & (col.care > CLUMSY)) == 0).then(_WALKS_OFF),
    )
    frame = frame.with_columns(last_day=pl.coalesce("hurt_day", "exposed_day", "last_day"))
    is_exposed = is_renter & (col.exposed_day.is_not_null() | col.deactivated_at.is_not_null())
    return frame.with_columns(exposed_day=when(is_exposed).then("last_day"))


@fact
def courier_statuses(couriers: Frame, dice: Dice) -> Frame:
    review = dice.by("courier_id").choice("review", {"fraud_review": 4, "safety": 3, "identity_check": 3})
    changes = (
        ("active", lit("onboarded"), "activated_at"),
        ("suspended", review, "suspended_at"),
        ("active", lit("review_cleared"), "reinstated_at"),
        ("deactivated", col.deactivation_reason, "deactivated_at"),
    )
    events = stack(
        *(couriers.select("courier_id", status=lit(status), reason=why, occurred_at=at) for status, why, at in changes)
    )
    return numbered(events.drop_nulls("occurred_at"), "event_id", "occurred_at", "courier_id")


@fact
def courier_bank_accounts(couriers: Frame, banks: Frame, dice: Dice) -> Frame:
    courier, roll = dice.by("courier_id"), dice.by("bank_account_id")
    day = col.first_day.clip(FIRST_DAY) + courier.between("switched", 5, 360)
    switchers = couriers.filter(courier.chance("switches", 0.2), day <= col.last_day.clip(upper_bound=LAST_DAY))
    accounts = stack(
        couriers.select("courier_id", added_at=col.signed_up_at + courier.between("setup", 300, 7_200)),
        switchers.select("courier_id", added_at=courier.time_on("at", day, 8, 23)),
    )
    return numbered(accounts, "bank_account_id", "added_at", "courier_id").with_columns(
        routing_number=roll.choice("bank", dict(banks["routing_number", "market_share"].rows())),
        account_last4=roll.digits("last4", 4),
    )
