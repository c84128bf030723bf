"""A question as data. The wording, the gold query and the oracle are each made from it, by separate code."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from fiveboro.tasks.families.metric.periods import Period
from fiveboro.tasks.families.metric.subject import Subject
from fiveboro.tasks.families.metric.terms import TWO_PLACES, WHOLE, Condition, Dimension, Measure, Party

Shape = (
    Literal["table", "top", "share", "above_average", "change", "running", "trailing", "leaders"]
    | Literal["cohorts", "newcomers", "retention", "streaks", "dashboard"]
)
Grain = Literal["week", "month", "quarter", "weekday"]


@dataclass(frozen=True)
class Panel:
    """Measures over those of a subject's rows that meet every condition."""

    subject: Subject
    measures: tuple[Measure, ...]
    conditions: tuple[Condition, ...]
    is_real_only: bool


@dataclass(frozen=True)
class Composition:
    """Only a dashboard has several panels. `size` is the length of a ranking, or the days of a trailing total."""

    shape: Shape
    panels: tuple[Panel, ...]
    period: Period | None
    grain: Grain | None = None
    by: tuple[Dimension, ...] = ()
    party: Party | None = None
    earlier: Period | None = None
    size: int = 0

    @property
    def panel(self) -> Panel:
        return self.panels[0]

    @property
    def measures(self) -> list[Measure]:
        return [measure for panel in self.panels for measure in panel.measures]

    @property
    def is_ordered(self) -> bool:
        return self.shape == "top"

    @property
    def groups(self) -> dict[str, str]:
        """The columns that rows are grouped by, with their types."""
        grain: dict[str, str] = {self.grain: WHOLE if self.grain == "weekday" else "DATE"} if self.grain else {}
        return grain | {each.name: each.type for each in self.by}

    @property
    def columns(self) -> dict[str, str]:
        groups, figures = self.groups, {measure.name: measure.type for measure in self.measures}
        party, unit = ({self.party.name: WHOLE} if self.party else {}), next(iter(figures.values()), WHOLE)
        parties = self.party.count.name if self.party else ""
        return {
            "table": groups | figures,
            "top": party | figures,
            "share": groups | figures | {"share_pct": TWO_PLACES},
            "above_average": groups | {f"{parties}_above": WHOLE, "their_share_pct": TWO_PLACES},
            "change": groups | {"earlier": unit, "later": unit, "change_pct": TWO_PLACES},
            "running": groups | figures | {"running_total": unit},
            "trailing": {"day": "DATE"} | figures | {"trailing_total": unit},
            "leaders": groups | {"place": WHOLE} | party | figures,
            "cohorts": {"cohort": "DATE", "months_since": WHOLE} | figures,
            "newcomers": groups | {"from_new": unit, "from_returning": unit},
            "retention": groups | {parties: WHOLE, "retained_pct": TWO_PLACES},
            "streaks": {"longest_streak": WHOLE, parties: WHOLE},
            "dashboard": groups | figures,
        }[self.shape]

    @property
    def pairing(self) -> str:
        """What is measured by what. The test split holds these out whole, with every shape and filter."""
        measured = sorted(f"{p.subject.name}.{each.name}" for p in self.panels for each in p.measures or p.conditions)
        return " ".join([self.panel.subject.name * (not self.measures), *measured, "by", *sorted(self._cuts())])

    @property
    def combination(self) -> str:
        """All that it asks but its constants: dates, sizes and the values that it filters on."""
        filters = sorted(f"{panel.subject.name}.{each.name}" for panel in self.panels for each in panel.conditions)
        return " ".join([self.shape, self.pairing, "where", *filters])

    def _cuts(self) -> Iterator[str]:
        yield from self.groups
        yield from [self.party.name] if self.party else []
