"""Draws causes from the grammar, and keeps those that the outcomes let a solver pin down."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from random import Random

import numpy as np

from fiveboro.tasks.families.root_cause.causes import Cause, Condition
from fiveboro.tasks.families.root_cause.evidence import Evidence, Mask, Numbers, lift_for, z_of
from fiveboro.tasks.families.root_cause.levels import Reach
from fiveboro.tasks.families.root_cause.population import Histories, Population
from fiveboro.tasks.families.root_cause.question import Question
from fiveboro.tasks.families.root_cause.segments import Segment
from fiveboro.warehouse.timeline import FIRST_DAY

LEAST_Z = 8.5
_SEGMENT_SHARES, _HISTORY_SHARES, _DAYS = (0.1, 0.45), (0.04, 0.2), (50, 110)
_HIGHEST_LIFT, _FEWEST_EXPOSED, _Z_TOLERANCE = 0.6, 60, 0.07
# Of a cause's size: the most of its own units, and of all, that may be left undecided.
_MOST_UNDECIDED_INSIDE, _MOST_UNDECIDED = 0.3, 0.6
_MOST_OBVIOUS = 0.44
_SOURCES, _TRIES_FOR_EACH = 12, 40


@dataclass(frozen=True)
class Planted:
    """`z` is how far the exposed units' outcomes stand out."""

    cause: Cause
    exposed: Mask
    undecided: Mask
    z: float


def chances_with(population: Population, raised: Sequence[tuple[Mask, float]]) -> Numbers:
    """The overlay's SQL does the same arithmetic, in the same order."""
    spared: Numbers = 1 - population.chances
    for exposed, lift in raised:
        spared = spared * np.where(exposed, 1 - lift, 1)
    return 1 - spared


class Planter:
    def __init__(self, question: Question, population: Population, dice: Random) -> None:
        self._question, self._population, self._dice = question, population, dice
        self.planted: list[Planted] = []

    def plant(self, reaches: Sequence[Reach]) -> bool:
        """Adds a cause with conditions of these kinds, if a fair one turns up."""
        for _ in range(_SOURCES):
            histories = [self._histories(reach) for reach in reaches if reach != "segment"]
            for _ in range(_TRIES_FOR_EACH):
                if found := self._tried(histories, reaches.count("segment")):
                    self.planted.append(found)
                    return True
        return False

    def evidence(self, added: Sequence[tuple[Mask, float]] = ()) -> Evidence:
        """Of the units that no cause planted so far has reached."""
        units, raised = self._population, [(each.exposed, each.cause.lift) for each in self.planted]
        counted = ~np.logical_or.reduce([units.chances <= 0, units.chances >= 1, *(mask for mask, _ in raised)])
        return Evidence(units.chances, units.luck < chances_with(units, [*raised, *added]), units.days, counted)

    def _histories(self, reach: Reach) -> Histories:
        is_second_hand = self._dice.random() < 0.5 if reach == "any history" else reach == "second-hand history"
        sources = self._population.sources(is_second_hand)
        return self._population.histories(*self._dice.choice(sources))

    def _tried(self, histories: Sequence[Histories], segments: int) -> Planted | None:
        units, masks = self._population, dict[Condition, Mask]()
        pools = [(each.members, _HISTORY_SHARES) for each in histories] + [(units.segments, _SEGMENT_SHARES)] * segments
        for pool, shares in pools:
            if fitting := pool.of_share(*shares):
                condition = self._dice.choice(fitting)
                masks[condition] = pool[condition]
        if len(masks) < len(pools):
            return None
        first, last = self._period()
        in_period = (units.days >= first) & (units.days <= last)
        exposed = np.logical_and.reduce([in_period, *masks.values()])
        level, size = self._question.level, int(exposed.sum())
        lift = min(lift_for(units.chances[exposed], level.z), _HIGHEST_LIFT)
        if size < _FEWEST_EXPOSED or (not level.pointer and lift == _HIGHEST_LIFT):
            return None
        # A condition that the others all but imply would make the story say more than the data does.
        if any(_without(masks, each)[in_period].sum() < 1.5 * size for each in masks):
            return None
        while level.pointer and self._overlap_of_bad(exposed, in_period, lift) > _MOST_OBVIOUS:
            lift = round(lift * 0.8, 5)
        evidence = self.evidence([(exposed, lift)])
        z = z_of(evidence.of(exposed))
        if z < LEAST_Z or (not level.pointer and abs(z / level.z - 1) > _Z_TOLERANCE):
            return None
        periods = evidence.other_periods(np.logical_and.reduce(list(masks.values())), first, last)
        rivals = (rival & in_period for rival in self._near_misses(masks, histories))
        undecided = np.zeros_like(exposed)
        for rival in chain(() if level.pointer == "month" else periods, evidence.close_to(exposed, rivals)):
            undecided |= rival ^ exposed
            if (undecided & exposed).sum() > _MOST_UNDECIDED_INSIDE * size or undecided.sum() > _MOST_UNDECIDED * size:
                return None
        return Planted(Cause(tuple(masks), first, last, lift), exposed, undecided, z)

    def _overlap_of_bad(self, exposed: Mask, in_period: Mask, lift: float) -> float:
        """Of simply listing the period's bad outcomes, which a strong cause would reward."""
        is_bad = in_period & (self._population.luck < chances_with(self._population, [(exposed, lift)]))
        return float((is_bad & exposed).sum() / (is_bad | exposed).sum()) if lift > 0.001 else 0

    def _period(self) -> tuple[int, int]:
        first, last = ((day - FIRST_DAY).days for day in (self._question.first, self._question.last))
        if self._question.level.pointer == "month":
            return first, last
        days = self._dice.randint(*_DAYS)
        for earlier in self.planted:
            first, last = max(first, earlier.cause.first - days // 2), min(last, earlier.cause.last + days // 2)
        start = self._dice.randint(first, max(first, last - days + 1))
        return start, min(start + days - 1, last)

    def _near_misses(self, masks: dict[Condition, Mask], histories: Sequence[Histories]) -> Iterator[Mask]:
        """With a condition dropped, swapped, widened or added, or with another look-back."""
        segments = self._population.segments
        for condition, own in masks.items():
            rest = _without(masks, condition)
            yield rest
            yield from (rest & other for other in segments.values())
            if isinstance(condition, Segment):
                siblings = (
                    each for each in segments if isinstance(each, Segment) and each.dimension == condition.dimension
                )
                yield from (rest & (own | segments[sibling]) for sibling in siblings)
            else:
                source = next(each for each in histories if condition in each.members)
                yield from (rest & other for other in source.near(condition))
        whole = np.logical_and.reduce(list(masks.values()))
        yield from (whole & other for other in segments.values())


def _without(masks: dict[Condition, Mask], left_out: Condition) -> Mask:
    others = (mask for condition, mask in masks.items() if condition != left_out)
    return np.logical_and.reduce([np.ones_like(masks[left_out]), *others])  # type: ignore[no-any-return]
