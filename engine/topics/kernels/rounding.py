"""A formula's value with a bound on its rounding error, so that noise never refutes a kernel."""

from typing import Any, NamedTuple

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.formula.tree import OPERATIONS, Node, evaluate

EPSILON = float(np.finfo(float).eps)
UNDERFLOW = 1e-300
_ORIGIN = np.zeros(2)


class Rounded(NamedTuple):
    """The true value is within `error` of `value`."""

    value: Any
    error: Any


def rounded(tree: Node, x: Array = _ORIGIN, z: Array = _ORIGIN) -> Rounded:
    """Evaluate K(x, z) with an error bound, for points (..., 2) that broadcast together."""
    shape = np.broadcast_shapes(x.shape, z.shape)[:-1]
    with np.errstate(all="ignore"):
        value, error = _rounded(tree, {"x": np.moveaxis(x, -1, 0), "z": np.moveaxis(z, -1, 0)})
    error = np.where(np.isnan(error), np.inf, error)
    return Rounded(np.broadcast_to(value, shape), np.broadcast_to(error, shape))


def certain_sign(constant: Node) -> int:
    """Return the sign of a constant formula, or 0 if rounding could have decided it."""
    value, error = rounded(constant)
    return int(np.sign(value)) if abs(value) > error else 0


def is_undefined(tree: Node, x: Array, z: Array) -> bool:
    """Whether K(x, z) surely has no value, as opposed to one too large to compute."""
    for node in tree.walk():
        if node.op in ("log", "sqrt", "/", "^"):
            value, error = rounded(node.args[node.op == "/"], x, z)
            is_negative, is_zero = value < -error, value == error == 0
            power = rounded(node.args[-1], x, z).value
            if node.op == "^":
                is_outside = np.isfinite(power) and (
                    (is_negative and power % 1 > 0) or (is_zero and power < 0)
                )
            else:
                is_outside = (is_negative and node.op != "/") or (is_zero and node.op != "sqrt")
            if is_outside:
                return True
    return False


def _rounded(node: Node, points: dict[str, Array]) -> Rounded:
    """Evaluate one node. A vector's components lie along the first axis."""
    if node.op == "vector":
        return Rounded(points[node.name], 0.0)
    if node.op == "component":
        return Rounded(points[node.name][int(node.number) - 1], 0.0)
    if not node.args:
        value = evaluate(node, {})
        is_exact = node.op == "number" and float(value) == node.number
        return Rounded(value, 0.0 if is_exact else EPSILON * value)
    args = [_rounded(arg, points) for arg in node.args]
    if node.op not in ("dot", "norm"):
        return _step(node.op, *args)
    products, errors = np.broadcast_arrays(*_step("*", args[0], args[-1]))
    dot = _step("+", Rounded(products[0], errors[0]), Rounded(products[1], errors[1]))
    return dot if node.op == "dot" else _step("sqrt", dot)


def _step(op: str, *args: Rounded) -> Rounded:
    value = OPERATIONS[op](*(arg.value for arg in args))
    size = np.abs(value)
    return Rounded(value, _propagated_error(op, size, args[0], args[-1]) + 2 * EPSILON * size)


def _propagated_error(op: str, size: Array, first: Rounded, last: Rounded) -> Any:
    """Bound how far the arguments' errors can move a result of this size."""
    (a, da), (b, db) = first, last
    match op:
        case "+" | "-" | "min" | "max":
            return da + db
        case "*":
            return np.abs(a) * db + (np.abs(b) + db) * da + UNDERFLOW * ((a != 0) & (b != 0))
        case "/":
            return (da + size * db) / np.maximum(np.abs(b) - db, 0) + UNDERFLOW * (a != 0)
        case "^":
            drift = -np.abs(b) * np.log1p(-da / np.abs(a)) + db * np.abs(np.log(np.abs(a)))
            near_zero = np.where(b >= 0, size + (np.abs(a) + da) ** b * (da > 0), np.inf)
            apart = size * np.expm1(drift) + UNDERFLOW
            return np.where(np.abs(a) > 2 * da, apart, near_zero)
        case "exp":
            return (size + UNDERFLOW) * np.expm1(da) + UNDERFLOW
        case "sinh" | "cosh":
            return np.cosh(a) * np.expm1(da)
        case "log":
            return -np.log1p(-da / a)
        case "sqrt":
            return np.fmin(np.sqrt(da), da / size)
    return da  # the rest have slopes between −1 and 1
