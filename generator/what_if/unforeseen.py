"""Takes out of the rest of the year whatever the tables could not yet tell of, so that a forecast is fair.

What was scheduled does not happen, and what is chance is drawn again.
"""

import numpy as np
import polars as pl
from polars import col, when

from fiveboro.generator.engine.clock import NEVER
from fiveboro.generator.engine.dice import Dice
from fiveboro.generator.engine.frames import Frame
from fiveboro.generator.what_if.morning import BY_POLICIES, Morning

_RECENT_DAYS = 91
_HISTORIES = ("policies", "territories", "store_hours", "store_locations")
_SPELLS = ("promotion_lifts", "experiment_variants")
_ACCOUNTS_DATES = ("stopped_day", "resumed_day", "moved_day", "gift_day", "^.*_(withdrawn|renewed)$")
_STORES_DATES = ("live_day", "closed_day", "suspended_day", "reinstated_day")
_BY_CHANCE = ("courier_strain", "surge_windows", "quests")


def standing_still(morning: Morning) -> Morning:
    """Policies stay, promotions and experiments end, and no account or store opens, closes or is taken over."""
    world, day = morning.world, morning.day

    def never_if_ahead(*names: str) -> list[pl.Expr]:
        return [when(col(name) >= day).then(NEVER).otherwise(col(name)).name.keep() for name in names]

    # A tourist's wariness is going home, which follows from having come.
    wary_from = when((col.role == "tourist") | (col.wary_from < day)).then("wary_from")
    return morning.having(
        **{name: world[name].filter(col.effective_from < day) for name in _HISTORIES},
        **{name: world[name].with_columns(col.last_day.clip(upper_bound=day - 1)) for name in _SPELLS},
        planted_effects=world["planted_effects"].with_columns(factor_bps=10_000),
        people=world["people"].with_columns(*never_if_ahead(*_ACCOUNTS_DATES), wary_from=wary_from),
        stores=world["stores"].with_columns(never_if_ahead(*_STORES_DATES)),
    ).remade(*BY_POLICIES)


def with_other_weather(morning: Morning, luck: int) -> Morning:
    """Demand keeps to the last quarter's trend, and each day is otherwise like an ordinary one of that quarter."""
    dice, days = Dice(morning.seed, f"weather {morning.day} {luck}"), morning.world["business_days"]
    recent = days.filter(col.day.is_between(morning.day - _RECENT_DAYS, morning.day - 1), col.marked.is_null())
    drift = _daily_drift(recent)
    alike = recent.group_by("iso_weekday").agg(
        like=pl.struct("roughness", level=col.fair_threshold * (-drift * (col.day - morning.day)).exp())
    )
    like = col.like.list.get(dice.by("day").between("like", 0, col.like.list.len().cast(pl.Int64) - 1)).struct
    days = days.join(alike, on="iso_weekday", maintain_order="left").with_columns(
        roughness=like.field("roughness"), fair_threshold=like.field("level") * (drift * (col.day - morning.day)).exp()
    )
    return morning.having(business_days=days.drop("like")).remade(*_BY_CHANCE, seed=dice.salt("supply"))


def _daily_drift(days: Frame) -> float:
    """Of the log of demand, net of weekdays and weather."""
    terms = pl.concat([days["day", "roughness"], days["iso_weekday"].to_dummies()], how="horizontal")
    return float(np.linalg.lstsq(terms.to_numpy(), days["fair_threshold"].log().to_numpy())[0][0])
