"""Practice problems on the MAP estimate and the predictive variance."""

from itertools import combinations
from typing import Any

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.exercises import slipped
from mlchalk.engine.core.latex import factor, term, tex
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
from mlchalk.engine.core.tables import Table
from mlchalk.engine.data.dataset import Dataset

from . import algorithm
from .result import Result
from .slips import SLIPS
from .state import State

_MAX_ROUNDING_ERROR = 0.008  # relative; the checker calls an answer close up to 0.01
_VARIANCES = ((2, 0.5), (4, 2), (6, 2), (0.5, 0.25), (2, 4), (9, 3), (3, 2), (8, 2), (6, 3))
_ON_VARIANCE = ("noise-left-out", "covariance-without-noise")


def _survives_rounding(A: Array, sigma2: float, u: Array, v: Array, answer: Array | float) -> bool:
    """Whether rounding to three decimals changes uA⁻¹v by little, compared with the `answer`.

    A student may round the entries of A⁻¹ or of Σ = σ²A⁻¹, or else the factor 1/det A.
    """
    det = np.linalg.det(A)
    from_entries = 0.0005 * np.abs(u).sum(axis=-1) * np.abs(v).sum() / min(sigma2, 1)
    from_det = np.abs(u @ np.linalg.solve(A, v) * (det * round(1 / det, 3) - 1))
    error = np.maximum(from_entries, from_det) + 0.0005
    return bool(np.all(error < _MAX_ROUNDING_ERROR * np.abs(answer)))


def _two_slips_come_close(settings: dict[str, Any], output: str) -> bool:
    """Whether a pair of slips could be blamed for an answer that is only rounded."""
    state = State().changed(settings)
    right, pairs = np.ravel(getattr(Result(state), output)), combinations(SLIPS, 2)
    errors = (np.abs(getattr(slipped(pair, state), output) / right - 1).max() for pair in pairs)
    return any(1e-6 < error < _MAX_ROUNDING_ERROR for error in errors)


def _model(sigma2: float, tau2: float) -> str:
    return (
        r"Let $y = \theta_0 + \theta_1 x$ plus independent Gaussian noise of mean 0 and variance "
        rf"$\sigma^2 = {tex(sigma2)}$. In the prior, $\theta_0$ and $\theta_1$ are independent "
        rf"Gaussians, each of mean 0 and variance $\tau^2 = {tex(tau2)}$."
    )


def _draw(rng: np.random.Generator) -> tuple[Array, Array, float, float, Array]:
    """Three points x and y, the variances σ² and τ², and the matrix XᵀX + λI."""
    x, y = np.sort(rng.choice(np.arange(-3, 4), 3, replace=False)), rng.integers(-3, 6, 3)
    sigma2, tau2 = _VARIANCES[rng.integers(len(_VARIANCES))]
    return x, y, sigma2, tau2, algorithm.ridge_matrix(algorithm.design_matrix(x, 1), sigma2 / tau2)


def _inverse(A: Array) -> str:
    (a, b), (_, d) = A
    return (
        rf"Each row of $X$ is $(1, x_i)$, so $X^\top X + \lambda I = {tex(A)}$. Its inverse is "
        rf"$\frac{{1}}{{{tex(a * d - b * b, 6)}}} {tex([[d, -b], [-b, a]])}$."
    )


def _map_estimate(rng: np.random.Generator) -> Problem | None:
    x, y, sigma2, tau2, A = _draw(rng)
    settings = {"points": Dataset.of_values(x, y), "sigma2": sigma2, "tau2": tau2}
    X = algorithm.design_matrix(x, 1)
    theta = np.linalg.solve(A, X.T @ y)
    if not x.sum() or not _survives_rounding(A, sigma2, np.eye(2), X.T @ y, theta):
        return None
    if _two_slips_come_close(settings, "theta_map"):
        return None
    penalty = Part(
        "The MAP (maximum a posteriori) estimate minimises "
        r"$\sum_i (y_i - \theta_0 - \theta_1 x_i)^2 + "
        r"\lambda (\theta_0^2 + \theta_1^2)$. What is $\lambda$?",
        Numbers("lam", None, ("ratio-upside-down", "variances-squared")),
        (
            "Write down minus the logarithm of the prior times the likelihood.",
            r"The squared errors are divided by $2 \sigma^2$, "
            r"and the coefficients' squares by $2 \tau^2$.",
        ),
        (
            r"Minus the log posterior, times $2 \sigma^2$, has that form but for a constant.",
            rf"So $\lambda = \sigma^2 / \tau^2 = {tex(sigma2 / tau2)}$.",
        ),
    )
    estimate = Part(
        r"Find the MAP estimate $(\theta_0, \theta_1)$.",
        Numbers(
            "theta_map",
            traps=("ratio-upside-down", "intercept-not-penalised", "prior-left-out"),
            follows=lambda lam: np.linalg.solve(algorithm.ridge_matrix(X, lam), X.T @ y),
        ),
        (
            "At the minimum, both partial derivatives are zero.",
            r"Solve $(X^\top X + \lambda I) \theta = X^\top y$, where $X$ has the rows $(1, x_i)$.",
        ),
        (
            _inverse(A),
            rf"Multiply it by $X^\top y = {tex(X.T @ y)}$, which gives $\theta = {tex(theta)}$.",
        ),
        marks=3,
    )
    given = Table.of_columns("Training set", {"$x$": x, "$y$": y})
    return Problem(settings, _model(sigma2, tau2), (penalty, estimate), given, None, _ON_VARIANCE)


