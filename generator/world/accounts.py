"""Customer accounts, among them the planted schemes and the honest people who look like them."""

from typing import NamedTuple

import polars as pl
from polars import col, lit, when

from fiveboro.generator.engine.clock import FIRST_DAY, LAST_DAY, NEVER
from fiveboro.generator.engine.dice import Dice
from fiveboro.generator.engine.facts import fact
from fiveboro.generator.engine.frames import Frame, attach, counting, joined, numbered, repeated, stack
from fiveboro.generator.engine.plan import Size
from fiveboro.generator.engine.scenario import Scenario
from fiveboro.generator.world.acquisition import with_channels, with_signups
from fiveboro.generator.world.mealtimes import waking_instant


class Cast(NamedTuple):
    """A kind of group. `shares` lists what its members have in common."""

    role: str
    groups_per_10k: int
    fewest_groups: int
    smallest: int = 1
    largest: int = 1
    days_between_signups: int = 0
    shares: str = ""


CASTS = (
    Cast("promo_farm", 11, 8, 4, 11, 3, "device card address"),
    Cast("referral_ring", 9, 6, 4, 8, 5, "card"),
    Cast("refund_abuser", 45, 15),
    Cast("stolen_card", 35, 12),
    Cast("takeover_victim", 25, 10),
    Cast("self_dealer", 6, 5, 2, 4, 9, "card address"),
    Cast("colluder", 8, 6, 1, 2, 20),
    Cast("agent_friend", 10, 8),
    Cast("mover", 60, 15),
    Cast("loyal_regular", 40, 12),
    Cast("flatmates", 110, 25, 2, 4, 25, "device address"),
    Cast("lobby_tablet", 8, 5, 4, 10, 12, "device address"),
    Cast("office_card", 8, 5, 4, 10, 12, "card"),
    Cast("family", 90, 20, 2, 3, 30, "card address surname"),
    Cast("duplicate", 170, 30, 2, 3, 45, "person surname address"),
    Cast("staff", 50, 10),
    Cast("test", 20, 6),
)
SCHEMES = ["promo_farm", "referral_ring", "refund_abuser", "stolen_card", "self_dealer", "colluder", "agent_friend"]
_NEW_ADDRESS_AND_PHONE = ["takeover_victim", "mover"]
_LONG_RUNNING = ["refund_abuser", "self_dealer", "colluder", "agent_friend"]
_ONE_STORE = ["self_dealer", "loyal_regular"]
_SHARED = ("device", "card", "address", "surname", "person")


@fact
def accounts(
    neighborhoods: Frame, stores: Frame, names: Frame, ad_plan: Frame, scenario: Scenario, size: Size, dice: Dice
) -> Frame:
    """Ids follow the time of opening. Members of a group have the same `<thing>_key` for each thing they share."""
    roll, group = dice.by("slot"), dice.by("group")
    frame = _cast(size, dice)
    frame = frame.with_columns(gap=when(col.member > 0).then(roll.between("gap", 1, col.days_between_signups * 2 + 1)))
    frame = frame.with_columns(wait=_in_groups(frame, col.gap.fill_null(0).cum_sum(), alone=0))
    latest_start = LAST_DAY - 1 - _in_groups(frame, col.wait.max(), alone=0)
    is_old = group.chance("old", 0.42) & ~col.role.is_in(["promo_farm", "referral_ring", "stolen_card"])
    is_old |= col.role.is_in(_NEW_ADDRESS_AND_PHONE)
    age = (group.uniform("age") ** 1.6 * 1_000).cast(pl.Int64)
    start = when(is_old).then(FIRST_DAY - 1 - age).otherwise(group.between("start", FIRST_DAY, latest_start))
    frame = frame.with_columns(opened_day=start + col.wait)
    frame = with_signups(frame, ~is_old & (col.role == "ordinary"), ad_plan, scenario, roll)
    frame = frame.with_columns(opened_at=waking_instant(col.opened_day, roll.uniform("hour")))
    frame = numbered(frame, "account_id", "opened_at", "slot")
    frame = frame.with_columns(
        group_id=_in_groups(frame, col.account_id.min(), alone=col.account_id),
        account_type=when(col.role.is_in(["staff", "test"])).then("role").otherwise(lit("personal")),
        first_name=dice.by("person_key").pick("given", names["first_name"]),
        last_name=dice.by("surname_key").pick("surname", names["last_name"]),
        neighborhood_id=dice.by("address_key").choice("home", dict(neighborhoods["neighborhood_id", "demand"].rows())),
        appetite=dice.by("person_key").skewed("appetite", 1, 0.95),
        generosity=roll.skewed("generosity", 1, 0.6),
    )
    frame = _with_fates(_with_referrers(_with_habits(frame, stores, dice), dice), dice)
    frame = with_channels(frame, ad_plan, scenario, roll)
    return frame.drop("slot", "group", "gap", "wait", "days_between_signups", "surname_key")


def _in_groups(frame: Frame, value: pl.Expr, alone: pl.Expr | int | None) -> pl.Expr:
    """`value` over each group. Most accounts are alone, and a window over millions of groups is slow."""
    is_cast = frame["role"] != "ordinary"
    values = frame.select("group", *value.meta.root_names()).filter(is_cast).select(value.over("group")).to_series()
    return when(is_cast).then(values.gather((is_cast.cum_sum().cast(pl.Int64) - 1).clip(0))).otherwise(alone)


