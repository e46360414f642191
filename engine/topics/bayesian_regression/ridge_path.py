"""The coefficients' path: θ_MAP as λ = σ²/τ² varies."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.numerics.decimal_algebra import decimals, floats, solve_shifted
from mlchalk.engine.numerics.polynomial_sums import Sums

_MAX_CONDITION = 1e11  # leaves floating point five digits, which is finer than a pixel
_MAX_ENTRY = 1e150
Span = tuple[int, int]  # the exponents of the least and the greatest λ


class Path(NamedTuple):
    ratios: Array  # (k,) values of λ
    thetas: Array  # (k, n + 1)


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
    thetas, fits_floats = np.empty((len(ratios), len(XtY))), np.zeros(len(ratios), bool)
    if np.abs(XtX).max() < _MAX_ENTRY:
        eigenvalues, V = np.linalg.eigh(XtX)
        fits_floats = eigenvalues[-1] < _MAX_CONDITION * (eigenvalues[0] + ratios)
        thetas[fits_floats] = (V.T @ XtY / (eigenvalues + ratios[fits_floats, None])) @ V.T
    if not fits_floats.all():
        thetas[~fits_floats] = floats(
            solve_shifted(sums.XtX, decimals(ratios[~fits_floats]), sums.XtY)
        )
    return Path(ratios, thetas)
