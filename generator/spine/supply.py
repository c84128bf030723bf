"""Couriers. A boost draws them to a zone, partly from those beside it, and quests slowly bring more to a borough."""

import numpy as np
from polars import col

from fiveboro.generator.engine.clock import FIRST_DAY
from fiveboro.generator.engine.frames import attach, repeated
from fiveboro.generator.engine.scenario import Scenario
from fiveboro.generator.spine.arrays import Array, World, array, eased

# Shortages are set to be as common as usual at about the company's own level of quests and boosts.
_USUAL_QUEST_DOLLARS, _USUAL_BOOST_DOLLARS = 0.55, 0.3


class Supply:
    def __init__(self, world: World, scenario: Scenario) -> None:
        self._scenario, days, zones = scenario, world["business_days"], world["zones"]
        surges = attach(world["surge_windows"], days, "day", day_starts_at="starts_at")
        self._boosts = np.zeros((3, len(days), len(zones)))
        where = array(surges, col.day - FIRST_DAY), array(surges, col.zone_id - 1)
        terms = (col.boost_cents / 100, col.starts_at - col.day_starts_at, col.ends_at - col.day_starts_at)
        for plane, term in zip(self._boosts, terms, strict=True):
            plane[where] = array(surges, term)
        self._beside = len(zones) // zones["neighborhood_id"].n_unique()

        borough = array(zones, col.borough_id - 1)
        quests = repeated(world["quests"], col.ends_on - col.starts_on + 1, "nth")
        offered = np.zeros((len(days), borough.max() + 1))
        where = array(quests, col.starts_on + col.nth - FIRST_DAY), array(quests, col.borough_id - 1)
        offered[where] = array(quests, col.bonus_cents / col.target_trips / 100)
        drawn = scenario.quest_pull * eased(offered - _USUAL_QUEST_DOLLARS, scenario.quest_days)
        strain = array(world["courier_strain"], "strain").reshape(len(days), -1)
        self._usual = strain * np.exp(scenario.boost_pull * _USUAL_BOOST_DOLLARS - drawn[:, borough])

    def shortage(self, zone: Array, day: int, seconds: Array) -> Array:
        """What multiplies the chance that no courier is to be had for each order."""
        block = zone // self._beside * self._beside + np.arange(self._beside)[:, None]
        dollars, opens, closes = self._boosts[:, day - FIRST_DAY, block]
        relief = -np.expm1(-self._scenario.boost_pull * dollars * ((opens <= seconds) & (seconds < closes)))
        own = relief[zone % self._beside, np.arange(len(zone))]
        poached = self._scenario.boost_poaching * (relief.sum(axis=0) - own) / (self._beside - 1)
        factor: Array = self._usual[day - FIRST_DAY, zone] * (1 - own) * (1 + poached)
        return factor
