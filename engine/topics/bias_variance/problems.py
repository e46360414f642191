"""Practice problems on bias, variance, and estimates of the test error."""

from typing import Any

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
    Problem,
    ProblemKind,
    Shape,
    Trace,
)
from mlchalk.engine.core.tables import Table
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.data.splits import fold_numbers

_NOISES = (0.5, 1.5, 2, 3, 4)
_BIAS = "A prediction's bias is its mean over training sets, minus the true value without noise."


def _responses(truth: str, sigma: float) -> str:
    return (
        f"A response is $y = {truth}$ plus independent noise of mean 0 and standard deviation "
        rf"$\sigma = {tex(sigma)}$."
    )


def _inputs(rng: np.random.Generator) -> Array:
    """Four different whole inputs, in order, whose mean is a whole number or a half."""
    while True:
        x = np.sort(rng.choice(np.arange(-4, 5.0), 4, replace=False))
        if not x.sum() % 2:
            return x


def _parabola(x: Array, y: Array, sigma: float, z: int) -> dict[str, Any]:
    model = {"truth": "parabola", "noise": sigma, "degree": 1, "highest": 3}
    return model | {"points": Dataset.of_values(x, y), "probe": (z,)}


def _split(rng: np.random.Generator) -> Problem | None:
    x, sigma, z = _inputs(rng), float(rng.choice(_NOISES)), int(rng.integers(-4, 5))
    centred = x - x.mean()
    weights = 1 / 4 + centred * (z - x.mean()) / (centred @ centred)
    if z == x.mean() or np.abs(weights).min() < 0.02 or not np.allclose(weights, weights.round(3)):
        return None

    def split(weights: Array) -> tuple[float, float, float]:
        bias2, variance = (weights @ x**2 - z**2) ** 2, sigma**2 * float(weights @ weights)
        return bias2, variance, bias2 + variance + sigma**2

    bias2, variance, error = split(weights)
    equal = Mistake(
        "slope-left-out", "Those weights give the mean of y. The line has a slope too.", [0.25] * 4
    )
    smoother = Part(
        r"The prediction at $z$ is $\sum_i s_i y_i$, where the $s_i$ do not depend on the "
        "responses. Give them, in the order of the inputs.",
        Numbers(lambda _: weights, mistakes=(equal,)),
        (
            "Both the mean of the responses and the fitted slope are weighted sums of "
            "the responses.",
            r"The prediction is $\bar{y} + w (z - \bar{x})$, with "
            r"$w = \sum_i (x_i - \bar{x}) y_i / \sum_i (x_i - \bar{x})^2$.",
        ),
        (
            rf"$\bar{{x}} = {tex(x.mean())}$, "
            rf"and $\sum_j (x_j - \bar{{x}})^2 = {tex(centred @ centred)}$.",
            rf"$s_i = 1/4 + (x_i - \bar{{x}})(z - \bar{{x}}) / {tex(centred @ centred)}$, "
            f"so $s = {tex(weights)}$.",
        ),
        marks=2,
    )
    parts = Part(
        "Give the prediction's squared bias, its variance, and its expected squared error on a new "
        "response at $z$, in that order.",
        Numbers(
            "probe_split",
            2,
            ("bias-not-squared", "sigma-not-squared", "noise-left-out"),
            follows=split,
        ),
        (
            "What are the mean and the variance of each response? They are independent.",
            r"The prediction has the mean $\sum_i s_i x_i^2$ and the variance "
            r"$\sigma^2 \sum_i s_i^2$.",
        ),
        (
            rf"The mean is $\sum_i s_i x_i^2 = {tex(weights @ x**2, 5)}$ and the truth is {z**2}, "
            f"so the squared bias is ${tex(bias2, 6)}$.",
            rf"The variance is $\sigma^2 \sum_i s_i^2 = {tex(variance, 6)}$.",
            rf"Add both to the noise $\sigma^2 = {tex(sigma**2)}$, which gives ${tex(error, 6)}$.",
        ),
        marks=3,
    )
    return Problem(
        _parabola(x, rng.normal(x**2, sigma).round(1), sigma, z),
        f"{_responses('x^2', sigma)} A training set has one response at each of the inputs "
        f"${tex(x)}$. A line $b + w x$ is fitted to it by least squares, and predicts at "
        f"$z = {z}$. {_BIAS}",
        (smoother, parts),
        ruled_out=("degree-one-less",),
    )


