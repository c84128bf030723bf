"""Where and when an order is placed: at a nearby store, in its opening hours."""

import numpy as np
from polars import col

from fiveboro.generator.engine.clock import FIRST_DAY, LAST_DAY, NEVER, instant_at
from fiveboro.generator.engine.frames import attach, counting, repeated
from fiveboro.generator.spine.arrays import Array, World, array
from fiveboro.generator.world.city import road_metres
from fiveboro.generator.world.mealtimes import KINDS, WEEKDAY, WEEKEND

_HALF_HOURS = 56
_REACH_METRES = 950


class Storefronts:
    def __init__(self, world: World) -> None:
        stores, places = world["stores"], world["neighborhoods"].select("borough_id", "latitude", "longitude")
        self.slowness, self.sloppiness = array(stores, "slowness"), array(stores, "sloppiness")
        self._popularity, self._neighborhood = array(stores, "popularity"), array(stores, col.neighborhood_id - 1)
        self.kind = array(
            attach(stores, world["cuisines"], "cuisine_id", cuisine="name"), col.cuisine.replace_strict(KINDS)
        )
        self._moves, self.zone = world["store_locations"].sort("effective_from"), np.zeros(len(stores), dtype=np.int64)
        self._moves_from, self._moved = array(self._moves, "effective_from"), 0
        self._live, self._closed = array(stores, "live_day"), array(stores, "closed_day")
        self._suspended = array(stores, "suspended_day", NEVER)
        self._reinstated = array(stores, "reinstated_day", NEVER)

        pairs = places.join(places.select(col("*").name.prefix("to_")), how="cross", maintain_order="left_right")
        nearness = (-road_metres("", "to_") / _REACH_METRES).exp() * (col.borough_id == col.to_borough_id)
        nearness_of = array(pairs, nearness).reshape(len(places), -1)[:, self._neighborhood]
        # Nobody orders across a borough's edge, so each neighbourhood's row has little but its borough's stores.
        is_far = nearness_of == 0
        self._in_reach = np.argsort(is_far, axis=1, kind="stable")[:, : (~is_far).sum(axis=1).max()].copy()
        self._nearness = np.take_along_axis(nearness_of, self._in_reach, axis=1)

        hours = world["store_hours"].sort("effective_from", "store_id", "iso_weekday")
        terms = (col.iso_weekday - 1, col.store_id - 1, col.opens_minute // 30, col.closes_minute // 30)
        self._schedule = [array(hours, term) for term in terms]
        self._hours_from, self._applied = array(hours, "effective_from"), 0
        self._hours = np.zeros((2, 7, len(stores)), dtype=np.int64)
        # A wall-clock half hour as seconds into each business day, which differs when the clocks change.
        grid = repeated(counting("day", FIRST_DAY, LAST_DAY), _HALF_HOURS, "half")
        grid = attach(grid, world["business_days"], "day", "starts_at")
        self._elapsed = array(grid, instant_at(col.day, col.half * 1_800) - col.starts_at).reshape(-1, _HALF_HOURS)

    def open_for(self, day: int, iso_weekday: int) -> None:
        """Sets `curve`, `trading`, each kitchen's `zone`, and `opens` and `closes` in seconds into the day."""
        curve = self.curve = WEEKEND if iso_weekday >= 6 else WEEKDAY
        due = int(self._hours_from.searchsorted(day, side="right"))
        if due > self._applied:
            weekday, store, opens, closes = (column[self._applied : due] for column in self._schedule)
            self._hours[:, weekday, store], self._applied = (opens, closes), due
        due = int(self._moves_from.searchsorted(day, side="right"))
        if due > self._moved:
            moves, self._moved = self._moves[self._moved : due], due
            self.zone[array(moves, col.store_id - 1)] = array(moves, col.zone_id - 1)
        halves = self._hours[:, iso_weekday - 1]
        self.opens, self.closes = self._elapsed[day - FIRST_DAY][halves]
        is_suspended = (self._suspended <= day) & (day < self._reinstated)
        self.trading = (self._live <= day) & (day < self._closed) & ~is_suspended & (halves[1] > 0)
        # A store wins orders only while it is open. Otherwise a popular dinner-only one would skew the whole day.
        passed = curve.share_by(self._elapsed[day - FIRST_DAY], np.arange(len(KINDS) + 1)[:, None])
        reach = (passed[self.kind, halves[1]] - passed[self.kind, halves[0]]) * self.trading
        running = np.cumsum(self._nearness * (self._popularity * reach).take(self._in_reach), axis=1)
        self._ladder = (running / running[:, -1:] + np.arange(len(running))[:, None]).ravel()

    def choose(self, neighborhood: Array, uniform: Array) -> Array:
        """A trading store for each customer, likelier the nearer and the more popular it is."""
        spots = neighborhood + uniform * (1 - 1e-12)
        # Searching in order spares the cache.
        order, rung = np.argsort(spots), np.empty(len(spots), dtype=np.int64)
        rung[order] = np.searchsorted(self._ladder, spots[order], side="right")
        store: Array = self._in_reach.take(rung)
        return store
