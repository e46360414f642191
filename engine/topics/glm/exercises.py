"""Predictions and practice problems."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from mlchalk.engine.core.exercises import Prediction, Problem, ProblemKind
from mlchalk.engine.core.numerals import show
from mlchalk.engine.core.tables import Table
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.formula.display import as_text

from .families import CustomFamily
from .likelihood import Iterate
from .result import Result
from .state import State

PREDICTIONS = (
    Prediction(
        "Midterm 1a",
        "In the exponential family p(y; η) = b(y) exp(ηT(y) − a(η)), which is the weakest "
        "condition that makes ℓ(θ) concave for every training set?",
        "not-concave",
        options=("a″(η) ≥ 0 everywhere", "a′(η) ≥ 0 everywhere", "log b is concave", "T is linear"),
        reasons=(
            "zᵀHz = −Σ a″(ηᵢ)(zᵀxᵢ)², in which b and T do not appear",
            "The gradient of ℓ must not change sign",
            "Every term of a concave sum must be concave in y",
        ),
        explanation="log b(y) is constant in θ and ηT(y) is linear in it, so only −a(θᵀx) can bend "
        "ℓ. Where a″ < 0, as in this example, ℓ curves upwards.",
    ),
    Prediction(
        "Midterm 1a",
        "The log-likelihood of a GLM is concave. How many maxima does it have?",
        "separable",
        options=("One, none, or infinitely many", "Exactly one", "At least one", "At most one"),
        reasons=(
            "A concave function may be constant along a line, or keep rising",
            "Every local maximum of a concave function is global",
            "A probability is at most 1, so ℓ is bounded above",
        ),
        explanation="Separable labels, as here, have no maximum, and a repeated column leaves a "
        "ridge of them. Concavity only rules out separate local maxima.",
    ),
    Prediction(
        "Midterm 1b",
        "The Gaussian with variance 1 has a(η) = η²/2. Is ℓ(θ) concave?",
        "gaussian",
        options=("Yes, for any data", "Only where every η is positive", "No, it is convex"),
        reasons=("a″(η) = 1, which is never negative", "a′(η) = η changes sign", "η²/2 is convex"),
        explanation="With a″ = 1 the Hessian is −XᵀX at every θ. A convex a makes ℓ concave, since "
        "it enters with a minus sign.",
    ),
)


_SECOND_DERIVATIVES = {
    "bernoulli": "σ(η)(1 − σ(η)), where σ(η) = a′(η) is the sigmoid",
    "poisson": "exp(η)",
    "exponential": "1/η², since a′(η) = −1/η",
}
_Pose = Callable[[Result, Iterate], dict[str, Any]]  # gives the fields that differ between kinds


def _problem(pose: _Pose, families: list[str], rng: np.random.Generator) -> Problem | None:
    """Draw three or four points, and a θ that gives each a whole-number η."""
    name = families[rng.integers(len(families))]
    x = np.sort(rng.choice(np.arange(-1, 4), rng.integers(3, 5), replace=False))
    y = rng.integers(0, 2 if name == "bernoulli" else 5, len(x))
    start = (rng.integers(-4, 2), 0 if pose is _newton_step else rng.integers(-1, 2))
    settings = {"points": Dataset.of_values(x, y), "family": name, "start": start}
    result = Result(State().changed(settings))
    if not result.has_maximum or not result.start or np.abs(result.start.eta).max() > 4:
        return None
    asked, a = pose(result, result.start), as_text(CustomFamily(result.family.formula).tree)
    asked["text"] = (
        f"A GLM has η = θ₀ + θ₁x and the {result.family.title} distribution, for which T(y) = y "
        f"and a(η) = {a}. Take θ = {show(result.start.theta)}. {asked['text']}"
    )
    asked["solution"] = (f"The points have η = {show(result.start.eta)}.", *asked["solution"])
    return Problem(settings, given=Table.of_columns("Training set", {"x": x, "y": y}), **asked)


def _hessian_steps(result: Result, iterate: Iterate) -> tuple[str, ...]:
    return (
        f"a″(η) = {_SECOND_DERIVATIVES[result.state.family]}, so w = {show(iterate.terms.weight)}.",
        f"The Hessian H has −Σw and −Σwx² on its diagonal, and −Σwx off it: its rows are "
        f"{' and '.join(map(show, iterate.hessian))}.",
    )


def _hessian(result: Result, iterate: Iterate) -> dict[str, Any]:
    traps = ["hessian-sign", "weights-left-out", "mean-for-sum"]
    if result.state.family != "poisson":  # whose a′ is its a″
        traps.append("differentiated-once")
    return {
        "output": "hessian",
        "text": "Find the Hessian of the log-likelihood there. Give its four entries by rows, "
        "to three significant figures.",
        "hint": "H = −Σ a″(ηᵢ) xᵢxᵢᵀ, where xᵢ = (1, x).",
        "solution": (*_hessian_steps(result, iterate), "Every w > 0, so H is negative definite."),
        "traps": tuple(traps),
        "ruled_out": ("base-left-out",),
    }


def _newton_step(result: Result, iterate: Iterate) -> dict[str, Any]:
    return {
        "output": "first_iterate",
        "text": "Take one full Newton step on the log-likelihood. Give the new θ₀ and θ₁, "
        "to three significant figures.",
        "hint": "∇ℓ = Σ (yᵢ − a′(ηᵢ)) xᵢ and H = −Σ a″(ηᵢ) xᵢxᵢᵀ. The new θ is θ − H⁻¹∇ℓ.",
        "solution": (
            *_hessian_steps(result, iterate),
            f"The residuals y − a′(η) are {show(iterate.terms.residual)}, so "
            f"∇ℓ = {show(iterate.gradient)}.",
            f"θ − H⁻¹∇ℓ = {show(result.first_iterate)}.",
        ),
        "traps": ("hessian-sign", "differentiated-once", "weights-left-out", "slope-first"),
        "ruled_out": ("base-left-out",),
    }


def _log_likelihood(result: Result, iterate: Iterate) -> dict[str, Any]:
    base = "1/y!" if result.state.family == "poisson" else "exp(−y²/2)/√(2π)"
    log_b = result.family.log_b(result.state.points.y)
    return {
        "output": "start_log_likelihood",
        "text": f"With b(y) = {base}, find the log-likelihood there, to three significant figures.",
        "hint": "Each point contributes log b(y) + ηy − a(η).",
        "solution": (
            f"log b(y) is {show(log_b)}, and a(η) is {show(result.family.a(iterate.eta))}.",
            f"So log b(y) + ηy − a(η) is {show(iterate.terms.log_p)}, "
            f"with sum {show(iterate.value)}.",
        ),
        "traps": ("base-left-out", "mean-for-sum"),
        "ruled_out": ("hessian-sign", "differentiated-once", "weights-left-out", "slope-first"),
    }


PROBLEMS = (
    ProblemKind("hessian", "The Hessian", partial(_problem, _hessian, list(_SECOND_DERIVATIVES))),
    # For the exponential distribution, a full step would often leave the domain η < 0.
    ProblemKind("newton-step", "One Newton step", partial(_problem, _newton_step, ["bernoulli"])),
    ProblemKind(
        "log-likelihood",
        "The log-likelihood",
        partial(_problem, _log_likelihood, ["gaussian", "poisson"]),
    ),
)
