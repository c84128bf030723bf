"""What moved this measure, if anything? The answer is the units that were exposed to the cause."""

from collections.abc import Iterator, Sequence
from itertools import chain
from random import Random

import numpy as np
import pyarrow as pa

from fiveboro.tasks.families.root_cause import scripts
from fiveboro.tasks.families.root_cause.evidence import z_of
from fiveboro.tasks.families.root_cause.levels import LEVELS
from fiveboro.tasks.families.root_cause.planting import Planted, Planter
from fiveboro.tasks.families.root_cause.population import Population
from fiveboro.tasks.families.root_cause.question import Question
from fiveboro.tasks.generated.family import Brief, Candidate, Family, Secret
from fiveboro.tasks.keys.record import Drawing
from fiveboro.tasks.kinds.overlap import UNDECIDED
from fiveboro.tasks.model.form import ANSWER
from fiveboro.warehouse.sandbox.workshop import Workshop

_DRAWS, _QUIET_ONE_IN, _LOUDEST_NOISE = 6, 10, 5.5


class RootCause(Family):
    name, kind = "root_cause", "overlap"
    levels = {number: level.summary for number, level in LEVELS.items()}  # noqa: RUF012
    open_tasks = {4: 20, 5: 20}  # noqa: RUF012
    highest_floor = 0.45
    original_tells = False

    def brief(self, level: int, number: int) -> Brief:
        question = Question.of(level, number)
        return Brief(question.measure.area, question.text, {question.measure.key: "BIGINT"})

    def candidates(self, level: int, number: int, secret: Secret, shop: Workshop) -> Iterator[Candidate]:
        question, (block, place) = Question.of(level, number), divmod(number - 1, _QUIET_ONE_IN)
        quiet_place = secret.about("quiet", level, block).dice().randrange(_QUIET_ONE_IN)
        is_quiet = place == quiet_place and not question.level.pointer
        for attempt in range(_DRAWS):
            own = secret.about(level, number, attempt)
            units = Population(question, own, shop)
            planter = Planter(question, units, own.dice())
            if not all(map(planter.plant, question.level.causes)):
                continue
            # A quiet task gets the hint of causes that never struck, so that no hint tells whether any did.
            hint = _hint(question, planter.planted, own.about("hint").dice())
            if is_quiet:
                planter.planted.clear()
            rest = planter.evidence()
            groups = chain([np.ones(len(units.ids), bool)], units.segments.values())
            noise = z_of(max(map(rest.best_period, groups)))
            if noise <= _LOUDEST_NOISE:
                yield _candidate(question, planter.planted, hint, noise, units, own, shop)


def _candidate(
    question: Question,
    planted: Sequence[Planted],
    hint: str,
    noise: float,
    units: Population,
    own: Secret,
    shop: Workshop,
) -> Candidate:
    causes, none = [each.cause for each in planted], np.zeros(len(units.ids), bool)
    exposed = np.logical_or.reduce([none, *(each.exposed for each in planted)])
    decided = np.logical_or.reduce([none, *(each.exposed & ~each.undecided for each in planted)])
    undecided = np.logical_or.reduce([none, *(each.undecided for each in planted)]) & ~decided
    stories = [f"{each.cause.words} ({each.exposed.sum():,} rows)" for each in planted]
    proof = [
        f"A cause spoils {each.cause.lift:.1%} of the good outcomes and stands out at z = {each.z:.1f}. Against "
        f"each condition dropped, swapped, widened or added, other look-backs and other dates, "
        f" the data leaves {each.undecided.sum():,} rows undecided."
        for each in planted
    ]
    drawing = Drawing(
        overlay=scripts.overlay_of(question, causes, own, shop.tables),
        story=f"The cause struck {'. Another struck '.join(stories)}." if stories else "Nothing happened.",
        hint=hint,
        reference_sql=scripts.reference_of(question, causes, shop.tables),
        baselines=scripts.baselines_of(question, bool(causes)),
        proof=(*proof, f"Among the rows that no cause reached, no segment passes z = {noise:.1f} in any run of days."),
    )
    masks = {ANSWER: exposed, UNDECIDED: undecided}
    return Candidate(drawing, {name: pa.table({question.measure.key: units.ids[mask]}) for name, mask in masks.items()})


def _hint(question: Question, planted: Sequence[Planted], dice: Random) -> str:
    clues = [each.cause.conditions[0].clue for each in planted]
    dice.shuffle(clues)
    return f"{'Look' if question.level.pointer else 'If anything happened, look'} at {', and at '.join(clues)}."


FAMILY = RootCause()
