"""How should this budget be spent, or these fees be set? The answer is a plan, scored by running it."""

from random import Random

from fiveboro.tasks.families.decision.levels import LEVELS
from fiveboro.tasks.families.decision.matters import MATTERS
from fiveboro.tasks.families.decision.pricing import Pricing
from fiveboro.tasks.families.decision.targeting import Targeting
from fiveboro.tasks.generated.family import Brief, Secret
from fiveboro.tasks.simulated.family import Simulated, SimulatedFamily, first_of
from fiveboro.warehouse.sandbox.workshop import Workshop


class Decision(SimulatedFamily):
    name, kind = "decision", "plan"
    levels = {number: level.summary for number, level in LEVELS.items()}  # noqa: RUF012
    open_tasks = {4: 14, 5: 14}  # noqa: RUF012

    def brief(self, level: int, number: int) -> Brief:
        return question_of(level, number).brief()

    def simulated(self, level: int, number: int, secret: Secret, shop: Workshop) -> Simulated:
        return question_of(level, number).simulated(secret, shop)


def question_of(level: int, number: int) -> Targeting | Pricing:
    """It follows from the id alone."""
    dials, dice = LEVELS[level], Random(f"decision {level} {number}")
    start, place = first_of(dice.randint(6, 11)), (number + level) % (len(MATTERS) + 1)
    if place == len(MATTERS):
        return Pricing(level, start)
    others = dice.sample([each for each in MATTERS if each is not MATTERS[place]], dials.matters - 1)
    return Targeting(level, start, (MATTERS[place], *others))


FAMILY = Decision()
