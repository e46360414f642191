"""The updates between a student's iterates, each judged from the iterate before it.

θ = (w, b), and X ends in a column of ones, as in `descent`. With k updates, each term of a rule
has shape (k, d + 1).
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.runs.rules import Rule, fit_rule
from mlchalk.engine.topics.logistic.algorithm import sigmoid
from mlchalk.engine.topics.logistic.descent import Data

GRADIENT, BIAS_GRADIENT = "Σ(p − y)x", "Σ(p − y)"
WITHOUT_BIAS = "Σ(σ(wᵀx) − y)x"
_STEP_BEFORE = "(the step before)"
_SAFETY = 8  # a difference must be this many times what rounding could do


@dataclass(frozen=True, eq=False)
class Steps:
    data: Data
    eta: float
    lam: float
    thetas: Array  # (k + 1, d + 1)
    errors: Array  # the same shape: how far rounding can have moved each entry
    epsilon: float  # the relative precision of the student's arithmetic and saved data

    def window(self, first: int, count: int) -> "Steps":
        rows = np.s_[first : first + count + 1]
        return Steps(
            self.data, self.eta, self.lam, self.thetas[rows], self.errors[rows], self.epsilon
        )

    def __len__(self) -> int:
        return len(self.thetas) - 1

    @property
    def before(self) -> Array:
        return self.thetas[:-1]

    @cached_property
    def taken(self) -> Array:
        return np.diff(self.thetas, axis=0)

    @cached_property
    def scores(self) -> Array:
        """The score (k, n) of each example before each update."""
        return np.asarray(self.data.X @ self.before.T).T

    @cached_property
    def p(self) -> Array:
        return sigmoid(self.scores)

    def summed(self, factors: Array) -> Array:
        """Σᵢ factorᵢ·xᵢ for each update, from factors (k, n)."""
        return np.asarray(self.data.X.T @ np.broadcast_to(factors, self.p.shape).T).T

    @cached_property
    def gradient(self) -> Array:
        return self.summed(self.p - self.data.y)

    @cached_property
    def right(self) -> Array:
        penalty = 2 * self.lam * self.before
        penalty[:, -1] = 0
        return np.asarray(-self.eta * (self.gradient + penalty))

    @cached_property
    def tolerance(self) -> Array:
        """How far rounding alone can take each entry of a step from the right one."""
        size = abs(self.data.X)
        in_scores = (size @ (self.errors[:-1] + self.epsilon * np.abs(self.before)).T).T
        in_p = sigmoid(in_scores - np.abs(self.scores)) - sigmoid(-np.abs(self.scores))
        in_gradient = (size.T @ (in_p + 4 * self.epsilon).T).T
        # A student's step may be far larger than η times the gradient, and its rounding with it.
        ratio = np.abs(self.taken[:, :-1]).max() / (np.abs(self.right[:, :-1]).max() + 1e-300)
        eta = self.eta * float(np.clip(np.nan_to_num(ratio), 1e-4, 1e4))
        stored = self.errors[1:] + self.errors[:-1] + self.epsilon * np.abs(self.thetas[1:])
        in_settings = 2e-7 * np.abs(self.taken)  # η or λ alone may be a 32-bit float
        return np.asarray(_SAFETY * eta * in_gradient + 2 * stored + in_settings + 1e-30)

    @cached_property
    def is_wrong(self) -> Array:
        is_near = np.abs(self.taken - self.right) <= self.tolerance
        return np.asarray(~(is_near & np.isfinite(self.taken)))

    def terms(self) -> dict[str, Array]:
        """What a step might be made of, the likeliest first."""
        (X, y), w, p = self.data, self.before[:, :-1], self.p
        norms = np.linalg.norm(w, axis=1, keepdims=True)
        with_new_w = self.scores + (X[:, :-1] @ self.taken[:, :-1].T).T
        with_new_b = self.scores + self.taken[:, -1:]
        earlier = np.cumsum(self.gradient, axis=0) - self.gradient
        return {
            GRADIENT: self.gradient,
            "w": self.before,
            "‖w‖": norms,
            "w/‖w‖": self.before / np.where(norms > 0, norms, 1),
            "sign(w)": np.sign(self.before),
            _STEP_BEFORE: np.vstack([0 * self.taken[:1], self.taken[:-1]]),
            "(the earlier gradients)": earlier,
            WITHOUT_BIAS: self.summed(sigmoid(self.scores - self.before[:, -1:]) - y),
            "Σ(p with the new b − y)x": self.summed(sigmoid(with_new_b) - y),
            "Σ(p with the new w − y)x": self.summed(sigmoid(with_new_w) - y),
            "Σ(1 − p − y)x": self.summed(1 - p - y),
            "Σ(score − y)x": self.summed(self.scores - y),
            "Σ([p > ½] − y)x": self.summed((p > 0.5) - y),
            "Σ(p − y)p(1 − p)x": self.summed((p - y) * p * (1 - p)),
            "Σ(first p − y)x": self.gradient[:1],
            "(p − y)x of the last example": (p - y)[:, -1:] * X[[-1]].toarray(),
            "(p − y)x of the first example": (p - y)[:, :1] * X[[0]].toarray(),
            "Σyx": self.summed(y),
            "Σx": self.summed(np.ones(len(y))),
            "Σy(p − 1)x": self.summed(y * (p - 1)),
            "Σ(p − y)": self.gradient[:, -1:],
            "Σw": w.sum(axis=1, keepdims=True),
            "‖w‖²": norms**2,
            "w²": self.before**2,
            "|w|": np.abs(self.before),
            "1": np.ones((1, 1)),
        }

    def rules(self) -> tuple[Rule | None, Rule | None]:
        """The rules that w and b followed, where one can be found."""
        terms = {name: np.broadcast_to(t, self.taken.shape) for name, t in self.terms().items()}
        of_w = {name: term[:, :-1] for name, term in terms.items()}
        of_b = {_for_bias(name): term[:, -1] for name, term in terms.items()}
        rule = fit_rule(self.taken[:, :-1], of_w, self.tolerance[:, :-1], most=4)
        if rule and _STEP_BEFORE in rule:
            # A sum that is never reset has a shorter form, which hides its penalty.
            plain = {name: of_w[name] for name in (GRADIENT, "w", "(the earlier gradients)")}
            rule = fit_rule(self.taken[:, :-1], plain, self.tolerance[:, :-1]) or rule
        of_b[_STEP_BEFORE] = of_b.pop(_STEP_BEFORE)
        return rule, fit_rule(self.taken[:, -1], of_b, self.tolerance[:, -1], most=2)

    def misfit(self) -> float:
        """The share of w's steps that the gradient, w and the step before do not explain."""
        taken = self.taken[:, :-1]
        columns = self.gradient[:, :-1], self.before[:, :-1], np.vstack([0 * taken[:1], taken[:-1]])
        A, target = np.column_stack([column.ravel() for column in columns]), taken.ravel()
        if not (np.isfinite(A).all() and np.isfinite(target @ target) and target.any()):
            return 1.0
        left = target - A @ np.linalg.lstsq(A, target)[0]
        return float(np.linalg.norm(left) / np.linalg.norm(target))


def _for_bias(term: str) -> str:
    """The bias is the weight of a feature that is always 1."""
    own = {"w": "b", "w/‖w‖": "b/‖w‖", "sign(w)": "sign(b)", "w²": "b²", "|w|": "|b|", "Σx": "n"}
    return own.get(term) or term.replace(")x", ")").replace("yx", "y")
