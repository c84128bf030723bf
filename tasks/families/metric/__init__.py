"""Exact business questions, composed from the handbook's measures, dimensions and rules."""

from collections.abc import Iterator
from random import Random

import polars as pl

from fiveboro.graders.exact.casting import cast_to, halves_of
from fiveboro.sql.references import tables_named
from fiveboro.tasks.families.metric import gold
from fiveboro.tasks.families.metric.composing import composed
from fiveboro.tasks.families.metric.levels import LEVELS
from fiveboro.tasks.families.metric.oracle import answer
from fiveboro.tasks.families.metric.wording import Wording
from fiveboro.tasks.generated.family import Brief, Candidate, Family, Secret
from fiveboro.tasks.keys.record import Baseline, Drawing
from fiveboro.tasks.model.form import ANSWER
from fiveboro.warehouse.sandbox.workshop import Workshop
from fiveboro.warehouse.timeline import EXTRACTED_ON
from fiveboro.warehouse.truth_view import Truth


class Metric(Family):
    name, kind = "metric", "query"
    levels = {number: level.summary for number, level in LEVELS.items()}  # noqa: RUF012
    original_tells = False

    def brief(self, level: int, number: int) -> Brief:
        asked = composed(level, number)
        question = Wording(asked, Random(f"wording {level} {number}")).question()
        return Brief(asked.panel.subject.area, question, asked.columns, ordered=asked.is_ordered)

    def gold_sql(self, level: int, number: int) -> str:
        return gold.gold_sql(composed(level, number))

    def traps(self, level: int, number: int) -> list[tuple[str, str]]:
        return list(gold.traps(composed(level, number)))

    def held_out_as(self, level: int, number: int) -> str:
        return composed(level, number).pairing

    def candidates(self, level: int, number: int, secret: Secret, shop: Workshop) -> Iterator[Candidate]:
        """The key is the oracle's. The proof then holds the gold query to it."""
        asked, script = composed(level, number), self.gold_sql(level, number)
        rows = answer(asked, Truth(shop.store, EXTRACTED_ON))
        unrounded = (rows if asked.is_ordered else rows.sort(pl.all())).to_arrow()
        key = cast_to(asked.columns, unrounded)
        halves = halves_of(key, unrounded)
        zeros = "SELECT " + ", ".join(f"0 AS {name}" for name in asked.columns)
        drawing = Drawing(
            story="",
            hint=f"It takes {', '.join(f'`{name}`' for name in tables_named(script, shop.tables))}.",
            reference_sql=script,
            baselines=(Baseline(name="gives no rows", sql=f"{zeros} LIMIT 0"), Baseline(name="gives zeros", sql=zeros)),
            proof=("SQL over the tables and Polars over the truth, written apart, give the same answer.",),
        )
        ties = {} if halves is None else {ANSWER: halves}
        yield Candidate(drawing, {ANSWER: key}, halves=ties, ordered=asked.is_ordered)


FAMILY = Metric()
