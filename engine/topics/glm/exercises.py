"""Known slips, and problems to practise on."""

from typing import Any

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.exercises import Prediction, Problem, ProblemKind, Question, Slip
from mlchalk.engine.core.numerals import show
from mlchalk.engine.core.tables import Table
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.formula.display import as_text

from .families import Family, Terms, Typed
from .likelihood import Place
from .result import Result
from .state import State


class _HessianSign(Result):
    def terms(self, family: Family, y: Array, eta: Array) -> Terms:
        terms = super().terms(family, y, eta)
        return terms._replace(weight=-terms.weight)


class _MeanAsWeight(Result):
    def terms(self, family: Family, y: Array, eta: Array) -> Terms:
        return super().terms(family, y, eta)._replace(weight=family.mean(eta))


class _NoWeights(Result):
    def terms(self, family: Family, y: Array, eta: Array) -> Terms:
        return super().terms(family, y, eta)._replace(weight=np.ones(len(y)))


class _Averaged(Result):
    def terms(self, family: Family, y: Array, eta: Array) -> Terms:
        return Terms(*(each / len(y) for each in super().terms(family, y, eta)))


class _NoBase(Result):
    def terms(self, family: Family, y: Array, eta: Array) -> Terms:
        terms = super().terms(family, y, eta)
        return terms._replace(log_p=terms.log_p - family.log_b(y))


class _SlopeFirst(Result):
    def ordered(self, theta: Array) -> Array:
        return super().ordered(theta)[::-1]


# In a pair the later slip acts first, so those that replace a term follow those that scale it.
SLIPS = (
    Slip(
        "hessian-sign",
        _HessianSign,
        "Your Hessian has the wrong sign, or your update adds H⁻¹∇ℓ. ℓ contains −a(η), so "
        "H = −Σ a″(η) xxᵀ, and the update is θ − H⁻¹∇ℓ.",
    ),
    Slip(
        "mean-for-sum",
        _Averaged,
        "You divided by the number of points. Here ℓ, its gradient and its Hessian are sums.",
    ),
    Slip(
        "differentiated-once",
        _MeanAsWeight,
        "You used the mean a′(η) where the variance a″(η) belongs. Differentiate a twice.",
    ),
    Slip(
        "weights-left-out",
        _NoWeights,
        "You used H = −XᵀX, which holds for the Gaussian only. Weigh each xxᵀ by a″(η).",
    ),
    Slip(
        "base-left-out",
        _NoBase,
        "You left out Σ log b(y), such as −log y! for a count. It does not move the maximum, but "
        "it is part of ℓ.",
    ),
    Slip("slope-first", _SlopeFirst, "You gave the slope's entry first. The intercept's leads."),
)

QUESTIONS = (
    Question("Midterm 1a", "The Hessian of ℓ at your θ, Poisson", "poisson", "hessian"),
    Question("Midterm 1a", "The Hessian's eigenvalues, Poisson", "poisson", "eigenvalues"),
    Question("Midterm 1a", "The fitted θ, Poisson", "poisson", "theta"),
    Question("Midterm 1a", "ℓ at the fit, Poisson", "poisson", "log_likelihood"),
    Question("Midterm 1b", "a″(η) for the Gaussian", "gaussian", "probe_variance"),
    Question("Midterm 1b", "The Hessian of ℓ, Gaussian", "gaussian", "hessian"),
)

PREDICTIONS = (
    Prediction(
        "Midterm 1a",
        "In p(y; η) = b(y) exp(ηT(y) − a(η)), which is the weakest condition that makes ℓ(θ) "
        "concave for every training set?",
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
            "A concave function may be level along a line, or rise for ever",
            "Every local maximum of a concave function is global",
            "A probability is at most 1, so ℓ is bounded above",
        ),
        explanation="Separable labels, as here, have no maximum, and a repeated column leaves a "
        "ridge of them. Concavity only rules out separate summits.",
    ),
    Prediction(
        "Midterm 1b",
        "The Gaussian family with unit variance has a(η) = η²/2. Is ℓ(θ) concave?",
        "gaussian",
        options=("Yes, for any data", "Only where every η is positive", "No, it is convex"),
        reasons=("a″(η) = 1, which is never negative", "a′(η) = η changes sign", "η²/2 is convex"),
        explanation="With a″ = 1 the Hessian is −XᵀX at every θ. A convex a makes ℓ concave, since "
        "it enters with a minus sign.",
    ),
)


