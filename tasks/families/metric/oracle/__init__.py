"""A composed question's answer, worked out from the truth and the question's words, and never from its SQL."""

import polars as pl

from fiveboro.tasks.families.metric.composition import Composition
from fiveboro.tasks.families.metric.oracle.selection import Selection
from fiveboro.tasks.families.metric.oracle.shapes import SHAPES
from fiveboro.tasks.oracle_kit import Truth


def answer(asked: Composition, truth: Truth) -> pl.DataFrame:
    """Unrounded, with money in dollars."""
    selections = [Selection(panel, truth) for panel in asked.panels]
    return SHAPES[asked.shape](asked, *selections).select(list(asked.columns)).collect(engine="streaming")
