"""Confidence intervals for a probability that is estimated by simulation."""

import numpy as np

from mlchalk.engine.core.arrays import Array

_Z = 1.959963984540054  # the normal quantile for 95%


def wilson_interval(successes: Array | int, trials: int) -> tuple[Array, Array]:
    """Return the low and high ends of Wilson's 95% score interval, each shaped like `successes`."""
    centre = successes + _Z**2 / 2
    half_width = _Z * np.sqrt(successes * (trials - successes) / trials + _Z**2 / 4)
    low, high = (centre - half_width) / (trials + _Z**2), (centre + half_width) / (trials + _Z**2)
    return np.where(successes == 0, 0.0, low), np.where(successes == trials, 1.0, high)
