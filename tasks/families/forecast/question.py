"""What a forecast task asks. It follows from the id alone."""

from dataclasses import dataclass
from datetime import date
from random import Random

from fiveboro.generator.what_if.interventions import Intervention, levers, raised
from fiveboro.tasks.families.forecast.subjects import SUBJECTS, Subject
from fiveboro.tasks.model.form import Columns
from fiveboro.tasks.simulated.family import STANDING_STILL, first_of
from fiveboro.tasks.simulated.study import SIGNALS, SIGNALS_IN_WORDS


@dataclass(frozen=True)
class Level:
    """`fineness` is a place in a subject's segments."""

    summary: str
    fortnights: int
    fineness: int = 0
    changes: int = 0


LEVELS = {
    1: Level("four weeks, from an estimate for each account", 2),
    2: Level("four weeks, from each account's recent orders", 2),
    3: Level("eight weeks, from the tables alone", 4),
    4: Level("eight weeks, after a change of fees or marketing", 4, 0, 1),
    5: Level("twelve weeks in tiny segments, after a change of both", 6, 1, 2),
}


@dataclass(frozen=True)
class Change:
    words: str
    intervention: Intervention


_FEES = (
    Change("non-members' service fee rises by 2 points", raised("service_fee_rate", 200)),
    Change("the base delivery fee rises by $0.50", raised("delivery_fee_base", 50)),
    Change("the base delivery fee falls by $0.50", raised("delivery_fee_base", -50)),
)
_MARKETING = (
    Change("no more win-back offers are sent", levers(winback_offer=0)),
    Change("the chance of any marketing message but a win-back offer falls by a tenth", levers(message_volume=90)),
    Change("the chance of any marketing message but a win-back offer rises by a tenth", levers(message_volume=110)),
)


@dataclass(frozen=True)
class Question:
    level: int
    subject: Subject
    start: date
    fortnights: int
    changes: tuple[Change, ...]

    @classmethod
    def of(cls, level: int, number: int) -> "Question":
        dials, dice = LEVELS[level], Random(f"forecast {level} {number}")
        subjects = [each for each in SUBJECTS if level <= each.highest_level]
        subject = subjects[(number + level) % len(subjects)]
        start = first_of(dice.randint(max(subject.first_month, 5 + dials.fortnights // 2), 13 - dials.fortnights // 2))
        changes = dice.sample([dice.choice(_FEES), dice.choice(_MARKETING)], dials.changes)
        return cls(level, subject, start, dials.fortnights, tuple(changes))

    @property
    def segment(self) -> str:
        return self.subject.segments[LEVELS[self.level].fineness]

    @property
    def panel(self) -> Columns:
        helps = {1: {f"expected_{nth}": "DOUBLE" for nth in range(1, self.fortnights + 1)}, 2: SIGNALS}
        return {"account_id": "BIGINT", "segment": "VARCHAR"} | helps.get(self.level, {})

    @property
    def text(self) -> str:
        changes = f" From that day {' and '.join(each.words for each in self.changes)}." * bool(self.changes)
        helps = {
            1: " `expected_1` and `expected_2` are our model's means for each account and fortnight. A segment's count "
            "varies around their sum by about 1.3 times its square root.",
            2: f" {SIGNALS_IN_WORDS}",
        }
        return (
            f"{self.subject.purpose} For the accounts in `desk.panel`, forecast the number of {self.subject.counted}. "
            f"Give its 10th, 50th and 90th percentiles for each `segment` and each of the {self.fortnights} fortnights "
            f"of business days from {self.start.day} {self.start:%B}, numbered from 1.{changes} {STANDING_STILL}"
            f"{helps.get(self.level, '')}"
        )
