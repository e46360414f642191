"""The hard margin through the origin: minimise ½‖w‖² subject to yᵢ w·φ(xᵢ) ≥ 1.

Let p be the point of the convex hull of the yᵢφ(xᵢ) that is nearest the origin. If p = 0 there is
no such w. Otherwise the best margin is γ = ‖p‖, and w = p/γ².

No verdict rests on a tolerance. With a finite φ, a borderline case is decided in integers, from
the points as typed, unless a bound on the rounding error already proves that p = 0. The Gaussian
φ(x) of distinct points are linearly independent, so only one point with both labels is infeasible.
Work and memory are bounded: where that, or rounding, keeps γ from being found to six figures, the
answer is the bounds on it.
"""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

import numpy as np

from mlchalk.engine.core.arrays import Array, Pair
from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.numerals import show
from mlchalk.engine.data.plane import Plane
from mlchalk.engine.numerics.as_typed import as_typed
from mlchalk.engine.numerics.exact_features import exact_features
from mlchalk.engine.numerics.kernel_slice import Grid, sliced
from mlchalk.engine.numerics.kernels import MAX_TERMS, Kernel
from mlchalk.engine.numerics.point_sets import equal_rows

from .exact import TooMuchWorkError, nearest_in_integers
from .floating_point import MAX_SUPPORT, NearestPoint, nearest_in_floats
from .sparse import nearest_by_sparse_ascent

_MAX_UNCERTAINTY = 5e-7  # in γ, which is then right to six figures
_MAX_ALWAYS_EXACT_TERMS = 6  # up to this length of φ, integer arithmetic is very cheap
_MAX_EXACT_ENTRIES = 1_500_000  # points × terms of φ that are written as integers
_MAX_EXACT_MEMBERS = 200  # a larger corral is sure to meet the limit on work in integers


@dataclass(frozen=True, eq=False)
class HardMargin:
    """The solution, or what is known of it. `alpha`, `w` and the scores need a `margin`."""

    kernel: Kernel
    X: Array  # (n, d)
    y: Array  # (n,), each ±1
    feasible: bool | None  # None if the limit on work came first
    weights: Array  # (n,), with p = Σ weightsᵢ·yᵢφ(xᵢ) and a sum of 1
    bounds: Pair  # on γ
    margin2: float | None = None  # γ², if feasible and found
    polynomial: Array | None = None  # (t,), the exact coefficients of w·φ(x), where known

    @property
    def margin(self) -> float | None:
        """The margin γ = 1/‖w‖, or None if there is none or it was not found."""
        return self.margin2 and math.sqrt(self.margin2)

    @property
    def alpha(self) -> Array:
        """The optimal multipliers (n,), with w = Σ αᵢyᵢφ(xᵢ)."""
        assert self.margin2
        return self.weights / self.margin2

    @cached_property
    def w(self) -> Array | None:
        """The optimal weights (t,), or None if φ is infinite-dimensional or too long to list."""
        d = self.X.shape[1]
        if not self.kernel.is_listed(d):
            return None
        if self.polynomial is None:
            return self.kernel.feature_sum(self.alpha * self.y, self.X)
        roots = np.sqrt(self.kernel.coefficients(d))
        return np.asarray(self.polynomial.astype(float) / np.where(roots, roots, 1))

    def scores(self, at: Array) -> Array:
        """The score w·φ(z) (m,) of each row z of `at` (m, d), in floating point."""
        if self.w is not None:
            return self.kernel.feature_products(self.w, at)
        return self.kernel.weighted_sum(self.alpha * self.y, self.X, at)

    def score(self, z: Sequence[float] | Array) -> Fraction | float:
        """The score w·φ(z) of one point (d,), which is exactly 1 on the margin."""
        if self.polynomial is not None:
            factors = np.array([*map(as_typed, z), 1])[self.kernel.monomials(len(z))]
            return Fraction(self.polynomial.dot(factors.prod(axis=1)))
        used = np.flatnonzero(self.weights)
        terms = (self.alpha * self.y)[used] * self.kernel.gram(self.X[used], z)[:, 0]
        score, rounding_error = float(terms.sum()), 1e-13 * np.abs(terms).sum()
        is_training_point = (np.equal(self.X, z).all(axis=1) & (self.y > 0)).any()
        return (
            1.0 if abs(score - 1) <= rounding_error or (is_training_point and score < 1) else score
        )

    def on(self, plane: Plane) -> Grid:
        """The score on the plane that is drawn."""
        return sliced(plane, self.kernel, self.X, self.alpha * self.y, self.w)

    def described_bounds(self) -> str:
        """What is known of a γ that was not found, with each end rounded outwards."""
        low, high = self.bounds
        if low < 0.01 * high:
            return f"below {show(high * 1.005, 3)}"
        return f"between {show(low * 0.99995, 5)} and {show(high * 1.00005, 5)}"


