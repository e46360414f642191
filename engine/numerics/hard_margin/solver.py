"""The hard margin through the origin: minimise ½‖w‖² subject to yᵢ w·φ(xᵢ) ≥ 1.

Let p be the point of the convex hull of the yᵢφ(xᵢ) that is nearest the origin. If p = 0 there is
no such w. Otherwise the best margin is γ = ‖p‖, and w = p/γ².

No verdict rests on a tolerance. With a finite φ, a borderline case is decided in integers, from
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

from .exact import TooMuchWorkError, nearest_in_integers
from .floating_point import MAX_SUPPORT, NearestPoint, nearest_in_floats
from .sparse import nearest_by_sparse_ascent

_MAX_UNCERTAINTY = 5e-7  # in γ, which is then right to six figures
_MAX_ALWAYS_EXACT_TERMS = 6  # up to this length of φ, integer arithmetic is very cheap


@dataclass(frozen=True, eq=False)
class HardMargin:
    """The solution, or what is known of it. `alpha`, `w` and the scores need a `margin`."""

    kernel: Kernel
    X: Array  # (n, 2)
    y: Array  # (n,), each ±1
    feasible: bool | None  # None if the limit on work came first
    weights: Array  # (n,), with p = Σ weightsᵢ·yᵢφ(xᵢ) and a sum of 1
    bounds: Pair  # on γ
    margin2: float | None = None  # γ², if feasible and found
    polynomial: Array | None = None  # (d,), the exact coefficients of w·φ(x), where known

    @property
    def margin(self) -> float | None:
        """The margin γ = 1/‖w‖, or None if there is none or it was not found."""
        return self.margin2 and math.sqrt(self.margin2)

    @property
    def alpha(self) -> Array:
        """The optimal multipliers (n,), with w = Σ αᵢyᵢφ(xᵢ)."""
        assert self.margin2
        return self.weights / self.margin2

    @property
    def w(self) -> Array:
        """The optimal weights (d,), for a finite-dimensional φ."""
        if self.polynomial is None:
            return np.asarray((self.alpha * self.y) @ self.kernel.features(self.X))
        roots = np.sqrt([c or 1 for c, _, _ in self.kernel.terms])
        return np.asarray(self.polynomial.astype(float) / roots)

    def scores(self, at: Array) -> Array:
        """The score w·φ(z) (m,) of each row z of `at` (m, 2), in floating point."""
        if self.kernel.is_finite:
            return np.asarray(self.kernel.features(at) @ self.w)
        return self.kernel.weighted_sum(self.alpha * self.y, self.X, at)

    def score(self, z: Pair) -> Fraction | float:
        """The score w·φ(z) of one point, which is exactly 1 on the margin."""
        if self.polynomial is not None:
            z1, z2 = map(as_typed, z)
            monomials = np.array([z1**i * z2**j for _, i, j in self.kernel.terms])
            return Fraction(self.polynomial.dot(monomials))
        terms = self.alpha * self.y * self.kernel.gram(self.X, z)[:, 0]
        score, rounding_error = float(terms.sum()), 1e-13 * np.abs(terms).sum()
        is_training_point = (np.equal(self.X, z).all(axis=1) & (self.y > 0)).any()
        return (
            1.0 if abs(score - 1) <= rounding_error or (is_training_point and score < 1) else score
        )

    def score_grid(self, xs: Array, ys: Array) -> Array:
        """The score at each point of a grid, with shape (len(ys), len(xs))."""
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
    """Solve the problem for n ≥ 1 points X (n, 2) with labels y (n,) of ±1."""
    if not kernel.is_finite and (pair := _contradictory_pair(X, y)) is not None:
        return HardMargin(kernel, X, y, False, pair, (0.0, 0.0))
    nearest = _approximate(kernel, X, y)
    weights, norm2, min_projection, rounding_error = nearest
    is_found = nearest.uncertainty <= _MAX_UNCERTAINTY
    if kernel.is_finite and (not is_found or len(kernel.terms) <= _MAX_ALWAYS_EXACT_TERMS):
        with suppress(TooMuchWorkError):
            return _solve_exactly(kernel, X, y, weights)
    # A constant term of φ is enough to hold a single class off the origin.
    has_constant = kernel.name == "polynomial" and kernel.offset > 0
    is_sure = (
        min_projection > 100 * rounding_error
        or not kernel.is_finite
        or (has_constant and not np.ptp(y))
    )
    feasible, margin2 = True if is_sure else None, norm2 if is_found else None
    return HardMargin(kernel, X, y, feasible, weights, nearest.bounds, margin2)


def _approximate(kernel: Kernel, X: Array, y: Array) -> NearestPoint:
    """Find p in floats: by Wolfe's method, or by sparse ascent if the support is too large."""
    may_overflow = not kernel.is_finite and len(X) > MAX_SUPPORT
    if may_overflow and (sparse := nearest_by_sparse_ascent(kernel.sigma, X, y, 40 * len(X))):
        return sparse
    nearest = nearest_in_floats(kernel, X, y)
    if (
        nearest.uncertainty > _MAX_UNCERTAINTY
        and np.count_nonzero(nearest.weights) > MAX_SUPPORT / 2
    ):
        second = nearest_by_sparse_ascent(kernel.sigma, X, y)
        if second and second.uncertainty <= nearest.uncertainty:
            return second
    return nearest


def _contradictory_pair(X: Array, y: Array) -> Array | None:
    """Find two equal points with opposite labels, and give weights (n,) of ½ on each, or None."""
    order = np.lexsort((y, *X.T))
    clashes = np.flatnonzero(~np.diff(X[order], axis=0).any(axis=1) & (np.diff(y[order]) != 0))
    if not len(clashes):
        return None
    return np.bincount(order[clashes[0] : clashes[0] + 2], minlength=len(X)) / 2


def _solve_exactly(kernel: Kernel, X: Array, y: Array, guess: Array) -> HardMargin:
    """Solve the problem in integer arithmetic, starting from the weights `guess` (n,)."""
    rows, scales, metric, denominator = exact_features(kernel, X)
    rows[y < 0] *= -1
    members, numerators = nearest_in_integers(rows, metric, guess)
    total, p = numerators.sum(), numerators @ rows[members]
    weights = np.zeros(len(X))
    weights[members] = numerators / total
    if not any(p):
        return HardMargin(kernel, X, y, False, weights, (0.0, 0.0))
    length2 = (metric * p) @ p
    margin2 = length2 / (total**2 * denominator)
    if margin2 < 1e-280:
        raise InputError("The margin is below 1e-140, too small to work with: scale the points up.")
    polynomial = np.array([Fraction(top, length2) for top in metric * p * scales * total])
    margin = math.sqrt(margin2)
    return HardMargin(kernel, X, y, True, weights, (margin, margin), margin2, polynomial)
