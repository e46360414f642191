"""Practice problems on mixtures of two Gaussians."""

from collections.abc import Iterable
from dataclasses import replace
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
)
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.data.generators import whole_points

from .result import Result
from .slips import SLIPS
from .state import State

_IN_THE_DENSITY = "determinant-left-out", "variance-for-deviation"
_POSTERIOR = "A component's responsibility for a point is the probability that it made that point."
_BAYES = "Use Bayes' rule, with the mixing shares as the prior."
_NAMED = {slip.name: slip for slip in SLIPS}


def _shares(rng: np.random.Generator) -> Array:
    first = rng.choice([0.2, 0.25, 0.3, 0.7, 0.75, 0.8])
    return np.array([first, 1 - first]).round(2)


def _listed(x: Array) -> str:
    return ", ".join(f"$x_{i} = {tex(value)}$" for i, value in enumerate(x, 1))


def _on_a_line(
    rng: np.random.Generator, count: int, iterations: int
) -> tuple[dict[str, Any], Result, str]:
    """Two components with unlike shares and variances, and a few whole examples near them."""
    means = rng.integers(-2, 3) + np.array([0, rng.integers(2, 4)])
    shares, variances = _shares(rng), rng.permutation([1, rng.choice([2, 4])])
    x = np.sort(rng.choice(np.arange(means[0] - 1, means[1] + 2), count, replace=False))
    settings = {
        "points": Dataset.of(x[:, None]),
        "start": means[:, None],
        "start_mixing": shares,
        "start_variances": variances,
        "iterations": iterations,
        "probe": rng.integers(means[0], means[1] + 1),
    }
    text = (
        r"A mixture of two Gaussians has the density $p(x) = \pi_1 N_1(x) + \pi_2 N_2(x)$, where "
        r"$$N_j(x) = \frac{1}{\sigma_j \sqrt{2\pi}} "
        r"\exp\left(-\frac{(x - \mu_j)^2}{2\sigma_j^2}\right).$$ Its mixing shares are "
        rf"$(\pi_1, \pi_2) = {tex(shares)}$, its means are $(\mu_1, \mu_2) = {tex(means)}$, and "
        rf"its variances are $(\sigma_1^2, \sigma_2^2) = {tex(variances)}$."
    )
    return settings, Result(State().changed(settings)), text


def _terms(result: Result, x: Array) -> Array:
    """Share × density (2, n) at the start, for the points x (n,)."""
    return np.exp(result.log_joint(x[None], result.start))


def _worked_terms(result: Result, x: Array) -> list[str]:
    return [
        rf"At $x = {tex(at)}$, the two terms $\pi_j N_j(x)$ are ${tex(both)}$."
        for at, both in zip(x, _terms(result, x).T, strict=True)
    ]


def _responsibilities(rng: np.random.Generator) -> Problem | None:
    settings, result, mixture = _on_a_line(rng, 3, 0)
    x = np.array(result.state.probe)
    if (both := _terms(result, x)[:, 0]).min() < 0.015:
        return None
    bare = Mistake(
        "densities-alone",
        "Those are the two densities. Multiply each by its mixing share.",
        both / result.start.mixing,
    )
    terms = Part(
        rf"Find $\pi_1 N_1(x)$ and then $\pi_2 N_2(x)$, at $x = {tex(x[0])}$.",
        Numbers(lambda result: _terms(result, x)[:, 0], 4, _IN_THE_DENSITY, (bare,)),
        (
            "You are given variances, and the density needs a standard deviation too.",
            r"The factor in front has $\sigma_j$, and the exponent has $\sigma_j^2$.",
        ),
        (f"The densities are ${tex(bare.value)}$.", *_worked_terms(result, x)),
    )
    shares = Part(
        "Find the responsibility of component 1 for that point, and then of component 2.",
        Numbers(
            lambda result: result.probe_responsibilities,
            decimals=2,
            traps=("shares-left-out",),
            follows=lambda both: both / both.sum(),
        ),
        (_BAYES, "Divide each term by $p(x)$."),
        (f"Dividing by their sum, ${tex(both.sum())}$, gives ${tex(both / both.sum())}$.",),
    )
    return Problem(settings, f"{mixture} {_POSTERIOR}", (terms, shares))


def _one_iteration(rng: np.random.Generator) -> tuple[Problem, Array, Array] | None:
    """A problem that asks for an E step, with its examples x (3,) and the answer r (3,)."""
    settings, result, mixture = _on_a_line(rng, 3, 1)
    x = result.XT[0]

    def first_row(result: Result) -> Array:
        return np.asarray(result.e_step(result.log_joint(result.XT, result.start))[0][0])

    r = first_row(result)
    if not (r.min() > 0.02 and r.max() < 0.98 and 0.8 < r.sum() < 2.2):
        return None
    e_step = Part(
        "Do the E step. Find the responsibility of component 1 for each example, in order.",
        Numbers(first_row, traps=("shares-left-out", *_IN_THE_DENSITY)),
        (_BAYES, r"At each example, divide $\pi_1 N_1(x)$ by $p(x)$."),
        (*_worked_terms(result, x), f"Each first term over its sum gives $r = {tex(r)}$."),
        marks=2,
    )
    text = f"{mixture} {_POSTERIOR} Run one iteration of EM on the examples {_listed(x)}."
    return Problem(settings, text, (e_step,), ruled_out=("one-iteration-short",)), x, r


