"""Kernels as formulas in x and z, two points of the plane, and a width σ.

A formula may also use unknowns: K, K₁ and K₂ for any valid kernels, and f for any real function.
"""

from dataclasses import replace
from fractions import Fraction
from functools import lru_cache

from mlchalk.engine.formula.functions import parse_function
from mlchalk.engine.formula.tree import Node
from mlchalk.engine.numerics.as_typed import as_typed

UNKNOWN_KERNELS = ("K", "K₁", "K₂")  # as the `op` of a node
LIBRARY = {
    "Linear": "dot(x, z)",
    "Quadratic": "dot(x, z)^2",
    "Polynomial": "(dot(x, z) + 1)^3",
    "Exponential": "exp(dot(x, z))",
    "Gaussian": "exp(-norm(x - z)^2 / sigma^2)",
    "Cosine of the angle": "dot(x, z) / (norm(x) * norm(z))",
    "Wave": "cos(3 * (x1 - z1))",
    "Laplacian": "exp(-norm(x - z) / sigma)",
    "Cauchy": "1 / (1 + norm(x - z)^2)",
    "Sigmoid": "tanh(dot(x, z) + 1)",
    "Distance": "norm(x - z)",
    "Tent": "max(0, 1 - norm(x - z))",
    "Minimum": "min(x1, z1)",
    "Difference of kernels": "dot(x, z)^2 - dot(x, z)",
    "exp(K)": "exp(K(x, z))",
    "K₁ + K₂": "K1(x, z) + K2(x, z)",
    "K₁ K₂": "K1(x, z) * K2(x, z)",
    "f(x) K f(z)": "f(x) * K(x, z) * f(z)",
    "Normalised K": "K(x, z) / sqrt(K(x, x) * K(z, z))",
    "K₁ − K₂": "K1(x, z) - K2(x, z)",
    "−K": "-K(x, z)",
    "log(K)": "log(K(x, z))",
}


@lru_cache(maxsize=32)
def read(formula: str) -> Node:
    unknowns = {"K": 2, "K1": 2, "K2": 2, "f": 1}
    return parse_function(formula, scalars=["sigma"], vectors=["x", "z"], unknowns=unknowns)


def unknowns_in(tree: Node) -> list[str]:
    used = {node.op for node in tree.walk()}
    return [name for name in (*UNKNOWN_KERNELS, "f") if name in used]


def number(value: Fraction | int) -> Node:
    """Return the tree of an exact number, in the form in which it would be typed."""
    if value < 0:
        return Node("neg", (number(-value),))
    if 10**6 % value.denominator == 0:
        return Node("number", number=Fraction(value))
    return Node("/", (number(value.numerator), number(value.denominator)))


def with_sigma(tree: Node, sigma: float) -> Node:
    if tree.op == "scalar":
        return Node("number", number=as_typed(sigma))
    return replace(tree, args=tuple(with_sigma(arg, sigma) for arg in tree.args))


def swapped(tree: Node) -> Node:
    """Return the formula with x and z exchanged."""
    name = {"x": "z", "z": "x"}.get(tree.name, tree.name)
    return Node(tree.op, tuple(map(swapped, tree.args)), name, tree.number)
