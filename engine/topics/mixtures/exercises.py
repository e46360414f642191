"""Predictions and practice problems."""

from dataclasses import replace
from typing import Any

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.exercises import Prediction, Problem, ProblemKind, slipped
from mlchalk.engine.core.numerals import show
from mlchalk.engine.data.dataset import Dataset

from .result import Result
from .slips import SLIPS
from .state import State

PREDICTIONS = (
    Prediction(
        "Mixtures",
        "One component starts on a point that is far from all the others. What does EM do with it?",
        "collapse",
        options=(
            "It shrinks onto that point",
            "It moves to the nearest cluster",
            "It grows to cover all the points",
        ),
        reasons=(
            "Its density at that point grows without bound as its variance falls",
            "The likelihood is largest when the shares are equal",
            "The M step gives it the covariance of all the data",
        ),
        explanation="The likelihood of a mixture has no maximum. A component on one point can "
        "raise it for ever, while the other components explain the rest.",
    ),
    Prediction(
        "Mixtures",
        "Every covariance is fixed at σ²I, and σ shrinks towards 0. What becomes of EM?",
        "k-means",
        options=("It becomes k-means", "All the means meet", "The means stop moving at once"),
        reasons=(
            "The nearest mean takes all of each point's responsibility",
            "Every density becomes 0, so the responsibilities become equal",
            "The M step moves each mean by an amount proportional to σ²",
        ),
        explanation="The ratio of two densities is exp(−(d₁² − d₂²)/2σ²), which goes to 0 or to "
        "infinity. So the E step assigns, and the M step takes plain means.",
    ),
)


def _on_a_line(
    rng: np.random.Generator, count: int, iterations: int
) -> tuple[dict[str, Any], Result, str]:
    """A mixture of two components with unlike shares and variances, and a few whole examples."""
    first, share = rng.integers(-2, 3), rng.choice([0.2, 0.25, 0.3, 0.7, 0.75, 0.8])
    means, variances = (
        (first, first + rng.integers(2, 5)),
        rng.permutation([1, rng.choice([2, 4, 9])]),
    )
    x = np.sort(rng.choice(np.arange(first - 1, means[1] + 3), count, replace=False))
    settings = {
        "points": Dataset.of(x[:, None]),
        "start": np.reshape(means, (2, 1)),
        "start_mixing": (share, round(1 - share, 2)),
        "start_variances": variances,
        "iterations": iterations,
        "probe": rng.integers(first, means[1] + 1),
    }
    text = (
        "A mixture of two Gaussians on a line has the mixing shares "
        f"{show(settings['start_mixing'])}, the means {show(means)} and the variances "
        f"{show(variances)}."
    )
    return settings, Result(State().changed(settings)), text


def _terms(result: Result, x: Array) -> list[str]:
    terms = np.exp(result.log_joint(x[None], result.start)).T
    return [
        f"At x = {show(at)}, share × density is {show(both)}."
        for at, both in zip(x, terms, strict=True)
    ]


_IN_THE_DENSITY = ("shares-left-out", "determinant-left-out", "variance-for-deviation")


def _responsibilities(rng: np.random.Generator) -> Problem | None:
    settings, result, mixture = _on_a_line(rng, 3, 0)
    answer, x = result.probe_responsibilities, result.state.probe[0]
    if answer is None or answer.min() < 0.08 or _is_mirrored(result):
        return None
    return Problem(
        settings,
        "probe_responsibilities",
        text=f"{mixture} Find the responsibility of each component for the point x = {show(x)}, "
        "to three decimals.",
        hint="A responsibility is a posterior probability: which component made this point?",
        solution=(*_terms(result, np.array([x])), f"Divide each by their sum: {show(answer)}."),
        traps=_IN_THE_DENSITY,
    )


def _is_mirrored(result: Result) -> bool:
    """Whether a slip only swaps the two responsibilities, which Check would take as right."""
    right = result.probe_responsibilities
    assert right is not None
    wrong = (
        slipped((slip,), result.state).probe_responsibilities
        for slip in SLIPS
        if slip.name in _IN_THE_DENSITY
    )
    return any(abs(each[1] - right[0]) < 0.02 for each in wrong)


def _new_means(rng: np.random.Generator) -> Problem | None:
    settings, result, mixture = _on_a_line(rng, 3, 1)
    x, R = result.XT[0], result.moment(1).R
    if result.collapsed or R is None or R.sum(axis=1).min() < 0.6:
        return None
    return Problem(
        settings,
        "means",
        text=f"{mixture} The examples are {show(x)}. Do one E step and one M step of EM, and give "
        "the two new means to two decimals.",
        hint="First find how much of each example belongs to each component.",
        solution=(
            *_terms(result, x),
            f"So the responsibilities are {show(R[0])} for the first component, and {show(R[1])} "
            "for the second.",
            f"Each mean is Σ rᵢxᵢ / Σ rᵢ, which gives {show(result.means.ravel())}.",
        ),
        traps=("shares-left-out", "hard-assignments", "means-divided-by-n"),
        ruled_out=("one-iteration-short",),
    )


def _new_variances(rng: np.random.Generator) -> Problem | None:
    if (means := _new_means(rng)) is None:
        return None
    variances = Result(State().changed(means.settings)).covariances.ravel()
    step = f"Each variance is Σ rᵢ(xᵢ − μ)² / Σ rᵢ with the new mean μ: {show(variances)}."
    return replace(
        means,
        output="covariances",
        text=means.text.replace("new means", "new variances"),
        solution=(*means.solution, step),
        traps=("old-means-in-covariance", "hard-assignments"),
    )


def _log_likelihood(rng: np.random.Generator) -> Problem:
    settings, result, mixture = _on_a_line(rng, 2, 0)
    x = result.XT[0]
    densities = np.exp(result.log_joint(result.XT, result.start)).sum(axis=0)
    return Problem(
        settings,
        "log_likelihood",
        text=f"{mixture} The examples are {show(x)}. Find their total log-likelihood, with natural "
        "logarithms and to three decimals.",
        hint="Either component could have made each example.",
        solution=(
            *_terms(result, x),
            f"Adding the two terms gives the densities {show(densities)}. The sum of their "
            f"logarithms is {show(result.log_likelihood, 5)}.",
        ),
        traps=("mean-log-likelihood", "largest-term-only", "determinant-left-out"),
    )


PROBLEMS = (
    ProblemKind("responsibilities", "Responsibilities", _responsibilities),
    ProblemKind("means", "Means after one iteration", _new_means),
    ProblemKind("variances", "Variances after one iteration", _new_variances),
    ProblemKind("log-likelihood", "The log-likelihood", _log_likelihood),
)
