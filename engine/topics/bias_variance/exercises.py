"""Predictions and practice problems."""

import numpy as np

from mlchalk.engine.core.exercises import Prediction, Problem, ProblemKind
from mlchalk.engine.core.numerals import show
from mlchalk.engine.core.tables import Table
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.data.splits import fold_numbers

from . import algorithm

PREDICTIONS = (
    Prediction(
        "Learning curves",
        "A line is fitted to a wave. With far more points, where does its test error go?",
        "more-data-bias",
        options=("It levels off above the noise", "It falls to the noise", "It falls to 0"),
        reasons=(
            "More points remove variance, but the best line still misses the wave",
            "With enough points, any model finds the truth",
            "The noise averages out",
        ),
        explanation="The variance shrinks like 1/n. The bias² of the best line stays, and so does "
        "the noise in each new response.",
    ),
    Prediction(
        "Double descent",
        "A polynomial already passes through all 14 points. The degree is raised further, and the "
        "shortest Legendre coefficients are taken. What does the test error do?",
        "double-descent",
        options=("It falls", "It keeps rising", "It stays the same"),
        reasons=(
            "With more exact fits to choose from, the shortest swings less",
            "More coefficients always mean more variance",
            "The training error is 0, and cannot change",
        ),
        explanation="At degree 13 only one polynomial fits, however wild it is. Each further "
        "coefficient gives more choice, and the shortest fit can only get shorter.",
    ),
)


def _split(rng: np.random.Generator) -> Problem | None:
    x = np.sort(rng.choice(np.arange(-3, 4.0), 4, replace=False))
    degree, sigma, z = (
        int(rng.integers(2)),
        float(rng.choice([0.5, 2, 3])),
        int(rng.integers(-2, 4)),
    )
    if not x[0] <= z <= x[-1] or (degree and x.mean() % 0.5):
        return None
    weights = (
        algorithm.powers(np.array([z]), degree) @ np.linalg.pinv(algorithm.powers(x, degree))
    )[0]
    weights = weights.round(12)
    average, variance = round(weights @ x**2, 9), sigma**2 * weights @ weights
    bias2 = (average - z**2) ** 2
    model = "a line b + wx" if degree else "a constant"
    formula = "1/n + (xᵢ − x̄)(z − x̄)/Σ(xⱼ − x̄)²" if degree else "1/n"
    y = (x**2 + sigma * rng.standard_normal(4)).round(1)
    return Problem(
        {"points": Dataset.of_values(x, y), "truth": "parabola", "noise": sigma, "probe": (z,)}
        | {"degree": degree, "highest": 3},
        "probe_split",
        text=f"A response is y = x² plus independent noise of mean 0 and standard deviation "
        f"{show(sigma)}. A training set has one response at each of x = {show(x)}, and {model} is "
        f"fitted to it by least squares. At z = {show(z)}, give the prediction's squared bias, its "
        "variance, and its expected squared error on a new response, to three decimals.",
        hint="The prediction is a weighted sum of the four responses. What are the weights?",
        solution=(
            f"The prediction is Σsᵢyᵢ, with sᵢ = {formula}. Here s = {show(weights)}.",
            f"Its mean is Σsᵢxᵢ² = {show(average, 5)}, and the truth is {z**2}. So the squared "
            f"bias is {show(bias2, 5)}.",
            f"The responses are independent, so the variance is σ²Σsᵢ² = {show(variance, 5)}.",
            f"Add both to the noise σ² = {show(sigma**2)}: {show(bias2 + variance + sigma**2, 5)}.",
        ),
        traps=("bias-not-squared", "sigma-not-squared", "noise-left-out"),
        ruled_out=("degree-one-less",),
    )


def _cross_validation(rng: np.random.Generator) -> Problem | None:
    y, seed = rng.integers(0, 10, 5), int(rng.integers(100))
    points = Dataset.of_values(np.arange(1, 6), y)
    folds = fold_numbers(points, 2, seed)
    means = [y[folds != number].mean() for number in (0, 1)]
    if means[0] % 0.5 or means[1] % 1:
        return None
    sums = [((y[folds == number] - means[number]) ** 2).sum() for number in (0, 1)]
    return Problem(
        {"points": points, "degree": 0, "highest": 1, "show": "folds", "folds": 2}
        | {"split_seed": seed},
        "cv_mse",
        text="A model predicts one constant, fitted by least squares. Cross-validate it on the two "
        "folds in the table. Give the mean squared error over all five held-out rows, to three "
        "decimals.",
        given=Table.of_columns("Training set", {"x": np.arange(1, 6), "y": y, "Fold": folds + 1}),
        hint="Which rows may the model see when it predicts fold 1? Which constant fits them best?",
        solution=(
            *(
                f"Without fold {number + 1} the mean is {show(means[number])}. The squared errors "
                f"on that fold add up to {show(sums[number], 5)}."
                for number in (0, 1)
            ),
            f"Add the two sums, and divide by 5 rows: {show(sum(sums) / 5, 5)}.",
        ),
        traps=("trained-on-all", "fold-means-averaged", "sum-for-mean"),
        ruled_out=("folds-in-order", "degree-one-less"),
    )


def _optimism(rng: np.random.Generator) -> Problem:
    n, degree = int(rng.choice([8, 10, 12, 16, 20])), int(rng.integers(2, 6))
    sigma, p = float(rng.choice([0.5, 2, 3])), degree + 1
    return Problem(
        {"truth": "line", "count": n, "noise": sigma, "degree": degree, "highest": 7},
        "input_errors",
        text=f"A response is y = x plus independent noise of mean 0 and standard deviation "
        f"{show(sigma)}. A polynomial of degree {degree} is fitted by least squares to {n} points "
        "with different x. Give its expected mean squared error on those points, and then on new "
        "responses at the same x, to three decimals.",
        hint="Is there any bias? The fit projects y onto a subspace: how many dimensions has it?",
        solution=(
            f"The model contains the truth, so the bias is 0. It has {p} coefficients.",
            f"The residuals are the noise in the other {n - p} of {n} dimensions, so the training "
            f"error is σ²({n - p}/{n}) = {show(sigma**2 * (1 - p / n), 5)}.",
            f"The fit's variance averages σ²({p}/{n}), and a new response adds σ². That gives "
            f"{show(sigma**2 * (1 + p / n), 5)}.",
        ),
        traps=("degree-one-less", "sigma-not-squared", "noise-left-out"),
    )


PROBLEMS = (
    ProblemKind("split", "Split the error in three", _split),
    ProblemKind("cross-validation", "Cross-validate by hand", _cross_validation),
    ProblemKind("optimism", "Training against test error", _optimism),
)
