"""Win-back offers. They go to the silent who used to order most, and so are the likeliest to return anyway.

An offer tempts the thrifty above all. Whoever takes one orders less for a fortnight, and learns to wait for the next.
"""

import numpy as np

from fiveboro.generator.engine.clock import FIRST_DAY
from fiveboro.generator.engine.dice import Draws
from fiveboro.generator.engine.scenario import Scenario
from fiveboro.generator.spine.arrays import Array, World, array
from fiveboro.generator.spine.memory import Memory
from fiveboro.generator.spine.treatments import Holdout
from fiveboro.generator.world.people import THRIFTS
from fiveboro.generator.world.policies import daily

_SENT_ON, _VALID_DAYS, _DAYS_BETWEEN, _GIVEN_UP_AFTER = 2, 14, 49, 120
# An account with this many recent orders a day is sure to be picked.
_SURE_ACTIVITY = 0.08
_FORTNIGHT = 14


class Winback:
    def __init__(self, world: World, memory: Memory, scenario: Scenario) -> None:
        self._memory, self._scenario = memory, scenario
        self._holdout = Holdout(world, "winback_holdout")
        self._percent, self._silence = (
            daily(world["policies"], lever)[:, 0] for lever in ("winback_offer", "winback_silence")
        )
        self._thrift = THRIFTS[array(world["people"], "thrift")]

    def pick(self, day: int, iso_weekday: int, luck: Draws) -> Array:
        memory = self._memory
        if iso_weekday != _SENT_ON or not self._percent[day - FIRST_DAY]:
            return np.empty(0, dtype=np.int64)
        silence, least = day - memory.last_order_day, self._silence[day - FIRST_DAY]
        is_silent = (silence >= least) & (silence < least + _GIVEN_UP_AFTER)
        rows = np.flatnonzero(is_silent & (day - memory.offered_day >= _DAYS_BETWEEN))
        return self._holdout.without_held(
            rows[luck[rows].chance("offered", memory.activity[rows] / _SURE_ACTIVITY)], day
        )

    def grant(self, rows: Array, day: int) -> None:
        self._memory.offered_day[rows], self._memory.offer_percent[rows] = day, self._percent[day - FIRST_DAY]

    def percent_held(self, rows: Array | slice, day: int) -> Array:
        """The size of the offer that each could use, or 0. It can be used from the day after it is sent."""
        age = day - self._memory.offered_day[rows]
        percent: Array = self._memory.offer_percent[rows] * ((age > 0) & (age <= _VALID_DAYS))
        return percent

    def temptation(self, known: slice, day: int) -> tuple[Array, Array]:
        """Those who hold an offer, and the appetite that it adds."""
        percent = self.percent_held(known, day)
        rows = np.flatnonzero(percent)
        taste = self._thrift[rows] * (1 + 0.3 * self._memory.offers_redeemed[rows])
        return rows, self._scenario.offer_pull * taste * (percent[rows] / 100) ** 0.8

    def restraint(self, known: slice, day: int) -> tuple[Array, Array]:
        """Those who have taken an offer, and what that leaves of their appetite."""
        rows = np.flatnonzero(self._memory.offers_redeemed[known])
        is_stocked = day - self._memory.redeemed_day[rows] <= _FORTNIGHT
        waiting = 1 + self._scenario.offer_waiting * self._memory.offers_redeemed[rows]
        return rows, (1 - self._scenario.offer_pull_forward * is_stocked) / waiting

    def redeem(self, rows: Array, had_lapsed: Array, day: int, luck: Draws) -> None:
        """Many of the lapsed came back for the offer alone."""
        self._memory.is_lapsed[rows[had_lapsed & luck.chance("relapses", self._scenario.offer_relapse)]] = True
        self._memory.offer_percent[rows], self._memory.redeemed_day[rows] = 0, day
        self._memory.offers_redeemed[rows] += 1
