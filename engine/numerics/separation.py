"""Whether a concave log-likelihood of scores η = Az has a maximum, decided from the data.

Each point has a sign s. It is +1 if a higher η always makes the point likelier, −1 if a lower one
does, and 0 if the point has a best η. There is no maximum exactly when some direction moves at
least one η the way of its sign, and moves no η in any other way.

The answer never rests on a solver's failure to converge. Either such a direction is found, or
weights are found with which the points' pulls cancel, and these show that there can be none.
"""

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.errors import InputError

from .design_matrix import Cholesky, Design, gram, gram_factor, split_svd
from .newton_fit import Climb, bernoulli_terms, maximise

_MIN_PULL = 1e-8  # as a share of the largest residual: a smaller one is too rough to use
_MIN_MARGIN = 1e-9  # as a share of the largest: a smaller one may be rounding error
_MAX_SECONDS = 60


def separates(margins: Array) -> bool:
    """Whether every margin sη is positive, by more than rounding error."""
    return bool(margins.min() > _MIN_MARGIN * margins.max())


def _least_squares(A: Array, weights: Array, target: Array) -> tuple[Array, Array]:
    """The values (n,) of the weighted fit to `target`, and a basis (p, k) of A's null space."""
    if len(A) >= A.shape[1] and (factor := Cholesky.if_well_conditioned(gram(A, weights))):
        return A @ factor.solve((weights * target) @ A), np.empty((A.shape[1], 0))
    roots = np.sqrt(weights)
    U, _, _, null = split_svd(A * roots[:, None])
    return U @ ((roots * target) @ U) / roots, null


def _free_directions(A: Array, signs: Array, climb: Climb | None) -> Array:
    """A basis (p, k) of the directions that remain, once some points are shown not to move.

    A point of sign 0 cannot move. Nor can the points of a set in which weights u, each of its
    point's sign, give Σ uᵢaᵢ = 0. The residuals at the end of a climb nearly do so, and they
    are corrected by least squares until they do so exactly.
    """
    if climb is not None:
        pulls = np.abs(climb.terms.residual)
        held = pulls > _MIN_PULL * pulls.max()
        fitted, null = _least_squares(A if held.all() else A[held], pulls[held], signs[held])
        if (signs[held] * fitted < 0.5).all():  # then u = pull·(s − fitted) has the sign s
            return null
    held = signs == 0
    if not held.any():
        return np.eye(A.shape[1])
    return np.empty((A.shape[1], 0)) if gram_factor(A[held]) else split_svd(A[held])[3]


def _most_that_can_rise(C: Array) -> Array:
    """Which entries (m,) of Cv can be positive while none is negative, by linear programming."""
    from scipy.optimize import linprog
    from scipy.sparse import eye_array, hstack

    m, k = C.shape
    found = linprog(
        np.append(np.zeros(k), -np.ones(m)),
        A_ub=hstack([-C, eye_array(m)]),
        b_ub=np.zeros(m),
        bounds=[(None, None)] * k + [(0, 1)] * m,
        options={"time_limit": _MAX_SECONDS},
    )
    if not found.success:
        raise InputError(
            "The data is so nearly separable that it cannot be decided whether a best fit exists. "
            "Use fewer features."
        )
    return np.asarray(found.x[k:] > 0.5)


def escaping_points(A: Array, signs: Array, climb: Climb | None = None) -> Array:
    """Which points (n,) can be made likelier without end. With none, there is a maximum.

    climb: the end of a search for the maximum, if every sign is ±1. It only saves work.
    """
    if not signs.any() or (climb is not None and separates(signs * climb.eta)):
        return np.asarray(signs != 0)
    free = _free_directions(A, signs, climb)
    moves = signs[:, None] * (A @ free)
    lengths = np.linalg.norm(moves, axis=1)
    escapes = lengths > _MIN_MARGIN * np.sqrt(A.shape[1])
    if escapes.any():
        C = moves[escapes] / lengths[escapes, None]
        if not separates(C @ (C.sum(axis=0) if climb is None else climb.z @ free)):
            escapes[escapes] = _most_that_can_rise(C)
    return np.asarray(escapes)


def fit_bernoulli(design: Design, y: Array) -> tuple[Climb, Array]:
    """Fit labels y (n,) of 0 and 1 with no penalty. Also give the points that escape."""
    signs = 2 * y - 1
    climb = maximise(
        design.A,
        lambda eta: bernoulli_terms(y, eta),
        np.zeros(design.A.shape[1]),
        factor=design.factor,
        should_stop=lambda eta: separates(signs * eta),
    )
    if design.factor:
        # The least change of the residuals that cancels their pull is too small to turn any sign.
        pull = np.linalg.norm(climb.terms.residual @ design.A) + 1e-13 * len(y)
        if pull / np.sqrt(design.factor.least_eigenvalue()) < 0.1 * climb.terms.size.min():
            return climb, np.zeros(len(y), bool)
    return climb, escaping_points(design.A, signs, climb)
