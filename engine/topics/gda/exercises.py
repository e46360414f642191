"""Known slips, and problems to practise on."""

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.exercises import Prediction, Problem, ProblemKind, Question, Slip
from mlchalk.engine.core.numerals import show
from mlchalk.engine.core.tables import Table
from mlchalk.engine.data.dataset import Dataset

from .result import Result, State


class _Unbiased(Result):
    def divisor(self, count: int, means: int) -> int:
        if count <= means:
            raise InputError("there are too few points to divide by m − 1.")
        return count - means


class _PlainAverage(Result):
    def pooled(self, scatters: list[Array]) -> Array:
        own = [S / self.divisor(len(X), 1) for S, X in zip(scatters, self.classes, strict=True)]
        return np.asarray(np.mean(own, axis=0))


class _NoPrior(Result):
    def log_prior(self, y: int) -> float:
        return 0.0


class _NoDeterminant(Result):
    def log_normaliser(self, y: int) -> float:
        return 0.0


class _OtherClass(Result):
    def log_odds(self, x1: Array | float, x2: Array | float) -> Array:
        return -super().log_odds(x1, x2)


SLIPS = (
    Slip(
        "unbiased-covariance",
        _Unbiased,
        "You divided the scatter by m − 1 (m − 2 when pooled), as np.cov does. Maximum likelihood "
        "divides by m: pass bias=True.",
    ),
    Slip(
        "unweighted-pooling",
        _PlainAverage,
        "You took the plain average of Σ₀ and Σ₁. The shared Σ weighs each by its class's count.",
    ),
    Slip(
        "prior-left-out", _NoPrior, "You compared p(x | y) alone. Multiply each by its prior p(y)."
    ),
    Slip(
        "determinant-left-out",
        _NoDeterminant,
        "You dropped 1/√|Σ| from the densities. It cancels only when the covariances are equal.",
    ),
    Slip(
        "other-class", _OtherClass, "That is the figure for the negative class: swap the classes."
    ),
)

QUESTIONS = (
    Question(
        "Midterm 6a",
        "The posterior at the probe, with two covariances",
        "ellipse",
        "probe_probability",
    ),
    Question(
        "Midterm 6a", "The posterior at the probe, with one covariance", "line", "probe_probability"
    ),
)

PREDICTIONS = (
    Prediction(
        "Midterm 6a",
        "Each class gets a covariance matrix of its own. What shape is the boundary, in general?",
        "hyperbola",
        options=(
            "A quadratic curve",
            "Still a straight line",
            "Always a circle",
            "Any curve at all",
        ),
        reasons=(
            "The terms xᵀΣ⁻¹x of the two classes no longer cancel",
            "The boundary always bisects the segment between the means",
            "Each class's contours are closed curves",
            "The exponential in the density is not a polynomial",
        ),
        explanation="The log-odds is a difference of two quadratics in x. With unequal covariances "
        "a quadratic term is left, so the boundary is a conic.",
    ),
)


def practice(rng: np.random.Generator) -> Problem | None:
    """Each class is a cross about its mean, so its covariance is diagonal."""
    means, arms = rng.integers(-2, 3, (2, 2)), rng.integers(1, 4, (2, 2))
    crosses = [
        mean + np.vstack([np.diag(arm), -np.diag(arm)])
        for mean, arm in zip(means, arms, strict=True)
    ]
    points = Dataset.of(np.vstack([*crosses, means[1]]), [-1] * 4 + [1] * 5)
    shared = bool(rng.integers(2))
    settings = {"points": points, "shared_covariance": shared, "probe": rng.integers(-2, 3, 2)}
    result = Result(State().changed(settings))
    if not 0.1 < (result.probe_probability or 0) < 0.9:
        return None
    probe = result.state.probe
    rows = [
        (name, " ".join(map(show, X)))
        for name, X in zip(points.classes, result.classes, strict=True)
    ]
    variances = [show(np.diag(Sigma)) for Sigma in result.covariances]
    return Problem(
        settings,
        "probe_probability",
        text=f"Fit GDA to these points by maximum likelihood, with "
        f"{'one covariance for both classes' if shared else 'a covariance for each class'}. "
        f"Find P(y = +1 | x) at x = {show(probe)}, to three decimals.",
        given=Table("Training set", ("Class", "Points"), rows),
        hint="The covariances are diagonal. Work out log p(x | y) + log p(y) for each class, and "
        "put the difference through the sigmoid.",
        solution=(
            f"The prior is φ = 5/9, and the means μ₀, μ₁ are {show(result.means)}.",
            f"The scatter of all nine points, over 9, gives Σ the diagonal {variances[0]}."
            if shared
            else f"Each scatter over its count gives the diagonals {' and '.join(variances)}.",
            f"log p(x | y) + log p(y) is {show(result.log_joint(0, *probe))} for −1 and "
            f"{show(result.log_joint(1, *probe))} for +1.",
            f"The log-odds is {show(result.probe_log_odds)}, "
            f"and its sigmoid is {show(result.probe_probability)}.",
        ),
        traps=(
            "unbiased-covariance",
            "prior-left-out",
            "other-class",
            "unweighted-pooling" if shared else "determinant-left-out",
        ),
    )


PROBLEMS = (ProblemKind("problem", "A problem", practice),)
