"""The company's levers, and how it used them. Each setting becomes a row of its policies.

Every lever's past is confounded, and has one source of variation that is not. The holdouts of messages and of win-back
offers are among the experiments.
"""

import polars as pl
from polars import col, lit, when

from fiveboro.generator.engine.clock import FIRST_DAY, day_number
from fiveboro.generator.engine.dice import Dice
from fiveboro.generator.engine.facts import fact
from fiveboro.generator.engine.frames import Frame, counting, joined, numbered, repeated, stack

PAID_CHANNELS = ("paid_search", "paid_social", "partner")
_LONG_AGO = day_number("2021-01-01")
_AD_ROUNDS, _AD_SLOTS, _DARK_DAYS = 6, 4, 12
_PAUSE_DAYS = 21
_SURCHARGES = 6

# Each lever's unit, usual value and meaning. One with a place in its meaning is set for each such place.
LEVERS = {
    "delivery_surcharge": ("cents", 0, "Added to the delivery fee for a drop-off in {}"),
    "winback_offer": ("percent", 100, "The win-back discount and its cap, against the promotion's own terms"),
    "winback_silence": ("days", 21, "How long an account must have gone without an order to get a win-back offer"),
    "message_volume": ("percent", 100, "Lunch, dinner and onboarding messages, against the usual number"),
    "ad_spend": ("percent", 100, "Acquisition spend on {}, against its plan; channels go dark by turns, drawn by lot"),
    "boost_pay": ("percent", 100, "Boosts in {}, against their plan; boroughs pause in weeks drawn by lot"),
    "quest_bonus": ("percent", 100, "Quests' bonuses in {}, against their plan; they pause along with boosts"),
    "gate_score": ("points", 500, "The gate score from which a checkout is blocked"),
    "gate_sample": ("percent", 0, "Checkouts that the gate lets through at random, whatever their score"),
}


@fact
def territory_demand(territories: Frame, dice: Dice) -> Frame:
    """`strength` multiplies residents' appetite, and divides their sensitivity to fees."""
    frame = numbered(territories.select("territory").unique(), "territory_id", "territory")
    place = dice.by("territory_id").uniform("strength").rank("ordinal").cast(pl.Int64) - 1
    return frame.with_columns(place=place).with_columns(strength=(0.7 * (col.place / (len(frame) - 1) - 0.5)).exp())


@fact
def lever_settings(territory_demand: Frame, boroughs: Frame, dice: Dice) -> Frame:
    """`scope_id` is the territory, borough or paid channel, from 1. It is 1 for a lever that the whole city shares."""
    areas = territory_demand.select("place", scope_id="territory_id", scope="territory")
    districts = boroughs.select(scope_id="borough_id", scope="name")
    channels = numbered(Frame({"scope": PAID_CHANNELS}), "scope_id")
    scopes = {"delivery_surcharge": areas, "ad_spend": channels, "boost_pay": districts, "quest_bonus": districts}
    city, pauses = Frame({"scope_id": [1], "scope": [""]}), _incentive_pauses(districts, dice)
    usual = [
        scopes.get(lever, city).with_columns(lever=lit(lever), effective_from=_LONG_AGO, value=value)
        for lever, (_, value, _) in LEVERS.items()
        if lever != "gate_sample"
    ]
    frame = stack(
        *usual,
        _surcharges(areas, dice).with_columns(lever=lit("delivery_surcharge")),
        _dark_spells(channels, dice).with_columns(lever=lit("ad_spend")),
        pauses.with_columns(lever=lit("boost_pay")),
        pauses.with_columns(lever=lit("quest_bonus")),
        _gate(city, dice),
    )
    return frame.select("lever", "scope_id", "scope", col("effective_from", "value").cast(pl.Int64))


def _surcharges(areas: Frame, dice: Dice) -> Frame:
    """They go where demand is strongest, each in a week of its own. Later the lower half end, and the rest are cut."""
    roll = dice.by("scope_id")
    areas = areas.with_columns(height=col.place - len(areas) + _SURCHARGES)
    raised = areas.filter(col.height >= 0).with_columns(
        turn=roll.uniform("turn").rank("ordinal").cast(pl.Int64) - 1,
        value=(col.height // 2 + roll.between("size", 6, 8)) * 25,
    )
    raised = raised.with_columns(effective_from=FIRST_DAY + 7 * (8 + col.turn * 5 + roll.between("week", 0, 4)))
    eased = raised.with_columns(
        col.effective_from + 7 * roll.between("weeks", 12, 17),
        value=col.value // 75 * 25 * (col.height >= _SURCHARGES // 2),
    )
    return stack(raised, eased)


def _dark_spells(channels: Frame, dice: Dice) -> Frame:
    """In each round of four fortnights, every channel goes dark in one of its own."""
    slots = repeated(counting("round", 0, _AD_ROUNDS - 1), _AD_SLOTS, "slot")
    lot = dice.by("round", "slot").uniform("lot")
    slots = slots.with_columns(lot=lot).with_columns(scope_id=col.lot.rank("ordinal").over("round").cast(pl.Int64))
    spells = joined(slots, channels, "scope_id").drop_nulls("scope")
    return _off_and_on(spells, FIRST_DAY + 14 + 14 * (col("round") * _AD_SLOTS + col.slot), _DARK_DAYS)


def _incentive_pauses(districts: Frame, dice: Dice) -> Frame:
    """Each borough goes without for three weeks in each half of the year, and no two at once."""
    halves = repeated(districts, 2, "half").with_columns(lot=dice.by("scope_id", "half").uniform("lot"))
    halves = halves.with_columns(turn=col.lot.rank("ordinal").over("half").cast(pl.Int64) - 1)
    week = 2 + 25 * col.half + dice.by("half").between("first week", 0, 3) + 4 * col.turn
    return _off_and_on(halves, FIRST_DAY + 7 * week, _PAUSE_DAYS)


def _off_and_on(spells: Frame, first_day: pl.Expr, days: int) -> Frame:
    off = spells.with_columns(effective_from=first_day, value=0)
    return stack(off, off.with_columns(col.effective_from + days, value=100))


def _gate(city: Frame, dice: Dice) -> Frame:
    roll = dice.by("nth")
    frame = repeated(city, 3, "nth").with_columns(
        lever=when(col.nth == 0).then(lit("gate_sample")).otherwise(lit("gate_score"))
    )
    return frame.with_columns(
        effective_from=when(col.nth == 0)
        .then(_LONG_AGO)
        .otherwise(FIRST_DAY + 7 * (col.nth * 17 + roll.between("week", -6, 6))),
        value=when(col.nth == 0)
        .then(roll.between("sample", 5, 7) * 5)
        .otherwise(500 + (3 - 2 * col.nth) * roll.between("step", 2, 6) * 10),
    )
