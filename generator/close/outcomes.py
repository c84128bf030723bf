"""The year's outcomes, which are the baseline of every re-run."""

import polars as pl
from polars import col

from fiveboro.generator.engine.clock import FIRST_DAY
from fiveboro.generator.engine.facts import fact
from fiveboro.generator.engine.frames import Frame, stack
from fiveboro.warehouse.truth.outcomes import COSTS, INCOME, METRICS


@fact
def outcomes(daily_outcomes: Frame, quest_awards: Frame, acquisition_spend: Frame) -> Frame:
    """A row for each day and metric. A quest's bonus counts on its last day."""
    frame = stack(
        daily_outcomes,
        quest_awards.select(day="ends_on", quest_bonuses="amount_cents"),
        acquisition_spend.select("day", ad_spend="spend_cents"),
    )
    frame = frame.filter(col.day >= FIRST_DAY).group_by("day").sum()
    frame = frame.with_columns(margin=pl.sum_horizontal(INCOME) - pl.sum_horizontal(COSTS))
    return frame.unpivot(list(METRICS), index="day", variable_name="metric")
