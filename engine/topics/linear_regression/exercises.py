"""Predictions and practice problems."""

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.exercises import Prediction, Problem, ProblemKind
from mlchalk.engine.core.numerals import show
from mlchalk.engine.core.tables import Table
from mlchalk.engine.data.dataset import Dataset

from . import algorithm

PREDICTIONS = (
    Prediction(
        "Ridge and the lasso",
        "λ grows, but stays finite. Which penalty makes a useful feature's weight exactly 0?",
        "disc-and-diamond",
        options=("Only the lasso", "Only ridge", "Both", "Neither"),
        reasons=(
            "|w| keeps its slope all the way to 0, and w² does not",
            "w² is larger than |w|, so it pushes harder",
            "Any penalty on the size of w is least at 0",
            "The sum of squares always gains from a small weight",
        ),
        explanation="Near 0 the ridge penalty is flat, so a small weight costs almost nothing. "
        "The lasso charges λ for each unit, and a weight stays at 0 unless it gains more.",
    ),
    Prediction(
        "The normal equations",
        "A feature is entered twice, as two equal columns. What happens to least squares?",
        "collinear",
        options=(
            "The fitted values stay, but w is not unique",
            "The sum of squares falls",
            "There is no minimum",
        ),
        reasons=(
            "Only the sum of the two weights affects a prediction",
            "One more parameter always improves the fit",
            "XᵀX has no inverse, so the normal equations have no solution",
        ),
        explanation="XᵀX is singular, and the normal equations have a whole line of solutions, "
        "all with the same fit. Ridge chooses one of them.",
    ),
    Prediction(
        "Gradient descent",
        "J is convex. Does batch gradient descent reach its minimum for every step size η?",
        "diverges",
        options=("No: a large η diverges", "Yes", "No: it can stop at a local minimum"),
        reasons=(
            "A step can cross the valley and land higher than it started",
            "The negative gradient always points downhill",
            "A sum of many squares has many minima",
        ),
        explanation="Along the steepest direction each step multiplies the error by 1 − ηL, where "
        "L is the largest eigenvalue of the Hessian. Above η = 2/L that factor is below −1.",
    ),
)
_SQUARES = "Σ(yᵢ − b − wxᵢ)²"


def _points(rng: np.random.Generator, count: int) -> tuple[Array, Array, Table]:
    x, y = np.sort(rng.choice(np.arange(-2, 6), count, replace=False)), rng.integers(-3, 9, count)
    return x, y, Table.of_columns("Training set", {"x": x, "y": y})


def _sums(x: Array, y: Array) -> tuple[float, float, str] | None:
    """The centred sums Sxx and Sxy, and the working. None unless the means are easy numbers."""
    if x.mean() % 1 or y.mean() % 0.5 or not x.mean():
        return None
    Sxx, Sxy = (x - x.mean()) @ (x - x.mean()), (x - x.mean()) @ (y - y.mean())
    return (
        Sxx,
        Sxy,
        f"The means are x̄ = {show(x.mean())} and ȳ = {show(y.mean())}. Then "
        f"Sxx = Σ(xᵢ − x̄)² = {show(Sxx)}, and Sxy = Σ(xᵢ − x̄)(yᵢ − ȳ) = {show(Sxy)}.",
    )


def _intercept(x: Array, y: Array, w: float) -> str:
    return f"The line passes through the means, so b = ȳ − wx̄ = {show(y.mean() - w * x.mean(), 5)}."


