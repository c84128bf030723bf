"""The dials of each level."""

from dataclasses import dataclass

WEEKS = 8


@dataclass(frozen=True)
class Level:
    """The actions of so many business `matters` compete for one budget."""

    summary: str
    matters: int


LEVELS = {
    1: Level("one matter, from an estimate for each account", 1),
    2: Level("one matter, from each account's recent orders", 1),
    3: Level("one matter, from the tables alone", 1),
    4: Level("two matters on one budget", 2),
    5: Level("three matters on one budget", 3),
}
