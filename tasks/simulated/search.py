"""The search for the best plan within a budget."""

import numpy as np
from numpy.typing import NDArray

from fiveboro.graders.pinball import Floats


def best_choices(gains: Floats, costs: NDArray[np.int64], budget: int) -> NDArray[np.int64]:
    """A choice for each unit, by dynamic programming. Both arrays are by unit and choice, and choice 0 is free."""
    step = max(1, int(np.gcd.reduce(costs, axis=None)))
    costs, budget = costs // step, budget // step
    best, picks = np.zeros(budget + 1), np.zeros((len(gains), budget + 1), dtype=np.int8)
    for unit, (own_gains, own_costs) in enumerate(zip(gains, costs, strict=True)):
        before, best = best, best + own_gains[0]
        for choice in np.flatnonzero((own_gains > own_gains[0]) & (own_costs <= budget)):
            cost = own_costs[choice]
            reached = before[: budget + 1 - cost] + own_gains[choice]
            picks[unit, cost:][reached > best[cost:]] = choice
            best[cost:] = np.maximum(best[cost:], reached)
    choices = np.zeros(len(gains), dtype=np.int64)
    for unit in reversed(range(len(gains))):
        choices[unit] = picks[unit, budget]
        budget -= costs[unit, choices[unit]]
    return choices