def _covariance(result: Result) -> Array:
    """The posterior covariance (2, 2), from the variance of the line at three places."""
    left, middle, right = map(result.variance_at, (-1.0, 0.0, 1.0))
    return np.array(
        [[middle, (right - left) / 4], [(right - left) / 4, (left + right) / 2 - middle]]
    )


def _variance(rng: np.random.Generator) -> Problem | None:
    (x, y, sigma2, tau2, A), probe = _draw(rng), int(rng.choice([-3, -2, -1, 1, 2, 3]))
    settings = {"points": Dataset.of_values(x, y), "sigma2": sigma2, "tau2": tau2, "probe": probe}
    features, Sigma = np.array([1.0, probe]), sigma2 * np.linalg.inv(A)
    spread = features @ Sigma @ features
    if np.abs(Sigma).min() < 0.02 or not _survives_rounding(
        A, sigma2, features, features, 1 + spread / sigma2
    ):
        return None
    if _two_slips_come_close(settings, "predictive_variance"):
        return None
    covariance = Part(
        r"Find the posterior covariance matrix $\Sigma$ of $(\theta_0, \theta_1)$.",
        Numbers(_covariance, traps=("ratio-upside-down", "covariance-without-noise")),
        (
            "The precisions of the prior and of the data add up. The responses play no part.",
            r"$\Sigma = \sigma^2 (X^\top X + \lambda I)^{-1}$, where $\lambda = \sigma^2 / \tau^2$ "
            "and $X$ has the rows $(1, x_i)$.",
        ),
        (
            rf"Let $\lambda = \sigma^2 / \tau^2 = {tex(sigma2 / tau2)}$. {_inverse(A)}",
            rf"Multiply it by $\sigma^2$, which gives $\Sigma = {tex(Sigma)}$.",
        ),
        marks=2,
    )
    variance = Part(
        f"Find the predictive variance of a new response $y$ at $x = {probe}$.",
        Numbers(
            "predictive_variance",
            traps=("ratio-upside-down", *_ON_VARIANCE),
            follows=lambda Sigma: sigma2 + features @ Sigma @ features,
        ),
        (
            "A new response is uncertain for two independent reasons.",
            rf"The line's height there has the variance $u^\top \Sigma u$, "
            f"where $u = {tex(features)}$.",
        ),
        (
            rf"With $u = {tex(features)}$, the line's height has the variance "
            rf"$u^\top \Sigma u = {spread:.3f}$.",
            rf"The noise adds $\sigma^2$, which gives ${spread + sigma2:.3f}$.",
        ),
        marks=2,
    )
    given = Table.of_columns("Training set", {"$x$": x, "$y$": y})
    parts = covariance, variance
    return Problem(settings, _model(sigma2, tau2), parts, given, None, ("highest-power-first",))


