"""Known mistakes in Newton's method and in the analysis of gradient descent."""

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.exercises import Slip
from mlchalk.engine.core.results import output

from .algorithm import determinant
from .objectives import Quadratic
from .result import Result


def _quadratic(result: Result) -> Quadratic:
    """Return f, or refuse a slip that needs A or b if f is not the quadratic."""
    if not isinstance(result.f, Quadratic):
        raise InputError("it applies to the quadratic only.")
    return result.f


class _SignOfB(Result):
    def gradient_at(self, x: Array) -> Array:
        return np.asarray(super().gradient_at(x) - 2 * _quadratic(self).b)


class _HalfIgnored(Result):
    def gradient_at(self, x: Array) -> Array:
        return np.asarray(super().gradient_at(x) + _quadratic(self).A @ x)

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
    def invert(self, H: Array) -> Array:
        return H


class _Reciprocals(Result):
    def invert(self, H: Array) -> Array:
        if not H.all():
            raise InputError("the Hessian has a zero entry.")
        return 1 / H


class _NoDeterminant(Result):
    def invert(self, H: Array) -> Array:
        return np.asarray(super().invert(H) * determinant(H))


class _SignsKept(Result):
    def invert(self, H: Array) -> Array:
        return np.asarray(super().invert(H) * [[1, -1], [-1, 1]])


class _DiagonalKept(Result):
    def invert(self, H: Array) -> Array:
        return super().invert(H)[::-1, ::-1]


class _HalfLimit(Result):
    def stability_limit(self, largest_eigenvalue: float) -> float:
        return super().stability_limit(largest_eigenvalue) / 2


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
        "The condition number is the largest eigenvalue divided by the smallest, so κ ≥ 1.",
    ),
)