def _line(rng: np.random.Generator) -> Problem | None:
    x, y, table = _points(rng, 4)
    if not (sums := _sums(x, y)) or not sums[1]:
        return None
    Sxx, Sxy, working = sums
    steps = working, f"w = Sxy/Sxx = {show(Sxy / Sxx, 5)}.", _intercept(x, y, Sxy / Sxx)
    if rng.integers(2):
        residuals = (y - y.mean() - Sxy / Sxx * (x - x.mean())).round(9)
        mse = show(np.mean(residuals**2), 5)
        return Problem(
            {"points": Dataset.of_values(x, y)},
            "mse",
            text=f"Fit the intercept b and the slope w that minimise {_SQUARES} over these points. "
            "Give the mean squared error of that line on them, to three decimals.",
            given=table,
            hint="Find the line first: at the minimum, both partial derivatives are zero.",
            solution=(*steps, f"The residuals are {show(residuals)}. Their mean square is {mse}."),
            traps=("intercept-left-out", "not-centred", "root-mean"),
        )
    return Problem(
        {"points": Dataset.of_values(x, y)},
        "theta",
        text=f"Find the intercept b and the slope w that minimise {_SQUARES} over these points. "
        "Give (b, w), to three decimals.",
        given=table,
        hint="At the minimum, both partial derivatives are zero. What does the one for b say "
        "about the mean of the residuals?",
        solution=steps,
        traps=("intercept-left-out", "not-centred", "intercept-last"),
    )


def _descent_step(rng: np.random.Generator) -> Problem | None:
    x, y, table = _points(rng, 3)
    start, eta = rng.integers(-1, 3, 2), float(rng.choice([0.02, 0.05, 0.1]))
    residuals = y - start[0] - start[1] * x
    gradient = -2 * algorithm.with_ones(x).T @ residuals
    if not gradient.all():
        return None
    return Problem(
        {"points": Dataset.of_values(x, y), "show": "descent", "start": start}
        | {"eta": eta, "epochs": 1},
        "batch_theta",
        text=f"Let J = {_SQUARES} over these points. Take one step of batch gradient descent on J "
        f"from (b, w) = {show(start)}, with the step size η = {eta}. Give the new (b, w), to "
        "three decimals.",
        given=table,
        hint="Find the three residuals first. Then differentiate one square with the chain rule.",
        solution=(
            f"The residuals rᵢ = yᵢ − b − wxᵢ are {show(residuals)}.",
            f"∂J/∂b = −2Σrᵢ = {show(gradient[0])}, and ∂J/∂w = −2Σrᵢxᵢ = {show(gradient[1])}.",
            f"Subtract η times each: (b, w) = {show((start - eta * gradient).round(9), 5)}.",
        ),
        traps=("half-loss", "mean-loss", "gradient-added", "intercept-updated-first"),
    )


def _penalised(rng: np.random.Generator) -> Problem | None:
    x, y, table = _points(rng, 4)
    penalty, lam = str(rng.choice(["ridge", "lasso"])), int(rng.choice([2, 4, 6, 10]))
    if not (sums := _sums(x, y)) or abs(sums[1]) <= lam / 2:
        return None
    Sxx, Sxy, working = sums
    if penalty == "ridge":
        term, w = "λw²", Sxy / (Sxx + lam)
        step = f"The derivative 2wSxx − 2Sxy + 2λw is zero at w = Sxy/(Sxx + λ) = {show(w, 5)}."
    else:
        term, w = "λ|w|", algorithm.soft_threshold(Sxy, lam / 2) / Sxx
        step = (
            "|Sxy| is above λ/2, so w is not 0, and has the sign of Sxy. The derivative "
            f"2wSxx − 2Sxy + λ sign(w) is zero at w = (Sxy − sign(w) λ/2)/Sxx = {show(w, 5)}."
        )
    return Problem(
        {"points": Dataset.of_values(x, y), "penalty": penalty, "lam": lam},
        "theta",
        text=f"Find the intercept b and the slope w that minimise {_SQUARES} + {term} over these "
        f"points, with λ = {lam}. Give (b, w), to three decimals.",
        given=table,
        hint="The penalty has no b in it. Find the best b for any w, and put that back in.",
        solution=(working, step, _intercept(x, y, w)),
        traps=("half-loss", "half-penalty", "intercept-penalised"),
    )


PROBLEMS = (
    ProblemKind("line", "The least-squares line", _line),
    ProblemKind("descent-step", "One step of descent", _descent_step),
    ProblemKind("penalised", "Ridge or lasso by hand", _penalised),
)
