"""Randomness with no state.

A draw is a hash of the seed, the fact that asks, a purpose and the row's key. So it does not depend on the order of
rows, on the chunk, on the worker or on any other draw, and a new column moves no other column.
"""

import hashlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from fiveboro.generator.engine.clock import HOUR, instant_at

Number = pl.Expr | float
Bits = NDArray[np.uint64]
Floats = NDArray[np.float64]


def _mix(bits: Bits) -> Bits:
    """The finaliser of SplitMix64."""
    bits ^= bits >> np.uint64(30)
    bits *= np.uint64(0xBF58476D1CE4E5B9)
    bits ^= bits >> np.uint64(27)
    bits *= np.uint64(0x94D049BB133111EB)
    bits ^= bits >> np.uint64(31)
    return bits


def _keyed(bits: Bits, keys: NDArray[np.int64]) -> Bits:
    return _mix(keys.view(np.uint64) * np.uint64(0x9E3779B97F4A7C15) + bits)


def _uniform(bits: Bits) -> Floats:
    return np.multiply((bits >> np.uint64(11)).view(np.int64), 2.0**-53, dtype=np.float64)


def _normal(bits: Bits) -> Floats:
    radius = np.sqrt(-2 * np.log(((bits >> np.uint64(32)).view(np.int64) + 0.5) * 2.0**-32))
    angle = (bits & np.uint64(0xFFFFFFFF)).view(np.int64) * (2 * np.pi * 2.0**-32)
    normal: Floats = radius * np.cos(angle)
    return normal


def _passed(bounds: Floats, draws: Floats) -> NDArray[np.uint32]:
    """Among a few bounds, comparing with each is quicker than a search, whose branches a processor cannot guess."""
    if len(bounds) > 24:
        return np.searchsorted(bounds, draws, "right").astype(np.uint32)
    passed = np.zeros(len(draws), dtype=np.uint8)
    for bound in bounds:
        passed += draws >= bound
    return passed.astype(np.uint32)


@dataclass(frozen=True)
class Dice:
    """Random Polars expressions. `dice.by("order_id").chance("tips", 0.3)` is one draw for each order."""

    seed: int = field(repr=False)
    owner: str
    keys: tuple[str | pl.Expr, ...] = ()

    def by(self, *keys: str | pl.Expr) -> "Dice":
        """Dice that give rows with the same integer keys the same draws."""
        return replace(self, keys=keys)

    def salt(self, purpose: str) -> int:
        digest = hashlib.blake2b(f"{self.seed}/{self.owner}/{purpose}".encode(), digest_size=8).digest()
        return int.from_bytes(digest, "little")

    def draws(self, keys: NDArray[np.int64]) -> "Draws":
        """The same for NumPy code."""
        return Draws(self, np.full(1, self.salt("keys"), dtype=np.uint64)).by(keys)

    def stream(self, purpose: str) -> np.random.Generator:
        """A sequential generator, for NumPy code. Use only `random`, the one method that follows the raw bits."""
        return np.random.Generator(np.random.PCG64(self.salt(purpose)))

    def uniform(self, purpose: str, low: Number = 0.0, high: Number = 1.0) -> pl.Expr:
        return self._draw(purpose, _uniform) * (high - low) + low

    def chance(self, purpose: str, probability: Number) -> pl.Expr:
        return self._draw(purpose, _uniform) < probability

    def between(self, purpose: str, low: pl.Expr | int, high: pl.Expr | int) -> pl.Expr:
        """An integer from `low` to `high`, both included."""
        return (self._draw(purpose, _uniform) * (high - low + 1)).cast(pl.Int64) + low

    def normal(self, purpose: str, spread: Number = 1.0) -> pl.Expr:
        return self._draw(purpose, _normal) * spread

    def skewed(self, purpose: str, median: Number, spread: float) -> pl.Expr:
        """Log-normal, with the tails cut at three and a half deviations."""
        return (self.normal(purpose).clip(-3.5, 3.5) * spread).exp() * median

    def about(self, purpose: str, median: Number, spread: float) -> pl.Expr:
        """A skewed whole number, such as a duration in seconds."""
        return self.skewed(purpose, median, spread).cast(pl.Int64)

    def choice(self, purpose: str, weights: Mapping[Any, float], dtype: pl.DataType | None = None) -> pl.Expr:
        bounds = np.cumsum(list(weights.values())) / sum(weights.values())
        position = self._draw(purpose, lambda bits: _passed(bounds[:-1], _uniform(bits)), pl.UInt32)
        return pl.lit(pl.Series(list(weights), dtype=dtype)).gather(position)

    def pick(self, purpose: str, pool: Sequence[Any] | pl.Series) -> pl.Expr:
        return pl.lit(pl.Series(pool)).gather(self.between(purpose, 0, len(pool) - 1))

    def digits(self, purpose: str, count: int) -> pl.Expr:
        return self.between(purpose, 0, 10**count - 1).cast(pl.String).str.zfill(count)

    def time_on(self, purpose: str, day: pl.Expr, from_hour: int = 9, to_hour: int = 18) -> pl.Expr:
        """An instant between two New York hours of a day, by default in office hours."""
        return instant_at(day, self.between(purpose, from_hour * HOUR, to_hour * HOUR - 1))

    def _draw(
        self, purpose: str, shape: Callable[[Bits], NDArray[Any]], dtype: type[pl.DataType] = pl.Float64
    ) -> pl.Expr:
        salt = self.salt(purpose)

        def draw(keys: Sequence[pl.Series]) -> pl.Series:
            bits = np.full(1, salt, dtype=np.uint64)
            for key in keys:
                whole = (key.fill_null(0) if key.has_nulls() else key).cast(pl.Int64)
                bits = _keyed(bits, whole.to_numpy())
            return pl.Series(shape(bits))

        return pl.map_batches(self.keys, draw, return_dtype=dtype, is_elementwise=True)


@dataclass(frozen=True, repr=False)
class Draws:
    """A draw for each of some keys and any purpose. `draws[rows]` has those rows' draws alone."""

    dice: Dice
    bits: Bits

    def __getitem__(self, rows: NDArray[Any] | slice) -> "Draws":
        return Draws(self.dice, self.bits[rows])

    def by(self, keys: NDArray[np.int64]) -> "Draws":
        """Adds a further key."""
        return Draws(self.dice, _keyed(self.bits, keys))

    def afresh(self, dice: Dice) -> "Draws":
        return Draws(dice, self.bits)

    def uniform(self, purpose: str) -> Floats:
        return _uniform(_mix(self.bits + np.uint64(self.dice.salt(purpose))))

    def normal(self, purpose: str) -> Floats:
        return _normal(_mix(self.bits + np.uint64(self.dice.salt(purpose))))

    def chance(self, purpose: str, probability: Floats | float) -> NDArray[np.bool_]:
        return self.uniform(purpose) < probability

    def exponential(self, purpose: str) -> Floats:
        return -np.log1p(-self.uniform(purpose))
