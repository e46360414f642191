"""Known slips. Each overrides one step of the result."""

import numpy as np
from numpy.typing import ArrayLike

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.exercises import Slip

from .result import Result


class _TwoSigmaSquared(Result):
    def sigma2(self) -> float:
        return 2 * super().sigma2()


class _SigmaUnsquared(Result):
    def sigma2(self) -> float:
        return super().sigma2() / self.state.sigma


class _DistanceUnsquared(Result):
    def gaussian(self, x: ArrayLike, z: ArrayLike = (0, 0)) -> Array:
        return np.asarray(np.exp(-np.linalg.norm(np.subtract(x, z), axis=-1) / self.sigma2()))


class _HalfCrossTerm(Result):
    def cross_factor(self, z: ArrayLike) -> Array:
        return super().cross_factor(np.divide(z, 2))


class _NoFactorial(Result):
    def coefficients(self) -> Array:
        return np.where(super().coefficients() > 0, 1.0, 0.0)


class _NoConstantTerm(Result):
    def coefficients(self) -> Array:
        return np.append(0, super().coefficients()[1:])


class _OneTermShort(Result):
    def coefficients(self) -> Array:
        return np.append(super().coefficients()[:-1], 0)


class _NearestZero(Result):
    def smallest(self, eigenvalues: Array) -> float:
        return float(eigenvalues[np.abs(eigenvalues).argmin()])


class _Largest(Result):
    def smallest(self, eigenvalues: Array) -> float:
        return float(eigenvalues.max())


class _InputsForFeatures(Result):
    def phi(self, u: ArrayLike) -> Array:
        return np.asarray(u)


SLIPS = (
    Slip(
        "two-sigma-squared",
        _TwoSigmaSquared,
        "You divided by 2σ², as in the normal density. Here the Gaussian is exp(−‖x − z‖²/σ²).",
    ),
    Slip("sigma-unsquared", _SigmaUnsquared, "You divided by σ. The exponent has σ²."),
    Slip(
        "distance-unsquared",
        _DistanceUnsquared,
        "You used the length, as np.linalg.norm gives it. The exponent has its square.",
    ),
    Slip(
        "half-cross-term",
        _HalfCrossTerm,
        "Your third factor is exp(xᵀz/σ²). Multiplying out ‖x − z‖² gives −2xᵀz: keep the 2.",
    ),
    Slip(
        "factorial-left-out",
        _NoFactorial,
        "You added the powers without their factorials. Divide Kʲ by j!.",
    ),
    Slip(
        "constant-term-left-out", _NoConstantTerm, "You began at j = 1. The first term is K⁰ = 1."
    ),
    Slip(
        "one-term-short",
        _OneTermShort,
        "You stopped a term early, as range(i) does. Kᵢ runs up to and including Kⁱ/i!.",
    ),
    Slip(
        "eigenvalue-nearest-zero",
        _NearestZero,
        "That is the eigenvalue nearest zero. The smallest is the most negative: keep the signs.",
    ),
    Slip(
        "largest-eigenvalue",
        _Largest,
        "That is the largest eigenvalue. np.linalg.eigvalsh lists the smallest first.",
    ),
    Slip(
        "inputs-for-features",
        _InputsForFeatures,
        "You took inner products of the x. The kernel takes them of φ(x), which is z.",
    ),
)
