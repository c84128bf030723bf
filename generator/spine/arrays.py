"""What the spine's parts share. They work on NumPy arrays indexed by row. A store's is its id less one."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from fiveboro.generator.engine.frames import Frame

Array = NDArray[Any]
Columns = dict[str, Array]
World = Mapping[str, Frame]
# A row of `business_days`.
Today = dict[str, Any]


def array(frame: Frame, value: str | pl.Expr, missing: int = 0) -> Array:
    series = frame[value] if isinstance(value, str) else frame.select(value).to_series()
    return (series.fill_null(missing) if series.has_nulls() else series).to_numpy(writable=True)


def eased(values: Array, days: float) -> Array:
    """Daily values as people come to feel them, from 0 before the year. Most of a change arrives within `days`."""
    felt, so_far = np.empty(values.shape), np.zeros(values.shape[1:])
    for day, value in enumerate(values):
        felt[day] = so_far = so_far + (value - so_far) / (1 + days)
    return felt


def stacked(parts: Sequence[Mapping[str, Array]]) -> Frame:
    return Frame({name: np.concatenate([part[name] for part in parts]) for name in parts[0]})
