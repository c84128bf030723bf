"""Which promotion an order takes."""

import numpy as np

from fiveboro.generator.engine.clock import NEVER
from fiveboro.generator.engine.dice import Draws
from fiveboro.generator.spine.arrays import Array, World, array
from fiveboro.generator.world.promotions import STORE_OFFER, WELCOME, WINBACK

_OFF_SEASON = (0, 1.0)


class Promotions:
    def __init__(self, world: World) -> None:
        self._offer_days = [array(world["store_offers"], bound, NEVER) for bound in ("first_day", "last_day")]
        self._seasonal: dict[int, tuple[int, float]] = {
            day: (promotion["promotion_id"], promotion["comeback_factor_bps"] / 10_000)
            for promotion in world["promotion_lifts"].iter_rows(named=True)
            for day in range(promotion["first_day"], promotion["last_day"] + 1)
        }

    def lure(self, day: int) -> float:
        """What the day's seasonal promotion multiplies the appetite of the lapsed by."""
        return self._seasonal.get(day, _OFF_SEASON)[1]

    def taken(self, day: int, store: Array, is_debut: Array, is_return: Array, has_offer: Array, luck: Draws) -> Array:
        """At most one for each order, and the most generous first. Whoever a seasonal one lured back uses it."""
        seasonal, lure = self._seasonal.get(day, _OFF_SEASON)
        is_enrolled = (self._offer_days[0][store] <= day) & (day <= self._offer_days[1][store])
        forgetting = luck.uniform("code")
        return np.select(
            [
                is_debut & (forgetting < 0.88),
                has_offer & (forgetting < 0.92),
                is_return & (luck.uniform("lured") * lure > 1),
                is_enrolled & luck.chance("store offer", 0.7),
                forgetting < 0.4,
            ],
            [WELCOME, WINBACK, seasonal, STORE_OFFER, seasonal],
        )
