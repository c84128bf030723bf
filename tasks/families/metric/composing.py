"""Draws a question for a level and a number. It needs no warehouse, so an id asks the same everywhere."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from itertools import combinations
from math import prod
from random import Random
from typing import TypeVar

from fiveboro.tasks.families.metric.composition import Composition, Panel
from fiveboro.tasks.families.metric.levels import LEVELS, Recipe
from fiveboro.tasks.families.metric.periods import Period, any_period, months, two_periods, whole
from fiveboro.tasks.families.metric.subject import Subject
from fiveboro.tasks.families.metric.subjects import subjects
from fiveboro.tasks.families.metric.terms import Dimension, Measure, Party, Term

Sort = TypeVar("Sort", bound=Term)

# With this many rows expected at `small`, no seed leaves an answer blank.
_LEAST_ROWS = 30
# A ranking or a cohort of a few rows would be all ties.
_LEAST_ROWS_WITH_PARTIES = 300
_WITH_INTERNAL = 0.15


class _MisfitError(Exception):
    """What was drawn makes no good question, so the dice are thrown again."""


@lru_cache(maxsize=4_096)
def composed(level: int, number: int) -> Composition:
    dice = Random(f"metric {level} {number}")
    recipe = dice.choice(LEVELS[level].recipes)
    while True:
        try:
            return _Draw(level, recipe, dice).composition()
        except _MisfitError:
            continue


@dataclass
class _Draw:
    level: int
    recipe: Recipe
    dice: Random

    def composition(self) -> Composition:
        recipe, dice = self.recipe, self.dice
        chosen = dice.choices(*_subjects_at(self.level), k=dice.choice(recipe.panels))
        grain, by = dice.choice(recipe.grains), self._some(chosen[0], chosen[0].dimensions, recipe.dimensions)
        parties = self._some(chosen[0], chosen[0].of(Party), (int(recipe.has_party),))
        panels = tuple(self._panel(subject, [*by, *parties]) for subject in chosen)
        found = Composition(recipe.shape, panels, None, grain, by, next(iter(parties), None))
        found = replace(self._dated(found), size=dice.choice(recipe.sizes))
        least = _LEAST_ROWS_WITH_PARTIES if parties else _LEAST_ROWS
        names = [*(each.name for each in (*found.measures, *by)), *(subject.name + "." for subject in chosen)]
        if len(set(names)) < len(names) or any(_expected_rows(panel, found.period) < least for panel in panels):
            raise _MisfitError
        if max(map(self._depth, panels, [[*by, *parties]] * len(panels))) < recipe.least_depth:
            raise _MisfitError
        return found

    def _panel(self, subject: Subject, cuts: Sequence[Term]) -> Panel:
        usable = [each for each in subject.measures if each.adds_up or not self.recipe.adds_up]
        measures = self._some(subject, usable, self.recipe.measures)
        filters = [
            each.at(self.dice.choice(each.values)) if isinstance(each, Dimension) else each
            for each in self._some(subject, subject.filters, self.recipe.filters)
        ]
        needed = [need for term in (*measures, *cuts, *filters) for need in term.needs]
        conditions = tuple(dict.fromkeys([*needed, *filters]))
        if _clash([*measures, *cuts, *conditions]):
            raise _MisfitError
        is_real_only = subject.has_accounts and self.level > 1 and self.dice.random() > _WITH_INTERNAL
        return Panel(subject, measures, conditions, is_real_only)

    def _dated(self, found: Composition) -> Composition:
        dice, subject = self.dice, found.panel.subject
        if self.level == 1 and (not subject.has_own_date or (not found.grain and dice.random() < 0.3)):
            return replace(found, grain=None)
        if found.shape == "change":
            earlier, later = two_periods(dice)
            return replace(found, earlier=earlier, period=later)
        if found.shape == "trailing":
            return replace(found, period=months(month := dice.randint(2, 12), month, dice))
        grain = {"cohorts": "month", "streaks": "week"}.get(found.shape, found.grain)
        return replace(found, period=whole(grain, dice) if grain and grain != "weekday" else any_period(dice))

    def _some(self, subject: Subject, terms: Sequence[Sort], counts: Sequence[int]) -> tuple[Sort, ...]:
        allowed, count = [each for each in terms if subject.depth_of(each) <= self.level], self.dice.choice(counts)
        if len(allowed) < count:
            raise _MisfitError
        return tuple(self.dice.sample(allowed, count))

    def _depth(self, panel: Panel, cuts: Sequence[Term]) -> int:
        terms = (*panel.measures, *cuts, *panel.conditions)
        return max([1 + panel.is_real_only, panel.subject.least_level, *map(panel.subject.depth_of, terms)])


@cache
def _subjects_at(level: int) -> tuple[list[Subject], list[int]]:
    """With their weights: the more there is to ask of a subject, the more it is asked."""
    found = [subject for subject in subjects() if subject.least_level <= level]
    return found, [sum(subject.depth_of(term) <= level for term in subject.terms) + 1 for subject in found]


def _clash(terms: Iterable[Term]) -> bool:
    pairs = (pair for pair in combinations(terms, 2) if not all(isinstance(term, Measure) for term in pair))
    return any(first.topics & second.topics for first, second in pairs)


def _expected_rows(panel: Panel, period: Period | None) -> float:
    """Those that count towards its commonest measure."""
    kept = prod(condition.rarity for condition in panel.conditions)
    counted = max((measure.rarity for measure in panel.measures), default=1)
    return panel.subject.rows * kept * counted * (period.days / 366 if period else 1)
