"""Arithmetic on numbers, vectors and matrices, as it is written on paper.

A value is a number, a 2D array (a vector is a column), or a multiple of an identity matrix whose
size is whatever fits. A 1 × 1 result is a number.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from mlchalk.engine.core.arrays import Array


class ShapeError(Exception):
    """Shapes do not fit. That makes a formula wrong, and not unreadable."""


@dataclass(frozen=True)
class Identity:
    scale: Any = 1.0


Value = Any  # np.float64, Array or Identity


def is_number(value: Value) -> bool:
    return isinstance(value, float)


def is_column(value: Value) -> bool:
    return isinstance(value, np.ndarray) and value.shape[1] == 1


def is_vector(value: Value) -> bool:
    return isinstance(value, np.ndarray) and 1 in value.shape


def is_square(value: Value) -> bool:
    return isinstance(value, np.ndarray) and value.shape[0] == value.shape[1]


def as_value(values: Any) -> Value:
    """A number or an array as a value. A 1D array becomes a column."""
    if isinstance(values, Identity):
        return values
    array = np.asarray(values, dtype=float)
    if array.size == 1:
        return np.float64(array.item())
    return array[:, None] if array.ndim == 1 else array


def describe(value: Value) -> str:
    if isinstance(value, Identity):
        return "an identity matrix"
    if is_number(value):
        return "a number"
    rows, columns = value.shape
    kind = "column" if columns == 1 else "row" if rows == 1 else "matrix"
    return f"a {rows} × {columns} {kind}"


def transposed(value: Value) -> Value:
    return value.T if isinstance(value, np.ndarray) else value


def entrywise(operation: Callable[[Any, Any], Any], a: Value, b: Value, verb: str) -> Value:
    """A number goes with every entry. Two arrays must have the same shape."""
    if isinstance(a, Identity) or isinstance(b, Identity):
        other = b if isinstance(a, Identity) else a
        if isinstance(other, Identity):
            return Identity(operation(a.scale, b.scale))
        if not (is_square(other) or is_number(other)):
            raise ShapeError(f"{describe(a)} and {describe(b)} cannot be {verb}")
        size = 1 if is_number(other) else len(other)
        a, b = (as_value(v.scale * np.eye(size)) if isinstance(v, Identity) else v for v in (a, b))
    if not (is_number(a) or is_number(b) or a.shape == b.shape):
        raise ShapeError(f"{describe(a)} and {describe(b)} cannot be {verb}")
    return operation(a, b)


def applied(function: Callable[[Any], Any], value: Value) -> Value:
    if isinstance(value, Identity):
        raise ShapeError("a function cannot be applied to an identity matrix of unknown size")
    return as_value(function(value))


def product(a: Value, b: Value, sign: str = "beside") -> Value:
    """The matrix product. Of two columns, * is entrywise, and @ or · is the inner product."""
    if isinstance(a, Identity) or isinstance(b, Identity):
        a_scale, b_scale = (v.scale if isinstance(v, Identity) else v for v in (a, b))
        scaled = a_scale * b_scale
        return Identity(scaled) if is_number(scaled) else scaled
    if is_number(a) or is_number(b):
        return a * b
    are_alike = is_vector(a) and a.shape == b.shape
    if sign == ".*" or (sign == "*" and are_alike):
        return entrywise(np.multiply, a, b, "multiplied entry by entry")
    if sign in ("@", "·") and are_alike:
        return np.float64(np.vdot(a, b))
    if a.shape[1] == b.shape[0]:
        return as_value(a @ b)
    if sign == "@" and is_column(a) and len(a) == len(b):  # numpy's vectors have no direction
        return as_value(b.T @ a)
    raise ShapeError(f"{describe(a)} cannot be multiplied by {describe(b)}")


def quotient(a: Value, b: Value) -> Value:
    if isinstance(a, Identity) and is_number(b):
        return Identity(a.scale / b)
    return entrywise(np.divide, a, b, "divided")


def inverse(value: Value) -> Value:
    if isinstance(value, Identity):
        return Identity(1 / value.scale)
    if is_number(value):
        return 1 / value
    if not is_square(value):
        raise ShapeError(f"{describe(value)} has no inverse, since it is not square")
    if not np.isfinite(value).all() or np.linalg.matrix_rank(value) < len(value):
        return np.full(value.shape, np.nan)
    return np.linalg.inv(value)


def power(base: Value, exponent: Value) -> Value:
    """A whole power of a square matrix is a matrix power. Any other power is entrywise."""
    is_whole = is_number(exponent) and abs(exponent) < 1000 and exponent == round(exponent)
    if isinstance(base, Identity) and is_whole:
        return Identity(base.scale**exponent)
    if is_whole and (
        is_square(base) or (exponent == -1 and not is_number(base) and not is_vector(base))
    ):
        matrix: Array = inverse(base) if exponent < 0 else base
        return np.linalg.matrix_power(matrix, abs(int(exponent)))
    return entrywise(np.power, base, exponent, "raised one to the other")


def norm(value: Value, order: int = 2) -> Value:
    if isinstance(value, Identity):
        raise ShapeError("an identity matrix of unknown size has no norm")
    return np.float64(np.linalg.norm(np.ravel(value), order))
