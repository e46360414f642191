"""How far a simulated frequency can be trusted."""

import numpy as np

from mlchalk.engine.core.arrays import Array

_Z = 1.959963984540054  # the normal quantile for 95%


def wilson(hits: Array | int, trials: int) -> tuple[Array, Array]:
    """Wilson's 95% interval for a probability, which has some width even with no hits."""
    centre = hits + _Z**2 / 2
    reach = _Z * np.sqrt(hits * (trials - hits) / trials + _Z**2 / 4)
    low, high = (centre - reach) / (trials + _Z**2), (centre + reach) / (trials + _Z**2)
    return np.where(hits == 0, 0.0, low), np.where(hits == trials, 1.0, high)
