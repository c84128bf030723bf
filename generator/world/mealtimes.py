"""When in the business day people order."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from fiveboro.generator.engine.clock import BUSINESS_DAY_STARTS, DAY, HOUR, instant_at
from fiveboro.generator.engine.dice import Floats

# Relative demand on each hour from 04:00 to 16:00, and on to 04:00. Stores' opening hours trim it further.
_WEEKDAY = [
    *(0, 0, 0.6, 1.8, 3.4, 3.6, 4.2, 7, 10.2, 9, 5.6, 3.9),
    *(3.8, 4.6, 6.8, 8.8, 8.2, 6.8, 5.6, 4.6, 3.6, 2.6, 1.6, 0.8, 0),
]
_WEEKEND = [
    *(0, 0, 0.3, 1, 2.8, 5.4, 8, 8.6, 7.6, 6.8, 6, 5.2),
    *(5, 5.4, 6.8, 8.2, 7.8, 7, 6.4, 6, 5.4, 4.6, 3.4, 2.2, 0),
]
_STEP = 300
_SECONDS = np.arange(0, DAY + 1, _STEP)
# How much each cuisine is wanted for breakfast, at lunch and late at night, against dinner.
_TASTES = {
    "Pizza": (0.1, 0.9, 1.5),
    "Italian": (0.03, 0.6, 0.5),
    "Burgers": (0.5, 1.1, 1.5),
    "Chicken": (0.4, 1, 1.4),
    "Deli": (7, 2.6, 1.2),
    "Salads": (2.5, 2.4, 0.3),
    "Chinese": (0.1, 0.95, 0.9),
    "Japanese": (0.03, 0.8, 0.5),
    "Thai": (0.03, 0.85, 0.6),
    "Indian": (0.05, 0.65, 0.6),
    "Mexican": (0.8, 1.1, 1.1),
    "Caribbean": (0.7, 1.2, 0.7),
    "Halal": (0.1, 1.2, 2),
    "Greek": (0.05, 1, 0.5),
}
_MEALS = np.array([0, 6, 7.5, 10.5, 12.5, 17, 19]) * HOUR
KINDS = {cuisine: kind for kind, cuisine in enumerate(_TASTES, 1)}
Kinds = NDArray[np.int64] | int


class DemandCurve:
    """Converts between seconds into the business day and the share of its demand that has passed.

    Each `kind` of food has hours of its own, and kind 0 is all food together. The kinds lie end to end on one axis.
    """

    def __init__(self, hourly: list[float]) -> None:
        rate = np.interp(_SECONDS, np.arange(25) * HOUR, hourly) + 1e-9
        tastes = [(1, 1, 1), *_TASTES.values()]
        rates = np.array([rate * np.interp(_SECONDS, _MEALS, [a, a, b, b, 1, 1, c]) for a, b, c in tastes])
        self._passed: Floats = (np.cumsum(rates, axis=1) / rates.sum(axis=1, keepdims=True)).ravel()
        kinds = np.repeat(np.arange(len(rates)), len(_SECONDS))
        self._shares, self._seconds = self._passed + 2 * kinds, np.tile(_SECONDS, len(rates))
        self._rush: Floats = rate / rate.max()

    def share_by(self, seconds: Floats, kind: Kinds = 0) -> Floats:
        return _between_steps(self._passed, seconds.clip(0, DAY) / _STEP + len(_SECONDS) * kind)

    def time_of(self, share: Floats, kind: Kinds = 0) -> Floats:
        return np.interp(share + 2 * kind, self._shares, self._seconds)

    def rush(self, seconds: Floats) -> Floats:
        """1 at the day's peak."""
        return _between_steps(self._rush, seconds.clip(0, DAY) / _STEP)


def _between_steps(values: Floats, place: Floats) -> Floats:
    """The steps are even, so no search is needed."""
    step = place.astype(np.int64)
    below = values.take(step)
    return below + (values.take(step + 1, mode="clip") - below) * (place - step)


WEEKDAY, WEEKEND = DemandCurve(_WEEKDAY), DemandCurve(_WEEKEND)


def waking_instant(day: pl.Expr, uniform: pl.Expr) -> pl.Expr:
    """A moment of the business day at which a customer is likely to have the app open."""
    seconds = (uniform * 0.98 + 0.002).map_batches(
        lambda shares: pl.Series(WEEKDAY.time_of(shares.to_numpy())), pl.Float64, is_elementwise=True
    )
    return instant_at(day, BUSINESS_DAY_STARTS) + seconds.cast(pl.Int64)
