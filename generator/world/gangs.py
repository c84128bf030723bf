"""Groups of customer accounts: the gangs that run schemes, and the honest people who look like them."""

from typing import NamedTuple

import polars as pl
from polars import col, when

from fiveboro.generator.engine.clock import day_number
from fiveboro.generator.engine.dice import Dice
from fiveboro.generator.engine.facts import fact
from fiveboro.generator.engine.frames import Frame, numbered, repeated
from fiveboro.generator.engine.plan import Size
from fiveboro.generator.world.care import CLUMSY, Habit, with_care, with_habits


class Cast(NamedTuple):
    """A kind of group. One that is caught may open up to `most_recruits` more accounts."""

    role: str
    groups_per_10k: int
    fewest_groups: int
    smallest: int = 1
    largest: int = 1
    most_recruits: int = 0


CASTS = (
    Cast("promo_farm", 15, 9, 4, 10, 4),
    Cast("referral_ring", 13, 8, 4, 8, 4),
    Cast("refund_abuser", 38, 12, 1, 2),
    Cast("stolen_card", 30, 10, 1, 3, 2),
    Cast("takeover_victim", 45, 12),
    Cast("self_dealer", 12, 8, 2, 4),
    Cast("colluder", 12, 8, 1, 2),
    Cast("agent_friend", 11, 8, 1, 2),
    Cast("mover", 70, 15),
    Cast("tourist", 22, 8),
    Cast("loyal_regular", 36, 12, 1, 2),
    Cast("unlucky", 25, 10),
    Cast("forgetful_payer", 20, 8),
    Cast("flatmates", 110, 22, 2, 4),
    Cast("lobby_tablet", 10, 6, 4, 10),
    Cast("office_card", 10, 6, 4, 10),
    Cast("family", 80, 18, 2, 4),
    Cast("duplicate", 170, 30, 2, 3),
    Cast("staff", 50, 10),
    Cast("test", 20, 6),
)
SCHEMES = ["promo_farm", "referral_ring", "refund_abuser", "stolen_card", "self_dealer", "colluder", "agent_friend"]
THROWAWAYS = ["promo_farm", "referral_ring", "stolen_card"]
_FEWEST_CLUMSY = 5
# The clumsy gang of these kinds that knows when to stop: a pair, each of whom takes this many orders or favours.
QUOTAS, MODEST_NTH = {"self_dealer": 5, "agent_friend": 4}, 4
_BLACK_FRIDAY = day_number("2024-11-29")
_TIES = ("device", "card", "address")
SHARED = (*_TIES, "surname", "person")

# But for `pace`, each is the chance that a member takes the same as the member before.
_HABITS = {
    "device": Habit(
        0,
        {
            **dict.fromkeys(["promo_farm", "stolen_card", "flatmates"], (1.15, 0.15)),
            **dict.fromkeys(["referral_ring", "refund_abuser", "colluder", "agent_friend"], (0.45, 0.15)),
            **dict.fromkeys(["self_dealer", "loyal_regular", "family"], (0.45, 0.05)),
            "lobby_tablet": (1.15, 0.6),
        },
    ),
    "card": Habit(
        0,
        {
            **dict.fromkeys(["promo_farm", "referral_ring", "self_dealer"], (1.15, 0.12)),
            **dict.fromkeys(["refund_abuser", "stolen_card", "colluder", "agent_friend"], (0.5, 0.1)),
            "loyal_regular": (0.9, 0.1),
            "flatmates": (0.2, 0),
            "family": (1.15, 0.4),
            "office_card": (1.15, 0.6),
        },
    ),
    "address": Habit(
        0,
        {
            **dict.fromkeys(["promo_farm", "self_dealer", "stolen_card"], (1.15, 0.15)),
            **dict.fromkeys(["referral_ring", "refund_abuser", "colluder", "agent_friend"], (0.5, 0.15)),
            **dict.fromkeys(["flatmates", "family", "loyal_regular"], (1.3, 0.7)),
            **dict.fromkeys(["lobby_tablet", "duplicate"], (1, 1)),
        },
    ),
    "surname": Habit(
        0,
        {
            **dict.fromkeys(["promo_farm", "referral_ring", "refund_abuser", "self_dealer", "loyal_regular"], (0.4, 0)),
            "family": (1.15, 0.5),
            "duplicate": (1, 1),
        },
    ),
    "person": Habit(0, {"duplicate": (1, 1)}),
    # The usual days between two sign-ups.
    "pace": Habit(
        20,
        {
            **dict.fromkeys(THROWAWAYS, (1.5, 10)),
            **dict.fromkeys(["lobby_tablet", "office_card"], (3, 15)),
            **dict.fromkeys(["flatmates", "family", "self_dealer", "loyal_regular"], (4, 40)),
            "duplicate": (45, 45),
        },
    ),
    # The chance that a member is referred from within the group, and that the referrer is then its first member.
    "refers": Habit(
        0,
        {
            "referral_ring": (1.15, 0.8),
            "promo_farm": (0.15, 0),
            "family": (0.75, 0.1),
            "flatmates": (0.6, 0.1),
            "office_card": (0.3, 0),
        },
    ),
    "hub": Habit(0, dict.fromkeys(["referral_ring", "family", "flatmates", "office_card"], (0.15, 0.6))),
}


