"""Many futures of some accounts, from one morning. Every intervention meets the same luck."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from functools import reduce
from typing import Self

import numpy as np
import polars as pl
from polars import col

from fiveboro.generator.engine.clock import day_number
from fiveboro.generator.engine.frames import Frame, attach
from fiveboro.generator.spine.arrays import Array, array
from fiveboro.generator.what_if.interventions import Intervention
from fiveboro.generator.what_if.morning import Morning
from fiveboro.generator.what_if.unforeseen import standing_still, with_other_weather
from fiveboro.generator.world.promotions import WINBACK
from fiveboro.warehouse.storage.store import Store

_BILLED = ["started", "trial_converted", "renewed", "recovered", "resumed", "plan_changed"]
_is_completed = ~col.is_cancelled

# Each tally's frame of the spine, and the rows that count.
TALLIES = {
    "orders": ("placements", pl.lit(True)),
    "completed_orders": ("placements", _is_completed),
    "deliveries": ("placements", _is_completed & ~col.is_pickup),
    "member_deliveries": ("placements", _is_completed & ~col.is_pickup & col.is_member),
    "complaints": ("placements", col.complaint.is_not_null()),
    "redemptions": ("placements", _is_completed & col.promotion_id.eq_missing(WINBACK)),
    "false_claims_paid": ("placements", col.is_false_claim & col.remedy.is_in(["refund", "credit"])),
    "stolen_orders": ("placements", _is_completed & (col.role == "stolen_card")),
    "own_store_orders": ("placements", _is_completed & col.store_id.eq_missing(col.patron_store_id)),
    "messages": ("sends", ~col.is_offer),
    "unsubscribes": ("sends", col.muted_until.is_not_null()),
    "pass_bills": ("membership_steps", col.event.is_in(_BILLED)),
}


@dataclass(frozen=True)
class Futures:
    """In `hindsight` the days keep their own weather, policies and events, and only people's luck is drawn again."""

    morning: Morning
    days: int
    hindsight: bool

    @classmethod
    def of(cls, store: Store, start: date, days: int, hindsight: bool = False) -> Self:
        morning = Morning.of(store, day_number(start))
        return cls(morning if hindsight else standing_still(morning), days, hindsight)

    def hidden(self, accounts: pl.Series) -> Frame:
        """All that the simulation knows of them, in the order of their ids."""
        morning = self.morning.among(accounts)
        return pl.concat([morning.world["people"], morning.memory.rename({"failures": "declined"})], how="horizontal")

    def run(
        self,
        accounts: pl.Series,
        tallies: Collection[str],
        count: int,
        interventions: Sequence[Intervention] = (),
        periods: int = 1,
        weathers: int = 2,
    ) -> dict[str, Array]:
        """Each tally by future, account (in the order of their ids) and equal part of the days.

        The futures are dealt among so many `weathers`, each of which takes a run of its own.
        """
        morning = reduce(lambda so_far, intervene: intervene(so_far), interventions, self.morning.among(accounts))
        at_once, parts = count // weathers, []
        for luck in range(weathers):
            each = morning if self.hindsight else with_other_weather(morning, luck)
            each = each.having(business_days=each.world["business_days"].with_columns(threshold="fair_threshold"))
            each = each.copied(range(luck * at_once, (luck + 1) * at_once))
            frames = dict(each.run(self.days))
            frames["placements"] = attach(
                frames["placements"], each.world["people"], "account_id", "role", "patron_store_id"
            )
            parts.append({name: self._tallied(frames, name, (len(accounts), at_once, periods)) for name in tallies})
        return {name: np.concatenate([part[name] for part in parts]) for name in tallies}

    def _tallied(self, frames: Mapping[str, Frame], name: str, shape: tuple[int, int, int]) -> Array:
        source, counts = TALLIES[name]
        cell = (col.account_id - 1) * shape[2] + (col.day - self.morning.day) * shape[2] // self.days
        cells = array(frames[source].lazy().filter(counts).select(cell).collect(), "account_id")
        return np.bincount(cells, minlength=np.prod(shape)).reshape(shape).swapaxes(0, 1).astype(np.int16)
