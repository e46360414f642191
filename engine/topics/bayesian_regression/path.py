"""The coefficients' path: θ_MAP as λ = σ²/τ² varies."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from mlchalk.engine.core.arrays import Array

from .precise import decimals, floats, solve_shifted
from .sums import Sums

_DRAWABLE_CONDITION = 1e11  # leaves floating point five digits, which is finer than a pixel
_HUGE = 1e150
Span = tuple[int, int]


class Path(NamedTuple):
    ratios: Array
    thetas: Array  # one row for each ratio


def span_of(sums: Sums, least: float, ratio: float) -> Span:
    """The powers of ten between which λ matters: from the `least` eigenvalue of XᵀX to its trace.

    Past 10⁻⁸ and 10¹² the path would crowd out the rest, so it goes there only to reach `ratio`.
    """
    low = np.clip(least / 10, 1e-8, 0.01)
    high = np.clip(10 * float(sums.XtX.trace()), 100, 1e12)
    return math.floor(math.log10(min(low, ratio))), math.ceil(math.log10(max(high, ratio)))


@lru_cache(maxsize=8)
def path_over(sums: Sums, span: Span) -> Path:
    ratios = np.logspace(*span, 49)
    XtX, XtY = floats(sums.XtX), floats(sums.XtY)
    thetas, is_easy = np.empty((len(ratios), len(XtY))), np.zeros(len(ratios), bool)
    if np.abs(XtX).max() < _HUGE:
        eigenvalues, V = np.linalg.eigh(XtX)
        is_easy = eigenvalues[-1] < _DRAWABLE_CONDITION * (eigenvalues[0] + ratios)
        thetas[is_easy] = (V.T @ XtY / (eigenvalues + ratios[is_easy, None])) @ V.T
    if not is_easy.all():
        thetas[~is_easy] = floats(solve_shifted(sums.XtX, decimals(ratios[~is_easy]), sums.XtY))
    return Path(ratios, thetas)
