"""Practice problems on least squares, gradient descent, ridge and the lasso."""

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.latex import term, tex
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
)
from mlchalk.engine.core.tables import Table
from mlchalk.engine.data.dataset import Dataset

from . import algorithm

_SQUARES = r"\sum_i (y_i - b - w x_i)^2"
_LINE = f"The least-squares line $y = b + w x$ minimises ${_SQUARES}$ over these points."
_LINE_HINTS = (
    "At the minimum, both partial derivatives are zero. What does that say about the residuals?",
    r"The line passes through the means $(\bar{x}, \bar{y})$.",
    r"Its slope is $\sum_i (x_i - \bar{x})(y_i - \bar{y}) / \sum_i (x_i - \bar{x})^2$.",
)


def _table(x: Array, y: Array) -> Table:
    return Table.of_columns("Training set", {"$x$": x, "$y$": y})


def _points(rng: np.random.Generator, count: int) -> tuple[Array, Array]:
    """Whole x and y (count,), with whole means. The mean of x is not zero."""
    while True:
        x, y = (
            np.sort(rng.choice(np.arange(-2, 7), count, replace=False)),
            rng.integers(-3, 9, count),
        )
        if x.sum() and not x.sum() % count:
            y[-1] -= y.sum() % count
            return x, y


def _sums(x: Array, y: Array) -> tuple[float, float, str]:
    """The centred sums Sxx and Sxy, and the working."""
    Sxx, Sxy = (x - x.mean()) @ (x - x.mean()), (x - x.mean()) @ (y - y.mean())
    working = (
        rf"The means are $\bar{{x}} = {tex(x.mean())}$ and $\bar{{y}} = {tex(y.mean())}$. Then "
        rf"$S_{{xx}} = \sum_i (x_i - \bar{{x}})^2 = {tex(Sxx)}$, and "
        rf"$S_{{xy}} = \sum_i (x_i - \bar{{x}})(y_i - \bar{{y}}) = {tex(Sxy)}$."
    )
    return Sxx, Sxy, working


def _through_means(x: Array, y: Array, w: float) -> Array:
    return np.array([y.mean() - w * x.mean(), w])


def _intercept(theta: Array) -> str:
    return rf"With $b = \bar{{y}} - w \bar{{x}}$, that gives $(b, w) = {tex(theta, 5)}$."


def _line(rng: np.random.Generator) -> Problem | None:
    x, y = _points(rng, 4)
    Sxx, Sxy, working = _sums(x, y)
    theta = _through_means(x, y, Sxy / Sxx)
    residuals = y - theta[0] - theta[1] * x
    if np.abs(theta).min() < 0.2 or np.abs(residuals).max() < 1:
        return None
    fit = Part(
        "Find $(b, w)$.",
        Numbers("theta", traps=("intercept-left-out", "not-centred", "intercept-last")),
        _LINE_HINTS,
        (working, f"The slope is $w = S_{{xy}} / S_{{xx}}$. {_intercept(theta)}"),
        marks=2,
    )
    summed = Mistake(
        "sum-for-mean", "That is the sum of the squares. Divide it by 4.", residuals @ residuals
    )
    error = Part(
        "What is the mean squared error of that line on these points?",
        Numbers("mse", 2, ("root-mean",), (summed,), lambda t: np.mean((y - t[0] - t[1] * x) ** 2)),
        (
            "Find how far each point is above or below the line.",
            "Average the squares of $y_i - b - w x_i$.",
        ),
        (
            f"The residuals are ${tex(residuals)}$, "
            f"and their mean square is ${np.mean(residuals**2):.2f}$.",
        ),
    )
    return Problem({"points": Dataset.of_values(x, y)}, _LINE, (fit, error), _table(x, y))


def _draw_line(rng: np.random.Generator) -> Problem | None:
    """The residuals are made orthogonal to 1 and to x, so that the line is known beforehand."""
    x = rng.integers(1, 4) + 2 * np.arange(4)
    residuals = rng.choice([-1, 1]) * np.array([0, 1, -2, 1])[:: rng.choice([-1, 1])]
    residuals = residuals * rng.choice([1, 1.5, 2])
    b, w = rng.integers(-6, 28) / 2, rng.choice([-1.5, -1, -0.5, 0.5, 1, 1.5])
    y = b + w * x + residuals
    if y.min() < 1 or y.max() > 11 or abs(b) < 2:
        return None
    end_slope = (y[-1] - y[0]) / 6
    mistakes = (
        Mistake(
            "intercept-left-out",
            "Your line passes through the origin. Fit b too.",
            (x @ y / (x @ x), -1, 0),
        ),
        Mistake(
            "ends-joined",
            "You joined the first point to the last. Every point counts.",
            (end_slope, -1, y[0] - end_slope * x[0]),
        ),
    )
    line = Part(
        "Where is that line?",
        Boundary((w, -1, b), mistakes=mistakes),
        _LINE_HINTS,
        (
            _sums(x, y)[2],
            f"The slope is $S_{{xy}} / S_{{xx}}$, "
            rf"and the line is $y = {tex(b)} {term(w)} \cdot x$.",
        ),
        marks=2,
    )

    def furthest(drawn: Array) -> tuple[int]:
        return (1 + int(np.abs(drawn[0] * x + drawn[1] * y + drawn[2]).argmax()),)

    worst = 1 + int(np.abs(residuals).argmax())
    pick = Part(
        "Which point adds most to the sum of squares?",
        Picked((worst,), follows=furthest, is_single=True),
        ("Compare how far the points are from the line.", "Measure each distance vertically."),
        (f"The residuals are ${tex(residuals)}$, so it is point {worst}.",),
    )
    points = Dataset.of_values(x, y)
    figure = Figure(
        "x", "y", (0, 10), (0, 12), [Marks("training set", points.xy)], is_numbered=True
    )
    return Problem({"points": points}, _LINE, (line, pick), _table(x, y), figure)


