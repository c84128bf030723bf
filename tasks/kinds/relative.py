"""What the kinds that a simulation scores share. The best baseline's figure scores 0, and the ceiling's 1."""

from abc import abstractmethod
from dataclasses import dataclass, field
from typing import Any, ClassVar, Literal

import pyarrow as pa

from fiveboro.graders.figures import Figures, worded
from fiveboro.graders.pinball import Floats
from fiveboro.graders.rows import UnreadableError
from fiveboro.graders.score import Outcome, Verdict
from fiveboro.tasks.keys.key import Key, Tables
from fiveboro.tasks.kinds.kind import Answer, Explanation, Kind
from fiveboro.tasks.model.form import ANSWER, Form, listed

# The futures are dealt into groups, and the spread between those tells how much luck is left in their mean.
GROUPS = 8
_MOST_ROWS = 1_000_000


class BrokenRuleError(ValueError):
    """An answer that can be read, and that the question does not allow."""


@dataclass(frozen=True)
class Measured:
    """`raws` has the answer's figure in each group of futures, and `shown` any further fields of its Figures."""

    raws: Floats
    words: str
    shown: dict[str, Any] = field(default_factory=dict)


class Relative(Kind):
    unit: ClassVar[Literal["loss", "dollars"]]
    scoring: ClassVar[str]

    @abstractmethod
    def measured(self, key: Tables, answer: pa.Table) -> Measured:
        """Raises UnreadableError or BrokenRuleError."""

    def instructions(self, form: Form) -> str:
        given = " ".join(f"`desk.{name}` has {listed(columns)}." for name, columns in form.desk.items())
        return (
            f"{given} Write a DuckDB SQL query that returns these columns, in any order of rows: "
            f"{listed(form.columns)}. {self.scoring} The best rule of thumb scores 0, and knowing everything scores 1."
        )

    def most_rows(self, key: Key) -> int:
        return _MOST_ROWS

    def verdict(self, key: Key, answer: Answer) -> Verdict:
        if answer.cut_at is not None:
            return Verdict("wrong_shape", f"The answer has more than {answer.cut_at:,} rows, far more than were asked.")
        try:
            found = self.measured(key.tables, answer.tables[ANSWER])
        except UnreadableError as error:
            return Verdict("wrong_shape", str(error))
        except BrokenRuleError as error:
            return Verdict("wrong_values", str(error))
        drawing, raw = key.record.drawing, float(found.raws.mean())
        if not (drawing and drawing.scale):
            raise ValueError("A simulated task is scored only once it is proven")
        marks: dict[str, Any] = {
            "baseline": drawing.floor,
            "reference": drawing.scale.reference,
            "ceiling": drawing.scale.ceiling,
        }
        credit = max(0, drawing.scaled(raw))
        outcome: Outcome = "pass" if credit >= 1 else "partial" if credit else "wrong_values"
        reason = (
            f"The answer has {worded(raw, self.unit)}, where the best rule of thumb has "
            f"{worded(drawing.floor, self.unit)} and the ceiling {worded(drawing.scale.ceiling, self.unit)}. "
            f"{found.words}"
        )
        return Verdict(outcome, reason, credit, Figures(unit=self.unit, answer=raw, **(found.shown | marks)))

    def explanation(self, key: Key, answer: Tables) -> Explanation:
        return Explanation()
