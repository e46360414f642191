"""Practice problems on the weights, the local line, and its limits."""

import math

import numpy as np

from mlchalk.engine.core.latex import term, tex
from mlchalk.engine.core.numerals import show
from mlchalk.engine.core.problems import (
    Boundary,
    Expression,
    Figure,
    Marks,
    Mistake,
    Numbers,
    Part,
    Picked,
    Problem,
    ProblemKind,
    Shape,
    Trace,
)
from mlchalk.engine.core.tables import Table
from mlchalk.engine.data.dataset import Dataset

from . import algorithm
from .result import Result
from .state import State

_METHOD = (
    "At a query $q$, locally weighted linear regression fits the line that minimises "
    r"$\sum_i w_i (y_i - \theta_0 - \theta_1 x_i)^2$, with the weights "
    r"$w_i = \exp(-(x_i - q)^2 / (2 \tau^2))$."
)
_ON_HOLD_OUT = ("chosen-by-training-error",)


def _prediction(rng: np.random.Generator) -> Problem | None:
    """Pose four points at whole numbers, so that only the weights need a calculator."""
    x, y = np.sort(rng.choice(np.arange(6), 4, replace=False)), rng.integers(0, 8, 4).astype(float)
    q, tau = int(rng.integers(1, 5)), float(rng.choice([1.2, 1.5, 2.5]))
    w = algorithm.weights(x, q, tau)
    if q in x or w.min() < 0.1 or round(2 * algorithm.predict(x, y, q, math.inf), 6).is_integer():
        return None  # so round a number could not show that the weights were left out
    settings = {"points": Dataset.of_values(x, y), "tau": tau, "probe": q}
    line = Result(State().changed(settings)).line
    if line is None or min(abs(line.slope), line.prediction) < 0.2:
        return None
    dx, dy = x - line.x_mean, y - line.y_mean
    weights = Part(
        "Give the four weights, in the order of the table.",
        Numbers("weights", traps=("two-left-out", "root-weights", "tau-not-squared")),
        (
            "A weight depends only on how far the point is from the query, along the $x$ axis.",
            rf"Divide each squared distance by $2 \tau^2 = {tex(2 * tau**2)}$.",
        ),
        (f"The distances are ${tex(abs(x - q))}$, so the weights are ${tex(w, 3)}$.",),
    )
    prediction = Part(
        "What is the prediction at the query?",
        Numbers(
            "probe_prediction",
            decimals=2,
            traps=("weights-left-out", "weighted-average", "intercept-for-prediction"),
            follows=lambda w: np.polyfit(x - q, y, 1, w=np.sqrt(w))[1] if w.min() > 0 else None,
        ),
        (
            "It is like ordinary least squares, with every sum and every mean weighted.",
            r"The line passes through the weighted means $(\bar{x}, \bar{y})$.",
            "Its slope is "
            r"$\sum_i w_i (x_i - \bar{x})(y_i - \bar{y}) / \sum_i w_i (x_i - \bar{x})^2$.",
        ),
        (
            rf"The weighted means are $\bar{{x}} = {tex(line.x_mean)}$ and "
            rf"$\bar{{y}} = {tex(line.y_mean)}$.",
            "The slope is "
            r"$\sum_i w_i (x_i - \bar{x})(y_i - \bar{y}) / \sum_i w_i (x_i - \bar{x})^2 = "
            f"{tex(w @ (dx * dy))} / {tex(w @ dx**2)} = {tex(line.slope)}$.",
            rf"The prediction is $\bar{{y}} + \theta_1 ({q} - \bar{{x}}) = {line.prediction:.2f}$.",
        ),
        marks=3,
    )
    return Problem(
        settings,
        rf"{_METHOD} Take $q = {q}$ and $\tau = {tex(tau)}$.",
        (weights, prediction),
        Table.of_columns("Training set", {"$x$": x, "$y$": y}),
        ruled_out=_ON_HOLD_OUT,
    )