def _cast(size: Size, dice: Dice) -> Frame:
    casts = numbered(Frame(CASTS, schema=list(Cast._fields), orient="row"), "cast")
    count = pl.max_horizontal("fewest_groups", col.groups_per_10k * size.accounts // 10_000)
    groups = numbered(repeated(casts, count, "nth"), "group")
    members = repeated(groups, dice.by("group").between("members", col.smallest, col.largest), "member")
    loners = counting("group", len(groups) + 1, len(groups) + size.accounts - len(members)).with_columns(
        role=lit("ordinary"), member=lit(0), days_between_signups=lit(0), shares=lit("")
    )
    frame = numbered(stack(members.select(loners.columns), loners), "slot")
    leader = col.slot - col.member
    return frame.with_columns(
        when(col.shares.str.contains(thing)).then(leader).otherwise("slot").alias(f"{thing}_key") for thing in _SHARED
    ).drop("shares")


def _with_habits(frame: Frame, stores: Frame, dice: Dice) -> Frame:
    """A thief adds an address and a phone on one day, as someone who moves may. A store's owner orders from that
    store alone, as its neighbour may."""
    established = stores.filter(col.live_day < FIRST_DAY)["store_id"]
    frame = frame.with_columns(
        moved_day=when(col.role.is_in(_NEW_ADDRESS_AND_PHONE)).then(
            dice.by("slot").between("moved", FIRST_DAY + 10, LAST_DAY - 10)
        ),
        patron_store_id=when(col.role.is_in(_ONE_STORE)).then(dice.by("group").pick("patron", established)),
    )
    frame = attach(frame, stores, "patron_store_id", beside_store="neighborhood_id")
    return frame.with_columns(col.beside_store.fill_null(col.neighborhood_id).alias("neighborhood_id")).drop(
        "beside_store"
    )


def _with_referrers(frame: Frame, dice: Dice) -> Frame:
    """A ring refers itself in a chain. So do some households, and anyone may be referred by an older account."""
    roll = dice.by("slot")
    previous = _in_groups(frame, col.account_id.shift(), alone=None)
    in_group = (col.role == "referral_ring") | (col.role.is_in(["flatmates", "family"]) & roll.chance("home", 0.4))
    stranger = when(roll.chance("referred", 0.1) & (col.account_id > 50) & (col.account_type == "personal")).then(
        roll.between("referrer", 1, col.account_id - 1)
    )
    return frame.with_columns(referrer_id=when(in_group).then(previous).otherwise(stranger))


def _with_fates(frame: Frame, dice: Dice) -> Frame:
    """From `stopped_day` an account cannot order, until the day after `resumed_day` if it has one."""
    roll = dice.by("slot")
    last_signup = _in_groups(frame, col.opened_day.max(), alone=col.opened_day)
    any_day = roll.between("stopped", pl.max_horizontal(col.opened_day + 10, FIRST_DAY), LAST_DAY + 200)
    # A duplicate is merged into the account opened after it, so three accounts make a chain.
    successor = when(col.role == "duplicate").then(_in_groups(frame, col.account_id.shift(-1), alone=None))
    merge_day = last_signup.clip(FIRST_DAY) + dice.by("group").between("noticed", 10, 200) + col.member * 35
    is_caught = col.role.is_in(SCHEMES) & dice.by("group").chance("caught", 0.45)
    caught_day = (
        when(col.role.is_in(_LONG_RUNNING))
        .then(any_day.clip(FIRST_DAY + 150))
        .otherwise(last_signup + roll.between("review", 12, 70))
    )
    misfortune = roll.choice("misfortune", {"none": 955, "closed": 35, "suspended": 10})
    fate = when(successor.is_not_null()).then(lit("merged")).when(is_caught).then(lit("suspended"))
    frame = frame.with_columns(
        fate=fate.when(~col.role.is_in(["duplicate", *_NEW_ADDRESS_AND_PHONE]) & (misfortune != "none")).then(
            misfortune
        ),
        stopped_day=when(successor.is_not_null()).then(merge_day).when(is_caught).then(caught_day).otherwise(any_day),
        merged_into_id=successor,
    )
    happens = col.fate.is_not_null() & (col.stopped_day <= LAST_DAY)
    is_cleared = happens & (col.fate == "suspended") & ~col.role.is_in(SCHEMES) & roll.chance("cleared", 0.8)
    frame = frame.with_columns(
        fate=when(happens).then("fate"),
        stopped_day=when(happens).then("stopped_day").otherwise(NEVER),
        resumed_day=when(is_cleared).then(col.stopped_day + roll.between("appeal", 2, 25)),
        merged_into_id=when(happens).then("merged_into_id"),
        stopped_at=when(happens).then(roll.time_on("stopped at", col.stopped_day)),
    )
    survivors = frame.filter(col.role == "duplicate", col.merged_into_id.is_null())
    survivor = survivors.group_by("group").agg(survivor_id=col.account_id.min())
    frame = attach(joined(frame, survivor, "group"), frame.drop("referrer_id"), "referrer_id", gone_day="stopped_day")
    was_gone = col.gone_day <= col.opened_day
    return frame.with_columns(
        customer_id=when(col.merged_into_id.is_null()).then("account_id").otherwise("survivor_id"),
        referrer_id=when(~was_gone).then("referrer_id"),
    ).drop("survivor_id", "gone_day")


@fact
def account_statuses(accounts: Frame, dice: Dice) -> Frame:
    reasons = {"suspended": "risk_review", "closed": "customer_request", "merged": "duplicate_account"}
    cleared_at = dice.by("account_id").time_on("cleared", col.resumed_day)
    events = stack(
        accounts.select("account_id", status=lit("active"), reason=lit("signup"), occurred_at="opened_at"),
        accounts.drop_nulls("fate").select(
            "account_id", status="fate", reason=col.fate.replace_strict(reasons), occurred_at="stopped_at"
        ),
        accounts.drop_nulls("resumed_day").select(
            "account_id", status=lit("active"), reason=lit("review_cleared"), occurred_at=cleared_at
        ),
    )
    return numbered(events, "event_id", "occurred_at", "account_id")
