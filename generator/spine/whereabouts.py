"""From which store, and when, an attempt is made."""

import numpy as np

from fiveboro.generator.engine.clock import BUSINESS_DAY_STARTS, HOUR
from fiveboro.generator.engine.dice import Draws
from fiveboro.generator.engine.scenario import Scenario
from fiveboro.generator.spine.arrays import Array, Today
from fiveboro.generator.spine.crowd import Crowd
from fiveboro.generator.spine.demand import ON_SIGNING_UP, Attempts
from fiveboro.generator.spine.memory import Memory
from fiveboro.generator.spine.storefronts import Storefronts
from fiveboro.generator.world.belongings import SIGNUP_SECONDS

_OFFICES_EMPTY = 15 * HOUR
_DINNER_BELL, _WAITED_SECONDS = 18 * HOUR - BUSINESS_DAY_STARTS, 45


class Whereabouts:
    def __init__(self, memory: Memory, crowd: Crowd, stores: Storefronts, scenario: Scenario) -> None:
        self._memory, self._crowd, self._stores, self._scenario = memory, crowd, stores, scenario

    def finds_store_open(self, newcomers: Array, today: Today, people: Draws) -> Array:
        """People order within minutes of signing up only if the store that they fancy is open."""
        stores, luck = self._stores, people[newcomers].by(np.full(1, ON_SIGNING_UP))
        store = stores.choose(self._crowd.home[newcomers], luck.uniform("store"))
        seconds = self._after_signing_up(newcomers, today, luck)
        is_open: Array = (stores.opens[store] <= seconds) & (seconds < stores.closes[store])
        return is_open

    def of(self, attempts: Attempts, today: Today, not_before: Array, luck: Draws) -> dict[str, Array]:
        """`seconds` is into the business day. It keeps to `not_before` where the store's hours allow."""
        crowd, stores, rows, day = self._crowd, self._stores, attempts.rows, today["day"]
        is_new, is_hijacked = attempts.nth == ON_SIGNING_UP, crowd.is_hijacked(rows, day)
        away = np.where(crowd.moved_day[rows] < day, 0.9, 0.38 if today["iso_weekday"] < 6 else 0.08)
        away = np.where(crowd.is_victim[rows], is_hijacked, away)
        is_away = (crowd.elsewhere_from[rows] < today["starts_at"]) & luck.chance("away", away)
        store = stores.choose(np.where(is_away, crowd.elsewhere[rows], crowd.home[rows]), luck.uniform("store"))
        has_one_store = crowd.patron_store[rows] >= 0
        favorite = np.where(has_one_store, crowd.patron_store[rows], self._memory.favorite_id[rows] - 1)
        is_loyal = luck.chance("loyal", np.where(has_one_store, crowd.patronage[rows], self._scenario.loyalty))
        store = np.where(~is_new & ~is_away & (favorite >= 0) & stores.trading[favorite] & is_loyal, favorite, store)

        opens, closes, kind = stores.opens[store], stores.closes[store], stores.kind[store]
        last = np.where(is_away & (opens < _OFFICES_EMPTY - 4 * HOUR), np.minimum(closes, _OFFICES_EMPTY), closes)
        first = np.where(not_before < last, np.maximum(opens, not_before), opens)
        earliest, latest = stores.curve.share_by(first, kind), stores.curve.share_by(last, kind)
        seconds = stores.curve.time_of(earliest + luck.uniform("time") * (latest - earliest), kind).astype(np.int64)
        # Some have their cart ready, and send it on the stroke of six.
        is_punctual = (seconds >= _DINNER_BELL) & (seconds < _DINNER_BELL + _WAITED_SECONDS)
        seconds = np.where(is_punctual, _DINNER_BELL, seconds).clip(first, last - 1)
        seconds[is_new] = self._after_signing_up(rows[is_new], today, luck[is_new])
        return {"store": store, "seconds": seconds, "is_away": is_away, "is_hijacked": is_hijacked}

    def _after_signing_up(self, rows: Array, today: Today, luck: Draws) -> Array:
        browsing = SIGNUP_SECONDS + (luck.uniform("time") * 900).astype(np.int64)
        seconds: Array = self._crowd.opened_at[rows] - today["starts_at"] + browsing
        return seconds