_WEIGHTED = (
    "Each example counts towards a component only in part.",
    "Weight each example by the component's responsibility, and divide by the sum of the weights.",
)


def _new_means(rng: np.random.Generator) -> Problem | None:
    if (drawn := _one_iteration(rng)) is None:
        return None
    problem, x, r = drawn

    def means_from(r: Array) -> Array:
        return np.array([r @ x / r.sum(), (1 - r) @ x / (1 - r).sum()])

    means = Part(
        r"Do the M step for the means. Find the new $\mu_1$, and then the new $\mu_2$.",
        Numbers(
            lambda result: result.means[:, 0],
            decimals=2,
            traps=("hard-assignments", "means-divided-by-n"),
            follows=means_from,
        ),
        _WEIGHTED,
        (
            f"Component 2 has the responsibilities $1 - r = {tex(1 - r)}$.",
            f"The two weighted means of the examples are ${tex(means_from(r))}$.",
        ),
    )
    return replace(problem, parts=(*problem.parts, means))


def _new_variance(rng: np.random.Generator) -> Problem | None:
    if (drawn := _one_iteration(rng)) is None:
        return None
    problem, x, r = drawn

    def variance_from(r: Array, mu: float) -> float:
        return float(r @ (x - mu) ** 2 / r.sum())

    mu = r @ x / r.sum()
    mean = Part(
        r"Do the M step for component 1. Find the new $\mu_1$.",
        Numbers(
            lambda result: result.means[0, 0],
            decimals=2,
            traps=("means-divided-by-n",),
            follows=lambda r: r @ x / r.sum(),
        ),
        _WEIGHTED,
        (rf"$\mu_1 = \sum r_i x_i / \sum r_i = {tex(r @ x)}/{tex(r.sum())} = {tex(mu)}$.",),
    )
    variance = Part(
        r"Find the new $\sigma_1^2$.",
        Numbers(
            lambda result: result.covariances[0, 0, 0],
            decimals=2,
            traps=("old-means-in-covariance",),
            follows=variance_from,
        ),
        ("From which mean should the distances be measured?", _WEIGHTED[1]),
        (
            rf"The squared distances from the new mean are ${tex((x - mu) ** 2)}$.",
            f"Their mean, weighted by $r$, is ${tex(variance_from(r, mu))}$.",
        ),
    )
    return replace(problem, parts=(*problem.parts, mean, variance))


def _log_likelihood(rng: np.random.Generator) -> Problem:
    settings, result, mixture = _on_a_line(rng, 2, 0)
    x = result.XT[0]
    p = _terms(result, x).sum(axis=0)
    largest = Mistake(
        "larger-term-alone",
        "You took only the likelier component's term. The density adds both terms.",
        _terms(result, x).max(axis=0),
    )
    densities = Part(
        "Find $p(x)$ at each example, in order.",
        Numbers(lambda result: _terms(result, x).sum(axis=0), 4, _IN_THE_DENSITY, (largest,)),
        ("Either component could have made each example.", r"Add the two terms $\pi_j N_j(x)$."),
        (*_worked_terms(result, x), f"Adding each pair gives ${tex(p)}$."),
        marks=2,
    )
    total = Part(
        "Find the log-likelihood of the two examples together, with natural logarithms.",
        Numbers(
            "log_likelihood",
            decimals=2,
            traps=("mean-log-likelihood",),
            follows=lambda p: np.log(p).sum(),
        ),
        ("The examples' densities multiply.", "So their logarithms add."),
        (f"The logarithms are ${tex(np.log(p))}$, and their sum is ${tex(np.log(p).sum())}$.",),
    )
    text = f"{mixture} Two independent examples are {_listed(x)}."
    return Problem(settings, text, (densities, total))


def _round(rng: np.random.Generator, means: Array) -> tuple[dict[str, Any], Array, int, str]:
    """Two components with these means (2, d), unlike shares and one variance in every direction."""
    shares, variance = _shares(rng), int(rng.integers(2, 6))
    X = rng.normal(means[rng.choice(2, 30, p=shares)], np.sqrt(variance)).round(1)
    settings = {
        "points": Dataset.of(X),
        "start": means,
        "start_mixing": shares,
        "start_variances": (variance, variance),
        "iterations": 0,
        "probe": means.mean(axis=0),
    }
    first, second = (tex(np.squeeze(mean)) for mean in means)
    text = (
        rf"A mixture of two Gaussians has the mixing shares $(\pi_1, \pi_2) = {tex(shares)}$, and "
        rf"the means $\mu_1 = {first}$ and $\mu_2 = {second}$."
    )
    return settings, shares, variance, text


