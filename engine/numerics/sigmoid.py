"""From log-odds to a probability."""

import numpy as np

from mlchalk.engine.core.arrays import Array


def sigmoid(z: Array) -> Array:
    """1/(1 + exp(−z)), in a form that cannot overflow. Undefined log-odds stay undefined."""
    with np.errstate(invalid="ignore"):
        return np.asarray(np.exp(-np.logaddexp(0, -z)))
