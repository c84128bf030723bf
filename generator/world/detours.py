"""Spells in which an owner's payouts go to another account: a thief's, a bookkeeper's or one that was mistyped."""

import polars as pl
from polars import col, lit, when

from fiveboro.generator.engine.clock import FIRST_DAY, LAST_DAY, NEVER
from fiveboro.generator.engine.dice import Dice
from fiveboro.generator.engine.facts import fact
from fiveboro.generator.engine.frames import Frame, attach, numbered, stack
from fiveboro.generator.engine.ordering import ordered
from fiveboro.generator.world.care import Habit, with_care, with_habits

_KINDS = {"diverted": 0, "temporary": 1, "mistyped": 2}
_DEALT = ("diverted", "temporary", "mistyped", "diverted", "temporary")
_OWNERS_PER_GANG = 3
_FEWEST_CLUMSY = 2
_HABITS = {
    # The chance that the account is the one that the owner before was paid into.
    "reuses": Habit(0, {"diverted": (1.15, 0.05), "temporary": (0.4, 0)}),
    "days": Habit(24, {"diverted": (30, 12), "temporary": (45, 14)}),
    "at_night": Habit(0, {"diverted": (0.6, 0), "temporary": (0.25, 0)}),
    "banks_online": Habit(0, {"diverted": (0.75, 0.1), "temporary": (0.35, 0.05)}),
}


@fact
def detours(legal_entities: Frame, ownerships: Frame, stores: Frame, month_end_sales: Frame, dice: Dice) -> Frame:
    """`role` says why. Every other thief turns wary once a first victim has noticed, but none ever changes bank."""
    roll = dice.by("entity_id")
    frame = _dealt(len(legal_entities), ownerships, stores, month_end_sales, dice)
    gangs = with_care(frame.select("gang_id", "kind", "role", "nth").unique(maintain_order=True), _FEWEST_CLUMSY, dice)
    frame = frame.join(with_habits(gangs, _HABITS, dice).drop("kind", "role", "nth"), on="gang_id").with_columns(
        day=roll.between(
            "day",
            FIRST_DAY + 14,
            pl.min_horizontal(col.closed_day - 50, LAST_DAY - when(col.nth == 0).then(110).otherwise(45)),
        )
    )
    frame = ordered(frame, "gang_id", "day", "entity_id").with_columns(stretch=roll.uniform("lasts", 0.7, 1.35))
    noticed = (col.day + (col.days * col.stretch).cast(pl.Int64) + 1).first().over("gang_id")
    frame = frame.with_columns(
        wary_from=when(col.role == "diverted", col.nth % 2 == 1).then(noticed).otherwise(NEVER)
    ).with_columns(
        when(col.day >= col.wary_from).then(f"wary_{name}").otherwise(name).alias(name)
        for name in ("reuses", "days", "at_night")
    )
    is_new = col.gang_id.is_first_distinct() | ~roll.chance("reuses", col.reuses)
    return frame.select(
        *("entity_id", "role", "gang_id", "care", "wary_from"),
        destination=when(is_new).then(col.entity_id * 3 + 2).forward_fill(),
        banks_online=dice.by("gang_id").chance("online", col.banks_online),
        added_at=when(roll.chance("at night", col.at_night))
        .then(roll.time_on("night", col.day, 19, 28))
        .otherwise(roll.time_on("at", col.day)),
        ended_at=roll.time_on("back at", col.day + (col.days * col.stretch).cast(pl.Int64)),
    )


def _dealt(owners: int, ownerships: Frame, stores: Frame, month_end_sales: Frame, dice: Dice) -> Frame:
    """Detours are dealt in turn to owners who trade all year, so that each kind has payouts to show for it.

    The first two victims are exceptions: within months of the theft, one store closes and the other is sold.
    """
    held = attach(ownerships, stores, "store_id", "live_day", "closed_day", "popularity", "kitchen")
    sold = held.join(month_end_sales.filter(trouble="robbed"), on="kitchen").sort("effective_from", "store_id").head(1)
    is_steady = (col.live_day < FIRST_DAY) & (pl.len().over("store_id") == 1)
    held = held.filter(is_steady, col.popularity > 0.6).sort(dice.by("entity_id").uniform("turn"), "store_id")
    ruined = held.filter(col.closed_day.is_between(FIRST_DAY + 100, LAST_DAY - 70)).head(1)
    chosen = stack(ruined, held.filter(closed_day=NEVER)).select("entity_id", "closed_day")
    chosen = chosen.filter(col.entity_id.is_first_distinct())
    second_victim = _DEALT.index("diverted", 1)
    chosen = stack(chosen[:second_victim], sold.select(chosen.columns), chosen[second_victim:])
    chosen = chosen.head(len(_DEALT) * max(9, owners // 200))
    chosen = numbered(chosen, "turn", first=0).with_columns(role=lit(pl.Series(_DEALT)).gather(col.turn % len(_DEALT)))
    chosen = chosen.with_columns(
        kind=col.role.replace_strict(_KINDS), nth=pl.int_range(pl.len()).over("role") // _OWNERS_PER_GANG
    )
    return chosen.with_columns(gang_id=col.nth * len(_KINDS) + col.kind)
