"""The steps of `algorithm`, arranged for speed, and with a collapse found and reported.

The examples are the columns of XT (d, n), and responsibilities are (k, n), so that numpy's inner
loops run along the n examples. Several components are handled at once where memory allows.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.progress import checkpoint

_BLOCK_ENTRIES = 60_000  # few enough for the processor's cache
_MIN_EXAMPLES = 500  # in a block, so that products of matrices stay efficient
_MIN_LOG = -700.0  # below this, exp gives subnormal numbers, which are slow


class Mixture(NamedTuple):
    mixing: Array  # (k,)
    means: Array  # (k, d)
    spreads: Array  # the covariances (k, d, d), or only their diagonals (k, d)

    def variances(self) -> Array:
        """The diagonals (k, d) of the covariances."""
        return self.spreads if self.spreads.ndim == 2 else self.spreads.diagonal(0, 1, 2)

    def covariance(self, j: int, features: tuple[int, ...]) -> Array:
        """Component j's covariance matrix of these features alone."""
        spread = self.spreads[j]
        return (
            np.diag(spread[list(features)])
            if spread.ndim == 1
            else spread[np.ix_(features, features)]
        )


def _blocks(k: int, XT: Array) -> Iterator[tuple[slice, slice]]:
    """Pairs of some components and some examples, which together cover all of both."""
    (d, n), size = XT.shape, max(1, _BLOCK_ENTRIES // XT.size)
    length = max(_MIN_EXAMPLES, _BLOCK_ENTRIES // d)
    for first_example in range(0, n, length):
        checkpoint()
        for first in range(0, k, size):
            yield slice(first, first + size), slice(first_example, first_example + length)


def _can_multiply_out(offsets: Array, variances: Array) -> bool:
    """Whether (z − m)² = z² − 2mz + m² loses under four digits. It shares z² among components."""
    return bool((offsets**2 < 1e4 * variances).all())


def log_joint(XT: Array, mixture: Mixture) -> Array:
    """log πⱼ + log N(xᵢ; μⱼ, Σⱼ), as an array (k, n)."""
    mixing, means, spreads = mixture
    is_full, joint = spreads.ndim == 3, np.empty((len(mixing), XT.shape[1]))
    roots = np.linalg.cholesky(spreads) if is_full else np.sqrt(spreads)
    whiteners = np.linalg.inv(roots) if is_full else roots
    centre = means.mean(axis=0)
    if not is_full and _can_multiply_out(offsets := means - centre, spreads):
        for _, examples in _blocks(1, XT):
            z = XT[:, examples] - centre[:, None]
            joint[:, examples] = -2 * offsets / spreads @ z + 1 / spreads @ np.square(z, out=z)
        joint += (offsets**2 / spreads).sum(axis=1, keepdims=True)
    else:
        for block, examples in _blocks(len(mixing), XT):
            z = XT[:, examples] - means[block, :, None]
            z = whiteners[block] @ z if is_full else z / roots[block, :, None]
            np.einsum("kdn,kdn->kn", z, z, out=joint[block, examples])
    log_roots = np.log(roots.diagonal(0, 1, 2) if is_full else roots).sum(axis=1)
    joint *= -0.5
    joint += (np.log(mixing) - log_roots - len(XT) * np.log(2 * np.pi) / 2)[:, None]
    return joint


def normalised(joint: Array) -> tuple[Array, float]:
    """The responsibilities (k, n) and the log-likelihood, from `log_joint`."""
    largest = joint.max(axis=0)
    R = joint - largest
    if R.min() < _MIN_LOG:
        is_kept = R > _MIN_LOG
        np.multiply(np.exp(np.maximum(R, _MIN_LOG, out=R), out=R), is_kept, out=R)
    else:
        np.exp(R, out=R)
    totals = R.sum(axis=0)
    R /= totals
    return R, float(largest.sum() + np.log(totals).sum())


def scatter(XT: Array, weights: Array, means: Array, *, is_full: bool) -> Array:
    """The weighted sums of (x − μⱼ)(x − μⱼ)ᵀ (k, d, d), or only their diagonals (k, d)."""
    found = np.zeros((*means.shape, len(XT)) if is_full else means.shape)
    if not is_full:
        offsets = means - (centre := means.mean(axis=0))
        for _, examples in _blocks(1, XT):
            z, w = XT[:, examples] - centre[:, None], weights[:, examples]
            found += -2 * offsets * (w @ z.T) + w @ np.square(z, out=z).T
        found += offsets**2 * weights.sum(axis=1, keepdims=True)
        if _can_multiply_out(offsets, found):
            return found
        found[:] = 0
    for block, examples in _blocks(len(means), XT):
        z, w = XT[:, examples] - means[block, :, None], weights[block, examples]
        if is_full:
            z *= np.sqrt(w)[:, None]
            found[block] += z @ z.mT
        else:
            found[block] += (np.square(z, out=z) @ w[:, :, None])[..., 0]
    return found


def singular_components(mixture: Mixture, floors: Array) -> list[int]:
    """Those with a variance at or under `floors` (d,), or a feature that the others determine."""
    variances = mixture.variances()
    is_singular = (variances <= floors).any(axis=1)
    if mixture.spreads.ndim == 3 and variances.shape[1] > 1:
        scales = np.sqrt(np.where(variances > floors, variances, 1))
        correlations = mixture.spreads / scales[:, None] / scales[:, :, None]
        is_singular |= np.linalg.eigvalsh(correlations)[:, 0] <= 1e-13 * len(floors)
    found: list[int] = np.flatnonzero(is_singular).tolist()
    return found


def along_line(first: Mixture, second: Mixture, places: Array) -> Mixture:
    """The components of the mixtures at `places` on a path from `first` (0) to `second` (1).

    Shares and deviations change by a constant factor along it, so it stays valid past both ends.
    """

    def line(start: Array, end: Array) -> Array:
        return np.asarray(start + np.multiply.outer(places, end - start))

    mixing = np.exp(line(np.log(first.mixing), np.log(second.mixing)))
    mixing /= mixing.sum(axis=1, keepdims=True)
    if first.spreads.ndim == 2:
        spreads = np.exp(line(np.log(first.spreads), np.log(second.spreads)))
    else:
        ends = np.linalg.cholesky([first.spreads, second.spreads])
        sizes = ends.diagonal(0, 2, 3)[:, :, None]
        roots = line(*(ends / sizes)) * np.exp(line(*np.log(sizes)))
        spreads = roots @ roots.mT
    return Mixture(*map(np.concatenate, (mixing, line(first.means, second.means), spreads)))
