"""Known slips, and problems to practise on."""

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.exercises import Prediction, Problem, ProblemKind, Question, Slip
from mlchalk.engine.core.numerals import show
from mlchalk.engine.core.results import output

from .objectives import Quadratic
from .result import Result
from .shape import determinant
from .state import State


def _quadratic(result: Result) -> Quadratic:
    if not isinstance(result.f, Quadratic):
        raise InputError("it applies to the quadratic only.")
    return result.f


class _SignOfB(Result):
    def gradient(self, x: Array) -> Array:
        return np.asarray(super().gradient(x) - 2 * _quadratic(self).b)


class _HalfIgnored(Result):
    def gradient(self, x: Array) -> Array:
        return np.asarray(super().gradient(x) + _quadratic(self).A @ x)

    def hessian_at(self, x: Array) -> Array:
        return 2 * super().hessian_at(x)


class _StepAdded(Result):
    def newton_step(self, x: Array) -> Array | None:
        step = super().newton_step(x)
        return None if step is None else -step


class _StepAlone(Result):
    def newton_step(self, x: Array) -> Array | None:
        step = super().newton_step(x)
        return None if step is None else step - x


class _NotInverted(Result):
    def inverse(self, H: Array) -> Array:
        return H


class _Reciprocals(Result):
    def inverse(self, H: Array) -> Array:
        if not H.all():
            raise InputError("the Hessian has a zero entry.")
        return 1 / H


class _NoDeterminant(Result):
    def inverse(self, H: Array) -> Array:
        return np.asarray(super().inverse(H) * determinant(H))


class _SignsKept(Result):
    def adjugate(self, H: Array) -> Array:
        return np.asarray(super().adjugate(H) * [[1, -1], [-1, 1]])


class _DiagonalKept(Result):
    def adjugate(self, H: Array) -> Array:
        return super().adjugate(H)[::-1, ::-1]


class _HalfLimit(Result):
    def stable_limit(self, largest: float) -> float:
        return super().stable_limit(largest) / 2


class _KappaInverted(Result):
    @output("Condition number κ")
    def condition_number(self) -> float | None:
        kappa = super().condition_number
        return kappa and 1 / kappa


SLIPS = (
    Slip(
        "sign-of-b",
        _SignOfB,
        "You solved Ax = b. Here f has +bᵀx, so ∇f = Ax + b and the minimiser is −A⁻¹b.",
    ),
    Slip(
        "half-ignored",
        _HalfIgnored,
        "You used ∇f = 2Ax + b and H = 2A. The ½ in front of xᵀAx cancels that 2.",
    ),
    Slip("step-alone", _StepAlone, "That is the step −H⁻¹∇f itself. Add it to the start."),
    Slip("step-added", _StepAdded, "You added H⁻¹∇f. Newton's method subtracts it."),
    Slip(
        "hessian-not-inverted",
        _NotInverted,
        "You multiplied the gradient by H. Multiply by H⁻¹, or solve Hd = −∇f.",
    ),
    Slip(
        "elementwise-inverse",
        _Reciprocals,
        "You took 1/H entry by entry, as 1 / H and H ** -1 do in numpy. Use np.linalg.solve.",
    ),
    Slip(
        "determinant-left-out",
        _NoDeterminant,
        "In inverting the 2 × 2 Hessian you did not divide by its determinant.",
    ),
    Slip(
        "inverse-signs",
        _SignsKept,
        "In inverting the 2 × 2 Hessian you did not negate the two entries off the diagonal.",
    ),
    Slip(
        "inverse-diagonal",
        _DiagonalKept,
        "In inverting the 2 × 2 Hessian you did not swap the two entries on the diagonal.",
    ),
    Slip(
        "half-the-limit",
        _HalfLimit,
        "You required 1 − ηλ > 0. The error may change sign and still shrink: |1 − ηλ| < 1 gives "
        "η < 2/λ.",
    ),
    Slip(
        "condition-upside-down",
        _KappaInverted,
        "The condition number is the largest eigenvalue over the smallest, so it is at least 1.",
    ),
)

