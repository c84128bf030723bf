"""The world and the spine's memory as a business day begins, for some of the accounts."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
import polars as pl
from polars import col, when

from fiveboro.generator.engine.facts import produce
from fiveboro.generator.engine.frames import Frame, joined, repeated
from fiveboro.generator.engine.plan import Size
from fiveboro.generator.engine.scenario import Scenario, scenario_of
from fiveboro.generator.spine.year import Year
from fiveboro.generator.what_if.shelf import Shelf
from fiveboro.generator.what_if.source import bookmark_before, seed_of
from fiveboro.warehouse.storage.store import Store

BY_POLICIES = ("zone_surcharges", "surge_windows", "quests")
# Above the keys of accounts, and of the doubles that advertising wins.
_FUTURE_KEYS = 2**38


@dataclass(frozen=True, repr=False)
class Morning:
    """`memory` has a row for each of the world's `people`."""

    day: int
    world: Mapping[str, Frame]
    memory: Frame
    scenario: Scenario
    size: Size
    seed: int = field(repr=False)

    @classmethod
    def of(cls, store: Store, day: int) -> Self:
        """From February on."""
        seed, size, bookmark = seed_of(store), Size(store.manifest.orders), bookmark_before(day)
        world = Shelf(store.folder, size, seed).take(bookmark)
        world["business_days"] = joined(world["business_days"], world["thresholds"], "day")
        monday = cls(bookmark, world, world.pop("memory"), scenario_of(seed), size, seed).remade(*BY_POLICIES)
        year = Year(monday.world, size, seed, monday.memory)
        year.run(range(bookmark, day))
        return replace(monday, day=day, memory=year.memory.as_frame())

    def having(self, **frames: Frame) -> Self:
        return replace(self, world={**self.world, **frames})

    def remade(self, *facts: str, seed: int | None = None) -> Self:
        return self.having(
            **dict(produce(facts, facts, self.seed if seed is None else seed, {}, self.world.__getitem__))
        )

    def among(self, accounts: pl.Series) -> Self:
        kept = self.world["people"]["account_id"].is_in(accounts.implode())
        return replace(self.having(people=self.world["people"].filter(kept)), memory=self.memory.filter(kept))

    def copied(self, futures: range) -> Self:
        """A copy of everyone for each future, with draws of its own. The copies are numbered from 1, person by person.

        Nobody's orders depend on anybody else's, so one run of the copies gives as many futures at far less cost.
        """
        people = self.world["people"].with_row_index("row")
        rows = dict(people["account_id", "row"].rows())

        def copy_of(account: str) -> pl.Expr:
            return col(account).replace_strict(rows, default=None, return_dtype=pl.Int64) * len(futures) + col.copy + 1

        copies = repeated(people, len(futures), "copy").with_columns(
            *map(copy_of, ("account_id", "referrer_id", "group_id")),
            key=col.key + (col.copy + futures.start + 1) * _FUTURE_KEYS,
        )
        copies = copies.with_columns(group_id=when(col.group_id.is_null()).then("account_id").otherwise("group_id"))
        return replace(self.having(people=copies), memory=self.memory[np.asarray(copies["row"])])

    def run(self, days: int) -> Mapping[str, Frame]:
        year = Year(self.world, self.size, self.seed, self.memory, self.scenario)
        return year.run(range(self.day, self.day + days))
