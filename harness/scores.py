"""The figures of a run. Unscored tasks are in none of them."""

import math
from collections.abc import Callable
from statistics import NormalDist

from fiveboro.harness.run import Run, TaskResult

_DIFFICULTIES = ["easy", "medium", "hard"]
_RAN = ("pass", "wrong_values", "wrong_order", "wrong_shape")
_FUNNEL: dict[str, Callable[[TaskResult], bool]] = {
    "gave SQL": lambda result: result.outcome not in ("missing", "no_sql"),
    "parsed": lambda result: result.parsed,
    "read the right tables": lambda result: not result.missed_tables,
    "ran": lambda result: result.outcome in _RAN,
    "right shape": lambda result: result.outcome != "wrong_shape",
    "right answer": lambda result: result.passed,
}


def scored(run: Run) -> list[TaskResult]:
    return [result for result in run.results if result.outcome != "unscored"]


def interval(passed: int, total: int) -> tuple[float, float]:
    """Wilson's 95% interval, which stays sensible at a score of none or all."""
    z = NormalDist().inv_cdf(0.975)
    centre, reach = passed + z * z / 2, z * math.sqrt(passed * (total - passed) / total + z * z / 4)
    return max(0.0, (centre - reach) / (total + z * z)), min(1.0, (centre + reach) / (total + z * z))


def breakdown(run: Run, by: str) -> dict[str, tuple[int, int]]:
    """Passed and scored tasks for each area, or for each difficulty."""
    groups: dict[str, list[bool]] = {}
    for result in scored(run):
        groups.setdefault(getattr(result, by), []).append(result.passed)
    names = sorted(groups, key=_DIFFICULTIES.index if by == "difficulty" else str)
    return {name: (sum(groups[name]), len(groups[name])) for name in names}


def funnel(run: Run) -> dict[str, int]:
    """How many tasks got through each step and all the steps before it."""
    remaining, counts = scored(run), {}
    for step, got_through in _FUNNEL.items():
        remaining = list(filter(got_through, remaining))
        counts[step] = len(remaining)
    return counts