QUESTIONS = (
    Question("Midterm 6d", "The minimiser −A⁻¹b", "one-step", "minimiser"),
    Question("Midterm 6d", "x after one Newton step from 0", "one-step", "first_iterate"),
    Question("Midterm 6d", "The number of Newton steps needed", "one-step", "newton_steps"),
    Question("Midterm 6d", "For comparison: the condition number", "one-step", "condition_number"),
    Question(
        "Midterm 6d", "For comparison: descent's largest stable step", "one-step", "largest_step"
    ),
)

PREDICTIONS = (
    Prediction(
        "Midterm 6d",
        "Newton's method starts at 0 on ½xᵀAx + bᵀx + c, with A symmetric and positive definite. "
        "How many steps does it need to reach the minimum?",
        "one-step",
        options=(
            "Exactly one, unless it starts there",
            "One for each dimension",
            "More, the larger A's condition number",
            "It approaches the minimum but never reaches it",
        ),
        reasons=(
            "The quadratic model that Newton minimises is f itself",
            "Each step removes the error along one eigenvector",
            "The steepest direction limits the size of a step",
            "Each step squares the error",
        ),
        explanation="With ∇f = Ax + b and H = A, the update is x − A⁻¹(Ax + b) = −A⁻¹b, which is "
        "the minimiser. The start cancels, so any start will do.",
    ),
    Prediction(
        "Midterm 6d",
        "Now A has one positive and one negative eigenvalue. Where does Newton's method go?",
        "saddle",
        options=(
            "To the saddle point, in one step",
            "Downhill for ever",
            "Nowhere: its step does not exist",
        ),
        reasons=(
            "It solves ∇f = 0, whatever kind of point that is",
            "Every step lowers f",
            "Only a positive definite matrix has an inverse",
        ),
        explanation="A is still invertible, so the step still lands on −A⁻¹b. Positive "
        "definiteness is what makes that point a minimum.",
    ),
)

_TRAPS = (
    "sign-of-b",
    "half-ignored",
    "step-added",
    "step-alone",
    "hessian-not-inverted",
    "determinant-left-out",
    "inverse-signs",
    "inverse-diagonal",
)


def practice(rng: np.random.Generator) -> Problem | None:
    """A positive definite quadratic whose minimiser is in whole numbers."""
    p, r = rng.integers(1, 6, 2)
    q = rng.choice([-2, -1, 1, 2])
    A, (centre, start) = np.array([[p, q], [q, r]]), rng.integers(-3, 4, (2, 2))
    b = -A @ centre
    if determinant(A) < 2 or not (centre.all() and b.all()) or (centre == start).all():
        return None
    settings = {"A": A, "b": b, "start": start}
    result = Result(State().changed(settings))
    model = result.model_at(0)
    return Problem(
        settings | {"eta": float(f"{result.best_step:.2g}")},
        "first_iterate",
        text=f"Let f(x) = ½xᵀAx + bᵀx, where A has the rows {show(A[0])} and {show(A[1])}, and "
        f"b = {show(b)}. Take one Newton step from x = {show(start)}. Give both coordinates of "
        "the new x exactly.",
        hint="The gradient is Ax + b and the Hessian is A. The new point is x − A⁻¹(Ax + b).",
        solution=(
            f"The gradient at the start is Ax + b = {show(model.gradient)}.",
            f"The Hessian is A, with determinant {show(determinant(A))}, so A⁻¹ has the rows "
            f"{' and '.join(map(show, result.inverse(model.hessian)))}.",
            f"The step is −A⁻¹∇f = {show(model.step)}, which leads to {show(centre)}.",
            "There Ax + b = 0, and A is positive definite: one step has found the minimum.",
        ),
        traps=_TRAPS,
    )


PROBLEMS = (ProblemKind("problem", "A problem", practice),)
