"""Predictions and practice problems."""

import numpy as np

from mlchalk.engine.core.exercises import Prediction, Problem, ProblemKind
from mlchalk.engine.core.numerals import show

from .algorithm import determinant
from .result import Result
from .state import State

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
            "Downhill, without end",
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


def _newton_step_problem(rng: np.random.Generator) -> Problem | None:
    """Ask for one step on a positive definite quadratic whose minimiser has whole coordinates."""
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
            f"{' and '.join(map(show, result.invert(model.hessian)))}.",
            f"The step is −A⁻¹∇f = {show(model.step)}, which leads to {show(centre)}.",
            "There Ax + b = 0, and A is positive definite: one step has found the minimum.",
        ),
        traps=_TRAPS,
        # The text gives f, but not ∇f, H or the update, so any slip in those is still possible.
        ruled_out=("half-the-limit", "condition-upside-down"),
    )


PROBLEMS = (ProblemKind("newton-step", "One Newton step", _newton_step_problem),)