@fact
def gangs(size: Size, dice: Dice) -> Frame:
    """One that `is_caught` loses an account `notice_days` after its `founders` have all signed up.

    Every other clumsy gang is caught, so that each world has some that go on as they began and some that change.
    One farm has a `start_day`: it hides all its sign-ups in the rush of Black Friday and the day after.
    """
    roll = dice.by("gang_id")
    casts = numbered(Frame(CASTS, schema=list(Cast._fields), orient="row"), "kind")
    count = pl.max_horizontal("fewest_groups", col.groups_per_10k * size.accounts // 10_000)
    frame = with_care(numbered(repeated(casts, count, "nth"), "gang_id"), _FEWEST_CLUMSY, dice)
    is_noticed = when(col.care <= CLUMSY).then(col.nth % 2 == 1).otherwise(roll.chance("caught", 0.75 - 0.6 * col.care))
    frame = frame.with_columns(is_caught=col.role.is_in(SCHEMES) & is_noticed)
    is_rushing = (col.role == "promo_farm") & (col.nth == 0)
    is_pair = (col.role.is_in(list(QUOTAS)) & (col.nth == MODEST_NTH)) | (
        (col.role == "loyal_regular") & (col.care <= CLUMSY)
    )
    founders = when(is_pair).then(2).otherwise(roll.between("founders", col.smallest, col.largest))
    return frame.select(
        *("gang_id", "kind", "role", "nth", "care", "is_caught"),
        start_day=when(is_rushing).then(_BLACK_FRIDAY),
        founders=when(is_rushing).then(col.largest + 4).otherwise(founders),
        recruits=col.is_caught * roll.between("recruits", (col.most_recruits + 1) // 2, col.most_recruits),
        notice_days=when(col.role.is_in(THROWAWAYS))
        .then(roll.between("review", 8, 45))
        .otherwise(roll.between("long run", 70, 260)),
    )


@fact
def gang_members(gangs: Frame, dice: Dice) -> Frame:
    """A member signs up `wait` days after the first. Those who share a thing have the same `<thing>_key`.

    However careful its gang, the second member shares something with the first. Recruits avoid that very thing.
    """
    roll = dice.by("slot")
    frame = with_habits(gangs, _HABITS, dice)
    frame = numbered(repeated(frame, col.founders + col.recruits, "member"), "slot")
    is_recruit = col.member >= col.founders

    def habit(name: str) -> pl.Expr:
        return when(is_recruit).then(f"wary_{name}").otherwise(name)

    def key(thing: str) -> pl.Expr:
        is_blind_spot = col.role.is_in(SCHEMES) & (col(thing) == pl.max_horizontal(_TIES)) & (thing in _TIES)
        odds = when(is_blind_spot & (col.member == 1)).then(1).when(is_blind_spot & is_recruit).then(0.05)
        reuses = (col.member > 0) & roll.chance(thing, odds.otherwise(habit(thing)))
        return when(~reuses).then("slot").forward_fill().alias(f"{thing}_key")

    lying_low = (col.member == col.founders) * col.notice_days
    gap = (col.member > 0) * (roll.between("gap", 1, (2 * habit("pace")).cast(pl.Int64) + 1) + lying_low)
    return frame.select(
        *("slot", "gang_id", "role", "member"),
        *map(key, SHARED),
        home_key=col.slot - col.member * (col.role != "office_card"),
        wait=when(col.start_day.is_null())
        .then(gap.cum_sum().over("gang_id"))
        .otherwise(col.member * 3 // (2 * col.founders)),
        referring_member=when((col.member > 0) & roll.chance("refers", habit("refers"))).then(
            when(roll.chance("hub", habit("hub"))).then(0).otherwise(col.member - 1)
        ),
    )


def in_groups(accounts: Frame, value: pl.Expr, alone: pl.Expr | int | None) -> pl.Expr:
    """`value` over each `group`. Most accounts are alone, and a window over millions of groups is slow."""
    is_cast = accounts["role"] != "ordinary"
    members = accounts.select(*{"group", *value.meta.root_names()}).filter(is_cast)
    values = members.select(value.over("group")).to_series()
    return when(is_cast).then(values.gather((is_cast.cum_sum().cast(pl.Int64) - 1).clip(0))).otherwise(alone)
