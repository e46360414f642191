"""A formula's first and second derivatives in one scalar variable, by the chain rule.

This is forward-mode automatic differentiation. Each node of the formula's tree passes up its value
and two derivatives, so they are exact up to rounding, and cost a fixed multiple of the value.
At a corner of abs, min or max they are those of one side.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mlchalk.engine.core.arrays import Array

from .tree import Node, evaluate

Derivatives = tuple[Any, Any, Any]  # a value f, then f′ and f″

_FUNCTIONS: dict[str, Callable[[Any], Derivatives]] = {
    "neg": lambda u: (-u, -1.0, 0.0),
    "exp": lambda u: (np.exp(u),) * 3,
    "log": lambda u: (np.log(u), 1 / u, -1 / u**2),
    "sqrt": lambda u: _power(u, 0.5),
    "abs": lambda u: (np.abs(u), np.where(u < 0, -1.0, 1.0), 0.0),
    "tanh": lambda u: (np.tanh(u), np.cosh(u) ** -2, -2 * np.tanh(u) * np.cosh(u) ** -2),
    "sinh": lambda u: (np.sinh(u), np.cosh(u), np.sinh(u)),
    "cosh": lambda u: (np.cosh(u), np.sinh(u), np.cosh(u)),
    "sin": lambda u: (np.sin(u), np.cos(u), -np.sin(u)),
    "cos": lambda u: (np.cos(u), -np.sin(u), -np.cos(u)),
}


def derivatives(tree: Node, variable: str, at: ArrayLike) -> tuple[Array, Array, Array]:
    """Return f, f′ and f″ of a formula in this one `variable`, each in the shape of `at`.

    All three are nan outside the formula's domain. The log of a sum of exponentials, such as
    log(1 + exp(η)), keeps its precision at any η.
    """
    if tree.variables - {variable}:
        raise ValueError(f"the formula has variables other than {variable}")
    t = np.asarray(at, dtype=float)
    with np.errstate(all="ignore"):
        f, first, second = (part + np.zeros(t.shape) for part in _differentiate(tree, t))
    return np.asarray(f), np.where(np.isnan(f), f, first), np.where(np.isnan(f), f, second)


def _differentiate(node: Node, t: Array) -> Derivatives:
    """Return the node's value and its two derivatives where the variable is t."""
    if not node.variables:
        return evaluate(node, {}), 0.0, 0.0
    if node.op == "scalar":
        return t, 1.0, 0.0
    if node.op == "log" and _is_sum_of_exponentials(node.args[0]):
        return _differentiate_log(node.args[0], t)
    u, v = (
        _differentiate(node.args[0], t),
        _differentiate(node.args[1], t) if node.args[1:] else (0, 0, 0),
    )
    match node.op:
        case "+":
            return _sum(u, v)
        case "-":
            return _sum(u, _apply("neg", v))
        case "*":
            return _product(u, v)
        case "/":
            return _quotient(u, v)
        case "^" if node.args[1].variables:
            return _apply("exp", _product(v, _apply("log", u)))
        case "^":
            return _chain_rule(_power(u[0], float(v[0])), u)
        case "min" | "max":
            keep = (u[0] <= v[0] if node.op == "min" else u[0] >= v[0]) | np.isnan(u[0])
            return (
                np.where(keep, u[0], v[0]),
                np.where(keep, u[1], v[1]),
                np.where(keep, u[2], v[2]),
            )
    return _apply(node.op, u)


def _chain_rule(f: Derivatives, u: Derivatives) -> Derivatives:
    """Differentiate f(u), given the derivatives of f with respect to u."""
    return f[0], f[1] * u[1], f[2] * u[1] ** 2 + f[1] * u[2]


def _apply(function: str, u: Derivatives) -> Derivatives:
    return _chain_rule(_FUNCTIONS[function](u[0]), u)


def _sum(u: Derivatives, v: Derivatives) -> Derivatives:
    return u[0] + v[0], u[1] + v[1], u[2] + v[2]


def _product(u: Derivatives, v: Derivatives) -> Derivatives:
    return u[0] * v[0], u[1] * v[0] + u[0] * v[1], u[2] * v[0] + 2 * u[1] * v[1] + u[0] * v[2]


def _quotient(u: Derivatives, v: Derivatives) -> Derivatives:
    q = u[0] / v[0]
    first = (u[1] - q * v[1]) / v[0]
    return q, first, (u[2] - 2 * first * v[1] - q * v[2]) / v[0]


def _power(u: Any, n: float) -> Derivatives:
    # A vanishing coefficient is left out, since 0 · u⁻¹ would be nan at u = 0.
    first = n * np.power(u, n - 1) if n != 0 else 0.0
    second = n * (n - 1) * np.power(u, n - 2) if n not in (0, 1) else 0.0
    return np.power(u, n), first, second


def _is_sum_of_exponentials(node: Node) -> bool:
    """Whether the node is built from exp, cosh and positive constants by +, * and / alone."""
    if not node.variables:
        return bool(evaluate(node, {}) > 0)
    if node.op in ("+", "*", "/"):
        return all(map(_is_sum_of_exponentials, node.args))
    return node.op in ("exp", "cosh")


def _differentiate_log(node: Node, t: Array) -> Derivatives:
    """Differentiate log(node) for a sum of exponentials, in a way that cannot overflow."""
    if not node.variables:
        return np.log(evaluate(node, {})), 0.0, 0.0
    if node.op == "exp":
        return _differentiate(node.args[0], t)
    if node.op == "cosh":
        u = _differentiate(node.args[0], t)
        return _sum(_log_of_sum(u, _apply("neg", u)), (-np.log(2), 0.0, 0.0))
    u, v = (_differentiate_log(arg, t) for arg in node.args)
    if node.op == "+":
        return _log_of_sum(u, v)
    return _sum(u, v if node.op == "*" else _apply("neg", v))


def _log_of_sum(u: Derivatives, v: Derivatives) -> Derivatives:
    """Differentiate log(eᵘ + eᵛ), using the softmax weights p and q of u and v."""
    p, q = 1 / (1 + np.exp(v[0] - u[0])), 1 / (1 + np.exp(u[0] - v[0]))
    second = p * u[2] + q * v[2] + p * q * (u[1] - v[1]) ** 2
    return np.logaddexp(u[0], v[0]), p * u[1] + q * v[1], second
