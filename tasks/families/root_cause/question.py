"""What a root-cause task asks. It follows from the id alone."""

import calendar
from dataclasses import dataclass
from datetime import date, timedelta
from random import Random

from fiveboro.tasks.families.root_cause.levels import LEVELS, Level
from fiveboro.tasks.families.root_cause.measure import Measure, measures
from fiveboro.tasks.families.root_cause.segments import DIMENSIONS, Dimension
from fiveboro.warehouse.timeline import FIRST_DAY, LAST_DAY

_NAMED_DIMENSIONS = 3


@dataclass(frozen=True)
class Question:
    """Every cause lies between `first` and `last`, and takes its segments from `dimensions`."""

    level: Level
    measure: Measure
    first: date
    last: date
    dimensions: tuple[Dimension, ...]

    @classmethod
    def of(cls, level: int, number: int) -> "Question":
        dials, dice = LEVELS[level], Random(f"root_cause {level} {number}")
        usable = [measure for measure in measures() if measure.many_units or level == 1]
        Random(level).shuffle(usable)
        measure = usable[number % len(usable)]
        dimensions = [each for each in DIMENSIONS if each.link in ("id", *measure.links)]
        if level == 1:
            dimensions = dice.sample([each for each in dimensions if each.is_basic], _NAMED_DIMENSIONS)
        first, last = FIRST_DAY.replace(month=measure.first_month), LAST_DAY
        if dials.pointer:
            starts, months = (range(2, 13), 1) if dials.pointer == "month" else ((1, 7), 6)
            if not measure.many_units:
                # One month would have too few units to tell a cause from a rule of thumb.
                starts, months = range(4, 13, 3), 3
            first = date(2024, dice.choice([month for month in starts if month >= first.month]), 1)
            last = (first + timedelta(days=31 * months)).replace(day=1) - timedelta(days=1)
        return cls(dials, measure, first, last, tuple(dimensions))

    @property
    def text(self) -> str:
        measure, month = self.measure, calendar.month_name[self.first.month]
        share = f"the share of {measure.units} that {measure.bad}"
        conditions = (
            "A cause hits all that meet a few conditions, over one run of days. A condition may be about the occasion, "
            f"those involved, or the recent history, before {measure.moment}, of them or of those they dealt with."
        )
        when = f"In {month}" if self.first.month == self.last.month else f"From {month} to {self.last:%B}"
        if self.level.pointer == "month" and len(self.level.causes[0]) == 1:
            names = ", ".join(f"the {each.name}" for each in self.dimensions[:-1])
            asked = (
                f"{when} 2024, {share} rose in one segment, throughout. The segment is one value of {names} or the "
                f"{self.dimensions[-1].name}. Which?"
            )
        elif self.level.pointer == "month":
            asked = (
                f"In {month} 2024, {share} rose for one group, all month. Two plain facts about those involved or "
                f"the occasion, as they stood when {measure.moment}, define the group. Which is it?"
            )
        elif self.level.pointer:
            asked = f"One cause drove up {share}, some time from {month} to {self.last:%B} 2024. {conditions}"
        else:
            asked = f"Sweep 2024 for what drove up {share}. There may be one cause, two or none. {conditions}"
        usual = f" That share always depends on {measure.drivers}, which is no cause." if measure.drivers else ""
        return (
            f"{asked}{usual} List the `{measure.key}` of every one that was exposed, even if it turned out well"
            f"{'' if self.level.pointer else ', or no rows if nothing happened'}. Go by the business day on which "
            f"{measure.moment}, and keep internal accounts in."
        )