def _average_line(rng: np.random.Generator) -> Problem | None:
    x, z = _inputs(rng), int(rng.integers(-4, 5))
    (w, b), y = np.polyfit(x, x**2, 1).round(9) + 0, x**2 + rng.integers(-4, 5, 4)
    bias, (own_w, own_b) = b + w * z - z**2, np.polyfit(x, y, 1)
    if not w or round(10 * w, 6) % 1 or abs(bias) < 1.5:
        return None
    this_set = Mistake(
        "one-training-set",
        "That is the fit to this one training set. Its noise averages out over many sets.",
        (own_w, -1, own_b),
    )
    line = Part(
        "Where is the average of the fitted lines, over all training sets with these inputs?",
        Boundary((w, -1, b), mistakes=(this_set,)),
        (
            "The fitted line is linear in the responses. What is the mean of each response?",
            "Fit a line to the four points $(x_i, x_i^2)$.",
        ),
        (
            f"The fit is linear in the responses, so its average is the fit to their means, "
            f"${tex(x**2)}$.",
            rf"Least squares on those gives $y = {tex(b)} {term(w)} \cdot x$.",
        ),
        marks=2,
    )
    backwards = Mistake(
        "bias-reversed", "You took the truth minus the mean prediction. Reverse it.", -bias
    )
    at_z = Part(
        f"What is the bias of the prediction at $x = {z}$?",
        Numbers(
            lambda _: bias,
            2,
            mistakes=(backwards,),
            follows=lambda line: -(line[0] * z + line[2]) / line[1] - z**2,
        ),
        (
            "Compare the average line with the truth there.",
            f"Subtract {z**2} from the line's height.",
        ),
        (
            f"The line's height is ${tex(b + w * z)}$ and the truth is {z**2}, "
            f"so the bias is ${tex(bias)}$.",
        ),
    )
    grid = np.linspace(-4.5, 4.5, 37)
    marks, truth = (
        Marks("one training set", np.c_[x, y]),
        Trace("truth", np.c_[grid, grid**2], True),
    )
    return Problem(
        _parabola(x, y, 3, z),
        f"{_responses('x^2', 3)} A training set has one response at each of the inputs "
        f"${tex(x)}$, and a line $b + w x$ is fitted to it by least squares. The figure shows "
        f"one such set. {_BIAS}",
        (line, at_z),
        figure=Figure("x", "y", (-5, 5), (-6, 22), [marks], [truth], is_square=False),
    )


def _cross_validation(rng: np.random.Generator) -> Problem | None:
    x, y, seed = np.arange(1, 6), rng.integers(0, 10, 5), int(rng.integers(100))
    points = Dataset.of_values(x, y)
    folds = fold_numbers(points, 2, seed)
    means = np.array([y[folds != number].mean() for number in (0, 1)])
    if (means % 0.5).any():
        return None
    own = Mistake(
        "fitted-on-own-fold",
        "You fitted to the fold that is held out. Fit to the other.",
        means[::-1],
    )
    constants = Part(
        "Which constant predicts fold 1, and which predicts fold 2?",
        Numbers(lambda _: means, None, mistakes=(own,)),
        (
            "Which rows may the model see when it predicts fold 1?",
            "The best constant for some rows is their mean.",
        ),
        (f"Each fold is predicted by the mean of the other, which gives ${tex(means)}$.",),
    )
    squares = (y - means[folds]) ** 2
    error = Part(
        "What is the mean squared error over all five held-out rows?",
        Numbers(
            "cv_mse",
            2,
            ("trained-on-all", "fold-means-averaged", "sum-for-mean"),
            follows=lambda means: np.mean((y - means[folds]) ** 2),
        ),
        (
            "Each row is scored once, when its own fold is held out.",
            "Add the five squared errors, and divide by 5.",
        ),
        (f"The squared errors are ${tex(squares)}$, and their mean is ${squares.mean():.2f}$.",),
        marks=2,
    )
    return Problem(
        {
            "points": points,
            "degree": 0,
            "highest": 1,
            "show": "folds",
            "folds": 2,
            "split_seed": seed,
        },
        "A model predicts one constant for every $x$, fitted by least squares. It is "
        "cross-validated on the two folds in the table.",
        (constants, error),
        Table.of_columns("Training set", {"$x$": x, "$y$": y, "Fold": folds + 1}),
        ruled_out=("folds-in-order", "degree-one-less"),
    )


