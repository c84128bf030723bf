"""The simulation as a graph of named frames.

A fact or a projection is a function whose name is what it makes and whose parameters name what it needs: other
facts, the spine's frames, or `dice`, `scenario`, `size`, `chunk` and the stage's `bookings`. A fact runs in the
stage whose folder holds it, and a projection in the first stage that has all its inputs.
"""

import inspect
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cache, cached_property

from fiveboro.generator.engine.dice import Dice
from fiveboro.generator.engine.frames import Frame
from fiveboro.generator.engine.scenario import scenario_of
from fiveboro.runtime.discovery import declared_in

SPINE_FRAMES = ("placements", "blocked_checkouts", "sends", "credit_expiries", "membership_steps", "daily_counts")
_NOT_FRAMES = ("dice", "scenario", "size", "chunk", "bookings")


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

    @cached_property
    def inputs(self) -> list[str]:
        return list(inspect.signature(self.make).parameters)

    @cached_property
    def needs(self) -> list[str]:
        """The frames that it is made from."""
        booked = _bookings(self.stage) if "bookings" in self.inputs else []
        return [name for name in self.inputs if name not in _NOT_FRAMES] + [booking.name for booking in booked]

    @property
    def folder(self) -> str:
        return self.make.__module__.split(".")[-2]

    @cached_property
    def stage(self) -> Stage:
        if self.folder != "projections":
            return Stage[self.folder.upper()]
        return max(map(_available_from, self.inputs), default=Stage.WORLD)

    def run(self, seed: int, given: Mapping[str, object], frames: Mapping[str, Frame]) -> Frame:
        known = {**given, **frames, "dice": Dice(seed, self.name), "scenario": scenario_of(seed)}
        if "bookings" in self.inputs:
            known["bookings"] = [(booking, frames[booking.name]) for booking in _bookings(self.stage)]
        return self.make(*(known[name] for name in self.inputs)).rechunk()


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


def produce(
    wanted: Sequence[str], made: Collection[str], seed: int, given: Mapping[str, object], load: Callable[[str], Frame]
) -> Iterator[tuple[str, Frame]]:
    """Yields the wanted frames, each as soon as it can be had. Those that are not `made` here come from `load`.

    A frame is dropped after its last use, so a chunk never holds more than a part of itself.
    """
    steps = ancestry(wanted, made)
    needs = {name: recipes()[name].needs if name in made else [] for name in steps}
    uses = Counter(need for name in steps for need in needs[name])
    frames: dict[str, Frame] = {}
    while steps:
        ends = (name for name in steps if not uses[name] and all(need in frames for need in needs[name]))
        steps.remove(name := next(ends, steps[0]))
        frames[name] = recipes()[name].run(seed, given, frames) if name in made else load(name)
        if name in wanted:
            yield name, frames[name]
        uses.subtract(needs[name])
        frames = {name: frame for name, frame in frames.items() if uses[name]}


def ancestry(wanted: Sequence[str], made: Collection[str]) -> list[str]:
    """The wanted frames and all that those which are `made` need, each after its needs."""
    found: dict[str, None] = {}

    def visit(name: str) -> None:
        if name not in found:
            for need in recipes()[name].needs if name in made else ():
                visit(need)
            found[name] = None

    for name in wanted:
        visit(name)
    return list(found)


def _bookings(stage: Stage) -> list[Recipe]:
    return [recipe for recipe in recipes().values() if recipe.is_booking and recipe.stage == stage]


def _available_from(name: str) -> Stage:
    if name in ("dice", "scenario", "size"):
        return Stage.WORLD
    if name in ("chunk", *SPINE_FRAMES):
        return Stage.DAYS
    recipe = recipes()[name]
    return Stage.CLOSE if recipe.is_summary else recipe.stage
