"""The sigmoid (logistic) function, which turns log-odds into a probability."""

import numpy as np

from mlchalk.engine.core.arrays import Array


def sigmoid(z: Array) -> Array:
    """Return 1/(1 + exp(−z)) for each entry, without overflow. NaN stays NaN."""
    with np.errstate(invalid="ignore"):
        return np.asarray(np.exp(-np.logaddexp(0, -z)))
