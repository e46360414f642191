"""The minimum of the loss, by Newton's method, or the reason why there is none."""

from collections.abc import Iterator
from functools import partial
from typing import Literal, NamedTuple

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.errors import InputError
from mlchalk.engine.numerics.design_matrix import Design
from mlchalk.engine.numerics.newton_fit import bernoulli_terms, maximise
from mlchalk.engine.numerics.separation import fit_bernoulli

SWEPT_LAMS = np.logspace(2, -4, 25)


class Optimum(NamedTuple):
    """`separated` and `touching` have no minimum. `unknown` is a limit of the arithmetic."""

    kind: Literal["unique", "ridge", "separated", "touching", "unknown"]
    theta: Array | None = None  # (d + 1,), with the bias last; on a ridge, the shortest
    loss: float | None = None
    on_boundary: int = 0  # how many points a boundary that separates the others passes through


def unpenalised(design: Design, y: Array) -> Optimum:
    """`design` must have independent columns."""
    try:
        climb, escapes = fit_bernoulli(design, y)
    except InputError:
        return Optimum("unknown")
    if escapes.any():
        staying = int((~escapes).sum())
        return Optimum("touching" if staying else "separated", on_boundary=staying)
    if not climb.has_converged:
        return Optimum("unknown")
    theta, loss = np.roll(design.theta(climb.z), -1), -float(climb.terms.log_p.sum())
    return Optimum("ridge" if design.is_ridge else "unique", theta, loss)


def penalised(design: Design, y: Array, lam: float, near: Array | None = None) -> Optimum:
    """With both classes and λ > 0 there is one minimum. The search starts from `near`, or 0."""
    penalty = np.append(0, lam / design.spread**2)
    start = 0 * penalty if near is None else design.coordinates(np.roll(near, 1))
    climb = maximise(design.A, partial(bernoulli_terms, y), start, penalty=penalty)
    if not climb.has_converged:
        return Optimum("unknown")
    loss = float(penalty @ climb.z**2 - climb.terms.log_p.sum())
    return Optimum("unique", np.roll(design.theta(climb.z), -1), loss)


def mean_cross_entropy(X: Array, y: Array, theta: Array | None) -> float:
    """It is NaN if there are no points, or there is no θ."""
    if theta is None or not len(y):
        return np.nan
    return -float(bernoulli_terms(y, X @ theta).log_p.mean())


def sweep(design: Design, *sets: tuple[Array, Array]) -> Iterator[tuple[float, Array]]:
    """For each of `SWEPT_LAMS` so far, a row of the optimum's mean cross-entropy on each set.

    The first set is the training set.
    """
    rows, theta = [], None
    for lam in SWEPT_LAMS:
        theta = penalised(design, sets[0][1], lam, theta).theta
        rows.append([mean_cross_entropy(X, y, theta) for X, y in sets])
        yield len(rows) / len(SWEPT_LAMS), np.array(rows)