def _optimism(rng: np.random.Generator) -> Problem:
    n, degree, sigma = int(rng.integers(9, 31)), int(rng.integers(2, 7)), float(rng.choice(_NOISES))
    p, noise = degree + 1, sigma**2
    training = Part(
        "What is its expected mean squared error on the training points?",
        Numbers(
            lambda result: result.input_errors[0], traps=("degree-one-less", "sigma-not-squared")
        ),
        (
            "Is there any bias? The fit projects the responses onto a subspace: of what dimension?",
            r"Each dimension outside that subspace adds $\sigma^2$ to the expected sum of squares.",
        ),
        (
            f"The model contains the truth, so the bias is 0. It has {p} coefficients.",
            f"The residuals are the noise in the other {n - p} of {n} dimensions, so the error is "
            rf"$\frac{{{n - p}}}{{{n}}} \sigma^2 = {noise * (1 - p / n):.3f}$.",
        ),
        marks=2,
    )
    test = Part(
        "What is its expected mean squared error on new responses at the same inputs?",
        Numbers(
            lambda result: result.input_errors[1],
            traps=("degree-one-less", "sigma-not-squared", "noise-left-out"),
            follows=lambda training: 2 * noise - training,
        ),
        (
            "The noise that the fit absorbed now counts against it.",
            r"Each coefficient adds $\sigma^2$ to the sum of the predictions' variances.",
        ),
        (
            rf"The predictions' variance averages $\frac{{{p}}}{{{n}}} \sigma^2$, "
            f"and a new response "
            rf"adds $\sigma^2$. That gives ${noise * (1 + p / n):.3f}$.",
        ),
        marks=2,
    )
    return Problem(
        {"truth": "line", "count": n, "noise": sigma, "degree": degree, "highest": 7},
        f"{_responses('x', sigma)} A polynomial of degree {degree} is fitted by least squares to "
        f"{n} training points with different inputs $x$.",
        (training, test),
    )


def _shrunken_mean(rng: np.random.Generator) -> Problem:
    n, extra = int(rng.integers(10, 41)), int(rng.integers(2, 10))
    total = n + extra
    symbols: dict[str, tuple[Shape, str]] = {
        "mu": ("number", "the true mean μ"),
        "sigma": ("positive", "the noise's standard deviation σ"),
    }
    bias, variance = f"-{extra} mu / {total}", f"{n} sigma^2 / {total}^2"
    mean = Mistake(
        "mean-for-bias", "That is the prediction's mean. Subtract the truth μ.", f"{n} mu / {total}"
    )
    bias_part = Part(
        r"Write the bias of $h$, in terms of $\mu$.",
        Expression(bias, symbols, (mean,)),
        (
            "Find the mean of the prediction first.",
            rf"The sum of the responses has the mean ${n} \mu$.",
        ),
        (rf"The bias is $\frac{{{n}}}{{{total}}} \mu - \mu = -\frac{{{extra}}}{{{total}}} \mu$.",),
    )
    no_noise = "You left out the noise in the new response, which adds σ²."
    unsquared = f"Dividing by {total} divides the variance by {total}²."
    mistakes = (
        Mistake("noise-left-out", no_noise, f"({bias})^2 + {variance}"),
        Mistake(
            "bias-not-squared", "You did not square the bias.", f"{bias} + {variance} + sigma^2"
        ),
        Mistake("factor-not-squared", unsquared, f"({bias})^2 + {n} sigma^2 / {total} + sigma^2"),
    )
    error = Part(
        "Write the expected squared error of $h$ on a new response, "
        r"in terms of $\mu$ and $\sigma$.",
        Expression(f"({bias})^2 + {variance} + sigma^2", symbols, mistakes),
        (
            "The error has three parts.",
            f"Add the squared bias, the variance and the noise. "
            rf"The sum of the responses has the variance ${n} \sigma^2$.",
        ),
        (
            rf"The variance of $h$ is ${n} \sigma^2 / {total}^2$.",
            rf"The error is $\frac{{{extra**2} \mu^2 + {n} \sigma^2}}{{{total**2}}} + \sigma^2$.",
        ),
        marks=2,
    )
    text = (
        r"A response is a constant $\mu$ plus independent noise of mean 0 and standard deviation "
        rf"$\sigma$. From {n} responses $y_i$, "
        rf"a model predicts $h = \frac{{1}}{{{total}}} \sum_i y_i$. {_BIAS}"
    )
    return Problem({"truth": "line", "count": n, "degree": 0}, text, (bias_part, error))


PROBLEMS = (
    ProblemKind("split", "Split the error in three", _split),
    ProblemKind("cross-validation", "Cross-validate by hand", _cross_validation),
    ProblemKind("optimism", "Training against test error", _optimism),
    ProblemKind("average-line", "Draw the average fit", _average_line),
    ProblemKind("shrunken-mean", "Formulas for a shrunken mean", _shrunken_mean),
)
