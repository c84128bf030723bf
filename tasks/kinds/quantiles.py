"""A quantiles task is answered by three quantiles of each series, which score by their loss over many futures."""

from typing import ClassVar

import numpy as np
import polars as pl
import pyarrow as pa
from polars import col

from fiveboro.graders import pinball
from fiveboro.graders.figures import Coverage, Fan
from fiveboro.graders.rows import UnreadableError, named, rows_of
from fiveboro.tasks.keys.key import Tables
from fiveboro.tasks.kinds.relative import GROUPS, Measured, Relative
from fiveboro.tasks.model.form import ANSWER, Columns

_FANS, _STEPS, _FUTURES_SHOWN = 6, 12, 16
# Past this a loss could overflow, and any such answer is far below the baselines.
_LARGEST = 1e15


class Quantiles(Relative):
    """The key has a row for each series and step, with its `weight` and its `outcomes`, one for each future."""

    unit = "loss"
    scoring = "It scores by its pinball loss, summed over the rows and averaged over many futures."
    series: ClassVar[Columns] = {"segment": "VARCHAR", "fortnight": "BIGINT"}
    bounds: ClassVar[tuple[str, str, str]] = ("p10", "p50", "p90")

    @property
    def columns(self) -> Columns:
        return self.series | dict.fromkeys(self.bounds, "DOUBLE")

    def measured(self, key: Tables, answer: pa.Table) -> Measured:
        """A row that is left out is taken as zeros, and one that was not asked for is ignored."""
        wanted, given, ids = pl.DataFrame(key[ANSWER]), rows_of(answer, self.columns).unique(), list(self.series)
        if len(twice := given.select(ids).filter(given.select(ids).is_duplicated())):
            raise UnreadableError(f"The answer has different rows for {named(twice.sort(ids))}.")
        asked = rows_of(key[ANSWER].select(ids), self.series)
        rows = asked.join(given, on=ids, how="left", maintain_order="left")
        quantiles = rows.select(col(self.bounds).fill_null(0).clip(-_LARGEST, _LARGEST)).to_numpy()
        outcomes = np.array(wanted["outcomes"].to_list(), dtype=float)
        coverage = self._coverage(quantiles, self._scored(outcomes))
        words = f"Its 80% intervals hold {coverage.answer:.0%} of the outcomes."
        if len(missing := wanted.filter(rows[self.bounds[0]].is_null()).select(ids)):
            words += f" It lacks {len(missing):,} of {len(wanted):,} rows, taken as zeros, such as {named(missing)}."
        if len(extra := given.join(asked, on=ids, how="anti").select(ids).sort(ids)):
            words += f" {len(extra):,} of its rows were not asked for, such as {named(extra)}."
        losses = self._losses(quantiles, outcomes, wanted["weight"].to_numpy())
        shown = {"coverage": coverage, "fans": self._fans(wanted, quantiles, self._scored(outcomes))}
        return Measured(-losses, words, shown)

    def _scored(self, outcomes: pinball.Floats) -> pinball.Floats:
        """What an answer is held against."""
        return outcomes

    def _losses(self, quantiles: pinball.Floats, outcomes: pinball.Floats, weights: pinball.Floats) -> pinball.Floats:
        """For each group of futures."""
        losses: pinball.Floats = pinball.losses(quantiles, outcomes, weights).reshape(GROUPS, -1).mean(axis=1)
        return losses

    def _coverage(self, quantiles: pinball.Floats, outcomes: pinball.Floats) -> Coverage:
        best = pinball.ideal(outcomes)
        return Coverage(answer=pinball.covered(quantiles, outcomes), ideal=pinball.covered(best, outcomes))

    def _fans(self, wanted: pl.DataFrame, quantiles: pinball.Floats, outcomes: pinball.Floats) -> tuple[Fan, ...]:
        """Of the largest series."""
        title, step = self.series
        frame = wanted.select(title, step, size=np.abs(outcomes).mean(axis=1)).with_row_index("row")
        largest = frame.group_by(title).agg(col(step, "row").head(_STEPS), col("size").sum())
        return tuple(
            Fan(
                title=name,
                steps=tuple(map(str, steps)),
                quantiles=quantiles[rows].round(2).tolist(),
                futures=np.unique(outcomes[rows].T[:_FUTURES_SHOWN].round(2), axis=0).tolist(),
            )
            for name, steps, rows, _ in largest.sort("size", title, descending=True).head(_FANS).rows()
        )


KIND = Quantiles()
