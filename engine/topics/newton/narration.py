"""The result as a sentence, as tables, and as values for the lesson."""

from fractions import Fraction
from typing import Any

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.numerals import counted, show
from mlchalk.engine.core.tables import Table
from mlchalk.engine.core.topic import Focus

from .algorithm import determinant
from .result import MAX_NEWTON_STEPS, Result

CONVENTIONS = (
    "The quadratic is ½xᵀAx + bᵀx + c, so its minimiser is −A⁻¹b.",
    "If A is not symmetric, the Hessian is (A + Aᵀ)/2, which gives the same f.",
    "Newton's step is the full one unless halving is switched on. A singular Hessian stops it, "
    "and is never regularised.",
    "The error is ‖x − x*‖, or ‖∇f‖ if there is no single stationary point x*.",
    "On a quadratic, Newton's method runs in exact fractions. On the other functions it stops "
    f"within 10⁻¹² of x*, or after {MAX_NEWTON_STEPS} steps.",
    "For those functions, κ and the marked step sizes hold near x* only.",
)

_NO_MINIMUM = {"saddle": ("indefinite", "saddle point"), "dome": ("negative definite", "maximum")}
_SINGULAR_SHAPES = {
    "valley": "Every point of a line is a minimum, and which one descent finds depends on the "
    "start.",
    "ridge": "Every point of a line is a maximum, and there is no minimum.",
    "slope": "In a direction with no curvature, f decreases without bound: there is no minimum.",
    "flat": "Here f is constant, so every point is a minimum.",
}


def _is_symmetric(result: Result) -> bool:
    return result.state.A[0][1] == result.state.A[1][0]


def sentence(result: Result, focus: Focus) -> str:
    if not result.state.is_quadratic:
        return _non_quadratic_sentence(result, focus)
    name = "A" if _is_symmetric(result) else "The Hessian (A + Aᵀ)/2"
    if result.shape in _SINGULAR_SHAPES:
        return (
            f"{name} is singular, so Newton's step does not exist. {_SINGULAR_SHAPES[result.shape]}"
        )
    centre, moves = show(result.stationary_point), bool(result.newton.step_sizes)
    if result.shape != "bowl":
        kind, place = _NO_MINIMUM[result.shape]
        return (
            f"{name} is {kind}, with eigenvalues {show(result.eigenvalues, 3)}, so f has no "
            f"minimum. Newton {'jumps to' if moves else 'stays at'} the {place} {centre}, where "
            "the gradient is zero."
        )
    opening = "" if _is_symmetric(result) else "The Hessian is (A + Aᵀ)/2. "
    if not moves:
        return f"{opening}The start is the minimum {centre} already, so no step is needed."
    return f"{opening}Newton lands on the minimum {centre} in one step. {_descent_sentence(result)}"


def _descent_sentence(result: Result) -> str:
    eta, limit = show(result.state.eta), show(result.largest_step)
    if abs(result.rate - 1) < 1e-12 and result.state.eta * result.eigenvalues[1] > 1:
        return f"η = {eta} is the limit 2/λ₂ itself: the error along the steep axis never shrinks."
    if result.rate > 1:
        return (
            f"η = {eta} is past the limit {limit}: each descent step multiplies any error along "
            f"the steep axis by {show(result.rate)}."
        )
    steps = result.descent_steps
    needs = "over 10¹⁵ steps" if steps is None else counted(steps, "step")
    return (
        f"With condition number κ = {show(result.condition_number, 3)}, gradient descent needs "
        f"{needs} to cut its error to a millionth."
    )


def _non_quadratic_sentence(result: Result, focus: Focus) -> str:
    errors, steps = result.newton_errors, len(result.newton.step_sizes)
    if focus.step < min(steps, result.timeline.last):
        k, size = focus.step, result.newton.step_sizes[focus.step]
        how = "jumps to" if size == 1 else f"goes {show(Fraction(size))} of the way to"
        return (
            f"From step {k}, Newton {how} the stationary point of the local quadratic model. "
            f"The error goes from {show(errors[k], 3)} to {show(errors[k + 1], 3)}."
        )
    after = f"after {counted(steps, 'step')}" if steps else "at the start"
    match result.newton.ending:
        case "stationary" if not steps:
            return "The start is the minimum already, so no step is needed."
        case "stationary":
            last = " → ".join(show(error, 2) for error in errors[-4:])
            return (
                f"Newton arrives in {counted(steps, 'step')}. Its last errors are {last}. "
                f"After {counted(len(result.descent_errors) - 1, 'step')}, descent's error is "
                f"{show(result.descent_errors[-1], 2)}."
            )
        case "singular":
            return (
                f"The Hessian is singular to within rounding {after}, where the error is "
                f"{show(errors[-1], 2)}, so Newton has no next step. Move the start."
            )
        case "uphill":
            return (
                f"The Hessian is indefinite {after}, and Newton's step points uphill, so no "
                "halving can help. Move the start."
            )
        case "diverged" if result.state.function == "roots" and abs(result.start).max() == 1:
            return (
                "A coordinate at ±1 bounces between 1 and −1 for ever, apart from rounding error."
            )
        case "diverged" if steps and result.state.function == "exponentials":
            return (
                f"Newton overshoots to an error of {show(errors[-1], 2)}, where f is too large to "
                "go on. The local model is too flat: halve the steps."
            )
        case "diverged" if steps:
            first = " → ".join(show(error, 2) for error in errors[:5])
            return (
                f"Newton diverges: its errors go {first}. The local model is too flat, so its "
                "minimum lies far beyond the true one."
            )
        case "diverged":
            return "The start is so far away that the numbers overflow. Move it nearer the minimum."
    return f"Newton has not arrived {after}: its error is still {show(errors[-1], 3)}."


def tables(result: Result, focus: Focus) -> list[Table]:
    both = []
    for title, path, errors in (
        ("Newton's method", result.newton_path, result.newton_errors),
        ("Gradient descent", result.descent_path, result.descent_errors),
    ):
        columns = {"Step": range(len(path)), "x₁": path[:, 0], "x₂": path[:, 1]}
        both.append(
            Table.of_columns(title, columns | {"f": result.float_f.at(path), "Error": errors})
        )
    return both


def _readable(values: Array | None) -> Any:
    """Keep fractions if all their denominators are small, and otherwise convert to floats."""
    if values is None or values.dtype != object:
        return values
    is_short = all(Fraction(value).denominator < 50 for value in values.ravel())
    return values if is_short else values.astype(float)


def working(result: Result, focus: Focus) -> dict[str, Any]:
    k = result.explained_step(focus.step)
    model, errors = result.model_at(k), result.newton_errors
    with np.errstate(all="ignore"):
        ratios = [None, *(errors[1:] / errors[:-1] ** 2)]
        inverse = None if model.step is None else result.invert(model.hessian)
        det = determinant(model.hessian)
    return {
        "function": result.state.function,
        "symmetric": _is_symmetric(result),
        "k": k,
        "x": model.x.astype(float),
        "gradient": model.gradient.astype(float),
        "hessian": model.hessian.astype(float),
        "determinant": float(det),
        "inverse": _readable(inverse),
        "next": None if model.step is None else _readable(model.x + model.step),
        "eigenvalues": result.eigenvalues,
        "kappa": result.condition_number,
        "best": result.best_step,
        "limit": result.largest_step,
        "eta": result.state.eta,
        "factors": result.error_factors(result.state.eta),
        "errors": list(zip(range(len(errors)), errors, ratios, strict=True))[-8:],
    }
