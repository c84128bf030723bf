"""What grading says of an answer."""

from dataclasses import dataclass, field
from typing import Literal

from fiveboro.graders.figures import Figures

Outcome = Literal[
    "pass",
    "partial",
    "wrong_values",
    "wrong_order",
    "wrong_shape",
    "error",
    "refused",
    "timeout",
    "out_of_memory",
    "no_sql",
    "missing",
    "unscored",
]


@dataclass(frozen=True)
class Verdict:
    """An outcome, with a reason that a person can act on. It is true only if the answer passed.

    `credit` is what an answer earns without passing, where its kind of task gives any.
    """

    outcome: Outcome
    reason: str
    credit: float = field(default=0, repr=False)
    figures: Figures | None = field(default=None, repr=False)

    @property
    def score(self) -> float | None:
        """From 0 to 1, or None if the failure was ours."""
        return None if self.outcome == "unscored" else 1.0 if self.passed else float(self.credit)

    @property
    def passed(self) -> bool:
        return self.outcome == "pass"

    def __bool__(self) -> bool:
        return self.passed


PASS = Verdict("pass", "The answer equals the key.")