def _equal_responsibility(rng: np.random.Generator) -> Problem | None:
    means = rng.permutation(whole_points(-3, 3))[:2]
    apart, middle = means[0] - means[1], means.mean(axis=0)
    if not apart.all() or not 12 < apart @ apart < 30:
        return None
    settings, shares, variance, mixture = _round(rng, means)
    shift = variance * np.log(shares[0] / shares[1])

    def line(shift: float) -> tuple[float, float, float]:
        return apart[0], apart[1], shift - apart @ middle

    a, b, c = line(shift)
    inverted = Mistake(
        "shares-swapped",
        "You moved the line towards the component with the larger share. It moves away from it.",
        line(-shift),
    )
    halfway = Part(
        "Find the responsibility of component 1 for the point midway between the means.",
        Numbers(lambda result: result.probe_responsibilities[0], 2, ("shares-left-out",)),
        ("How do the two Gaussian densities compare there?", _BAYES),
        (rf"The two densities are equal there, and cancel. That leaves $\pi_1 = {shares[0]}$.",),
    )
    boundary = Part(
        "On which line are the two responsibilities equal?",
        Boundary((a, b, c), mistakes=(_NAMED["shares-left-out"].giving(line(0)), inverted)),
        (
            "Compare the logarithms of share times density. The squares of $x$ cancel.",
            rf"Each logarithm is $\ln \pi_j - \|x - \mu_j\|^2/{2 * variance}$, plus one constant.",
        ),
        (
            rf"They are equal where $\|x - \mu_1\|^2 - \|x - \mu_2\|^2 = {2 * variance} "
            r"\ln(\pi_1/\pi_2)$.",
            rf"That is the line ${tex(apart)} \cdot x {term(c)} = 0$, through "
            f"${tex((-c / a, 0), 3)}$ and ${tex((0, -c / b), 3)}$.",
        ),
        marks=2,
    )
    marks = [Marks(name, means[j], j) for j, name in enumerate(("μ₁", "μ₂"))]
    return Problem(
        settings,
        f"{mixture} Both have the covariance ${variance} I$, where $I$ is the identity matrix. "
        f"{_POSTERIOR}",
        (halfway, boundary),
        figure=Figure("x₁", "x₂", (-5, 5), (-5, 5), marks),
    )


def _formulas(rng: np.random.Generator) -> Problem:
    first, second = rng.permutation([-2, -1, 1, 2, 3])[:2]
    settings, shares, variance, mixture = _round(rng, np.array([[first], [second]]))

    def posterior(shares: Iterable[Any], variance: int) -> str:
        own, other = (
            f"{share} exp(-(x {term(-mean)})^2 / {2 * variance})"
            for share, mean in zip(shares, (first, second), strict=True)
        )
        return f"{own} / ({own} + {other})"

    own, other = (
        f"{share} e^{{-(x {term(-mean)})^2/{2 * variance}}}"
        for share, mean in zip(shares, (first, second), strict=True)
    )
    mistakes = (
        _NAMED["shares-left-out"].giving(posterior(("", ""), variance)),
        _NAMED["variance-for-deviation"].giving(posterior(shares, variance**2)),
    )
    e_step = Part(
        "Write the responsibility of component 1 for a point $x$, in terms of $x$.",
        Expression(posterior(shares, variance), {"x": ("number", "the point")}, mistakes),
        (_BAYES, rf"Each density is one constant times $\exp(-(x - \mu_j)^2/{2 * variance})$."),
        (rf"The constant cancels, which leaves $$\frac{{{own}}}{{{own} + {other}}}.$$",),
    )
    symbols: dict[str, tuple[Shape, str]] = {
        "x": ("each number", "example i"),
        "r": ("each probability", "the responsibility of component 1 for it"),
    }
    weighted = "(sum_i (1 - r_i) x_i)"
    other_mean = Mistake(
        "other-component",
        "That is the mean of component 1. Component 2 has the responsibilities 1 − rᵢ.",
        "(sum_i r_i x_i) / (sum_i r_i)",
    )
    m_step = Part(
        "Component 1 has the responsibility $r_i$ for each of $n$ examples $x_i$. Write the mean "
        "that the M step of EM gives to component 2, in terms of these.",
        Expression(
            f"{weighted} / (sum_i (1 - r_i))",
            symbols,
            (_NAMED["means-divided-by-n"].giving(f"{weighted} / n"), other_mean),
        ),
        ("The two responsibilities for an example add up to 1.", _WEIGHTED[1]),
        (r"The weights $1 - r_i$ give $\frac{\sum_i (1 - r_i) x_i}{\sum_i (1 - r_i)}$.",),
    )
    text = f"{mixture} Both have the variance ${variance}$. {_POSTERIOR}"
    return Problem(settings, text, (e_step, m_step))


PROBLEMS = (
    ProblemKind("responsibilities", "Responsibilities", _responsibilities),
    ProblemKind("means", "Means after one iteration", _new_means),
    ProblemKind("variances", "A variance after one step", _new_variance),
    ProblemKind("log-likelihood", "The log-likelihood", _log_likelihood),
    ProblemKind("boundary", "Draw the boundary", _equal_responsibility),
    ProblemKind("formulas", "Formulas for E and M", _formulas),
)
