"""What a fraud task asks. It follows from the id alone."""

from dataclasses import dataclass
from datetime import date
from random import Random

from fiveboro.tasks.families.fraud.schemes import SCHEMES, Scheme
from fiveboro.tasks.model.form import Columns
from fiveboro.tasks.simulated.family import STANDING_STILL, first_of

WEEKS, ORDER_DOLLARS = 8, 5
_SHOWN_SIGNALS = ("orders", "tied", "brief_ties", "brief_referrals", "loss_claims", "top_store_pickups", "disputes")
_SIGNALS_IN_WORDS = (
    "`tied` counts the accounts that share its device, card or home, and `brief_ties` those of them that opened within "
    "45 days of it and ordered three times at most. `brief_referrals` is the same for referrals either way. "
    "`loss_claims` counts complaints of missing or lost food, `top_store_pickups` the pickups at its most used store, "
    "and `disputes` its chargebacks for fraud."
)


@dataclass(frozen=True)
class Level:
    """A task is set at the start of one of the `months`. An earlier one has less evidence."""

    summary: str
    schemes: int
    review_dollars: int
    months: range


LEVELS = {
    1: Level("one scheme, from a score for each account", 1, 3, range(9, 12)),
    2: Level("one scheme, from a few signals for each account", 1, 3, range(9, 12)),
    3: Level("one scheme, from the tables alone", 1, 3, range(8, 12)),
    4: Level("two schemes, with dearer reviews", 2, 5, range(7, 12)),
    5: Level("four schemes, with dearer reviews and less history", 4, 5, range(6, 10)),
}


@dataclass(frozen=True)
class Question:
    level: int
    schemes: tuple[Scheme, ...]
    start: date
    review_dollars: int

    @classmethod
    def of(cls, level: int, number: int) -> "Question":
        dials, dice = LEVELS[level], Random(f"fraud {level} {number}")
        lead = SCHEMES[(number + level) % len(SCHEMES)]
        others = dice.sample([each for each in SCHEMES if each is not lead], dials.schemes - 1)
        return cls(level, (lead, *others), first_of(dice.choice(dials.months)), dials.review_dollars)

    @property
    def panel(self) -> Columns:
        helps = {1: {"gain": "DOUBLE"}, 2: dict.fromkeys(_SHOWN_SIGNALS, "BIGINT")}
        return {"account_id": "BIGINT"} | helps.get(self.level, {})

    @property
    def text(self) -> str:
        savings = "".join(f"- ${each.dollars} {each.saves}, if it is {each.who}.\n" for each in self.schemes)
        trouble = self.schemes[0].trouble + " Other fraud counts too." * (len(self.schemes) > 1)
        helps = {1: " `gain` is our model's estimate of what stopping each would net.", 2: f" {_SIGNALS_IN_WORDS}"}
        return (
            f"{trouble} Which accounts in `desk.panel` should we stop on {self.start.day} "
            f"{self.start:%B}? Over the next {WEEKS} weeks, stopping an account saves:\n\n{savings}\nEach stop costs "
            f"${self.review_dollars} to review. An honest account also loses us ${ORDER_DOLLARS} for each order "
            "that it would have completed in those weeks. No account is in two schemes, and a cheat of another kind "
            f"neither saves nor loses. {STANDING_STILL}{helps.get(self.level, '')}"
        )
