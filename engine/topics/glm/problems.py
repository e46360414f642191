"""Practice problems on generalised linear models."""

from typing import Any

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.latex import term, tex
from mlchalk.engine.core.numerals import show
from mlchalk.engine.core.problems import (
    Expression,
    Figure,
    Marks,
    Mistake,
    Numbers,
    Part,
    Picked,
    Placed,
    Problem,
    ProblemKind,
    Shape,
)
from mlchalk.engine.core.tables import Table
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.data.problem_points import numbers_of

from . import algorithm
from .families import FAMILIES
from .slips import SLIPS

_BERNOULLI, _POISSON = FAMILIES["bernoulli"], FAMILIES["poisson"]
_FORM = r"$p(y; \eta) = b(y) \exp(\eta y - a(\eta))$"
_PARTITIONS = {
    "bernoulli": r"$a(\eta) = \ln(1 + e^\eta)$",
    "poisson": r"$a(\eta) = e^\eta$ and $b(y) = 1/y!$",
    "exponential": r"$a(\eta) = -\ln(-\eta)$",
}
_LIKELIHOOD = r"The log-likelihood $\ell(\theta)$ is the sum of $\ln p(y; \eta)$ over the examples."
_NAMED = {slip.name: slip for slip in SLIPS}


def _model(family: str, theta: Array) -> str:
    return (
        rf"A generalised linear model has {_FORM}, where $b$ does not depend on $\eta$, and "
        rf"$\eta = \theta_0 + \theta_1 x$. For the {FAMILIES[family].title} distribution, "
        rf"{_PARTITIONS[family]}. Take $(\theta_0, \theta_1) = {tex(theta)}$."
    )


def _settings(family: str, x: Array, y: Array, theta: Array) -> dict[str, Any]:
    return {"points": Dataset.of_values(x, y), "family": family, "start": theta}


def _on_a_table(family: str, x: Array, y: Array, theta: Array, *parts: Part) -> Problem:
    return Problem(
        _settings(family, x, y, theta),
        f"{_model(family, theta)} {_LIKELIHOOD}",
        parts,
        given=Table.of_columns("Training set", {"$x$": x.tolist(), "$y$": y.tolist()}),
    )


def _inputs(rng: np.random.Generator, count: int, low: int, high: int) -> tuple[Array, Array]:
    """Different whole x (count,) from `low` to `high`, and their rows (count, 2) of (1, x)."""
    x = np.sort(rng.choice(np.arange(low, high + 1), count, replace=False))
    return x, np.column_stack([np.ones(count), x])


def _hessian_part(X: Array, variances: Array, answer: Numbers, *steps: str) -> Part:
    return Part(
        r"Find the Hessian of $\ell$, with $\theta_0$ in its first row and column.",
        answer,
        (
            r"Which term of $\ln p$ is left after you differentiate twice?",
            r"Each example adds $-a''(\eta)$ times the matrix with the entries $1, x, x, x^2$.",
        ),
        (
            *steps,
            r"The diagonal has $-\sum a''(\eta)$ and $-\sum a''(\eta) x^2$, and both other entries "
            rf"are $-\sum a''(\eta) x$: $H = {tex(algorithm.hessian(X, variances))}$.",
        ),
        marks=2,
    )


def _hessian(rng: np.random.Generator) -> Problem:
    (x, X), y = _inputs(rng, 3, 0, 5), rng.integers(1, 6, 3)
    theta = -np.array([rng.integers(1, 7) / 2, rng.choice([0.2, 0.25, 0.5, 1])])
    eta = X @ theta
    variances = Part(
        "Find the variance of $y$ that the model gives at each $x$, in the table's order.",
        Numbers(lambda result: result.start.terms.weight, traps=("differentiated-once",)),
        (
            "The function $a$ holds both the mean and the variance of $y$.",
            r"The mean is $a'(\eta)$, and the variance is $a''(\eta)$.",
        ),
        (
            rf"The examples have $\eta = {tex(eta)}$.",
            rf"$a'(\eta) = -1/\eta$, so the variances are $a''(\eta) = 1/\eta^2 = {tex(eta**-2)}$.",
        ),
    )
    answer = Numbers(
        "hessian",
        traps=("hessian-sign", "weights-left-out", "mean-for-sum", "slope-first"),
        follows=lambda variances: algorithm.hessian(X, variances),
    )
    return _on_a_table("exponential", x, y, theta, variances, _hessian_part(X, eta**-2, answer))


