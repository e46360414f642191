"""What can be measured with no truth: the bootstrap, and error on held-out folds."""

from collections.abc import Iterator

import numpy as np

from mlchalk.engine.core.arrays import Array, zero_roundoff

from .smoothers import Smoother, for_each_degree, smoother

_MAX_CONDITION = 1e7


def bootstrap_counts(n: int, sets: int, seed: int) -> Array:
    """How often each of n rows is in each bootstrap sample (sets, n)."""
    rows = np.random.default_rng([seed, 2]).integers(n, size=(sets, n))
    return np.array([np.bincount(each, minlength=n) for each in rows])


def reweighted_fits(fit: Smoother, values: Array, y: Array, counts: Array) -> Array:
    """The curves (sets, m) of all the samples at once, in the basis `values` (m, r) of the fit.

    A sample that lacks the points to fix that basis accurately has a row of NaN.
    """
    grams = np.array([(fit.Q.T * each) @ fit.Q for each in counts])
    eigenvalues = np.linalg.eigvalsh(grams)
    is_sound = eigenvalues[:, -1] < _MAX_CONDITION * eigenvalues[:, 0]
    curves = np.full((len(counts), len(values)), np.nan)
    sums = (counts[is_sound] * y) @ fit.Q
    curves[is_sound] = np.linalg.solve(grams[is_sound], sums[..., None])[..., 0] @ values.T
    return curves


def refitted(
    curves: Array, x: Array, y: Array, counts: Array, degree: int, basis: str, z: Array
) -> Iterator[tuple[float, Array]]:
    """Fill in each row of NaN in `curves` by fitting its sample on its own."""
    missing = np.flatnonzero(np.isnan(curves[:, 0]))
    for done, index in enumerate(missing, 1):
        rows, curves = np.repeat(np.arange(len(x)), counts[index]), curves.copy()
        curves[index] = smoother(x[rows], degree, basis).predict(y[rows], z)
        yield done / len(missing), curves
    yield 1.0, curves


def squared_errors(predicted: Array, y: Array, size: float) -> Array:
    """With 0 where a prediction differs only by rounding in numbers of this `size`."""
    with np.errstate(all="ignore"):
        return zero_roundoff(predicted - y, size) ** 2


def held_out_squares(x: Array, y: Array, folds: Array, degree: int, basis: str) -> Array:
    """The squared error (n,) of each example under the fit that leaves out its fold."""
    predicted = np.empty(len(y))
    for number in np.unique(folds):
        out = folds == number
        predicted[out] = smoother(x[~out], degree, basis).predict(y[~out], x[out])
    return squared_errors(predicted, y, np.abs(y).max())


def by_degree(
    x: Array, y: Array, folds: Array, highest: int, basis: str
) -> Iterator[tuple[float, Array | None]]:
    """Yields None until it has the cross-validation and the training error (degrees, 2)."""
    errors, count, size = np.zeros((highest + 1, 2)), folds.max() + 1, np.abs(y).max()
    for number in range(count):
        out = folds == number
        for degree, (fit, values) in enumerate(for_each_degree(x[~out], highest, basis, x[out])):
            with np.errstate(all="ignore"):
                predicted = values @ (y[~out] @ fit.Q)
            errors[degree, 0] += squared_errors(predicted, y[out], size).sum() / len(y)
            yield number / count, None
    for degree, (fit, _) in enumerate(
        for_each_degree(x, min(highest, len(np.unique(x)) - 1), basis, x[:1])
    ):
        errors[degree:, 1] = np.mean(fit.residuals(y) ** 2)
    yield 1.0, errors
