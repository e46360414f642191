"""The lasso by an active-set method, which ends at the minimum and gives exact zeros.

Once it is known which weights are not zero, and their signs, the minimum solves a linear system.
Each step adds a weight that the optimality conditions call for, or drops one that reaches zero.
"""

from collections.abc import Iterator

import numpy as np
from scipy.linalg import qr_delete
from scipy.linalg.blas import dtrsv

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.progress import checkpoint

from .least_squares import Reduced

MAX_KNOTS = 500  # of a path


class ActiveSet:
    """Minimises ‖Rw − z‖² + λ‖w‖₁. The active columns of R are independent, and equal to QT."""

    def __init__(self, problem: Reduced) -> None:
        self.problem = problem
        self.w = np.zeros(problem.R.shape[1])
        self.active: Array = np.empty(0, int)
        self.signs: Array = np.empty(0)
        self.Q: Array = np.empty((problem.rank, 0))
        self.T: Array = np.empty((0, 0))

    def _solve(self, vector: Array, *, transposed: bool = False) -> Array:
        return np.asarray(dtrsv(self.T, vector, trans=transposed)) if len(vector) else vector

    def _split(self, vector: Array) -> tuple[Array, Array]:
        """The coordinates of a vector along Q, and what is left of it."""
        along = self.Q.T @ vector
        along += self.Q.T @ (vector - self.Q @ along)
        if len(along) == len(vector):
            return along, np.zeros(len(vector))
        left = vector - self.Q @ along
        return along, left - self.Q @ (self.Q.T @ left)

    def _move(self, direction: Array) -> float:
        """Move the active weights until one is zero, and drop it. Returns how far they went."""
        toward_zero = np.flatnonzero(self.signs * direction < 0)
        distances = -self.w[self.active[toward_zero]] / direction[toward_zero]
        first, distance = toward_zero[distances.argmin()], float(distances.min())
        self.w[self.active] += distance * direction
        self.w[self.active[first]] = 0
        self.active, self.signs = np.delete(self.active, first), np.delete(self.signs, first)
        Q, T = qr_delete(self.Q, self.T, first, which="col", check_finite=False)
        self.Q, self.T = Q[:, : len(self.active)], np.asfortranarray(T[: len(self.active)])
        return distance

    def _add(self, j: int, sign: float) -> None:
        column = self.problem.R[:, j]
        along, left = self._split(column)
        if np.linalg.norm(left) <= 1e-14 * self.problem.lengths[j]:
            # It gives the same fit as some active columns for less penalty, so it replaces one.
            direction = -sign * self._solve(along)
            if not (self.signs * direction < 0).any():
                return
            self.w[j] = sign * self._move(direction)
            along, left = self._split(column)
        size, length = len(along), np.linalg.norm(left)
        T = np.zeros((size + 1, size + 1), order="F")
        T[:size, :size], T[:size, size], T[size, size] = self.T, along, length
        self.Q, self.T = np.column_stack([self.Q, left / length]), T
        self.active, self.signs = np.append(self.active, j), np.append(self.signs, sign)

    def _lines(self) -> tuple[Array, Array, Array, Array]:
        """While this set is active, its weights are a − λb and the residual is p + λq."""
        along, left = self._split(self.problem.z)
        pull = self._solve(self.signs / 2, transposed=True)
        return self._solve(along), self._solve(pull), left, self.Q @ pull

    def minimise(self, lam: float) -> Array:
        """The weights (d,) at a λ above 0, starting from those found last."""
        problem, tried = self.problem, set[tuple[int, frozenset[int]]]()
        for _ in range(100 * (len(self.w) + 10)):
            checkpoint()
            a, b, p, q = self._lines()
            target = a - lam * b
            if (self.signs * target < 0).any():
                self._move(target - self.w[self.active])
                continue
            self.w[self.active] = target
            slopes = 2 * (p + lam * q) @ problem.R
            size = lam * np.linalg.norm(q) + (np.sqrt(problem.total) if p.any() else 0)
            excess = np.abs(slopes) - lam * (1 + 1e-13) - 4e-15 * size * problem.lengths
            excess[self.active] = 0
            j = int(excess.argmax())
            # Every true step lowers J, so only rounding can lead back to a step already tried.
            step = j, frozenset(((self.active + 1) * self.signs).astype(int).tolist())
            if excess[j] <= 0 or step in tried:
                return self.w.copy()
            tried.add(step)
            self._add(j, np.sign(slopes[j]))
        raise InputError("The lasso did not settle. Standardise the features, or raise λ.")

    def next_knot(self, lam: float) -> tuple[float, Array]:
        """The next λ below this at which a weight enters or leaves, or 0; and the weights there."""
        a, b, p, q = self._lines()
        level, slope = 2 * p @ self.problem.R, 2 * q @ self.problem.R
        level[self.active] = 0
        with np.errstate(all="ignore"):
            knots = np.concatenate([a / b, level / (1 - slope), -level / (1 + slope)])
        knot = float(knots[(knots > 0) & (knots < lam)].max(initial=0))
        w = np.zeros(len(self.w))
        w[self.active] = a - knot * b
        return knot, w


def least_lam_for_zero(problem: Reduced) -> float:
    """The least λ at which every weight is zero."""
    return float(2 * np.abs(problem.z @ problem.R).max())


def knots(problem: Reduced) -> Iterator[tuple[float, Array]]:
    """Each λ at which the path bends, from the largest, with the weights there."""
    solver, top = ActiveSet(problem), least_lam_for_zero(problem)
    lam = top
    yield lam, solver.w.copy()
    for _ in range(MAX_KNOTS):
        if lam <= 1e-14 * top:
            return
        solver.minimise(lam := lam * (1 - 1e-7))
        lam, w = solver.next_knot(lam)
        yield lam, w


def free_directions(problem: Reduced, w: Array, lam: float) -> Array:
    """A basis (r, d) of the changes to w that keep the fit, among features tied for entry."""
    slopes = 2 * np.abs((problem.z - problem.R @ w) @ problem.R)
    tied = np.flatnonzero((slopes >= lam * (1 - 1e-7)) | (w != 0))
    if problem.rank == len(w) or len(tied) == np.count_nonzero(w):
        return np.empty((0, len(w)))
    among_tied = Reduced(problem.R[:, tied], problem.z, intercept=False).null_space()
    directions = np.zeros((len(among_tied), len(w)))
    directions[:, tied] = among_tied
    return directions
