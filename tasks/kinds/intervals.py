"""An intervals task is answered by estimates with intervals, which score by how closely they hold the true values."""

from typing import ClassVar

from fiveboro.graders import pinball
from fiveboro.graders.figures import Coverage
from fiveboro.tasks.kinds.quantiles import Quantiles
from fiveboro.tasks.kinds.relative import GROUPS
from fiveboro.tasks.model.form import Columns


class Intervals(Quantiles):
    """The key's `outcomes` are the effect in each group of futures, and their mean is the true value."""

    scoring = (
        "`low` to `high` is your 80% interval. It scores by the interval score plus the estimate's error (the pinball "
        "loss at 10%, 50% and 90%), and each programme counts alike."
    )
    series: ClassVar[Columns] = {"programme": "VARCHAR", "segment": "VARCHAR"}
    bounds = ("low", "estimate", "high")

    def _scored(self, outcomes: pinball.Floats) -> pinball.Floats:
        true: pinball.Floats = outcomes.mean(axis=1, keepdims=True)
        return true

    def _losses(self, quantiles: pinball.Floats, outcomes: pinball.Floats, weights: pinball.Floats) -> pinball.Floats:
        """Their mean is the loss against the true values. They spread as the jackknife's pseudo-values do."""
        (loss,) = pinball.losses(quantiles, self._scored(outcomes), weights)
        others = pinball.losses(quantiles, (outcomes.sum(axis=1, keepdims=True) - outcomes) / (GROUPS - 1), weights)
        losses: pinball.Floats = loss + (GROUPS - 1) * (others.mean() - others)
        return losses

    def _coverage(self, quantiles: pinball.Floats, outcomes: pinball.Floats) -> Coverage:
        return Coverage(answer=pinball.covered(quantiles, outcomes), ideal=0.8)


KIND = Intervals()
