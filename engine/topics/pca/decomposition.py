"""The eigenvalues and eigenvectors of a covariance matrix, with the small ones right too.

Forming S squares the data, so its eigenvalues are lost below 10⁻¹⁶ of the largest. Where that could
matter, they come from the singular values of the centred data, which reach down to 10⁻²⁸.
"""

from typing import Any, NamedTuple

import numpy as np

from mlchalk.engine.core.arrays import Array, flatten
from mlchalk.engine.core.comparison import Comparison, Typed

from . import algorithm

_TRUSTED = 1e-8  # an eigenvalue of S above this share of the largest has eight right digits
_EQUAL = 1e-9  # two variances that are this close, as a share of the larger, are equal
_BLOCK_ENTRIES = 50_000


class Spectrum(NamedTuple):
    variances: Array  # (d,), largest first
    directions: Array  # (d, d), one in each row

    def equal_to(self, index: int) -> Array:
        """The indices of the components that have the same variance as this one."""
        return np.flatnonzero(np.isclose(self.variances, self.variances[index], _EQUAL, 0))


def exact_mean(X: Array) -> Array:
    """The mean (d,) of X (n, d). That of a constant column is its value, with no rounding."""
    total = sum(np.ones(len(block)) @ (block - X[0]) for block in _blocks(X, 1))
    return np.asarray(X[0] + total / len(X))


def covariance(X: Array, mu: Array) -> Array:
    """`algorithm.covariance`, without a centred copy of the whole of X (n, d)."""
    blocks = _blocks(X, 4 * X.shape[1])
    return np.asarray(sum(algorithm.covariance(b, mu) * (len(b) / len(X)) for b in blocks))


def _blocks(X: Array, least: int) -> list[Array]:
    """X in blocks of at least so many rows, which fit in the processor's cache if that allows."""
    size = max(least, _BLOCK_ENTRIES // X.shape[1])
    return [X[start : start + size] for start in range(0, len(X), size)]


def decompose(X: Array, mu: Array, S: Array) -> Spectrum:
    """A column that never leaves `mu` has variance 0, and its own axis as its direction."""
    varies = np.diag(S) > 0
    n, m = len(X), int(varies.sum())
    variances, directions = np.zeros(len(S)), np.zeros_like(S)
    directions[np.arange(m, len(S)), ~varies] = 1
    if not m:
        return Spectrum(variances, directions)
    found = algorithm.principal_directions(S[np.ix_(varies, varies)]) if n > m else None
    if found is None or found[0][-1] < _TRUSTED * found[0][0]:
        centred = (X - mu)[:, varies]
        _, sizes, rows = np.linalg.svd(np.linalg.qr(centred, mode="r"))
        # Subtracting the mean leaves rounding error in proportion to the mean itself.
        noise = 1e-14 * sizes[0] + 1e-15 * np.sqrt(n) * np.abs(rows[: len(sizes)]) @ abs(mu[varies])
        found = np.where(sizes > noise, sizes**2 / n, 0), rows
    variances[: len(found[0])], directions[:m, varies] = found
    order = np.argsort(-variances, kind="stable")
    return Spectrum(variances[order], algorithm.with_usual_signs(directions[order]))


def nearest_directions(spectrum: Spectrum, rows: Array) -> Array:
    """The right first k directions that are nearest to `rows` (k, d).

    Each may have either sign. Among equal variances, any orthonormal basis is right.
    """
    found = np.zeros((0, rows.shape[1]))
    for index, row in enumerate(rows):
        space = spectrum.directions[spectrum.equal_to(index)]
        options = np.vstack([row @ space.T @ space, space[: index + 1]])
        options -= options @ found.T @ found
        lengths = np.linalg.norm(options, axis=1)
        best = 0 if lengths[0] > 1e-6 else lengths.argmax()
        found = np.vstack([found, options[best] / lengths[best]])
    return found


def _finite(typed: Typed) -> Array:
    numbers = np.array([0 if isinstance(entry, str) else entry for entry in typed], dtype=float)
    return np.where(np.abs(numbers) < 1e100, numbers, 0)


class AnyEigenbasis(Comparison):
    """Each direction may have either sign, and equal variances allow any basis of their space."""

    def nearest(self, result: Any, right: Any, typed: Typed) -> list[Any]:
        rows = _finite(typed).reshape(np.shape(right))
        return flatten(nearest_directions(result.spectrum, rows))


class EachUpToSign(Comparison):
    """Each score changes sign with its direction, and equal variances let their scores turn."""

    def nearest(self, result: Any, right: Any, typed: Typed) -> list[Any]:
        numbers, scores = _finite(typed), np.array(right, dtype=float)
        for index in range(len(scores)):
            group = result.spectrum.equal_to(index)
            if group[-1] < len(scores) and (length := np.linalg.norm(numbers[group])):
                scores[group] = numbers[group] * np.linalg.norm(scores[group]) / length
            elif numbers[index] * scores[index] < 0:
                scores[index] *= -1
        return flatten(scores)
