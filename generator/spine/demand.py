"""Who tries to order. Demand is a rate, so one person's extra order takes nothing from another's.

Each person has, on each day, a run of keyed arrival times. Divided by the person's rate, those under the day's
threshold become attempts. A build fits each threshold to the day's number of orders, and a re-run keeps it.
"""

from dataclasses import dataclass

import numpy as np

from fiveboro.generator.engine.dice import Draws
from fiveboro.generator.spine.arrays import Array

ON_SIGNING_UP = 15


@dataclass(frozen=True)
class Attempts:
    """Each is a person's `nth` of the day, or the one `ON_SIGNING_UP`, which arrives before all others."""

    rows: Array
    nth: Array
    arrival: Array

    def __getitem__(self, kept: Array) -> "Attempts":
        return Attempts(self.rows[kept], self.nth[kept], self.arrival[kept])

    def luck(self, people: Draws) -> Draws:
        return people[self.rows].by(self.nth)


def attempts_under(bound: float, rates: Array, newcomers: Array, people: Draws) -> Attempts:
    """The gaps between arrivals are exponential. One is never shorter than its uniform draw, which sifts out most."""
    first = -people[newcomers].uniform("arrival")
    found = [(newcomers[first < bound], np.full(np.count_nonzero(first < bound), ON_SIGNING_UP), first[first < bound])]
    uniform = people[: len(rates)].uniform("arrival")
    rows = np.flatnonzero(uniform < rates * bound)
    waited = -np.log1p(-uniform[rows])
    for nth in range(ON_SIGNING_UP):
        arrival = waited / rates[rows]
        comes = arrival < bound
        if not len(rows := rows[comes]):
            break
        found.append((rows, np.full(len(rows), nth), arrival[comes]))
        waited = waited[comes] + people[rows].exponential(f"after {nth}")
    return Attempts(*map(np.concatenate, zip(*found, strict=True)))


def threshold_for(orders: int, arrivals: Array) -> float:
    """Halfway between the last arrival that is let in and the first that is not."""
    return float(np.partition(arrivals, [orders - 1, orders])[orders - 1 : orders + 1].mean())
