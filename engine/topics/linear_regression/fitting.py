"""The minimum of J for any penalty, and its path as λ changes."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from mlchalk.engine.core.arrays import Array, Pair

from . import lasso
from .least_squares import Reduced

MAX_CURVES = 24


def minimum(problem: Reduced, penalty: str, lam: float) -> Array:
    """The best θ (d + 1,), which is b and then w."""
    if penalty == "lasso" and lam:
        w = problem.without_roundoff(lasso.ActiveSet(problem).minimise(lam))
        if problem.needs_decimals:
            active = np.flatnonzero(w)
            exact = problem.solve_in_decimals(active, 0, lam / 2 * np.sign(w[active]))
            if (np.sign(exact[1:]) == np.sign(w)).all():
                return exact
        return problem.theta(w)
    lam, d = lam if penalty == "ridge" else 0, len(problem.x_mean)
    if problem.needs_decimals and (lam or problem.rank == d):
        return problem.solve_in_decimals(np.arange(d), lam, np.zeros(d))
    w = problem.ridge(lam)
    return problem.theta(w if lam else problem.without_roundoff(w))


class Path(NamedTuple):
    """Weights against λ, for the features that matter most."""

    lams: Array  # (k,), rising
    features: Array  # (c,), indices from 0, in rising order
    weights: Array  # (c, k)
    span: Pair  # the values of λ between which the weights change visibly


def _grid(span: Pair) -> Array:
    """Values of λ across the span, and a few more far beyond each end."""
    far = 10.0 ** np.arange(0.5, 12)
    return np.concatenate([span[0] / far[::-1], np.geomspace(*span, 90), span[1] * far])


def _largest(problem: Reduced, weights: Array) -> Array:
    """The features whose weights (k, d) do most to the fit, summed along the path."""
    sizes = np.abs(weights).sum(axis=0) * problem.lengths
    return np.sort(np.argsort(-sizes, kind="stable")[:MAX_CURVES])


def ridge_path(problem: Reduced) -> Iterator[tuple[float, Path]]:
    eigenvalues = problem.spectrum[0] ** 2 if problem.rank else np.ones(1)
    top = max(float(eigenvalues[0]), 1e-100)
    span = max(float(eigenvalues[-1]), 1e-30 * top) / 50, 50 * top
    weights = problem.ridge_path(lams := _grid(span))
    features = _largest(problem, weights)
    yield 1.0, Path(lams, features, weights[:, features].T, span)


def lasso_path(problem: Reduced) -> Iterator[tuple[float, Path]]:
    found = []
    for knot in lasso.knots(problem):
        found.append(knot)
        if len(found) % 25 == 0:
            yield (
                min(0.99, len(found) / min(lasso.MAX_KNOTS, 2 * problem.rank)),
                _joined(problem, found),
            )
    yield 1.0, _joined(problem, found)


def _joined(problem: Reduced, found: list[tuple[float, Array]]) -> Path:
    """Straight lines between the knots. The path is left blank below the last one found."""
    knots, weights = (np.array(each)[::-1] for each in zip(*found, strict=True))
    top = max(float(knots[-1]), 1e-100) if knots[-1] else 1.0
    bends = knots[knots > 1e-12 * top]
    span = min(top / 100, float(bends.min(initial=top)) / 3), 3 * top
    lams, features = np.union1d(_grid(span), bends), _largest(problem, weights)
    curves = [np.interp(lams, knots, weights[:, j], left=np.nan) for j in features]
    return Path(lams, features, np.array(curves), span)
