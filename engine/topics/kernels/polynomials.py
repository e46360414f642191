"""Multiplying out, in exact fractions, so that a kernel is recognised however it is written.

A formula becomes a polynomial in atoms: components, and whatever cannot be multiplied out. Every
step is an identity wherever the formula is defined. A part too long to expand stays an atom.
"""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache, reduce

from mlchalk.engine.formula.display import as_text
from mlchalk.engine.formula.tree import Node

from .formulas import UNKNOWN_KERNELS, number
from .rounding import certain_sign

MAX_TERMS = 120
MAX_BITS = 900  # of a coefficient, which must still fit a float to be shown


@dataclass(frozen=True)
class Atom:
    """A factor that cannot be multiplied out, such as x₁ or exp(x₁z₁)."""

    key: Hashable  # equal keys mean equal functions
    node: Node = field(compare=False)
    square: "Polynomial | None" = field(compare=False, default=None)  # of a root, a norm or an abs


Monomial = frozenset[tuple[Atom, int]]  # each atom with its power
Polynomial = dict[Monomial, Fraction]  # each monomial with its coefficient
ONE: Monomial = frozenset()


class _TooLongError(Exception):
    """An expansion has too many terms or digits."""


@lru_cache(maxsize=512)
def expanded(node: Node, axis: int = 0) -> Polynomial:
    """Multiply out a formula whose value is a number, or component `axis` of a vector."""
    try:
        return _expanded(node, axis)
    except _TooLongError:
        return _atom((node, axis), _component(node, axis))


def _expanded(node: Node, axis: int) -> Polynomial:
    if node.op == "number":
        return {ONE: node.number} if node.number else {}
    if not node.args:
        return _atom(leaf := _component(node, axis), leaf)
    if node.op in ("dot", "norm"):
        first, last = node.args[0], node.args[-1]
        dot = added(_times(expanded(first, i), expanded(last, i)) for i in (1, 2))
        return dot if node.op == "dot" else _atom(("sqrt", _key(dot)), node, dot)
    args = [expanded(arg, axis if arg.is_vector else 0) for arg in node.args]
    match node.op:
        case "+":
            return added(args)
        case "-" | "neg":
            return added([*args[:-1], scaled(args[-1], -1)])
        case "*":
            return _times(*args)
        case "/":
            return _times(args[0], _power(node.args[1], -1))
        case "^" if (power := whole_number(node.args[1])) is not None:
            return _power(node.args[0], power)
        case "^" if not node.args[0].variables and certain_sign(node.args[0]) > 0:
            exponent = Node("*", (node.args[1], Node("log", node.args[:1])))
            return expanded(Node("exp", (exponent,)))
        case "^" if args[1] == {ONE: Fraction(1, 2)}:
            return expanded(Node("sqrt", node.args[:1]))
        case "sqrt" | "abs":
            return _root(node, args[0])
        case op if op in UNKNOWN_KERNELS:  # a kernel is symmetric, so the order is left out
            return _atom((op, frozenset(map(_key, args))), node)
    return _atom((node.op, *map(_key, args)), node)


def _component(node: Node, axis: int) -> Node:
    if node.op == "vector":
        return Node("component", name=node.name, number=Fraction(axis))
    if not node.is_vector:
        return node
    return Node(node.op, tuple(_component(arg, axis) for arg in node.args))


def _root(node: Node, inside: Polynomial) -> Polynomial:
    product = node.args[0]
    if product.op == "*" and (node.op == "abs" or all(map(is_never_negative, product.args))):
        return _times(*(expanded(Node(node.op, (factor,))) for factor in product.args))
    square = inside if node.op == "sqrt" else _times(inside, inside)
    return _atom(("sqrt", _key(square)), node, square)


def _power(base: Node, n: int) -> Polynomial:
    if base.op == "exp" and n != 1:
        return expanded(Node("exp", (Node("*", (number(n), base.args[0])),)))
    if base.op in ("*", "/"):
        return _times(_power(base.args[0], n), _power(base.args[1], n if base.op == "*" else -n))
    terms = expanded(base)
    if n < 0 and len(terms) == 1:
        ((monomial, c),) = terms.items()
        terms = {frozenset((atom, -power) for atom, power in monomial): 1 / c}
    elif n < 0:
        terms = {frozenset({(Atom(("sum", _key(terms)), base), -1)}): Fraction(1)}
    return reduce(_times, [terms] * abs(n), {ONE: Fraction(1)})


def _atom(key: Hashable, node: Node, square: Polynomial | None = None) -> Polynomial:
    return {frozenset({(Atom(key, node, square), 1)}): Fraction(1)}


