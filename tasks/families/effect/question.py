"""What an effect task asks. It follows from the id alone."""

from dataclasses import dataclass
from datetime import date, timedelta
from random import Random

from fiveboro.tasks.families.effect.programmes import PROGRAMMES, Programme
from fiveboro.tasks.model.form import Columns
from fiveboro.tasks.simulated.family import first_of
from fiveboro.tasks.simulated.study import SIGNALS

DAYS = 56
_HABIT = "CASE WHEN days_silent > 28 THEN 'silent' WHEN recent_orders > 3 THEN 'frequent' ELSE 'occasional' END"


@dataclass(frozen=True)
class Level:
    summary: str
    programmes: int
    segment: str


LEVELS = {
    1: Level("two programmes, from estimates for each account", 2, "signup_channel"),
    2: Level("two programmes, from each account's earlier orders", 2, "signup_channel"),
    3: Level("two programmes, from the tables alone", 2, "borough"),
    4: Level("three programmes, by borough and habit", 3, f"borough || ', ' || {_HABIT}"),
    5: Level("four programmes, by neighbourhood", 4, "neighborhood"),
}


@dataclass(frozen=True)
class Question:
    level: int
    programmes: tuple[Programme, ...]
    start: date

    @classmethod
    def of(cls, level: int, number: int) -> "Question":
        dials, dice = LEVELS[level], Random(f"effect {level} {number}")
        lead = PROGRAMMES[(number + level) % len(PROGRAMMES)]
        # One estimate of a rare event is too much a matter of luck, so a common one is always asked too.
        common = dice.choice([each for each in PROGRAMMES if each.is_common and each is not lead])
        others = dice.sample([each for each in PROGRAMMES if each not in (lead, common)], dials.programmes - 2)
        return cls(level, (lead, common, *others), first_of(dice.randint(4, 11)))

    @property
    def panel(self) -> Columns:
        helps = {1: {f"effect_{each.name}": "DOUBLE" for each in self.programmes}, 2: SIGNALS}
        return {"account_id": "BIGINT", "segment": "VARCHAR"} | helps.get(self.level, {})

    @property
    def text(self) -> str:
        last = self.start + timedelta(DAYS - 1)
        cases = "".join(f"- '{each.name}': {each.without}.\n" for each in self.programmes)
        helps = {
            1: " The panel has our estimates for each account, whose sums are good to about a third.",
            2: " The panel says how each account stood before those days, and `recent_orders` covers 28 of them.",
        }
        return (
            f"{self.programmes[0].purpose} Take the orders, cancelled or not, that the accounts in `desk.panel` "
            f"placed on the business days from {self.start.day} {self.start:%B} to {last.day} {last:%B}. For each "
            f"`segment` and `programme`, how many more were there than if, on those days:\n\n{cases}\nAll else stays "
            "as it was. Give the mean effect if those days were lived many times from the same start, with all "
            f"that is up to chance drawn afresh. Where orders were lost it is negative.{helps.get(self.level, '')}"
        )
