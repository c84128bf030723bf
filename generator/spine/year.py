"""Runs the year a day at a time, from its start or from any day of which there is a memory."""

from collections.abc import Callable, Mapping

import polars as pl
from polars import col

from fiveboro.generator.engine.clock import FIRST_DAY, LAST_DAY, NEVER
from fiveboro.generator.engine.dice import Dice
from fiveboro.generator.engine.frames import Frame, numbered
from fiveboro.generator.engine.plan import Size
from fiveboro.generator.engine.scenario import Scenario, scenario_of
from fiveboro.generator.spine.arrays import World, stacked
from fiveboro.generator.spine.market import Market
from fiveboro.generator.spine.memory import Memory
from fiveboro.generator.spine.outcomes import COMPLAINTS, REMEDIES

WORLD_FACTS = (
    *("people", "membership_plans", "neighborhoods", "zones", "cuisines"),
    *("stores", "store_hours", "store_locations", "store_offers"),
    *("business_days", "planted_effects", "experiment_variants", "promotion_lifts", "switchback_windows"),
    *("policies", "zone_surcharges", "courier_strain", "surge_windows", "quests"),
)


class Year:
    """If `business_days` has a `threshold` it is kept. If it has a `luck`, each number there gives other draws."""

    def __init__(
        self, world: World, size: Size, seed: int, memory: Frame | None = None, scenario: Scenario | None = None
    ) -> None:
        self._seed, self._days = seed, world["business_days"].to_dicts()
        self.memory = Memory.blank(len(world["people"])) if memory is None else Memory.from_frame(memory)
        self._market = Market(world, self.memory, scenario or scenario_of(seed), size, Dice(seed, "spine"))
        if memory is None:
            self._market.open_year()

    def run(self, days: range, keep: Callable[[int, Memory], None] = lambda day, memory: None) -> Mapping[str, Frame]:
        """The spine's frames for the next days. `keep` is shown the memory with which each day begins.

        Orders' ids follow on from the baseline's, so those of a re-run mean something only within one call.
        """
        market, trades, expired = self._market, [], []
        for day in days:
            keep(day, self.memory)
            today = self._days[day - FIRST_DAY]
            expired.append(market.balances.expire(up_to=day))
            trades.append(market.trade(today, Dice(self._seed, f"spine {day} {today.get('luck', 0)}")))
        if days[-1] == LAST_DAY:
            expired.append(market.balances.expire(up_to=NEVER))
        placements = _readable(stacked([trade.placements for trade in trades]))
        earlier = sum(today["orders"] for today in self._days[: days[0] - FIRST_DAY])
        placements = numbered(placements, "order_id", first=earlier + 1)
        return {
            "placements": placements,
            "blocked_checkouts": stacked([trade.blocked for trade in trades]),
            "sends": market.mailings.hand_over(),
            "credit_expiries": stacked(expired),
            "membership_steps": market.memberships.hand_over(),
            "daily_counts": Frame([trade.counts for trade in trades], infer_schema_length=None).with_columns(
                day=pl.Series(days)
            ),
        }


def _readable(placements: Frame) -> Frame:
    return placements.drop("store", "seconds").with_columns(
        col("promotion_id", "gift_card_id", "rewarded_account_id", "subscription_id").replace(0, None),
        complaint=pl.lit(pl.Series(COMPLAINTS)).gather(col.complaint),
        remedy=pl.lit(pl.Series(REMEDIES)).gather(col.remedy),
    )