def _descent_step(rng: np.random.Generator) -> Problem | None:
    x, y = _points(rng, 3)
    start, eta = rng.choice([-1, 1, 2], 2), float(rng.choice([0.02, 0.05, 0.1]))
    residuals = y - start[0] - start[1] * x
    gradient = -2 * algorithm.with_ones(x).T @ residuals
    if not gradient.all():
        return None
    negated = Mistake(
        "gradient-sign",
        "Your signs are reversed. The derivative of yᵢ − b − wxᵢ by b is −1.",
        -gradient,
    )
    slope = Part(
        r"What is the gradient $(\partial J / \partial b, \partial J / \partial w)$ at the start?",
        Numbers(
            lambda result: result.loss_weight() * gradient,
            None,
            ("half-loss", "mean-loss"),
            (negated,),
        ),
        (
            "Find the three residuals first. Then differentiate one square with the chain rule.",
            r"With $r_i = y_i - b - w x_i$, the gradient is $-2 \sum_i r_i (1, x_i)$.",
        ),
        (
            f"The residuals $r_i = y_i - b - w x_i$ are ${tex(residuals)}$.",
            rf"The gradient is $(-2 \sum_i r_i, -2 \sum_i r_i x_i) = {tex(gradient)}$.",
        ),
        marks=2,
    )
    step = Part(
        "What is $(b, w)$ after one step?",
        Numbers(
            "batch_theta",
            2,
            ("half-loss", "gradient-added", "intercept-updated-first"),
            follows=lambda gradient: start - eta * gradient,
        ),
        ("The gradient points uphill.", r"Subtract $\eta$ times the gradient from $(b, w)$."),
        (rf"${tex(start)} - {eta} \times {tex(gradient)} = {tex(start - eta * gradient, 5)}$.",),
    )
    return Problem(
        {
            "points": Dataset.of_values(x, y),
            "show": "descent",
            "start": start,
            "eta": eta,
            "epochs": 1,
        },
        f"Let $J = {_SQUARES}$ over these points. Batch gradient descent on $J$ starts at "
        rf"$(b, w) = {tex(start)}$, with the step size $\eta = {eta}$.",
        (slope, step),
        _table(x, y),
    )


def _penalised(rng: np.random.Generator) -> Problem | None:
    (x, y), lam = _points(rng, 4), int(rng.choice([2, 4, 6, 10]))
    Sxx, Sxy, working = _sums(x, y)
    if abs(Sxy) <= lam:
        return None
    shrunk = abs(Sxy) / (Sxx + lam), (abs(Sxy) - lam / 2) / Sxx
    if np.isclose(*shrunk, rtol=0.02):
        return None  # ridge's answer would earn the lasso's marks

    def by_lasso(Sxx: float, Sxy: float, lam: float) -> Array:
        return _through_means(x, y, algorithm.soft_threshold(Sxy, lam / 2) / Sxx)

    raw = Mistake(
        "means-not-subtracted",
        "You summed x² and xy. Subtract the means first.",
        [float(x @ x), float(x @ y)],
    )
    sums = Part(
        r"Give $S_{xx} = \sum_i (x_i - \bar{x})^2$ and then $S_{xy} = \sum_i (x_i - \bar{x})(y_i - "
        r"\bar{y})$, where a bar marks a mean.",
        Numbers(lambda _: [Sxx, Sxy], None, mistakes=(raw,)),
        ("Find the two means first.", "Write the deviations from the means in two more columns."),
        (working,),
    )
    hints = (
        "The penalty has no $b$ in it. Find the best $b$ for any $w$, and put that back in.",
        "The sum of squares becomes $S_{xx} w^2 - 2 S_{xy} w$, plus a constant.",
    )
    ridge = Part(
        r"Find $(b, w)$ for the ridge penalty $\lambda w^2$.",
        Numbers(
            "theta",
            traps=("half-loss", "half-penalty", "intercept-penalised"),
            follows=lambda S: _through_means(x, y, S[1] / (S[0] + lam)),
        ),
        hints,
        (
            r"The derivative $2 S_{xx} w - 2 S_{xy} + 2 \lambda w$ is zero at "
            r"$w = S_{xy} / (S_{xx} + \lambda)$.",
            _intercept(_through_means(x, y, Sxy / (Sxx + lam))),
        ),
        marks=2,
    )
    lasso = Part(
        r"Find $(b, w)$ for the lasso penalty $\lambda |w|$.",
        Numbers(
            lambda result: result.ordered(by_lasso(Sxx, Sxy, result.lam)),
            traps=("half-loss", "half-penalty"),
            follows=lambda S, _: by_lasso(S[0], S[1], lam),
        ),
        (*hints, r"Away from 0, the derivative of $|w|$ is the sign of $w$."),
        (
            r"$|S_{xy}| > \lambda / 2$, so $w$ is not 0, and has the sign $s$ of $S_{xy}$.",
            r"The derivative $2 S_{xx} w - 2 S_{xy} + \lambda s$ is zero at "
            r"$w = (S_{xy} - s \lambda / 2) / S_{xx}$.",
            _intercept(by_lasso(Sxx, Sxy, lam)),
        ),
        marks=2,
    )
    return Problem(
        {"points": Dataset.of_values(x, y), "penalty": "ridge", "lam": lam},
        f"A line $y = b + w x$ is fitted to these points by minimising ${_SQUARES}$ plus a "
        rf"penalty on $w$. Take $\lambda = {lam}$.",
        (sums, ridge, lasso),
        _table(x, y),
    )


