"""How much an experiment's arm multiplies the chance of something."""

import numpy as np
from polars import col

from fiveboro.generator.engine.frames import Frame
from fiveboro.generator.spine.arrays import Array, World, array
from fiveboro.generator.world.experiments import WINDOW_SECONDS, WINDOWS_A_DAY


class Treatments:
    def __init__(self, planted_effects: Frame, account_arms: Frame) -> None:
        self._effects = planted_effects.filter(unit="account").to_dicts()
        names = {effect["experiment"] for effect in self._effects}
        self._arms = {arms.name: arms.to_numpy() for arms in account_arms if arms.name in names}

    def factor(self, metric: str, rows: Array | slice, day: Array | int) -> Array:
        factor = np.ones(1)
        for effect in self._effects:
            is_running = effect["metric"] == metric and (effect["first_day"] <= day) & (day <= effect["last_day"])
            if is_running is not False and np.any(is_running):
                is_treated = is_running & (self._arms[effect["experiment"]][rows] == effect["variant_id"])
                factor = factor * np.where(is_treated, effect["factor_bps"] / 10_000, 1.0)
        return factor


class Holdout:
    """The accounts from which an experiment keeps a programme."""

    def __init__(self, world: World, experiment: str) -> None:
        arm = world["experiment_variants"].filter(experiment=experiment, is_control=False).row(named=True)
        self._days = range(arm["first_day"], arm["last_day"] + 1)
        self._is_held = array(world["people"], col(experiment) == arm["variant_id"])

    def without_held(self, rows: Array, day: int) -> Array:
        return rows[~self._is_held[rows]] if day in self._days else rows


class Switchback:
    """An order takes the arm of its kitchen's zone at the time that it is placed."""

    def __init__(self, world: World) -> None:
        effect = world["planted_effects"].filter(unit="zone_window").row(named=True)
        self._days = range(effect["first_day"], effect["last_day"] + 1)
        is_treated = array(world["switchback_windows"], col.variant_id == effect["variant_id"])
        factors = np.where(is_treated, effect["factor_bps"] / 10_000, 1.0)
        self._factors = factors.reshape(len(self._days), WINDOWS_A_DAY, -1)

    def factor(self, zone: Array, day: int, seconds: Array) -> Array:
        if day not in self._days:
            return np.ones(1)
        factor: Array = self._factors[self._days.index(day), seconds // WINDOW_SECONDS, zone]
        return factor
