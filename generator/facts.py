"""The simulation as a graph of named frames.

A fact or a projection is a function whose name is what it makes and whose parameters name what it needs: other
facts, the spine's frames, or `dice`, `size`, `chunk` and the stage's `bookings`. A fact runs in the stage whose
folder holds it, and a projection in the first stage that has all its inputs.
"""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import IntEnum
from functools import cache, cached_property

from fiveboro.generator.dice import Dice
from fiveboro.generator.frames import Frame
from fiveboro.warehouse.discovery import declared_in

SPINE_FRAMES = ("placements", "credit_expiries", "membership_steps")


class Stage(IntEnum):
    WORLD = 0
    DAYS = 1
    CLOSE = 2


@dataclass(frozen=True)
class Recipe:
    make: Callable[..., Frame]
    is_summary: bool = False
    is_booking: bool = False

    @property
    def name(self) -> str:
        return self.make.__name__

    @property
    def inputs(self) -> list[str]:
        return list(inspect.signature(self.make).parameters)

    @property
    def folder(self) -> str:
        return self.make.__module__.split(".")[-2]

    @cached_property
    def stage(self) -> Stage:
        if self.folder != "projections":
            return Stage[self.folder.upper()]
        return max(map(_available_from, self.inputs), default=Stage.WORLD)


def fact(make: Callable[..., Frame]) -> Recipe:
    """Something that happened in the simulated business."""
    return Recipe(make)


def summary(make: Callable[..., Frame]) -> Recipe:
    """A small fact of the days. The close receives every chunk's rows, stacked."""
    return Recipe(make, is_summary=True)


def projection(make: Callable[..., Frame]) -> Recipe:
    """The rows of the table that the function is named for. The writer picks, types and sorts the columns.

    A table that several stages write to has a projection for each, named `<table>__<anything>`.
    """
    return Recipe(make)


@cache
def recipes() -> dict[str, Recipe]:
    found: dict[str, Recipe] = {}
    for folder in ("world", "days", "close", "projections"):
        for recipe in declared_in(f"fiveboro.generator.{folder}", Recipe):
            if found.setdefault(recipe.name, recipe) is not recipe:
                raise ValueError(f"Two recipes are named {recipe.name}")
    return found


@cache
def projection_for(table: str, stage: Stage) -> str | None:
    """The name of the recipe that makes a stage's rows of a table, if that stage has any."""
    names = [name for name, recipe in recipes().items() if name.split("__")[0] == table and recipe.stage == stage]
    if len(names) > 1:
        raise ValueError(f"{names} all write to {table} in one stage")
    return names[0] if names else None


def _available_from(name: str) -> Stage:
    if name in ("dice", "size"):
        return Stage.WORLD
    if name in ("chunk", *SPINE_FRAMES):
        return Stage.DAYS
    recipe = recipes()[name]
    return Stage.CLOSE if recipe.is_summary else recipe.stage


class Facts:
    """Makes each frame of one stage once, on demand. Those of earlier stages come from `load`."""

    def __init__(self, seed: int, stage: Stage, given: Mapping[str, object], load: Callable[[str], Frame]) -> None:
        self._seed, self._stage, self._given, self._load = seed, stage, given, load
        self._frames: dict[str, Frame] = {}

    def __getitem__(self, name: str) -> Frame:
        if name not in self._frames:
            made_here = name not in SPINE_FRAMES and recipes()[name].stage == self._stage
            self._frames[name] = self.make(name) if made_here else self._load(name)
        return self._frames[name]

    def make(self, name: str) -> Frame:
        """Runs a recipe without keeping its result."""
        recipe = recipes()[name]
        given = {**self._given, "dice": Dice(self._seed, name)}
        if "bookings" in recipe.inputs:
            booked = (other for other in recipes().values() if other.is_booking and other.stage == self._stage)
            given["bookings"] = [(other, self.make(other.name)) for other in booked]
        return recipe.make(*(given[need] if need in given else self[need] for need in recipe.inputs)).rechunk()
