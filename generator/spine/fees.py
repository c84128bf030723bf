"""Fees. People order less as they come to notice a rise, and some turn to pickup or to the membership."""

import numpy as np
from polars import col

from fiveboro.generator.engine.clock import FIRST_DAY
from fiveboro.generator.engine.frames import Frame
from fiveboro.generator.engine.scenario import Scenario
from fiveboro.generator.spine.arrays import Array, World, array, eased
from fiveboro.generator.spine.memory import Memory
from fiveboro.generator.world.people import THRIFTS
from fiveboro.generator.world.policies import daily

_USUAL_BASKET_DOLLARS = 29
# Of members' deliveries, those too small to be free.
_MEMBERS_PAYING = 0.12


def felt_fees(policies: Frame, zone_surcharges: Frame, scenario: Scenario) -> Array:
    """By day, zone and membership: the dollars by which a usual order seems dearer than it was before the year."""
    surcharges = array(zone_surcharges, "cents").reshape(len(daily(policies, "regulatory_fee")), -1)
    before = _usual_fees(policies.filter(col.effective_from < FIRST_DAY), 0 * surcharges)
    return eased(_usual_fees(policies, surcharges) - before, scenario.fee_days)


def _usual_fees(policies: Frame, surcharges: Array) -> Array:
    delivery = (daily(policies, "delivery_fee_base") + surcharges) / 100
    regulatory = daily(policies, "regulatory_fee") / 100
    service, members_service = (
        daily(policies, rate) * _USUAL_BASKET_DOLLARS / 10_000
        for rate in ("service_fee_rate", "member_service_fee_rate")
    )
    members = delivery * _MEMBERS_PAYING + np.minimum(service, members_service)
    return np.stack([regulatory + delivery + service, regulatory + members], axis=2)


class Fees:
    """People go by the fees of their home zone."""

    def __init__(self, world: World, memory: Memory, scenario: Scenario) -> None:
        self._memory, self._scenario = memory, scenario
        self._felt = felt_fees(world["policies"], world["zone_surcharges"], scenario)
        self._zone, self._thrift = array(world["people"], col.zone_id - 1), array(world["people"], "thrift")
        self._cell = (self._zone * len(THRIFTS) + self._thrift) * 2

    def orders_kept(self, rows: Array | slice, day: int) -> Array:
        by_cell = np.exp(-self._scenario.fee_sensitivity * self._felt[day - FIRST_DAY][:, None] * THRIFTS[:, None])
        kept: Array = by_cell.ravel().take(self._cell[rows] + self._memory.is_member[rows])
        return kept

    def pickups(self, rows: Array, day: int) -> Array:
        dearer = self._felt[day - FIRST_DAY][self._zone[rows], self._memory.is_member[rows].view(np.int8)]
        factor: Array = np.exp(self._scenario.fee_to_pickup * THRIFTS[self._thrift[rows]] * dearer)
        return factor

    def joins(self, rows: Array, day: int) -> Array:
        felt = self._felt[day - FIRST_DAY]
        factor: Array = np.exp(self._scenario.fee_to_membership * (felt[:, 0] - felt[:, 1]))[self._zone[rows]]
        return factor
