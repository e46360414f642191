"""The tree that typed maths becomes, and the value of a typed function on arrays.

    tree = parse_function("log(1 + exp(η))", scalars=["eta"])   # in `functions`
    evaluate(tree, {"eta": grid})                               # here
    derivatives(tree, "eta", grid)                              # in `derivatives`
    as_text(tree), for_typst(tree)                              # in `display` and `layout`

Arithmetic is in floating point, so no power can take long. Outside its domain a formula gives
nan, and on overflow ±inf, without a warning: the caller decides what that means.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mlchalk.engine.core.arrays import Array

CONSTANTS = {"e": np.e, "pi": np.pi}
FUNCTIONS: dict[str, Callable[[Any], Any]] = {
    "exp": np.exp,
    "log": np.log,
    "sqrt": np.sqrt,
    "abs": np.abs,
    "tanh": np.tanh,
    "sinh": np.sinh,
    "cosh": np.cosh,
    "sin": np.sin,
    "cos": np.cos,
}
OPERATIONS: dict[str, Callable[..., Any]] = {
    "+": np.add,
    "-": np.subtract,
    "*": np.multiply,
    "/": np.divide,
    "^": np.power,
    "neg": np.negative,
    "min": np.minimum,
    "max": np.maximum,
    **FUNCTIONS,
}


@dataclass(frozen=True)
class Node:
    """One step of a formula. `parser` lists the forms that a tree has as it was written.

    In a function, `op` is a key of OPERATIONS, `dot`, `norm`, or a leaf:

    a `number`, kept exactly as typed; a `constant`, `scalar` or `vector`, with its `name`; or a
    `component`, with the vector's `name` and a `number` that counts from 1.

    It may also be the name of an unknown function of vectors, such as K₁, which has no value
    until the caller replaces it.
    """

    op: str
    args: tuple["Node", ...] = ()
    name: str = ""
    number: Fraction = Fraction(0)
    literal: str = field(default="", compare=False)  # a number, as it was typed
    span: tuple[int, int] = field(default=(0, 0), compare=False)  # where it is in the source
    depth: int = field(default=1, compare=False)  # the parser counts it, to keep within a limit

    def walk(self) -> Iterator["Node"]:
        yield self
        for arg in self.args:
            yield from arg.walk()

    @property
    def variables(self) -> frozenset[str]:
        return frozenset(node.name for node in self.walk() if node.name and node.op != "constant")

    @property
    def is_vector(self) -> bool:
        if self.op in OPERATIONS:
            return any(arg.is_vector for arg in self.args)
        return self.op == "vector"


def evaluate(tree: Node, values: Mapping[str, ArrayLike]) -> Array:
    """The formula's value. A vector variable has its components along the last axis.

    The shape is that to which the variables used broadcast, so a constant gives a 0-d array.
    """
    arrays = {name: np.asarray(value, dtype=float) for name, value in values.items()}
    with np.errstate(all="ignore"):
        return np.asarray(_value(tree, arrays, 0), dtype=float)


def _value(node: Node, values: Mapping[str, Array], axis: int) -> Any:
    """Vectors are taken one `axis` at a time, so that memory does not grow with their length."""
    match node.op:
        case "number":
            return np.float64(node.number)
        case "constant":
            return np.float64(CONSTANTS[node.name])
        case "scalar":
            return values[node.name]
        case "vector":
            return values[node.name][..., axis]
        case "component":
            return values[node.name][..., int(node.number) - 1]
        case "dot" | "norm":
            return _value_of_vectors(node, values)
    return OPERATIONS[node.op](*(_value(arg, values, axis) for arg in node.args))


def _value_of_vectors(node: Node, values: Mapping[str, Array]) -> Any:
    # Scalars inside are worked out once: per axis, nested norms would take exponential time.
    known = dict(values)
    vectors = [_with_scalars_known(arg, known) for arg in node.args]
    name = next(each.name for each in node.walk() if each.op == "vector")
    total: Any = 0.0
    for axis in range(values[name].shape[-1]):
        entries = [_value(vector, known, axis) for vector in vectors]
        total = total + entries[0] * entries[-1]
    return total if node.op == "dot" else np.sqrt(total)


def _with_scalars_known(node: Node, known: dict[str, Array]) -> Node:
    if node.is_vector:
        return Node(node.op, tuple(_with_scalars_known(arg, known) for arg in node.args), node.name)
    name = f"#{len(known)}"
    known[name] = _value(node, known, 0)
    return Node("scalar", name=name)
