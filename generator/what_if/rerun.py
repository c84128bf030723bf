"""The year from a date, made again by the very code that made the warehouse."""

import math
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from datetime import date
from itertools import pairwise

import polars as pl
from polars import col, when

from fiveboro.generator.engine.clock import as_date, day_number
from fiveboro.generator.engine.facts import Stage, produce, recipes
from fiveboro.generator.engine.frames import Frame, joined
from fiveboro.generator.engine.plan import Chunk, Size
from fiveboro.generator.spine.year import Year
from fiveboro.generator.what_if.changes import changed_policies, people_won
from fiveboro.generator.what_if.shelf import REMADE, Shelf, rerun_facts
from fiveboro.generator.what_if.source import bookmark_before, seed_of
from fiveboro.runtime.errors import FiveboroError, UsageError
from fiveboro.runtime.jobs.progress import progress_bar
from fiveboro.warehouse import timeline
from fiveboro.warehouse.storage.store import Store, generate_command
from fiveboro.warehouse.truth.outcomes import COUNTS, METRICS
from fiveboro.warehouse.truth_view import Truth

_CHUNK_ORDERS = 120_000


class Rerun:
    """From `start` the levers are changed and, unless `luck` is 0, people's daily draws are other ones."""

    def __init__(
        self, store: Store, start: date, changes: Mapping[str, int | str], end: date = timeline.LAST_DAY, luck: int = 0
    ) -> None:
        if not timeline.FIRST_DAY <= start <= end <= timeline.LAST_DAY:
            raise UsageError(
                f"A re-run lies within {timeline.FIRST_DAY} to {timeline.LAST_DAY} and does not end before it starts, "
                f"so it cannot go from {start} to {end}."
            )
        self._store, self._seed, self._size = store, seed_of(store), Size(store.manifest.orders)
        self._start = day_number(start)
        bookmark = bookmark_before(self._start)
        self._days = range(bookmark, day_number(end) + 1)
        world = Shelf(store.folder, self._size, self._seed).take(bookmark)
        policies = changed_policies(world["policies"], changes, self._start)
        people = people_won(world["people"], world["policies"], policies, self._seed)
        is_fresh = (col.day >= self._start) & (luck != 0)
        days = joined(world["business_days"], world["thresholds"], "day").with_columns(
            luck=is_fresh * luck, threshold=when(is_fresh).then("fair_threshold").otherwise("threshold")
        )
        self._memory = world["memory"][people["row"]] if "memory" in world else None
        self._world = world | {"policies": policies, "people": people, "business_days": days}
        self._world |= self._made(REMADE, REMADE, self._world)

    def frames(self, wanted: Sequence[str]) -> dict[str, Frame]:
        """Frames of the spine, or facts of the days that lead to the outcomes. They begin some days before `start`."""
        parts = list(self._chunks(wanted))
        self._store.require_current()
        return {name: pl.concat([part[name] for part in parts], how="diagonal_relaxed") for name in wanted}

    def days(self) -> Frame:
        """The `baseline` and the `changed` value of each metric on each day, from the year's first."""
        summaries = self.frames([name for name in rerun_facts() if recipes()[name].is_summary])
        closing = [name for name in rerun_facts() if recipes()[name].stage == Stage.CLOSE]
        changed = self._made(["outcomes"], closing, self._world | summaries)["outcomes"]
        changed = changed.filter(col.day >= self._days[0]).select(as_date(col.day), "metric", changed="value")
        stored = Truth(self._store, timeline.EXTRACTED_ON)["outcomes"].collect()
        frame = stored.select("day", col.metric.cast(pl.String), baseline="value")
        frame = joined(frame.filter(col.day <= as_date(pl.lit(self._days[-1]))), changed, "day", "metric")
        frame = frame.with_columns(col.changed.fill_null(col.baseline))
        if len(frame.filter(col.day < as_date(pl.lit(self._start)), col.changed != col.baseline)):
            raise FiveboroError(
                f"The seed of {self._store.folder} no longer gives its data, most likely because the libraries have "
                f"changed. Build it again with: {generate_command(self._store.folder, '--replace')}"
            )
        return frame

    def months(self) -> Frame:
        """The same for each month of business days, with money in dollars."""
        frame = self.days().group_by("metric", month=col.day.dt.strftime("%Y-%m")).agg(col("baseline", "changed").sum())
        frame = frame.sort("month", col.metric.cast(pl.Enum(METRICS)))
        per_unit = when(col.metric.is_in(COUNTS)).then(1).otherwise(100)
        return frame.select("month", "metric", (col("baseline", "changed") / per_unit).round(2))

    def _chunks(self, wanted: Sequence[str]) -> Iterator[dict[str, Frame]]:
        year = Year(self._world, self._size, self._seed, self._memory)
        of_days = [name for name in rerun_facts() if recipes()[name].stage == Stage.DAYS]
        count = min(len(self._days), math.ceil(len(self._days) * self._size.orders / 366 / _CHUNK_ORDERS))
        cuts = pairwise(len(self._days) * number // count for number in range(count + 1))
        first, *later = (self._days[start:end] for start, end in cuts)
        # The spine runs one chunk ahead, since Polars leaves the interpreter free.
        with progress_bar("Running the year again", len(self._days)) as advance, ThreadPoolExecutor(1) as spine:
            coming = spine.submit(year.run, first)
            for number, days in enumerate((first, *later)):
                frames = coming.result()
                if number < len(later):
                    coming = spine.submit(year.run, later[number])
                # No id is stored, so every chunk may have the year's whole range.
                chunk = Chunk(number, days, 1, self._size.orders)
                yield self._made(wanted, of_days, {**self._world, **frames}, chunk)
                advance(len(days))

    def _made(
        self, wanted: Sequence[str], made: Sequence[str], frames: Mapping[str, Frame], chunk: Chunk | None = None
    ) -> dict[str, Frame]:
        return dict(produce(wanted, made, self._seed, {"size": self._size, "chunk": chunk}, frames.__getitem__))


def as_rows(months: Frame) -> list[dict[str, str | float]]:
    """Plain values, in which a count is a whole number."""
    return [
        row | {side: int(row[side]) for side in ("baseline", "changed") if row["metric"] in COUNTS}
        for row in months.iter_rows(named=True)
    ]