def _key(terms: Polynomial) -> Hashable:
    return frozenset(terms.items())


def added(polynomials: Iterable[Polynomial]) -> Polynomial:
    total: Polynomial = {}
    for terms in polynomials:
        for monomial, c in terms.items():
            total[monomial] = total.get(monomial, 0) + c
    return {monomial: c for monomial, c in total.items() if c}


def scaled(terms: Polynomial, by: Fraction | int) -> Polynomial:
    return {monomial: c * by for monomial, c in terms.items()}


def _times(first: Polynomial, second: Polynomial) -> Polynomial:
    if len(first) * len(second) > 4 * MAX_TERMS:
        raise _TooLongError
    product = added(
        scaled(_monomial_product(m, n), a * b) for m, a in first.items() for n, b in second.items()
    )
    if len(product) > MAX_TERMS or not all(map(fits_float, product.values())):
        raise _TooLongError
    return product


def fits_float(c: Fraction) -> bool:
    return max(c.numerator.bit_length(), c.denominator.bit_length()) <= MAX_BITS


def _monomial_product(first: Monomial, second: Monomial) -> Polynomial:
    powers = dict(first)
    for atom, power in second:
        powers[atom] = powers.get(atom, 0) + power
    if any(abs(power) > 60 for power in powers.values()):
        raise _TooLongError
    for atom, power in powers.items():
        if power >= 2 and atom.square is not None:
            rest = frozenset(item for item in (powers | {atom: power - 2}).items() if item[1])
            return _times({rest: Fraction(1)}, atom.square)
    return {frozenset(item for item in powers.items() if item[1]): Fraction(1)}


def whole_number(node: Node) -> int | None:
    value = None if node.variables else rational(expanded(node))
    return (
        int(value) if value is not None and value.denominator == 1 and abs(value) <= 1e4 else None
    )


def rational(terms: Polynomial) -> Fraction | None:
    return terms.get(ONE, Fraction(0)) if terms.keys() <= {ONE} else None


def is_never_negative(node: Node, *, strictly: bool = False) -> bool:
    """Whether the formula's form alone shows that it is at least 0, or `strictly` above 0."""
    if not node.variables:
        return certain_sign(node) > 0 or not (strictly or expanded(node))
    inner = [is_never_negative(arg, strictly=strictly) for arg in node.args]
    match node.op:
        case "exp" | "cosh":
            return True
        case "*" | "/" | "sqrt":
            return all(inner)
        case "+":
            return any(inner) and all(map(is_never_negative, node.args)) if strictly else all(inner)
        case "^":
            return inner[0] or (not strictly and (whole_number(node.args[1]) or 1) % 2 == 0)
    is_square = node.op in ("dot", *UNKNOWN_KERNELS) and node.args[0] == node.args[1]
    return not strictly and (is_square or node.op in ("norm", "abs"))


def is_defined_everywhere(tree: Node) -> bool:
    """Whether the formula's form alone shows that it has a value at every x and z."""
    return all(map(_has_unrestricted_domain, tree.walk()))


def _has_unrestricted_domain(node: Node) -> bool:
    if node.op == "/" and not node.args[1].variables:
        return certain_sign(node.args[1]) != 0
    if node.op == "^" and whole_number(node.args[1]) in range(10**4):
        return True
    if node.op in ("/", "^", "log", "sqrt"):
        return is_never_negative(node.args[node.op == "/"], strictly=node.op != "sqrt")
    return True


def as_formula(terms: Polynomial) -> Node:
    """Turn a polynomial back into a formula, in an order that does not depend on hashing."""
    signed = [(c < 0, _term_as_formula(monomial, abs(c))) for monomial, c in terms.items()]
    if not signed:
        return number(0)
    (is_negative, total), *rest = sorted(signed, key=lambda term: (term[0], as_text(term[1])))
    total = Node("neg", (total,)) if is_negative else total
    for is_negative, term in rest:
        total = Node("-" if is_negative else "+", (total, term))
    return total


def _term_as_formula(monomial: Monomial, c: Fraction) -> Node:
    above: list[Node] = []
    below: list[Node] = []
    for atom, power in sorted(monomial, key=lambda item: as_text(item[0].node)):
        factor = atom.node if abs(power) == 1 else Node("^", (atom.node, number(abs(power))))
        (above if power > 0 else below).append(factor)
    return quotient(above if c == 1 else [number(c), *above], below)


def quotient(above: list[Node], below: list[Node]) -> Node:
    top, bottom = (
        reduce(lambda a, b: Node("*", (a, b)), factors or [number(1)]) for factors in (above, below)
    )
    return Node("/", (top, bottom)) if below else top