def _newton_step(rng: np.random.Generator) -> Problem | None:
    """Four labels that no threshold separates, and a flat start."""
    (x, X), y = _inputs(rng, 4, -2, 3), rng.integers(2, size=4)
    if np.count_nonzero(np.diff(y)) < 2:
        return None
    theta = np.array([rng.choice([-1, -0.5, 0.5, 1]), 0])
    means, variances = (f(X @ theta) for f in (_BERNOULLI.mean, _BERNOULLI.variance))
    slopes = algorithm.gradient(X, np.subtract(y, means))

    def stepped(slopes: Array, hessian: Array) -> Array:
        return np.asarray(theta - np.linalg.solve(hessian, slopes))

    reversed_ = Mistake(
        "gradient-sign", "That is the gradient of −ℓ. For ℓ, each residual is y − a′(η).", -slopes
    )
    gradient = Part(
        r"Find $\partial \ell/\partial \theta_0$ and then $\partial \ell/\partial \theta_1$.",
        Numbers("gradient", traps=("mean-for-sum",), mistakes=(reversed_,)),
        (
            r"Differentiate $\ln p$ with respect to $\eta$ first.",
            r"Each example adds $y - a'(\eta)$ times $(1, x)$.",
        ),
        (
            rf"Every example has $a'(\eta) = 1/(1 + e^{{-\eta}}) = {tex(means[0])}$.",
            rf"So $\nabla \ell = \sum (y - a'(\eta)) (1, x) = {tex(slopes)}$.",
        ),
    )
    hessian = _hessian_part(
        X,
        variances,
        Numbers("hessian", traps=("hessian-sign", "differentiated-once", "weights-left-out")),
        rf"Every example has $a''(\eta) = a'(\eta) (1 - a'(\eta)) = {tex(variances[0])}$.",
    )
    new = stepped(slopes, algorithm.hessian(X, variances))
    step = Part(
        r"Take one full Newton step towards the maximum. Find the new $\theta_0$ and $\theta_1$.",
        Numbers("first_iterate", decimals=2, traps=("hessian-sign",), follows=stepped),
        (
            "The step goes to the top of the quadratic that has this gradient and Hessian.",
            r"The new $\theta$ is $\theta - H^{-1} \nabla \ell$.",
        ),
        (rf"$H^{{-1}} \nabla \ell = {tex(theta - new)}$, and subtracting it gives ${tex(new)}$.",),
    )
    return _on_a_table("bernoulli", x, y, theta, gradient, hessian, step)


def _log_likelihood(rng: np.random.Generator) -> Problem:
    (x, X), y = _inputs(rng, 3, -1, 3), rng.permutation(6)[:3]
    theta = np.array([rng.choice([-0.5, 0.5, 1]), rng.choice([-0.5, -0.2, 0.2, 0.5])])
    eta, log_p = X @ theta, _POISSON.log_p(y, X @ theta)
    terms = Part(
        r"Find $\ln p(y; \eta)$ for each example, in the table's order.",
        Numbers(lambda result: result.start.terms.log_p, traps=("base-left-out",)),
        (
            "The logarithm turns the product into three terms.",
            r"They are $\ln b(y) + \eta y - a(\eta)$.",
        ),
        (
            rf"The examples have $\eta = {tex(eta)}$, $a(\eta) = {tex(np.exp(eta))}$ and "
            rf"$\ln b(y) = {tex(_POISSON.log_b(y))}$.",
            rf"So $\ln b(y) + \eta y - a(\eta) = {tex(log_p, 5)}$.",
        ),
        marks=2,
    )
    total = Part(
        r"Find $\ell(\theta)$.",
        Numbers("start_log_likelihood", decimals=2, traps=("mean-for-sum",), follows=np.sum),
        ("The examples' probabilities multiply.", "So their logarithms add."),
        (f"The three terms add up to ${log_p.sum():.2f}$.",),
    )
    return _on_a_table("poisson", x, y, theta, terms, total)


