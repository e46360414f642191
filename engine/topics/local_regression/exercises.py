"""Predictions and practice problems."""

import math

import numpy as np

from mlchalk.engine.core.exercises import Prediction, Problem, ProblemKind
from mlchalk.engine.core.numerals import show
from mlchalk.engine.core.tables import Table
from mlchalk.engine.data.dataset import Dataset

from . import algorithm
from .result import Result
from .state import State

PREDICTIONS = (
    Prediction(
        "Midterm 6g",
        "The mean of y is a curved function of x, and a 70/30 hold-out split picks the bandwidth. "
        "What happens to the chosen τ as the sample size m grows?",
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


def _prediction(rng: np.random.Generator) -> Problem | None:
    """Pose four points at whole numbers, so that only the weights need a calculator."""
    x = np.sort(rng.choice(np.arange(6), 4, replace=False))
    y = rng.integers(0, 8, 4).astype(float)
    q, tau = int(rng.integers(1, 5)), float(rng.choice([0.8, 1.5, 2]))
    settings = {"points": Dataset.of_values(x, y), "tau": tau, "probe": q}
    result = Result(State().changed(settings))
    line, w = result.line, result.weights
    if line is None or w.min() < 0.01 or min(abs(line.slope), line.prediction) < 0.2:
        return None
    if round(2 * algorithm.predict(x, y, q, math.inf), 6).is_integer():
        return None  # so round a number could not show that the weights were left out
    dx, dy = x - line.x_mean, y - line.y_mean
    return Problem(
        settings,
        "probe_prediction",
        text=f"Use locally weighted linear regression, with an intercept and the weights "
        f"exp(−d²/2τ²) for τ = {show(tau)}, to predict y at x = {q}. Give three decimals.",
        given=Table.of_columns("Training set", {"x": x, "y": y}),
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
        ruled_out=("chosen-by-training-error",),
    )


PROBLEMS = (ProblemKind("prediction", "Predict at one query", _prediction),)
