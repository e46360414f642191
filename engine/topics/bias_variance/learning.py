"""Learning curves: training and test error as the training set grows."""

from collections.abc import Iterator

import numpy as np

from mlchalk.engine.core.arrays import Array

from . import decomposition
from .decomposition import Model
from .resampling import squared_errors
from .smoothers import smoother

_SIZES = 14


def sizes_up_to(most: int, degree: int) -> Array:
    """Sizes of the training set, from the least that fixes the polynomial if there are enough."""
    least = degree + 1 if most > degree + 2 else 1
    return np.unique(np.geomspace(least, most, _SIZES).round().astype(int))


def spread_rows(x: Array, size: int) -> Array:
    """That many rows, at even steps through the inputs in order."""
    places = np.linspace(0, len(x) - 1, size) if size > 1 else np.array([len(x) // 2])
    return np.asarray(np.argsort(x, kind="stable")[places.round().astype(int)])


def expected(
    model: Model, x: Array, sizes: Array, degree: int, basis: str
) -> Iterator[tuple[float, Array]]:
    """Yields the share done, and the expected test and training error (sizes so far, 2)."""
    nodes, rows = decomposition.nodes_across(x), []
    for size in sizes:
        some = x[spread_rows(x, size)]
        fit = smoother(some, degree, basis)
        errors = decomposition.errors_of(model, some, fit, nodes, fit.at(nodes))
        rows.append((errors.test, errors.training))
        yield len(rows) / len(sizes), np.array(rows)


def measured(
    x: Array, y: Array, folds: Array, sizes: Array, degree: int, basis: str
) -> Iterator[tuple[float, Array]]:
    """The same with no truth: each fold is predicted from that many of the other rows."""
    count, rows, scale = folds.max() + 1, np.empty((0, 2)), np.abs(y).max()
    for size in sizes:
        test = training = 0.0
        for number in range(count):
            out, others = folds == number, np.flatnonzero(folds != number)
            some = others[spread_rows(x[others], size)]
            fit = smoother(x[some], degree, basis)
            test += squared_errors(fit.predict(y[some], x[out]), y[out], scale).sum() / len(y)
            training += np.mean(fit.residuals(y[some]) ** 2) / count
            yield len(rows) / len(sizes), rows
        rows = np.vstack([rows, (test, training)])
    yield 1.0, rows
