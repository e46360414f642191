"""What logistic regression gives only on a table of numbers: the optimum, and its pictures."""

from typing import Any

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.comparison import YesOrNo
from mlchalk.engine.core.progress import Experiment
from mlchalk.engine.core.results import output, part
from mlchalk.engine.numerics.design_matrix import Design
from mlchalk.engine.numerics.solution_set import AnySolution

from . import optimum
from .algorithm import sigmoid
from .optimum import Optimum
from .runs import Runs, confusion
from .state import State, has_numbers, shows_surface
from .surface import Surface


def _shows_penalty(state: State) -> bool:
    return state.picture == "penalty"


def _ridge(result: Any) -> Array:
    """The directions (r, d + 1), with the bias first, in which the optimum can move."""
    is_ridge = result.optimum.kind == "ridge"
    return np.asarray(result.independent_design.ridge.T if is_ridge else np.empty((0, 1)))


_ANY_WEIGHTS = AnySolution(lambda result: _ridge(result)[:, 1:])
_ANY_BIAS = AnySolution(lambda result: _ridge(result)[:, :1].round(9))


class OnNumbers(Runs):
    """Each output is None while the data is emails."""

    @output("Weights w at the end", when=has_numbers)
    def w(self) -> Array | None:
        return self.run.theta[:-1] if has_numbers(self.state) else None

    @output("P(y = 1) at the probe", when=has_numbers)
    def probe_probability(self) -> float | None:
        if not has_numbers(self.state) or self.overflow_step:
            return None
        return float(sigmoid(self.probe_score(self.run.theta)))

    def probe_score(self, theta: Array) -> Array:
        with np.errstate(all="ignore"):
            return np.asarray(self.expanded(np.array([self.state.probe]))[0] @ theta)

    # The optimum.

    @part.when(lambda state: has_numbers(state) and state.lam > 0)
    def design(self) -> Design:
        return Design.standardised(self.dense_features[:, :-1])

    @part.when(lambda state: has_numbers(state) and state.lam == 0)
    def independent_design(self) -> Design:
        return Design.independent(self.dense_features[:, :-1])

    def minimised_lam(self) -> float:
        """The λ of the loss at whose minimum the updates stand still."""
        return self.state.lam

    def find_optimum(self, y: Array, lam: float) -> Optimum:
        if lam:
            return optimum.penalised(self.design, y, lam)
        found = optimum.unpenalised(self.independent_design, y)
        return Optimum("unknown") if found.kind != "separated" and self._has_lost_rank() else found

    def _has_lost_rank(self) -> bool:
        """Whether rounding alone makes the powers of a feature, such as a year, look dependent."""
        if self.state.degree == 1 or not self.independent_design.is_ridge:
            return False
        centred = self.polynomial.with_ones(self.state.dataset.standardised().X)[:, :-1]
        return bool(Design.independent(centred).A.shape[1] > self.independent_design.A.shape[1])

    @part.when(has_numbers)
    def optimum(self) -> Optimum:
        if not has_numbers(self.state):
            return Optimum("unknown")
        return self.find_optimum(self.labels_of(self.state.dataset), self.minimised_lam())

    @output("The loss has a minimum", when=has_numbers, compare=YesOrNo(("minimum", "exists")))
    def has_optimum(self) -> bool | None:
        if self.optimum.kind == "unknown":
            return True if has_numbers(self.state) and self.state.lam else None
        return self.optimum.theta is not None

    @output("w at the optimum", when=has_numbers, compare=_ANY_WEIGHTS)
    def best_w(self) -> Array | None:
        return None if self.optimum.theta is None else self.optimum.theta[:-1]

    @output("b at the optimum", when=has_numbers, compare=_ANY_BIAS)
    def best_b(self) -> float | None:
        return None if self.optimum.theta is None else float(self.optimum.theta[-1])

    @output("Training loss at the optimum", when=has_numbers)
    def best_objective(self) -> float | None:
        return self.optimum.loss

    @output("Test errors at the optimum", when=has_numbers)
    def best_test_errors(self) -> int | None:
        counts = None if self.optimum.theta is None else confusion(self.test, self.optimum.theta)
        return counts.errors if counts else None

    # For the pictures.

    @part.when(_shows_penalty)
    def losses_by_lam(self) -> Experiment[Array]:
        return Experiment("Fitting at each λ", optimum.sweep(self.design, self.train, self.test))

    @part.when(_shows_penalty)
    def losses_at_optimum(self) -> list[float]:
        """The optimum's mean cross-entropy on the training set and on the test set."""
        theta = self.optimum.theta
        return [optimum.mean_cross_entropy(X, y, theta) for X, y in (self.train, self.test)]

    @part.when(shows_surface)
    def drawn(self) -> list[int]:
        """The two entries of θ on the surface's axes. With one feature, the second is the bias."""
        return [*self.state.plane.columns, -1][:2]

    @part.when(shows_surface)
    def surface(self) -> Surface:
        """A slice through the optimum, or else through the end of the run."""
        best, X = self.optimum.theta, self.dense_features
        theta = self.theta(self.state.iterations) if best is None else best
        lams = np.where(np.array(self.drawn) < 0, 0, self.state.lam)
        return Surface(X[:, self.drawn], theta[self.drawn], X @ theta, self.train.y, lams)

    @part.when(shows_surface)
    def thetas_in_view(self) -> Array:
        """The places (k, 2) that the surface should hold: the start, the optimum and the path."""
        path = self.trace[: self.finite_step(self.state.iterations) + 1, self.drawn]
        spreads = np.sqrt((self.dense_features[:, self.drawn] ** 2).mean(axis=0))
        room = 0.5 / np.where(spreads > 1e-100, spreads, 1)
        if self.optimum.theta is None:
            return np.vstack([path.clip(-1e6 * room, 1e6 * room), -room, room])
        best = self.optimum.theta[self.drawn]
        room = np.maximum(room, np.linalg.norm(best / room) * room / 3.5)
        near = path[(np.abs(path - best) <= 8 * room).all(axis=1)]
        return np.vstack([path[0], near, best - room, best + room])
