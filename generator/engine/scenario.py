"""How people behave in one world. The source has only ranges, and each seed draws its own values within them."""

from dataclasses import dataclass, field, fields
from functools import cache
from typing import Any

from fiveboro.generator.engine.dice import Dice


def _between(low: float, high: float) -> Any:
    return field(metadata={"range": (low, high)})


@dataclass(frozen=True)
class Scenario:
    """A fact that names `scenario` among its parameters is given it, as it is given `dice`."""

    # Habits.
    member_appetite: float = _between(1.15, 1.4)


@cache
def scenario_of(seed: int) -> Scenario:
    dice = Dice(seed, "scenario")
    ranges = {each.name: each.metadata["range"] for each in fields(Scenario)}
    return Scenario(**{name: low + (high - low) * dice.stream(name).random() for name, (low, high) in ranges.items()})