def _normal_equations(rng: np.random.Generator) -> Problem:
    scale, ratio = int(rng.integers(2, 13)), int(rng.integers(2, 21))
    lam = scale * ratio
    data: dict[str, tuple[Shape, str]] = {
        "X": ("rows", "the matrix with one example in each row"),
        "y": ("each number", "the response of example i; y alone is the column of them all"),
    }
    right = f"{2 * scale} X^T (X w - y) + {2 * lam} w"
    mistakes = (
        Mistake(
            "two-left-out",
            "The derivative of a square has a factor 2, in both terms.",
            f"{scale} X^T (X w - y) + {lam} w",
        ),
        Mistake(
            "gradient-sign",
            "The first term's sign is reversed. It has Xw − y.",
            right.replace("X w - y", "y - X w"),
        ),
        Mistake(
            "half-penalty",
            f"The gradient of {lam}‖w‖² has a factor 2 too.",
            f"{2 * scale} X^T (X w - y) + {lam} w",
        ),
    )
    gradient = Part(
        r"Write the gradient $\nabla J(w)$, as a column.",
        Expression(right, data | {"w": ("vector", "the weights, a column")}, mistakes),
        (
            "Write each squared length as an inner product, and multiply out.",
            r"$\|X w - y\|^2 = w^\top X^\top X w - 2 y^\top X w + y^\top y$.",
        ),
        (
            r"The gradient of $\|X w - y\|^2$ is $2 X^\top (X w - y)$, "
            r"and that of $\|w\|^2$ is $2 w$.",
            rf"So $\nabla J = {2 * scale} X^\top (X w - y) + {2 * lam} w$.",
        ),
        marks=2,
    )
    unscaled = Mistake(
        "loss-factor-left-out",
        f"You lost the factor {scale} on the squared errors. "
        f"Only the ratio of the two factors matters.",
        f"inv(X^T X + {lam} I) X^T y",
    )
    minimiser = Part(
        "Write the $w$ that minimises $J$, in terms of $X$, $y$ and the identity matrix $I$.",
        Expression(f"inv(X^T X + {ratio} I) X^T y", data, (unscaled,)),
        (
            "$J$ is convex, so look for where its gradient is zero.",
            "Collect the terms in $w$ as one matrix times $w$.",
        ),
        (
            rf"Dividing $\nabla J = 0$ by {2 * scale} gives $(X^\top X + {ratio} I) w = X^\top y$.",
            rf"So $w = (X^\top X + {ratio} I)^{{-1}} X^\top y$.",
        ),
    )
    return Problem(
        {"points": Dataset.of_values(*_points(rng, 4)), "penalty": "ridge", "lam": ratio},
        "The matrix $X$ has one example in each row, the column $y$ holds the responses, and $w$ "
        f"is a column of weights. There is no intercept. "
        rf"Let $J(w) = {scale} \|X w - y\|^2 + {lam} \|w\|^2$.",
        (gradient, minimiser),
    )


PROBLEMS = (
    ProblemKind("line", "The least-squares line", _line),
    ProblemKind("descent-step", "One step of descent", _descent_step),
    ProblemKind("penalised", "Ridge and lasso by hand", _penalised),
    ProblemKind("draw-line", "Draw the best line", _draw_line),
    ProblemKind("normal-equations", "Formulas for ridge", _normal_equations),
)
