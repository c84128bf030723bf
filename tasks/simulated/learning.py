"""A small learner, for the two marks that need one: the ceiling's search, and the estimate of what the tables hold."""

import numpy as np
import polars as pl

from fiveboro.graders.pinball import Floats

_FEATURES = 200
_PENALTIES = np.geomspace(0.3, 3_000, 9)


def learnt(traits: pl.DataFrame, values: Floats) -> Floats:
    """Each row's values as they are predicted from its traits and from all other rows, so never from its own luck.

    It is ridge regression on random features, whose leave-one-out predictions need only one fit.
    """
    given = traits.cast(pl.Float64).fill_null(0).to_numpy()
    plain = _standard(np.hstack([given, np.arcsinh(given / (0.1 * given.std(axis=0) + 1e-9))]))
    dice = np.random.default_rng(0)
    # Each feature looks at about three traits, since few of them matter at once.
    slopes = dice.normal(size=(plain.shape[1], _FEATURES)) * (
        dice.random((plain.shape[1], _FEATURES)) < 3 / plain.shape[1]
    )
    features = np.hstack([plain, np.maximum(0, plain @ slopes / 2 + dice.normal(size=_FEATURES) / 2)])
    features -= features.mean(axis=0)
    sizes, axes = np.linalg.eigh(features.T @ features)
    rotated, mean = features @ axes, values.mean(axis=0)
    projected, squared, fits = rotated.T @ (values - mean), rotated**2, []
    for penalty in _PENALTIES:
        own = (squared @ (1 / (sizes + penalty)) + 1 / len(values))[:, None]
        fitted = rotated @ (projected / (sizes + penalty)[:, None]) + mean
        fits.append((fitted - own * values) / (1 - own))
    best = ((np.array(fits) - values) ** 2).mean(axis=1).argmin(axis=0)
    return np.stack([fits[nth][:, column] for column, nth in enumerate(best)], axis=1)


def _standard(columns: Floats) -> Floats:
    standard: Floats = (columns - columns.mean(axis=0)) / (columns.std(axis=0) + 1e-9)
    return standard
