"""A family whose answers are scored by what the world then does, and how each of its tasks is proven fair."""

from abc import abstractmethod
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import date, timedelta
from typing import ClassVar

import numpy as np
import pyarrow as pa

from fiveboro.generator.what_if.source import seed_of
from fiveboro.graders.pinball import Floats
from fiveboro.graders.rows import UnreadableError
from fiveboro.tasks.generated.family import Candidate, Family, Secret
from fiveboro.tasks.keys.record import Baseline, Drawing, Scale
from fiveboro.tasks.kinds.kind import kind_named
from fiveboro.tasks.kinds.relative import GROUPS, BrokenRuleError, Relative
from fiveboro.warehouse.sandbox.workshop import Workshop

FUTURES = 64
STANDING_STILL = (
    "Assume that fees and programmes otherwise stay as they are, that weather and the trend go on as in the last "
    "quarter, that any seasonal promotion or experiment ends as those weeks begin, and that there are no holidays or "
    "account closures."
)
_DRAWS = 4
_LEAST_REFERENCE, _MOST_REFERENCE, _MOST_LUCK = 0.1, 0.95, 0.05


@dataclass(frozen=True)
class Simulated(Candidate):
    """`ceiling` is a raw figure for each group of futures, and `coached` the answer of a solver who had help."""

    ceiling: Floats
    coached: pa.Table


class SimulatedFamily(Family):
    made_with: ClassVar = ("fiveboro.tasks.simulated", "fiveboro.generator.what_if", "fiveboro.generator.spine")

    coaching: ClassVar[str] = "the truth about every other account"

    @abstractmethod
    def simulated(self, level: int, number: int, secret: Secret, shop: Workshop) -> Simulated:
        """One draw, on a panel of its own."""

    def candidates(self, level: int, number: int, secret: Secret, shop: Workshop) -> Iterator[Candidate]:
        # A warehouse of an earlier world is refused before any query can fail on it.
        seed_of(shop.store)
        shop.run("ATTACH ':memory:' AS desk")
        return (self.simulated(level, number, secret.about(level, number, draw), shop) for draw in range(_DRAWS))

    def proven(self, candidate: Candidate, shop: Workshop) -> Drawing | str:
        """The reference must lie clearly between the best baseline and the ceiling, whatever the futures' luck."""
        kind, drawing = kind_named(self.kind), candidate.drawing
        if not (isinstance(kind, Relative) and isinstance(candidate, Simulated)):
            raise TypeError(f"{self.name} is not scored by a simulation")
        shop.run(drawing.desk_sql or "")
        scripts = (drawing.reference_sql, *(each.sql for each in drawing.baselines))
        try:
            coached, reference, *others = (
                kind.measured(candidate.tables, answer).raws for answer in (candidate.coached, *map(shop.rows, scripts))
            )
        except (UnreadableError, BrokenRuleError) as error:
            return f"one of its own answers fails ({error})"
        floor = max(others, key=np.mean)
        if (gap := (candidate.ceiling - floor).mean()) <= 0:
            return "nothing beats the best baseline"
        score = (reference - floor).mean() / gap
        luck = 2 * (reference - floor - score * (candidate.ceiling - floor)).std(ddof=1) / np.sqrt(GROUPS) / gap
        if not _LEAST_REFERENCE <= score <= _MOST_REFERENCE:
            return f"the reference scores {score:.2f}, which is not clearly between the baselines and the ceiling"
        if luck > _MOST_LUCK:
            return f"luck moves the reference's score by {luck:.2f}"
        best = max(reference.mean(), min(coached.mean(), candidate.ceiling.mean()))
        scale = Scale(reference=reference.mean(), coached=best, ceiling=candidate.ceiling.mean(), luck=luck)
        baselines = (
            each.model_copy(update={"raw": raw.mean()}) for each, raw in zip(drawing.baselines, others, strict=True)
        )
        proof = (
            f"The reference reads only the tables, and scores {score:.2f}. Other futures would move that by {luck:.3f} "
            "at most, 19 times in 20.",
            f"A solver that reads the tables, and is also told {self.coaching}, scores "
            f"{(best - floor.mean()) / gap:.2f}. The rest of the way is our estimate of what nobody could cover.",
        )
        return drawing.model_copy(update={"scale": scale, "baselines": tuple(baselines), "proof": proof})


def baselines_of(scripts: Mapping[str, str]) -> tuple[Baseline, ...]:
    return tuple(Baseline(name=name, sql=sql) for name, sql in scripts.items())


def by_group(values: Floats) -> Floats:
    """From a value for each future, on the first axis, to a mean for each group, on the last."""
    means: Floats = np.moveaxis(values.reshape(GROUPS, -1, *values.shape[1:]).mean(axis=1), 0, -1)
    return means


def first_of(month: int) -> date:
    return date(2024, month, 1)


def eve_of(start: date) -> date:
    return start - timedelta(days=1)