def practice(rng: np.random.Generator) -> Problem | None:
    """Three or four points, and a θ that gives each a whole-number η."""
    pose, families = (
        (_hessian, ("bernoulli", "poisson", "exponential")),
        (_newton_step, ("bernoulli",)),  # an exponential's full step would leave η < 0
        (_log_likelihood, ("gaussian", "poisson")),
    )[rng.integers(3)]
    name = families[rng.integers(len(families))]
    x = np.sort(rng.choice(np.arange(-1, 4), rng.integers(3, 5), replace=False))
    y = rng.integers(0, 2 if name == "bernoulli" else 5, len(x))
    start = (rng.integers(-4, 2), rng.integers(-1, 2) * (pose is not _newton_step))
    settings = {"points": Dataset.of_values(x, y), "family": name, "start": start}
    result = Result(State().changed(settings))
    if not result.has_maximum or not result.start or np.abs(result.start.eta).max() > 4:
        return None
    opening = (
        f"A GLM has η = θ₀ + θ₁x and the {result.family.title} family, for which T(y) = y and "
        f"a(η) = {as_text(Typed(result.family.formula).tree)}. Take θ = {show(result.start.theta)}."
    )
    asked = pose(result, result.start)
    asked["text"] = f"{opening} {asked['text']}"
    asked["solution"] = (f"The points have η = {show(result.start.eta)}.", *asked["solution"])
    return Problem(settings, given=Table.of_columns("Training set", {"x": x, "y": y}), **asked)


_SECOND = {
    "bernoulli": "σ(η)(1 − σ(η)), where σ(η) = a′(η) is the sigmoid",
    "poisson": "exp(η)",
    "exponential": "1/η², since a′(η) = −1/η",
}


def _hessian_steps(result: Result, place: Place) -> tuple[str, ...]:
    return (
        f"a″(η) = {_SECOND[result.state.family]}. That gives w = {show(place.terms.weight)}.",
        f"H has −Σw and −Σwx² on its diagonal, and −Σwx off it: its rows are "
        f"{' and '.join(map(show, place.hessian))}.",
    )


def _hessian(result: Result, place: Place) -> dict[str, Any]:
    is_poisson = result.state.family == "poisson"  # whose a′ is its a″
    return {
        "output": "hessian",
        "text": "Find the Hessian of ℓ there. Give its four entries by rows, to three figures.",
        "hint": "H = −Σ a″(ηᵢ) xᵢxᵢᵀ, where xᵢ = (1, x).",
        "solution": (*_hessian_steps(result, place), "Every w is positive, so ℓ is concave."),
        "traps": ("hessian-sign", "weights-left-out", "mean-for-sum")
        + ("differentiated-once",) * (not is_poisson),
    }


def _newton_step(result: Result, place: Place) -> dict[str, Any]:
    return {
        "output": "first_iterate",
        "text": "Take one full Newton step on ℓ. Give the new θ₀ and θ₁, to three figures.",
        "hint": "∇ℓ = Σ (yᵢ − a′(ηᵢ)) xᵢ and H = −Σ a″(ηᵢ) xᵢxᵢᵀ. The new θ is θ − H⁻¹∇ℓ.",
        "solution": (
            *_hessian_steps(result, place),
            f"The residuals y − a′(η) are {show(place.terms.residual)}, so "
            f"∇ℓ = {show(place.gradient)}.",
            f"θ − H⁻¹∇ℓ = {show(result.first_iterate)}.",
        ),
        "traps": ("hessian-sign", "differentiated-once", "weights-left-out", "slope-first"),
    }


def _log_likelihood(result: Result, place: Place) -> dict[str, Any]:
    base = "1/y!" if result.state.family == "poisson" else "exp(−y²/2)/√(2π)"
    log_b = result.family.log_b(result.state.points.y)
    return {
        "output": "start_log_likelihood",
        "text": f"With b(y) = {base}, find the log-likelihood ℓ there, to three figures.",
        "hint": "Each point contributes log b(y) + ηy − a(η).",
        "solution": (
            f"log b(y) is {show(log_b)}, and a(η) is {show(result.family.a(place.eta))}.",
            f"So log b(y) + ηy − a(η) is {show(place.terms.log_p)}, with sum {show(place.value)}.",
        ),
        "traps": ("base-left-out", "mean-for-sum"),
    }


PROBLEMS = (ProblemKind("problem", "A problem", practice),)
