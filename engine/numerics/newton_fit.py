"""The maximum of a concave log-likelihood of scores η = Az, by a damped Newton's method.

With many columns, a step is found by conjugate gradients, which need no Hessian. The Hessian is
factorised only when they are slow, and that factor then speeds up the steps that follow.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.progress import checkpoint

from .design_matrix import Cholesky, gram

MAX_STEPS = 800
_MAX_HALVINGS = 120
_MAX_DIRECT_COLUMNS = 24
_LAST_STEP = 1e-8  # the relative change of every mean in a step after which the fit has converged
_LEFT_BY_A_STEP = 0.05  # the share of the gradient that conjugate gradients may leave


class Terms(NamedTuple):
    """What each point contributes to the log-likelihood, its gradient and its Hessian."""

    log_p: Array
    residual: Array  # y − a′(η)
    weight: Array  # a″(η)
    size: Array  # of the numbers whose difference is the residual, which sets its rounding

    def rounding(self, eta: Array) -> float:
        """How far rounding can move the sum of `log_p`."""
        return float(1e-13 * (np.abs(self.log_p).sum() + np.abs(eta) @ self.size / 100))


def bernoulli_terms(y: Array, eta: Array) -> Terms:
    """The terms for labels y of 0 and 1. They keep their digits however large η is."""
    sign = 2 * y - 1
    margin, small = sign * eta, np.exp(-np.abs(eta))
    miss = np.where(margin > 0, small, 1) / (1 + small)
    log_p = np.minimum(margin, 0) - np.log1p(small)
    return Terms(log_p, sign * miss, small / (1 + small) ** 2, miss)


class Climb(NamedTuple):
    """Where the method stopped."""

    z: Array
    eta: Array
    terms: Terms
    has_converged: bool


class _StepSolver:
    """Solves (AᵀWA + P)·step = gradient, where P is the diagonal curvature of a penalty."""

    def __init__(self, A: Array, curvature: Array, factor: Cholesky | None) -> None:
        self.A, self.curvature, self.factor = A, curvature, factor
        self.is_singular = False  # the last step left out directions that rounding has lost
        # Single precision halves the memory that each product reads, and a step need not be exact.
        self.rough = A.astype(np.float32) if A.shape[1] > _MAX_DIRECT_COLUMNS else None

    def step(self, weights: Array, gradient: Array) -> Array:
        self.is_singular = False
        if (step := self._by_conjugate_gradients(weights, gradient)) is not None:
            return step
        H = gram(self.A, weights)
        H.flat[:: len(H) + 1] += self.curvature
        self.factor = Cholesky.of(H)
        self.is_singular = self.factor is None
        return self.factor.solve(gradient) if self.factor else np.linalg.lstsq(H, gradient)[0]

    def _by_conjugate_gradients(self, weights: Array, gradient: Array) -> Array | None:
        """None if that takes longer than a factorisation would."""
        size, heaviest = np.abs(gradient).max(), weights.max()
        if self.rough is None or not (size > 0 and heaviest > 0):
            return None
        diagonal = weights.sum() + self.curvature
        precondition = self.factor.solve if self.factor else lambda v: v / diagonal
        shares = np.maximum(weights / heaviest, 1e-20).astype(np.float32)
        step, left = np.zeros(len(gradient)), gradient / size
        direction = precondition(left)
        first = norm2 = left @ direction
        for _ in range(10 + len(gradient) // 16):
            checkpoint()
            length = np.abs(direction).max()
            scores = self.rough @ (direction / length).astype(np.float32)
            product = ((shares * scores) @ self.rough).astype(float) * (heaviest * length)
            product += self.curvature * direction
            share = norm2 / (direction @ product)
            step, left = step + share * direction, left - share * product
            before, norm2 = norm2, left @ (preconditioned := precondition(left))
            if norm2 <= _LEFT_BY_A_STEP**2 * first:
                return np.asarray(size * step)
            direction = preconditioned + norm2 / before * direction
        return None


@np.errstate(all="ignore")
def maximise(
    A: Array,
    terms_at: Callable[[Array], Terms],
    start: Array,
    *,
    penalty: Array | None = None,
    factor: Cholesky | None = None,
    should_stop: Callable[[Array], bool] = lambda eta: False,
) -> Climb:
    """Maximise Σ log p − Σ penalty·z² over z (p,), from a `start` at which it is defined.

    factor: of AᵀA, if that is known.
    should_stop: whether these scores show that there is no need to go on.
    """
    penalty = np.zeros(len(start)) if penalty is None else penalty
    solver, z, eta = _StepSolver(A, 2 * penalty, factor), start, A @ start
    terms = terms_at(eta)
    for _ in range(MAX_STEPS):
        checkpoint()
        value, rounding = terms.log_p.sum() - penalty @ z**2, terms.rounding(eta)
        gradient = terms.residual @ A - 2 * penalty * z
        if should_stop(eta) or not np.isfinite([value, gradient.sum(), terms.weight.sum()]).all():
            break
        step = solver.step(terms.weight, gradient)
        change = A @ step
        reach = terms.size + terms.weight * np.abs(eta).max()
        is_last = (terms.weight * np.abs(change) <= _LAST_STEP * reach).all() or (
            abs(gradient @ step) <= 1e-8 * rounding
        )
        for halvings in range(_MAX_HALVINGS):
            size = 0.5**halvings
            reached = terms_at(eta + size * change)
            if reached.log_p.sum() - penalty @ (z + size * step) ** 2 >= value - rounding:
                break
        else:
            return Climb(z, eta, terms, bool(is_last) and not solver.is_singular)
        z, eta, terms = z + size * step, eta + size * change, reached
        if is_last:
            return Climb(z, eta, terms, not solver.is_singular)
    return Climb(z, eta, terms, False)