def _moments(rng: np.random.Generator) -> Problem:
    """The sum of some equal coins, each of which is worth 0 or `worth`."""
    coins, worth = rng.integers((2, 2), (10, 6)).tolist()
    symbols: dict[str, tuple[Shape, str]] = {"eta": ("number", "the natural parameter η")}
    a, power = f"{coins} log(1 + exp({worth} eta))", f"exp({worth} eta)"
    first, second = f"{power} / (1 + {power})", f"{power} / (1 + {power})^2"
    inner = (
        "inner-derivative-left-out",
        f"Each derivative of exp({worth}η) brings a factor {worth}.",
    )
    e = rf"e^{{{worth} \eta}}"
    mean = Part(
        r"Write the mean of $y$, in terms of $\eta$.",
        Expression(f"{coins * worth} {first}", symbols, (Mistake(*inner, f"{coins} {first}"),)),
        (
            r"The probabilities add up to 1 for every $\eta$. Differentiate that fact.",
            r"The mean is $a'(\eta)$.",
        ),
        (rf"The mean is $a'(\eta) = \frac{{{coins * worth} {e}}}{{1 + {e}}}$.",),
    )
    mistakes = (
        _NAMED["differentiated-once"].giving(f"{coins * worth} {first}"),
        Mistake(*inner, f"{coins * worth} {second}"),
    )
    variance = Part(
        r"Write the variance of $y$, in terms of $\eta$.",
        Expression(f"{coins * worth**2} {second}", symbols, mistakes),
        (r"The variance says how fast the mean changes with $\eta$.", r"It is $a''(\eta)$."),
        (rf"The variance is $a''(\eta) = \frac{{{coins * worth**2} {e}}}{{(1 + {e})^2}}$.",),
    )
    x = np.linspace(-2, 2, 9)
    y = worth * rng.binomial(coins, _BERNOULLI.mean(x / 2))
    return Problem(
        _settings("typed", x, y, np.zeros(2)) | {"a": a, "show": "partition"},
        rf"A whole number $y$ has the distribution {_FORM}, where $b$ does not depend on $\eta$, "
        rf"and $a(\eta) = {coins} \ln(1 + {e})$.",
        (mean, variance),
    )


def _mean_curve(rng: np.random.Generator) -> Problem | None:
    """Six counts, of which three lie above the model's mean."""
    x, theta = np.arange(6), np.array([rng.integers(7, 12), rng.integers(2, 4)]) / 10
    eta = theta[0] + theta[1] * x
    offsets = rng.permutation([-1, 1] * 3) * rng.integers(1, 3, 6)
    y, level = (np.exp(eta).round() + offsets).astype(int), int(rng.integers(4, 10))
    if (at := (np.log(level) - theta[0]) / theta[1]) > 5.5:
        return None
    above = numbers_of(offsets > 0)
    linear = Mistake(
        "eta-for-mean",
        "You compared y with η. The mean is a′(η), which is exp(η) here.",
        numbers_of(y > eta),
    )
    picked = Part(
        "Which examples have a larger $y$ than the model's mean at their $x$?",
        Picked(above, (linear,)),
        ("The function $a$ gives the mean of $y$.", r"The mean is $a'(\eta)$."),
        (
            rf"The examples have $\eta = {tex(eta)}$, so the means $a'(\eta) = e^\eta$ are "
            f"${tex(np.exp(eta), 3)}$.",
            f"The examples {show(above)} lie above their means.",
        ),
    )
    base_ten = Mistake(
        "log-base-ten",
        "You used log₁₀. The inverse of exp is the natural logarithm.",
        ((np.log10(level) - theta[0]) / theta[1], level),
    )
    placed = Part(
        f"At which place $(x, y)$ does the curve of the model's mean reach the height {level}?",
        Placed((at, level), mistakes=(base_ten,)),
        (r"Find the $\eta$ that gives this mean first.", rf"Solve $e^\eta = {level}$."),
        (
            rf"There $\eta = \ln {level} = {tex(np.log(level))}$, so $x = (\eta {term(-theta[0])})/"
            f"{tex(theta[1])}$. The place is ${tex((at, level), 3)}$.",
        ),
    )
    marks = [Marks("examples", np.column_stack([x, y]))]
    return Problem(
        _settings("poisson", x, y, theta),
        f"{_model('poisson', theta)} The figure's examples have $x = {tex(x)}$ and $y = {tex(y)}$.",
        (picked, placed),
        figure=Figure("x", "y", (-2, 6), (-1, 16), marks, is_numbered=True, is_square=False),
    )


PROBLEMS = (
    ProblemKind("hessian", "The Hessian", _hessian),
    ProblemKind("newton-step", "One Newton step", _newton_step),
    ProblemKind("log-likelihood", "The log-likelihood", _log_likelihood),
    ProblemKind("moments", "Mean and variance from a(η)", _moments),
    ProblemKind("mean-curve", "Counts and the mean curve", _mean_curve),
)
