"""From what each choice gains in each future to a plan task's key, its ceiling and the coached learner's plan."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from fiveboro.graders.pinball import Floats
from fiveboro.tasks.kinds.relative import GROUPS
from fiveboro.tasks.simulated.learning import learnt
from fiveboro.tasks.simulated.search import best_choices

_HALVES = np.array_split(np.arange(GROUPS), 2)
_TRAITS = (
    *("appetite", "is_lapsed", "has_ordered", "last_order_day", "activity", "is_member", "is_leaving", "due", "thrift"),
    *("attention", "irritability", "fatigue", "suspicion", "mishaps", "offered_day", "offers_redeemed", "is_in_tower"),
)


@dataclass(frozen=True)
class Menu:
    """`gains` is by unit, choice and group of futures, and `costs` by unit and choice. Choice 0 changes nothing."""

    units: pl.Series
    choices: pl.Series
    gains: Floats
    costs: NDArray[np.int64]
    budget: int

    def frame(self) -> pl.DataFrame:
        rows = self.units.to_frame().join(self.choices.to_frame(), how="cross", maintain_order="left_right")
        return rows.with_columns(
            cost=self.costs.ravel(), gains=pl.Series(self.gains.reshape(-1, GROUPS).round(4).tolist())
        )

    def plan(self, beliefs: Floats) -> pl.DataFrame:
        """The best for these gains, which leave out choice 0."""
        return pl.DataFrame([self.units, self.choices.gather(self._picks(beliefs))])

    def ceiling(self, hidden: pl.DataFrame | None, usual: Floats) -> Floats:
        """For each half of the futures, the gain of the plan that seems best without that half's luck.

        An account's own futures are few, so the search also goes by what they share with those of like `hidden` traits.
        `usual` is the objective with no change, by unit and group.
        """
        raws = np.zeros(GROUPS)
        for half, other in (_HALVES, _HALVES[::-1]):
            beliefs = self.gains[:, 1:, other].mean(axis=2)
            if hidden is not None:
                seen = pl.DataFrame(np.column_stack([beliefs, usual[:, other].mean(axis=1)]))
                beliefs = learnt(hidden.select(*_TRAITS).hstack(seen), self.gains[:, 1:, half].mean(axis=2))
            raws[half] = self.gains[np.arange(len(beliefs)), self._picks(beliefs)][:, half].sum(axis=0)
        return raws

    def coached(self, signals: pl.DataFrame) -> pl.DataFrame:
        return self.plan(learnt(signals, self.gains[:, 1:].mean(axis=2)))

    def _picks(self, beliefs: Floats) -> NDArray[np.int64]:
        return best_choices(np.column_stack([np.zeros(len(beliefs)), beliefs]), self.costs, self.budget)
