"""Pools of people's names, in the city's mix. Rows index into these."""

from importlib import import_module
from typing import Any

import numpy as np
import polars as pl
from polars import col, lit, when

from fiveboro.generator.engine.dice import Dice
from fiveboro.generator.engine.facts import fact
from fiveboro.generator.engine.frames import Frame
from fiveboro.generator.world.city import catalog

# The pool is a hundred blocks of this many rows, and a block's names are of one heritage.
_BLOCK = 80
_DOUBLE_BARRELLED = 0.03


@fact
def names(dice: Dice) -> Frame:
    heritages, blocks = catalog("names")["heritages"], []
    for heritage in heritages:
        rng, count = dice.stream(heritage["name"]), heritage["share"] * _BLOCK
        block = Frame(
            {
                "own": _drawn(heritage, "given", rng, count),
                "english": _drawn(heritages[0], "given", rng, count),
                "father": _drawn(heritage, "surnames", rng, count),
                "mother": _drawn(heritage, "surnames", rng, count),
                "is_english": rng.random(count) < heritage["english_given"],
                "has_both": rng.random(count) < _DOUBLE_BARRELLED,
            }
        )
        both = col.father + "-" + col.mother
        can_join = (col.father != col.mother) & (both.str.count_matches("[- ]") == 1)
        blocks.append(
            block.select(
                heritage=lit(heritage["name"]),
                first_name=when("is_english").then("english").otherwise("own"),
                last_name=when(col.has_both & can_join).then(both).otherwise("father"),
            )
        )
    return pl.concat(blocks)


def full_name(names: Frame, person: Dice, family: Dice | None = None) -> dict[str, pl.Expr]:
    """A `first_name` and a `last_name` that go together. Those who draw alike by `family` have one surname."""
    row = (family or person).between("surname", 0, len(names) - 1)
    kin = row // _BLOCK * _BLOCK + person.between("given", 0, _BLOCK - 1)
    return {"first_name": lit(names["first_name"]).gather(kin), "last_name": lit(names["last_name"]).gather(row)}


def cooks_surname(names: Frame, cuisine: pl.Expr, roll: Dice) -> pl.Expr:
    """Most often one from where the food comes from."""
    surname, is_native = roll.pick("surname", names["last_name"]), roll.chance("native", 0.85)
    for heritage in catalog("names")["heritages"]:
        if "cuisines" in heritage:
            native = roll.pick("surname", names.filter(heritage=heritage["name"])["last_name"])
            surname = when(is_native & cuisine.is_in(heritage["cuisines"])).then(native).otherwise(surname)
    return surname


def as_typed(accounts: Frame, roll: Dice) -> Frame:
    """What people make of their own names in a sign-up form."""
    case = roll.choice("case", {"proper": 885, "lower": 90, "upper": 25})
    habit = roll.choice("habit", {"none": 885, "initial": 15, "last initial": 45, "one box": 15, "no surname": 40})
    frame = accounts.with_columns(case=case, habit=habit)
    frame = frame.with_columns(
        first_name=when(habit="initial")
        .then(col.first_name.str.head(1))
        .when(habit="one box")
        .then(col.first_name + " " + col.last_name)
        .otherwise("first_name"),
        last_name=when(habit="last initial")
        .then(col.last_name.str.head(1) + roll.pick("stop", ["", "."]))
        .when(~col.habit.is_in(["one box", "no surname"]))
        .then("last_name"),
    )

    def typed(part: str) -> pl.Expr:
        cased = when(case="lower").then(col(part).str.to_lowercase()).when(case="upper")
        space = roll.choice(f"space after {part}", {"": 96, " ": 4})
        return (cased.then(col(part).str.to_uppercase()).otherwise(part) + space).alias(part)

    return frame.with_columns(typed("first_name"), typed("last_name")).drop("case", "habit")


def _drawn(heritage: dict[str, Any], part: str, rng: np.random.Generator, count: int) -> pl.Series:
    if "locale" in heritage:
        # Only the process that makes the pool pays for importing Faker.
        provider = import_module(f"faker.providers.person.{heritage['locale']}").Provider
        weights = provider.first_names if part == "given" else provider.last_names
    else:
        weights = {name: 1 / (rank + 4) for rank, name in enumerate(heritage[part].split(", "))}
    bounds = np.cumsum(list(weights.values()))
    return pl.Series(list(weights)).gather(np.searchsorted(bounds, rng.random(count) * bounds[-1]))