def _map_line(rng: np.random.Generator) -> Problem | None:
    """Centred inputs make XᵀX diagonal, so that the line can be found without an inverse."""
    x, y = np.array([-2, -1, 1, 2]), rng.integers(-5, 8, 4)
    lam, tau2, probe = (
        int(rng.choice([4, 6])),
        int(rng.integers(2, 5)),
        int(rng.choice([-4, -3, 3, 4])),
    )
    b, w = y.sum() / (4 + lam), x @ y / (10 + lam)
    if abs(b) < 0.75 or abs(w) < 0.5 or (w * 8) % 1 or abs(b + w * probe) < 0.5:
        return None
    plain = Mistake(
        "prior-left-out",
        "That is the least-squares line. The prior pulls both coefficients towards 0.",
        (x @ y / 10, -1, y.mean()),
    )
    free = Mistake(
        "intercept-not-penalised",
        "Your line passes through the mean of the points. This prior pulls θ₀ towards 0 too.",
        (w, -1, y.mean()),
    )
    line = Part(
        r"Where is the line $y = \theta_0 + \theta_1 x$ of the MAP (maximum a posteriori) "
        "estimate?",
        Boundary((w, -1, b), mistakes=(plain, free)),
        (
            "The inputs add up to zero, so each coefficient can be found on its own.",
            r"With $\lambda = \sigma^2 / \tau^2$, add $\lambda$ to the denominator of each "
            "least-squares coefficient.",
        ),
        (
            rf"$\lambda = \sigma^2 / \tau^2 = {lam}$, and $\sum_i x_i = 0$.",
            rf"$\theta_0 = \sum_i y_i / (4 + \lambda) = {tex(b)}$, and "
            rf"$\theta_1 = \sum_i x_i y_i / (\sum_i x_i^2 + \lambda) = {tex(w)}$.",
            rf"The line is $y = {tex(b)} {term(w)} \cdot x$.",
        ),
        marks=2,
    )
    mean = Part(
        f"What is the mean of the predictive distribution of $y$ at $x = {probe}$?",
        Numbers(
            "predictive_mean",
            traps=("prior-left-out", "intercept-not-penalised"),
            follows=lambda line: -(line[0] * probe + line[2]) / line[1],
        ),
        (
            "The posterior is Gaussian, so its mean is its mode.",
            "Find the MAP line's height there.",
        ),
        (rf"It is ${tex(b)} {term(w)} \times {factor(probe)} = {tex(b + w * probe)}$.",),
    )
    points = Dataset.of_values(x, y)
    return Problem(
        {"points": points, "sigma2": lam * tau2, "tau2": tau2, "probe": probe},
        _model(lam * tau2, tau2),
        (line, mean),
        Table.of_columns("Training set", {"$x$": x, "$y$": y}),
        Figure("x", "y", (-5, 5), (-6, 8), [Marks("training set", points.xy)], is_square=False),
        (*_ON_VARIANCE, "highest-power-first"),
    )


def _constant(rng: np.random.Generator) -> Problem:
    lam, tau2 = int(rng.integers(2, 21)), int(rng.integers(2, 13))
    sigma2 = lam * tau2
    symbols: dict[str, tuple[Shape, str]] = {"y": ("each number", "the response of example i")}
    upside_down = "You used τ²/σ². A wider prior must pull less, so the ratio is σ²/τ²."
    estimate = Part(
        r"Write the MAP (maximum a posteriori) estimate of $\theta$, in terms of the $y_i$ "
        "and $n$.",
        Expression(
            f"(sum_i y_i) / (n + {lam})",
            symbols,
            (
                Mistake("ratio-upside-down", upside_down, f"(sum_i y_i) / (n + 1/{lam})"),
                Mistake(
                    "prior-left-out",
                    "That is the plain mean. The prior pulls it towards 0.",
                    "(sum_i y_i) / n",
                ),
            ),
        ),
        (
            "Differentiate the logarithm of the prior times the likelihood.",
            rf"Minimise $\sum_i (y_i - \theta)^2 / {sigma2} + \theta^2 / {tau2}$.",
        ),
        (
            f"The log posterior's derivative is "
            rf"$\sum_i (y_i - \theta) / {sigma2} - \theta / {tau2}$.",
            rf"It is zero at $\theta = \sum_i y_i / (n + {lam})$.",
        ),
        marks=2,
    )
    no_noise = "That is the posterior variance of θ alone. A new y has noise too: add σ²."
    unscaled = "You took θ's variance as 1/(n + σ²/τ²). It is σ² times that."
    variance = Part(
        "Write the predictive variance of one more response, in terms of $n$.",
        Expression(
            f"{sigma2} + {sigma2} / (n + {lam})",
            symbols,
            (
                Mistake("noise-left-out", no_noise, f"{sigma2} / (n + {lam})"),
                Mistake("covariance-without-noise", unscaled, f"{sigma2} + 1 / (n + {lam})"),
            ),
        ),
        (
            r"First find the posterior variance of $\theta$, "
            "from the curvature of the log posterior.",
            rf"The posterior precision is $n / {sigma2} + 1 / {tau2}$.",
        ),
        (
            f"The posterior variance is "
            f"$1 / (n / {sigma2} + 1 / {tau2}) = {sigma2} / (n + {lam})$.",
            f"With the noise, the predictive variance is ${sigma2} + {sigma2} / (n + {lam})$.",
        ),
        marks=2,
    )
    points = Dataset.of_values(np.arange(6), rng.normal(2, np.sqrt(sigma2), 6).round(1))
    return Problem(
        {"points": points, "degree": 0, "sigma2": sigma2, "tau2": tau2},
        r"Each of the responses $y_1, \dots, y_n$ is a constant $\theta$ plus independent Gaussian "
        rf"noise of mean 0 and variance $\sigma^2 = {sigma2}$. The prior on $\theta$ is Gaussian, "
        rf"with mean 0 and variance $\tau^2 = {tau2}$.",
        (estimate, variance),
    )


PROBLEMS = (
    ProblemKind("map-estimate", "The MAP estimate", _map_estimate),
    ProblemKind("variance", "The predictive variance", _variance),
    ProblemKind("map-line", "Draw the MAP line", _map_line),
    ProblemKind("constant", "Formulas for a constant", _constant),
)
