"""The hard margin through the origin: minimise ½‖w‖² subject to yᵢ w·φ(xᵢ) ≥ 1.

Let p be the point of the convex hull of the yᵢφ(xᵢ) that is nearest the origin. If p = 0 there is
no such w. Otherwise the best margin is γ = ‖p‖, and w = p/γ².

No verdict rests on a tolerance. With a finite φ, a close call is settled in whole numbers, from
the points as typed. The Gaussian φ(x) of distinct points are linearly independent, so only one
point with both labels is infeasible. Work and memory are bounded: where that, or rounding, keeps
γ from being found to six figures, the answer is the bounds on it.
"""

import math
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from mlchalk.engine.core.arrays import Array, Pair
from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.numerals import show
from mlchalk.engine.numerics.as_typed import as_typed
from mlchalk.engine.numerics.exact_features import exact_features
from mlchalk.engine.numerics.kernels import Kernel

from .exact import TooMuchWorkError, nearest_exactly
from .floating_point import MAX_SUPPORT, Nearest, nearest_roughly
from .sparse import nearest_sparsely

_SIX_FIGURES = 5e-7
_ALWAYS_EXACT = 6  # terms of φ: up to here whole numbers cost next to nothing


@dataclass(frozen=True, eq=False)
class HardMargin:
    kernel: Kernel
    X: Array
    y: Array
    feasible: bool | None  # None if the limit on work came first
    weights: Array  # of p, on each point: positive on the support, and summing to 1
    bounds: Pair  # on γ
    margin2: float | None = None  # γ², if feasible and found
    polynomial: Array | None = None  # w·φ(x) as exact multiples of φ's monomials, where known

    @property
    def margin(self) -> float | None:
        return self.margin2 and math.sqrt(self.margin2)

    @property
    def alpha(self) -> Array:
        """The dual optimum, with w = Σ αᵢyᵢφ(xᵢ). This and what follows need a `margin`."""
        assert self.margin2
        return self.weights / self.margin2

    @property
    def w(self) -> Array:
        """For a finite φ."""
        if self.polynomial is None:
            return np.asarray((self.alpha * self.y) @ self.kernel.features(self.X))
        roots = np.sqrt([c or 1 for c, _, _ in self.kernel.terms])
        return np.asarray(self.polynomial.astype(float) / roots)

    def scores(self, at: Array) -> Array:
        if self.kernel.is_finite:
            return np.asarray(self.kernel.features(at) @ self.w)
        return self.kernel.weighted_sum(self.alpha * self.y, self.X, at)

    def score(self, z: Pair) -> Fraction | float:
        """w·φ(z), which is exactly 1 on the margin."""
        if self.polynomial is not None:
            z1, z2 = map(as_typed, z)
            monomials = np.array([z1**i * z2**j for _, i, j in self.kernel.terms])
            return Fraction(self.polynomial.dot(monomials))
        terms = self.alpha * self.y * self.kernel.gram(self.X, z)[:, 0]
        score, rounding = float(terms.sum()), 1e-13 * np.abs(terms).sum()
        is_held = (np.equal(self.X, z).all(axis=1) & (self.y > 0)).any()
        return 1.0 if abs(score - 1) <= rounding or (is_held and score < 1) else score

    def score_grid(self, xs: Array, ys: Array) -> Array:
        if self.kernel.is_finite:
            return self.kernel.linear_grid(self.w, xs, ys)
        return self.kernel.weighted_grid(self.alpha * self.y, self.X, xs, ys)

    def described_bounds(self) -> str:
        """What is known of a γ that was not found, with each end rounded outwards."""
        low, high = self.bounds
        if low < 0.01 * high:
            return f"below {show(high * 1.005, 3)}"
        return f"between {show(low * 0.99995, 5)} and {show(high * 1.00005, 5)}"


def hard_margin(kernel: Kernel, X: Array, y: Array) -> HardMargin:
    """For one or more points X with labels y = ±1."""
    if not kernel.is_finite and (twins := _twins(X, y)) is not None:
        return HardMargin(kernel, X, y, False, twins, (0.0, 0.0))
    nearest = _in_floats(kernel, X, y)
    weights, norm2, lowest, rounding = nearest
    is_found = nearest.doubt <= _SIX_FIGURES
    if kernel.is_finite and (not is_found or len(kernel.terms) <= _ALWAYS_EXACT):
        with suppress(TooMuchWorkError):
            return _exactly(kernel, X, y, weights)
    # A constant term of φ is enough to hold a single class off the origin.
    has_constant = kernel.name == "polynomial" and kernel.offset > 0
    is_sure = lowest > 100 * rounding or not kernel.is_finite or (has_constant and not np.ptp(y))
    feasible, margin2 = True if is_sure else None, norm2 if is_found else None
    return HardMargin(kernel, X, y, feasible, weights, nearest.bounds, margin2)


def _in_floats(kernel: Kernel, X: Array, y: Array) -> Nearest:
    """Wolfe's method, unless the support is plainly too large for it or turns out to be."""
    may_overflow = not kernel.is_finite and len(X) > MAX_SUPPORT
    if may_overflow and (sparse := nearest_sparsely(kernel.sigma, X, y, 40 * len(X))):
        return sparse
    nearest = nearest_roughly(kernel, X, y)
    if nearest.doubt > _SIX_FIGURES and np.count_nonzero(nearest.weights) > MAX_SUPPORT / 2:
        second = nearest_sparsely(kernel.sigma, X, y)
        if second and second.doubt <= nearest.doubt:
            return second
    return nearest


def _twins(X: Array, y: Array) -> Array | None:
    """Weights of ½ on two points that share a place but not a label, if there are any."""
    order = np.lexsort((y, *X.T))
    clashes = np.flatnonzero(~np.diff(X[order], axis=0).any(axis=1) & (np.diff(y[order]) != 0))
    if not len(clashes):
        return None
    return np.bincount(order[clashes[0] : clashes[0] + 2], minlength=len(X)) / 2


def _exactly(kernel: Kernel, X: Array, y: Array, guess: Array) -> HardMargin:
    rows, scales, metric, denominator = exact_features(kernel, X)
    rows[y < 0] *= -1
    members, shares = nearest_exactly(rows, metric, guess)
    total, p = shares.sum(), shares @ rows[members]
    weights = np.zeros(len(X))
    weights[members] = shares / total
    if not any(p):
        return HardMargin(kernel, X, y, False, weights, (0.0, 0.0))
    length2 = (metric * p) @ p
    margin2 = length2 / (total**2 * denominator)
    if margin2 < 1e-280:
        raise InputError("The margin is below 1e-140, too small to work with: scale the points up.")
    polynomial = np.array([Fraction(top, length2) for top in metric * p * scales * total])
    margin = math.sqrt(margin2)
    return HardMargin(kernel, X, y, True, weights, (margin, margin), margin2, polynomial)
