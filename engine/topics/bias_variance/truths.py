"""The true functions that data can be generated from."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.data.dataset import Dataset

MAX_X = 6  # beyond this, the curves are too narrow beside the range to be averaged exactly


class Truth(NamedTuple):
    label: str
    at: Callable[[Array], Array]


TRUTHS = {
    "wave": Truth("Wave: sin πx", lambda x: np.sin(np.pi * x)),
    "bump": Truth("Bump: 2 exp(−8x²)", lambda x: 2 * np.exp(-8 * x**2)),
    "parabola": Truth("Parabola: x²", lambda x: x**2),
    "line": Truth("Line: x", lambda x: x),
}


def sample(truth: str, count: int, noise: float, seed: int) -> Dataset:
    """Points at nearly even steps from −1 to 1. Another `noise` scales the same draws."""
    rng = np.random.default_rng([seed, 0])
    x = np.linspace(-1, 1, count)
    x[1:-1] += rng.uniform(-0.6, 0.6, count - 2) / (count - 1)
    x = x.round(len(str(count)) + 1)
    return Dataset.of_values(x, (TRUTHS[truth].at(x) + noise * rng.standard_normal(count)).round(4))
