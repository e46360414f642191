"""The matrix [1 X] of a linear model, in coordinates in which a solver keeps its digits.

Each feature is centred and scaled. If the columns are still nearly dependent, they are replaced
by an orthogonal basis of their span. Either way the scores are η = Az, where z stands for θ.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.progress import checkpoint

RANK_TOLERANCE = 1e-12  # a singular value below this share of the largest is rounding error
_BLOCK_ENTRIES = 1_000_000


def gram(A: Array, weights: Array | None = None) -> Array:
    """AᵀWA (p, p), for A (n, p) and the diagonal (n,) of W. It can be cancelled between blocks."""
    total, height = np.zeros((A.shape[1],) * 2), max(1, _BLOCK_ENTRIES // A.shape[1])
    for start in range(0, len(A), height):
        checkpoint()
        block = A[start : start + height]
        if weights is not None and (own := weights[start : start + height]).min() < 0:
            total += (block.T * own) @ block
        else:  # a product of a matrix with itself takes half the time
            block = block if weights is None else block * np.sqrt(own)[:, None]
            total += block.T @ block
    return total


class Cholesky(NamedTuple):
    """The triangular factor of a positive definite matrix."""

    upper: Array

    @classmethod
    def of(cls, M: Array) -> Self | None:
        """None if M is not positive definite."""
        from scipy.linalg.lapack import dpotrf

        upper, failure = dpotrf(M.T, clean=False)
        return None if failure or not np.isfinite(upper.diagonal()).all() else cls(upper)

    @classmethod
    def if_well_conditioned(cls, M: Array, least_share: float = 1e-9) -> Self | None:
        """None unless every eigenvalue of M is above this share of its largest entry."""
        factor = cls.of(M)
        is_sound = factor and factor.least_eigenvalue() > least_share * M.diagonal().max()
        return factor if is_sound else None

    def least_eigenvalue(self) -> float:
        """LAPACK's estimate of 1/‖M⁻¹‖₁, which is no more than the least eigenvalue."""
        from scipy.linalg.lapack import dpocon

        return float(dpocon(self.upper, 1.0)[0])

    def solve(self, b: Array) -> Array:
        from scipy.linalg.blas import dtrsv

        return np.asarray(dtrsv(self.upper, dtrsv(self.upper, b, trans=1)))


def split_svd(A: Array, tolerance: float = RANK_TOLERANCE) -> tuple[Array, Array, Array, Array]:
    """U (n, r), S (r,) and V (p, r) with A = USVᵀ, and a basis (p, p − r) of A's null space."""
    U, S, VT = np.linalg.svd(A, full_matrices=len(A) < A.shape[1])
    rank = int((tolerance * S.max(initial=0) < S).sum())
    return U[:, :rank], S[:rank], VT[:rank].T, VT[rank:].T


def gram_factor(A: Array) -> Cholesky | None:
    """The factor of AᵀA, if the columns are clearly independent, as few digits often show."""
    is_wide = A.shape[1] > 100
    rough = Cholesky.if_well_conditioned(gram(A.astype(np.float32)), 1e-3) if is_wide else None
    return rough or Cholesky.if_well_conditioned(gram(A))


@dataclass(frozen=True, eq=False)
class Design:
    """θ (d + 1,) has the intercept first. Every column of A has the length √n, or is 0."""

    A: Array  # (n, r)
    centre: Array  # (d,)
    spread: Array  # (d,)
    ridge: Array  # (d + 1, k), orthonormal directions in which θ can move and change no η
    rotation: tuple[Array, Array] | None = None  # V (d + 1, r) and S/√n (r,), for a new basis
    factor: Cholesky | None = None  # of AᵀA, to a few digits

    @classmethod
    def standardised(cls, X: Array) -> Self:
        """With a column for each feature of X (n, d). This suits a penalty, which ends any tie."""
        A = np.empty((len(X), X.shape[1] + 1))
        A[:, 0], features = 1, A[:, 1:]
        np.subtract(X, X[0], out=features)  # so that a constant feature becomes exactly 0
        shift = np.ones(len(X)) @ features / len(X)
        features -= shift
        spread = np.sqrt(np.einsum("ij,ij->j", features, features) / len(X))
        spread[spread == 0] = 1
        features *= 1 / spread
        return cls(A, X[0] + shift, spread, np.empty((A.shape[1], 0)))

    @classmethod
    def independent(cls, X: Array) -> Self:
        """With linearly independent columns, so that each η has one z."""
        design, (n, d) = cls.standardised(X), X.shape
        if n > d and (factor := gram_factor(design.A)):
            return replace(design, factor=factor)
        # Centring cannot restore the digits that a large offset has cost a feature.
        offsets = np.abs(design.centre / design.spread)[design.A[:, 1:].any(axis=0)]
        tolerance = np.clip(1e-15 * offsets.max(initial=0), RANK_TOLERANCE, 1e-6)
        U, S, V, null = split_svd(design.A, tolerance)
        ridge = design._unscaled(np.where(np.abs(null) > 1e-13, null, 0))
        return replace(
            design, A=U * np.sqrt(n), ridge=np.linalg.qr(ridge)[0], rotation=(V, S / np.sqrt(n))
        )

    @cached_property
    def is_ridge(self) -> bool:
        return bool(self.ridge.shape[1])

    def _unscaled(self, standard: Array) -> Array:
        """θ from the weights of the standardised features, for a vector or for each column."""
        slopes = (standard[1:].T / self.spread).T
        return np.concatenate([standard[:1] - self.centre @ slopes, slopes])

    def theta(self, z: Array) -> Array:
        """The shortest θ whose scores are Az."""
        theta = self._unscaled(self.rotation[0] @ (z / self.rotation[1]) if self.rotation else z)
        return np.asarray(theta - self.ridge @ (theta @ self.ridge))

    def coordinates(self, theta: Array) -> Array:
        """The z with the same scores as θ."""
        standard = np.append(theta[0] + self.centre @ theta[1:], theta[1:] * self.spread)
        return standard @ self.rotation[0] * self.rotation[1] if self.rotation else standard
