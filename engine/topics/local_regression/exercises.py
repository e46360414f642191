"""Known slips, and problems to practise on."""

import math

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.exercises import Prediction, Problem, ProblemKind, Question, Slip
from mlchalk.engine.core.numerals import show
from mlchalk.engine.core.tables import Table
from mlchalk.engine.data.dataset import Dataset

from .holdout import Errors
from .result import TAU_LIMITS, Line, Result, State


class _NoTwo(Result):
    def bandwidth(self, tau: float) -> float:
        return super().bandwidth(tau) / math.sqrt(2)


class _RootWeights(Result):
    def bandwidth(self, tau: float) -> float:
        return super().bandwidth(tau) * math.sqrt(2)


class _Unsquared(Result):
    def bandwidth(self, tau: float) -> float:
        return super().bandwidth(math.sqrt(tau))


class _Unweighted(Result):
    def bandwidth(self, tau: float) -> float:
        return TAU_LIMITS[1]


class _Average(Result):
    def predicted(self, line: Line) -> float:
        return line.y_mean


class _InterceptAlone(Result):
    def predicted(self, line: Line) -> float:
        return line.y_mean - line.slope * line.x_mean


class _ThroughOrigin(Result):
    def predicted(self, line: Line) -> float:
        x, y = self.state.points.xy.T
        wx = self.shares * x
        if not wx @ x:
            raise InputError("all the weight is at x = 0.")
        return float(wx @ y / (wx @ x) * self.state.probe)


class _ByTrainingError(Result):
    def judged_by(self, errors: Errors) -> Array:
        return errors.training


SLIPS = (
    Slip(
        "two-left-out",
        _NoTwo,
        "Your weights are the squares of ours. Either the 2 is missing from exp(−d²/2τ²), or you "
        "scaled the rows of X and Y by w where √w is needed.",
    ),
    Slip(
        "root-weights",
        _RootWeights,
        "Your weights are the square roots of ours. Look for (2τ)² in place of 2τ², or for √w in "
        "XᵀWX.",
    ),
    Slip("tau-not-squared", _Unsquared, "You divided d² by 2τ. The weight is exp(−d²/2τ²)."),
    Slip(
        "weights-left-out",
        _Unweighted,
        "That is ordinary least squares. Put W into both XᵀWX and XᵀWY.",
    ),
    Slip(
        "weighted-average",
        _Average,
        "That is the weighted mean of y, a local constant. Fit a slope too, and follow it to "
        "the query.",
    ),
    Slip(
        "intercept-for-prediction",
        _InterceptAlone,
        "That is θ₀, the line's height at x = 0. The prediction is θ₀ + θ₁q.",
    ),
    Slip(
        "intercept-left-out",
        _ThroughOrigin,
        "Your line passes through the origin. Give X a column of ones.",
    ),
    Slip(
        "chosen-by-training-error",
        _ByTrainingError,
        "That τ has the least training error, which favours the narrowest. Measure the error on "
        "the 30% that the fit did not see.",
    ),
)

QUESTIONS = (
    Question("Midterm 6g", "The τ that hold-out validation chooses", "local-line", "chosen_tau"),
    Question("Midterm 6g", "The prediction from five points", "by-hand", "probe_prediction"),
)

PREDICTIONS = (
    Prediction(
        "Midterm 6g",
        "The mean of y is a curved function of x, and a 70/30 hold-out split picks the bandwidth. "
        "What happens to the chosen τ as the number of points m grows?",
        "more-data",
        options=("It gets smaller", "It gets larger", "It has no trend"),
        reasons=(
            "More points cut the variance at every τ, but only a narrower window cuts the bias",
            "A window must widen to take in the extra points",
            "The split stays at 70/30, so the errors keep their proportions",
            "The training error always falls as τ falls",
        ),
        explanation="At a fixed τ the fit tends to the best line over a window of that width, "
        "which misses a curve. More data removes the variance that made a narrow window costly.",
    ),
)


def practice(rng: np.random.Generator) -> Problem | None:
    """Four points at whole numbers, so that the four weights are the only awkward figures."""
    x = np.sort(rng.choice(np.arange(6), 4, replace=False))
    y = rng.integers(0, 8, 4)
    q, tau = int(rng.integers(1, 5)), float(rng.choice([0.8, 1.5, 2]))
    settings = {"points": Dataset.of_values(x, y), "tau": tau, "probe": q}
    result = Result(State().changed(settings))
    line, w = result.line, result.weights
    if line is None or w.min() < 0.01 or min(abs(line.slope), line.prediction) < 0.2:
        return None
    dx, dy = x - line.x_mean, y - line.y_mean
    return Problem(
        settings,
        "probe_prediction",
        text=f"Use locally weighted linear regression, with an intercept and the weights "
        f"exp(−d²/2τ²) for τ = {show(tau)}, to predict y at x = {q}. Give three decimals.",
        given=Table("Training set", ("x", "y"), np.column_stack([x, y]).tolist()),
        hint="The line passes through the weighted means (x̄, ȳ), with slope "
        "Σw(x − x̄)(y − ȳ) / Σw(x − x̄)².",
        solution=(
            f"The distances are {show(abs(x - q))}, so the weights are {show(w)}.",
            f"They sum to {show(w.sum(), 5)}, and give the means x̄ = {show(line.x_mean, 5)} and "
            f"ȳ = {show(line.y_mean, 5)}.",
            f"The slope is Σw(x − x̄)(y − ȳ) / Σw(x − x̄)² = {show(w @ (dx * dy), 5)} / "
            f"{show(w @ dx**2, 5)} = {show(line.slope, 5)}.",
            f"The prediction is ȳ + slope × ({q} − x̄) = {show(line.prediction, 5)}.",
        ),
        traps=("two-left-out", "tau-not-squared", "weights-left-out", "weighted-average"),
    )


PROBLEMS = (ProblemKind("problem", "A problem", practice),)