def _window(rng: np.random.Generator) -> Problem | None:
    x, y, left = np.arange(1, 10), rng.integers(1, 10, 9), int(rng.integers(3, 7))
    q, tau = left + float(rng.choice([0.25, 0.75])), float(rng.choice([1.5, 2, 2.5]))
    least = float(rng.choice([0.2, 0.3, 0.4, 0.5]))
    w, slope = algorithm.weights(x.astype(float), q, tau), y[left] - y[left - 1]
    if np.abs(w - least).min() < 0.02 or not 0 < abs(slope) < 4:
        return None
    heavy, intercept = tuple(x[w > least]), y[left - 1] - slope * left
    no_two = Mistake(
        "two-left-out",
        "You left the 2 out of 2τ², so your weights are too small.",
        tuple(x[w**2 > least]),
    )
    pick = Part(
        rf"With $\tau = {tex(tau)}$, which points have a weight above {least}?",
        Picked(heavy, (no_two,)),
        (
            "The weight falls with the distance along the $x$ axis. "
            "Find where it reaches that value.",
            rf"Solve $(x - q)^2 < 2 \tau^2 \ln(1 / {least})$.",
        ),
        (
            rf"The weight is above {least} when $|x - q| < \tau \sqrt{{2 \ln(1 / {least})}} = "
            f"{tex(tau * np.sqrt(-2 * np.log(least)), 3)}$.",
            f"That holds for the points {show(heavy)}.",
        ),
    )
    all_slope, all_intercept = np.polyfit(x, y, 1)
    mistakes = (
        Mistake(
            "weights-left-out",
            "That is ordinary least squares, which is the limit for a very large τ.",
            (all_slope, -1, all_intercept),
        ),
        Mistake(
            "weighted-average",
            "That is a local constant. The nearest point fixes one height, "
            "and leaves the slope free.",
            (0, -1, y[round(q) - 1]),
        ),
    )
    limit = Part(
        r"As $\tau$ tends to 0, the local line at $q$ tends to a limit. Where is that line?",
        Boundary((slope, -1, intercept), mistakes=mistakes),
        (
            "Each point then counts for far more than all those that are further from the query.",
            "A line has two coefficients, so it can fit two points exactly.",
        ),
        (
            "The line fits the nearest point exactly, and then the second nearest.",
            f"These are points {left} and {left + 1}, "
            rf"so it is $y = {intercept} {term(slope)} \cdot x$.",
        ),
        marks=2,
    )
    points = Dataset.of_values(x, y)
    marks, query = [Marks("training set", points.xy)], [Trace("query", [(q, 0), (q, 10)], True)]
    return Problem(
        {"points": points, "tau": tau, "probe": q},
        f"{_METHOD} Take $q = {q}$. The points in the figure have whole coordinates.",
        (pick, limit),
        figure=Figure("x", "y", (0, 10), (0, 10), marks, query, is_numbered=True),
    )


def _through_origin(rng: np.random.Generator) -> Problem:
    lam, q, noise = rng.integers(2, 10, 3).tolist()
    symbols: dict[str, tuple[Shape, str]] = {
        "w": ("each positive", "the weight of example i"),
        "x": ("each number", "its input"),
        "y": ("each number", "its response"),
    }
    below = f"(sum_i (w_i x_i^2) + {lam})"
    unweighted = Mistake(
        "weights-left-out",
        "You left out the weights. Each term of both sums keeps its wᵢ.",
        f"{q} (sum_i x_i y_i) / (sum_i (x_i^2) + {lam})",
    )
    slope = Mistake(
        "slope-for-prediction", "That is θ. The prediction is θq.", f"(sum_i w_i x_i y_i) / {below}"
    )
    prediction = Part(
        "Write the prediction, in terms of the $w_i$, $x_i$ and $y_i$.",
        Expression(f"{q} (sum_i w_i x_i y_i) / {below}", symbols, (unweighted, slope)),
        (
            "The weights are constants here. At the minimum, the derivative is zero.",
            rf"$J'(\theta) = -2 \sum_i w_i x_i (y_i - \theta x_i) + {2 * lam} \theta$.",
        ),
        (
            rf"$J'(\theta) = 0$ gives $\theta (\sum_i w_i x_i^2 + {lam}) = \sum_i w_i x_i y_i$.",
            rf"The prediction is $\frac{{{q} \sum_i w_i x_i y_i}}{{\sum_i w_i x_i^2 + {lam}}}$.",
        ),
        marks=2,
    )
    scale = q**2 * noise
    unsquared = Mistake(
        "weights-not-squared",
        "A factor on yᵢ is squared in the variance, and wᵢ is part of that factor.",
        f"{scale} (sum_i w_i x_i^2) / {below}^2",
    )
    variance = Part(
        f"The $x_i$ are fixed, and the $y_i$ are independent, each with variance {noise}. Write "
        "the variance of the prediction.",
        Expression(f"{scale} (sum_i w_i^2 x_i^2) / {below}^2", symbols, (unsquared,)),
        (
            "The prediction is a sum of the responses, each times a fixed factor.",
            r"For independent $y_i$, $\Var(\sum_i s_i y_i) = \sum_i s_i^2 \Var(y_i)$.",
        ),
        (
            rf"The factor on $y_i$ is $s_i = {q} w_i x_i / (\sum_j w_j x_j^2 + {lam})$.",
            rf"The variance is ${noise} \sum_i s_i^2 = "
            rf"\frac{{{scale} \sum_i w_i^2 x_i^2}}{{(\sum_i w_i x_i^2 + {lam})^2}}$.",
        ),
        marks=2,
    )
    x = np.arange(1, 11)
    return Problem(
        {"points": Dataset.of_values(x, rng.normal(x, np.sqrt(noise)).round(1)), "probe": q},
        rf"At the query $q = {q}$, the examples $(x_i, y_i)$ have the weights $w_i > 0$. A line "
        rf"through the origin is fitted by minimising $J(\theta) = \sum_i w_i (y_i - \theta x_i)^2 "
        rf"+ {lam} \theta^2$. The prediction is $\theta q$.",
        (prediction, variance),
    )


PROBLEMS = (
    ProblemKind("prediction", "Predict at one query", _prediction),
    ProblemKind("window", "The window and its limit", _window),
    ProblemKind("through-origin", "Formulas for a local slope", _through_origin),
)
