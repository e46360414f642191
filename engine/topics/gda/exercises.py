"""Predictions and practice problems."""

from functools import partial

import numpy as np

from mlchalk.engine.core.exercises import Prediction, Problem, ProblemKind
from mlchalk.engine.core.numerals import show
from mlchalk.engine.core.tables import Table
from mlchalk.engine.data.dataset import Dataset

from .result import Result
from .state import State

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


def _posterior(rng: np.random.Generator, *, shared: bool) -> Problem | None:
    """Ask for a posterior. Each class is a cross about its mean, so its covariance is diagonal."""
    means, arms = rng.integers(-2, 3, (2, 2)), rng.integers(1, 4, (2, 2))
    crosses = [
        mean + np.vstack([np.diag(arm), -np.diag(arm)])
        for mean, arm in zip(means, arms, strict=True)
    ]
    points = Dataset.of(np.vstack([*crosses, means[1]]), [-1] * 4 + [1] * 5)
    settings = {"points": points, "shared_covariance": shared, "probe": rng.integers(-2, 3, 2)}
    result = Result(State().changed(settings))
    if not 0.1 < (result.probe_probability or 0) < 0.9:
        return None
    probe = result.state.probe
    rows = [
        (name, " ".join(map(show, X)))
        for name, X in zip(points.classes, result.classes, strict=True)
    ]
    variances = [show(np.diag(Sigma)) for Sigma in result.Sigmas]
    return Problem(
        settings,
        "probe_probability",
        text=f"Fit GDA to these points by maximum likelihood, with "
        f"{'one covariance for both classes' if shared else 'a covariance for each class'}. "
        f"Find P(y = +1 | x) at x = {show(probe)}, to three decimals.",
        given=Table("Training set", ("Class", "Points"), rows),
        hint="The covariances are diagonal. Compute log p(x | y) + log p(y) for each class. The "
        "posterior is the sigmoid of their difference.",
        solution=(
            f"The prior is φ = 5/9, and the means μ₀, μ₁ are {show(result.means)}.",
            f"The squared deviations from the class means, over 9, give Σ = diag{variances[0]}."
            if shared
            else f"The variances give Σ₀ = diag{variances[0]} and Σ₁ = diag{variances[1]}.",
            f"log p(x | y) + log p(y) is {show(result.log_joints(probe)[0])} for −1 and "
            f"{show(result.log_joints(probe)[1])} for +1.",
            f"The log-odds is {show(result.probe_log_odds)}, "
            f"and its sigmoid is {show(result.probe_probability)}.",
        ),
        traps=(
            "unbiased-covariance",
            "prior-left-out",
            "other-class",
            "unweighted-pooling" if shared else "determinant-left-out",
        ),
        ruled_out=("determinant-left-out" if shared else "unweighted-pooling",),
    )


PROBLEMS = (
    ProblemKind("one-covariance", "Posterior, one covariance", partial(_posterior, shared=True)),
    ProblemKind("two-covariances", "Posterior, two covariances", partial(_posterior, shared=False)),
)
