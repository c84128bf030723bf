"""The spans of days that a question covers."""

from calendar import month_name, monthrange
from dataclasses import dataclass
from datetime import date, timedelta
from random import Random

YEAR = 2024
_ORDINALS = ("first", "second", "third", "fourth")
_FIRST_MONDAY = date(YEAR, 1, 1)


@dataclass(frozen=True)
class Period:
    """Both days are included. `words` follows a verb, as in "placed in March 2024"."""

    first: date
    last: date
    words: str

    @property
    def days(self) -> int:
        return (self.last - self.first).days + 1


def months(first: int, last: int, dice: Random) -> Period:
    if first == last:
        names = [f"in {month_name[first]} {YEAR}", f"during {month_name[first]} {YEAR}"]
    elif (first, last) == (1, 12):
        names = [f"in {YEAR}", f"during {YEAR}"]
    elif (first % 3, last - first) == (1, 2):
        names = [f"in Q{last // 3} {YEAR}", f"in the {_ORDINALS[last // 3 - 1]} quarter of {YEAR}"]
    elif (first % 6, last - first) == (1, 5):
        names = [f"in the {_ORDINALS[last // 6 - 1]} half of {YEAR}"]
    else:
        start, end = month_name[first], f"{month_name[last]} {YEAR}"
        names = [f"from {start} through {end}", f"from the start of {start} to the end of {end}"]
    return Period(date(YEAR, first, 1), date(YEAR, last, monthrange(YEAR, last)[1]), dice.choice(names))


def whole(grain: str, dice: Random) -> Period:
    """Several whole weeks, months or quarters."""
    if grain == "week":
        weeks = dice.randint(4, 13)
        first = _FIRST_MONDAY + timedelta(weeks=dice.randint(0, 52 - weeks))
        words = f"in the {weeks} weeks from Monday {_spoken(first)} {YEAR}"
        return Period(first, first + timedelta(weeks=weeks, days=-1), words)
    if grain == "quarter":
        return months(*dice.choice([(1, 12), (1, 12), (1, 6), (7, 12), (4, 12), (1, 9)]), dice)
    length = dice.choice([3, 4, 6, 6, 9, 12, 12])
    return months(start := dice.randint(1, 13 - length), start + length - 1, dice)


def any_period(dice: Random) -> Period:
    if length := dice.choice([0, 1, 1, 3, 3, 6, 12, 12]):
        return months(start := dice.randrange(1, 13, length), start + length - 1, dice)
    first = _FIRST_MONDAY + timedelta(dice.randrange(300))
    last = first + timedelta(dice.randint(6, 60))
    return Period(first, last, f"from {_spoken(first)} to {_spoken(last)} {YEAR} (both included)")


def two_periods(dice: Random) -> tuple[Period, Period]:
    """Two months or two quarters, the earlier first."""
    length = dice.choice([1, 3])
    earlier, later = sorted(dice.sample(range(1, 13, length), 2))
    return months(earlier, earlier + length - 1, dice), months(later, later + length - 1, dice)


def _spoken(day: date) -> str:
    return f"{day.day} {month_name[day.month]}"
