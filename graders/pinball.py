"""The pinball loss of three quantiles. It is proper: the true quantiles lose least, on average.

With these three levels it is also the interval score of the 80% interval, plus the error of the median.
"""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
LEVELS = np.array([0.1, 0.5, 0.9])
# What a normal distribution's own quantiles lose, for each standard deviation.
NORMAL_LOSS = 0.25


def losses(quantiles: Floats, outcomes: Floats, weights: Floats) -> Floats:
    """For each future. `quantiles` is by series and level, and `outcomes` by series and future."""
    errors = outcomes[:, :, None] - quantiles[:, None, :]
    by_future: Floats = weights @ np.maximum(LEVELS * errors, (LEVELS - 1) * errors).mean(axis=2)
    return by_future


def ideal(outcomes: Floats) -> Floats:
    quantiles: Floats = np.quantile(outcomes, LEVELS, axis=1, method="inverted_cdf").T
    return quantiles


def covered(quantiles: Floats, outcomes: Floats) -> float:
    return float(((quantiles[:, :1] <= outcomes) & (outcomes <= quantiles[:, 2:])).mean())
