"""How carefully a gang works, and the habits that follow from that.

A frame of gangs has a `gang_id`, a `role` and that role's number, `kind`. Honest look-alikes are drawn in the same way:
for them, care is how little they stand out.
"""

from collections.abc import Collection, Mapping
from typing import NamedTuple

import polars as pl
from polars import col, when

from fiveboro.generator.engine.clock import LAST_DAY
from fiveboro.generator.engine.dice import Dice
from fiveboro.generator.engine.frames import Frame, joined

CLUMSY = 0.1
_NEARLY_CLEAN = 0.97


class Habit(NamedTuple):
    """What most people do, and for some roles what the clumsiest and the cleanest do.

    Between those two it runs evenly, or `by_ratios`. A chance above 1 is certain.
    """

    usual: float | None
    by_role: Mapping[str, tuple[float, float]]
    by_ratios: bool = False


def with_care(gangs: Frame, fewest_clumsy: int, dice: Dice) -> Frame:
    """Deals `care` by `nth`, a gang's place in its kind, so that every world has the whole range, the clumsy first."""
    world, gang = dice.by("kind"), dice.by("gang_id")
    count = pl.len().over("kind")
    clumsy = (count * world.uniform("clumsy share", 0.22, 0.4)).round().clip(fewest_clumsy)
    rank = (col.nth - clumsy + gang.uniform("rank")) / (count - clumsy)
    able = CLUMSY + 0.01 + (_NEARLY_CLEAN - CLUMSY - 0.01) * rank ** world.uniform("skill", 0.6, 1.3)
    care = when(col.nth < clumsy).then(gang.uniform("clumsiness", 0.01, CLUMSY)).otherwise(able)
    return gangs.with_columns(care=care.round(2))


def with_habits(gangs: Frame, habits: Mapping[str, Habit], dice: Dice) -> Frame:
    """Adds each habit, and as `wary_<habit>` what it becomes after an enforcement: more careful, and drawn anew."""
    wary_care = col.care + (_NEARLY_CLEAN - col.care) * dice.by("gang_id").uniform("fright", 0.35, 0.8)
    return gangs.with_columns(
        _value(habit, _guard(care, name, prefix, dice)).alias(prefix + name)
        for name, habit in habits.items()
        for prefix, care in (("", col.care), ("wary_", wary_care))
    )


def _guard(care: pl.Expr, name: str, mood: str, dice: Dice) -> pl.Expr:
    """The care that goes into one habit. Each world has its fashions, and each gang its own blind spots."""
    lean = dice.by("kind").uniform(f"{name} here", -1, 1) + dice.by("gang_id").uniform(mood + name, -1.2, 1.2)
    odds = care / (1 - care) * lean.exp()
    return when(care <= CLUMSY).then(care).otherwise(odds / (1 + odds))


def _value(habit: Habit, guard: pl.Expr) -> pl.Expr:
    clumsy, clean = (
        col.role.replace_strict(
            {role: float(ends[end]) for role, ends in habit.by_role.items()},
            default=habit.usual,
            return_dtype=pl.Float64,
        )
        for end in (0, 1)
    )
    evenly = clumsy + (clean - clumsy) * guard
    return when(clumsy > 0).then(clumsy * (clean / clumsy) ** guard).otherwise(evenly) if habit.by_ratios else evenly


def on_the_day(frame: Frame, people: Frame, key: str, habits: Mapping[str, Habit]) -> Frame:
    """Adds the habits as they are on each row's `day`. Whoever is not among `people` has the usual ones."""
    wary = [f"wary_{name}" for name in habits]
    found = joined(frame.select(key, "day"), people.select(key, "wary_from", *habits, *wary), key)
    return frame.with_columns(
        found.select(
            when(col.day >= col.wary_from)
            .then(f"wary_{name}")
            .otherwise(name)
            .fill_null(pl.lit(habit.usual))
            .alias(name)
            for name, habit in habits.items()
        )
    )


def labelled(people: Frame, schemes: Collection[str]) -> Frame:
    """Adds what the truth says of care, which the honest have no use for."""
    return people.with_columns(
        care_pct=when(col.role.is_in(schemes)).then((col.care * 100).round().cast(pl.Int64)),
        wary_from=when(col.wary_from <= LAST_DAY).then("wary_from"),
    )