def hard_margin(kernel: Kernel, X: Array, y: Array) -> HardMargin:
    """Solve the problem for n ≥ 1 points X (n, d) with labels y (n,) of ±1."""
    d = X.shape[1]
    is_cheap = kernel.is_listed(d, _MAX_ALWAYS_EXACT_TERMS)
    if not kernel.is_finite and (pair := _contradictory_pair(X, y)) is not None:
        return HardMargin(kernel, X, y, False, pair, (0.0, 0.0))
    nearest = _approximate(kernel, X, y)
    weights, norm2, min_projection, rounding_error = nearest
    is_found = nearest.uncertainty <= _MAX_UNCERTAINTY
    if kernel.is_finite and (is_cheap or not is_found):
        proof = None if is_cheap else _weights_of_origin(kernel, X, y, weights)
        if proof is not None:
            return HardMargin(kernel, X, y, False, proof, (0.0, 0.0))
        if exact := _try_exactly(kernel, X, y, weights):
            return exact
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
        not kernel.is_finite
        and nearest.uncertainty > _MAX_UNCERTAINTY
        and np.count_nonzero(nearest.weights) > MAX_SUPPORT / 2
    ):
        second = nearest_by_sparse_ascent(kernel.sigma, X, y)
        if second and second.uncertainty <= nearest.uncertainty:
            return second
    return nearest


def _contradictory_pair(X: Array, y: Array) -> Array | None:
    """Find two equal points with opposite labels, and give weights (n,) of ½ on each, or None."""
    if not np.ptp(y):
        return None
    group = equal_rows(X)[1]
    clashes = np.intersect1d(group[y > 0], group[y < 0])
    if not len(clashes):
        return None
    pair = [np.flatnonzero((group == clashes[0]) & (y == label))[0] for label in (-1, 1)]
    return np.bincount(pair, minlength=len(X)) / 2


def _weights_of_origin(kernel: Kernel, X: Array, y: Array, guess: Array) -> Array | None:
    """Find weights (n,) that give p = 0, if that can be proved without integer arithmetic.

    It can if a point has φ = 0 or both labels, or if the points in `guess` (n,) are the corners
    of a simplex, and the origin's weight on each is above the bound on its rounding error.
    """
    members, weights = np.flatnonzero(guess), np.zeros(len(X))
    if not kernel.constant and len(zeros := np.flatnonzero(~X.any(axis=1))):
        weights[zeros[0]] = 1
        return weights
    if kernel.is_listed(X.shape[1]):
        phi = y[members] * kernel.features(X[members]).T
        phi = phi[phi.any(axis=1)]
        A = np.vstack([phi / np.abs(phi).max(axis=1, keepdims=True), np.ones(len(members))])
        with suppress(np.linalg.LinAlgError):  # A is singular, or not square
            inverse = np.linalg.inv(A)
            found, rounding = inverse[:, -1], 1e-15 * (len(A) + kernel.power)
            residual = np.abs(A @ found - np.eye(1, len(A), len(A) - 1)[0])
            error = np.abs(inverse) @ (residual + rounding * np.abs(A) @ np.abs(found))
            is_stable = (np.abs(inverse) @ np.abs(A).sum(axis=1)).max() * rounding < 0.1
            if is_stable and found.min() > 4 * error.max():
                weights[members] = found
                return weights
    return _contradictory_pair(X, y)


def _try_exactly(kernel: Kernel, X: Array, y: Array, guess: Array) -> HardMargin | None:
    """Solve in integers, if the work allows. In a large table, only look for p = 0 in `guess`."""
    members, d = np.flatnonzero(guess), X.shape[1]
    if len(members) > _MAX_EXACT_MEMBERS:
        return None
    with suppress(TooMuchWorkError):
        if kernel.is_listed(d, min(MAX_TERMS, _MAX_EXACT_ENTRIES // len(X))):
            return _solve_exactly(kernel, X, y, guess)
        if kernel.is_listed(d, _MAX_EXACT_ENTRIES // 10 // len(members)):
            some = _solve_exactly(kernel, X[members], y[members], guess[members])
            if not some.feasible:
                weights = np.bincount(members, some.weights, len(X))
                return HardMargin(kernel, X, y, False, weights, some.bounds)
    return None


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
