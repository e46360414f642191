"""Predictions and practice problems."""

from functools import partial

import numpy as np

from mlchalk.engine.core.arrays import frozen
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
    Prediction(
        "Overfitting",
        "Two classes have 15 features and 20 training points each. In truth their covariances are "
        "equal. Which model makes fewer test errors?",
        "many-features",
        options=("One shared covariance", "A covariance for each class", "They make the same"),
        reasons=(
            "It estimates half as many covariance entries from the same points, so it varies less",
            "A more flexible model always predicts better",
            "Equal true covariances give equal estimates",
        ),
        explanation="Each covariance has 120 entries to estimate. From 20 points the two estimates "
        "differ by chance, and the quadratic boundary follows that noise.",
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


def _three_classes(rng: np.random.Generator) -> Problem | None:
    """Ask for three posteriors on a line. Each class is in pairs about its mean."""
    means, arms = np.sort(rng.choice(8, 3, replace=False)), rng.integers(1, 4, 3)
    sizes = rng.permutation([2, 2, 4])
    groups = [
        mu + arm * np.resize([-1, 1], m) for mu, arm, m in zip(means, arms, sizes, strict=True)
    ]
    X, y = frozen(np.concatenate(groups)[:, None]), frozen(np.repeat(range(3), sizes), int)
    probe = int(rng.integers(1, 7))
    settings = {"points": Dataset(X, y, ("x",), classes=("A", "B", "C")), "probe": [probe]}
    result = Result(State().changed(settings))
    if result.probe_posteriors is None or result.probe_posteriors.min() < 0.05:
        return None
    joints = np.exp(result.log_joints([probe]))
    rows = [(name, show(np.sort(x))) for name, x in zip("ABC", groups, strict=True)]
    return Problem(
        settings,
        "probe_posteriors",
        text="Fit GDA to this one feature by maximum likelihood, with a variance for each class. "
        f"Find P(A | x), P(B | x) and P(C | x) at x = {probe}, to three decimals.",
        given=Table("Training set", ("Class", "Values of x"), rows),
        hint="Each class needs a prior, a mean and a variance. Bayes' rule then shares the "
        "probability among all three.",
        solution=(
            f"The priors are {show(result.priors)}, the means {show(means)}, and the variances "
            f"{show(arms**2)}.",
            f"Each prior times its Gaussian density at x gives {show(joints)}.",
            f"Dividing by their sum gives {show(result.probe_posteriors)}.",
        ),
        traps=("unbiased-covariance", "prior-left-out", "determinant-left-out"),
        ruled_out=("unweighted-pooling", "other-class"),
    )


PROBLEMS = (
    ProblemKind("one-covariance", "Posterior, one covariance", partial(_posterior, shared=True)),
    ProblemKind("two-covariances", "Posterior, two covariances", partial(_posterior, shared=False)),
    ProblemKind("three-classes", "Posteriors, three classes", _three_classes),
)
