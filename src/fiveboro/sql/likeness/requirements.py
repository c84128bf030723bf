"""What any right answer to a task must do, and how much of that a script does."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from math import prod
from statistics import fmean

from fiveboro.sql.likeness.deeds import Deed

# The parts of a script that mutants and traps change, and that results turn on, weigh the most.
_WEIGHTS = {"tables": 1, "columns": 1, "joins": 0.5, "filters": 2, "aggregates": 1.5}
# A right answer may do once what the gold query does twice.
_AGAIN = 0.2
# What is left of a score after each of these.
_FALLEN_INTO_TRAP, _STRAY = 0.4, 0.97
_STRAY_VERBS = ("cuts at", "keeps the first rows", "takes the last", "takes the first")
# A script can do all that it must, and still put it together wrongly.
_BEST_WITHOUT_A_MATCH = 0.95


@dataclass(frozen=True)
class Assessment:
    """Each part is the share of its requirements that were met. `construction` is the mean of those after `tables`."""

    score: float = 0
    canonical_match: bool = False
    tables: float = 0
    construction: float = 0
    columns: float = 0
    joins: float = 0
    filters: float = 0
    aggregates: float = 0


MATCH = Assessment(1, True, 1, 1, 1, 1, 1, 1)


@dataclass(frozen=True)
class Requirements:
    gold: Counter[Deed]
    traps: tuple[Counter[Deed], ...]

    def assess(self, given: Counter[Deed]) -> Assessment:
        asked = {part: [deed for deed in self.gold if deed.part == part] for part in _WEIGHTS}
        met = {part: self._share(deeds, given) for part, deeds in asked.items() if deeds}
        overall = fmean(met.values(), [_WEIGHTS[part] for part in met]) if met.get("tables") else 0
        strays = sum(_worth(times) for deed, times in (given - self.gold).items() if _is_doubtful(deed))
        avoided = prod(_FALLEN_INTO_TRAP ** self._depth_in(trap, given) for trap in self.traps)
        score = _BEST_WITHOUT_A_MATCH * overall * _STRAY**strays * avoided
        construction = fmean([share for part, share in met.items() if part != "tables"] or [0])
        return Assessment(score, False, construction=construction, **(dict.fromkeys(_WEIGHTS, 1.0) | met))

    def _share(self, deeds: Iterable[Deed], given: Counter[Deed]) -> float:
        pairs = [(_worth(min(given[deed], self.gold[deed])), _worth(self.gold[deed])) for deed in deeds]
        return sum(done for done, _ in pairs) / sum(asked for _, asked in pairs)

    def _depth_in(self, trap: Counter[Deed], given: Counter[Deed]) -> float:
        """From 0 to 1. It is 1 if the script sides with the trap wherever that differs from the gold query."""
        differences = [deed for deed in self.gold | trap if self.gold[deed] != trap[deed]]
        sides = [given[deed] == trap[deed] for deed in differences]
        return fmean(sides) ** 3 if sides else 0


def _is_doubtful(deed: Deed) -> bool:
    """Whether it changes results, and so counts against a script that does it unasked. Periods start on a first."""
    return deed.verb in _STRAY_VERBS and not re.fullmatch(r"\d{4}-\d\d-01", deed.subject)


def _worth(times: int) -> float:
    return min(times, 1) + _AGAIN * max(0, times - 1)
