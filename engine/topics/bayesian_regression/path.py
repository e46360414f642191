"""The coefficients' path: θ_MAP as λ = σ²/τ² varies."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ...arrays import Array
from ...progress import checkpoint
from .precise import Inverse, decimals, exactly, floats
from .sums import Sums

_DRAWABLE_CONDITION = 1e11  # leaves floating point five digits, which is finer than a pixel


class Path(NamedTuple):
    ratios: Array
    thetas: Array  # one row for each ratio


def path_through(sums: Sums, ratio: float) -> Path:
    """From λ = 10⁻⁴ to 10⁴, and further if `ratio` lies outside that."""
    power = math.log10(ratio)
    return _path(sums, min(-4, 2 * math.floor(power / 2)), max(4, 2 * math.ceil(power / 2)))


@lru_cache(maxsize=8)
def _path(sums: Sums, low: int, high: int) -> Path:
    ratios = np.logspace(low, high, 49)
    XtX, XtY = floats(sums.XtX), floats(sums.XtY)
    thetas, is_easy = np.empty((len(ratios), len(XtY))), np.zeros(len(ratios), bool)
    if np.abs(XtX).max() < 1e150:
        eigenvalues, V = np.linalg.eigh(XtX)
        is_easy = eigenvalues[-1] < _DRAWABLE_CONDITION * (eigenvalues[0] + ratios)
        thetas[is_easy] = (V.T @ XtY / (eigenvalues + ratios[is_easy, None])) @ V.T
    for index in np.flatnonzero(~is_easy):
        checkpoint()
        with exactly():
            A = sums.XtX + np.diag(decimals([ratios[index]] * len(XtY)))
        thetas[index] = floats(Inverse(A).times(sums.XtY))
    return Path(ratios, thetas)
