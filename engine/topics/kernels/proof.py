"""Proofs that a formula is a kernel, by the closure rules. Failing to find one refutes nothing.

A proof shows that the Gram matrix is positive semidefinite on any points at which the formula is
defined. The formula is first taken as written. Failing that it is multiplied out, and the part
that separates into functions of x and of z is written as a sum of squares.

Of an unknown kernel a proof uses only that it is valid, so the proof holds for every one.
"""

from collections import defaultdict
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property, lru_cache, reduce

from mlchalk.engine.core.progress import checkpoint
from mlchalk.engine.formula.display import as_text
from mlchalk.engine.formula.tree import Node

from .formulas import UNKNOWN_KERNELS, number, read, swapped
from .polynomials import (
    ONE,
    Monomial,
    Polynomial,
    added,
    as_formula,
    expanded,
    fits_float,
    is_never_negative,
    quotient,
    rational,
    scaled,
    whole_number,
)
from .rounding import certain_sign

RULES = {
    "given": "valid by assumption",
    "mapped": "a valid kernel of g(x) and g(z)",
    "dot": "inner product",
    "constant": "constant ≥ 0",
    "feature": "f(x)f(z)",
    "gaussian": "Gaussian",
    "sum": "sum",
    "product": "product",
    "power": "power",
    "exp": "exp",
    "series": "series with coefficients ≥ 0",
    "same": "rearrangement",
}
X, Z, BOTH = frozenset("x"), frozenset("z"), frozenset("xz")


@dataclass(frozen=True)
class Step:
    """`kernel` is valid by `rule`, given that the `premises` are."""

    kernel: Node
    rule: str
    premises: tuple["Step", ...] = ()
    detail: Node | None = None  # f(x), or the Gaussian's σ²

    @cached_property
    def lines(self) -> list["Step"]:
        """The whole proof in order, with each step after its premises, and none twice."""
        earlier = [line for premise in self.premises for line in premise.lines]
        return list(dict.fromkeys([*earlier, self]))


@lru_cache(maxsize=256)
def prove(kernel: Node) -> Step | None:
    """Return the last step of a proof that the formula is a kernel, or None."""
    checkpoint()
    return (
        _as_written(kernel)
        or _regrouped(kernel)
        or _rearranged(kernel, _multiplied_out(expanded(kernel)))
    )


def _as_written(kernel: Node) -> Step | None:
    if not kernel.variables:
        return Step(kernel, "constant") if is_never_negative(kernel) else None
    first = kernel.args[0] if kernel.args else kernel
    match kernel.op:
        case "dot" if first.variables != BOTH and swapped(first) == kernel.args[1]:
            return Step(kernel, "dot")
        case op if op in UNKNOWN_KERNELS:
            if first.variables != BOTH and swapped(first) == kernel.args[1]:
                return Step(kernel, "given" if first.op == "vector" else "mapped")
        case "+":
            return _by_rule(kernel, "sum", *map(prove, kernel.args))
        case "*":
            return _by_rule(kernel, "product", *map(prove, kernel.args))
        case "^" if (whole_number(kernel.args[1]) or 0) > 0:
            return _by_rule(kernel, "power", prove(first))
        case "exp":
            return _gaussian(kernel) or _by_rule(kernel, "exp", prove(first)) or _factored(kernel)
        case "sinh" | "cosh":
            return _by_rule(kernel, "series", prove(first))
        case "cos":
            return _cosine(kernel)
    return None


def _by_rule(kernel: Node, rule: str, *premises: Step | None) -> Step | None:
    proved = tuple(premise for premise in premises if premise)
    return Step(kernel, rule, proved) if len(proved) == len(premises) else None


def _rearranged(kernel: Node, step: Step | None) -> Step | None:
    return step if step and step.kernel == kernel else _by_rule(kernel, "same", step)


def _combined(op: str, steps: list[Step | None]) -> Step | None:
    """Prove the sum or the product of several kernels, if each has a proof."""
    proved = tuple(step for step in steps if step)
    if len(proved) < len(steps):
        return None
    if len(proved) == 1:
        return proved[0]
    kernel = reduce(lambda a, b: Node(op, (a, b)), (step.kernel for step in proved))
    return Step(kernel, "sum" if op == "+" else "product", proved)


def _feature(f: Node) -> Step:
    return Step(Node("*", (f, swapped(f))), "feature", detail=f)


def _gaussian(kernel: Node) -> Step | None:
    rate = _ratio(expanded(kernel.args[0]), expanded(read("-norm(x - z)^2")))
    is_gaussian = rate > 0 and fits_float(rate)
    return Step(kernel, "gaussian", detail=number(1 / rate)) if is_gaussian else None


def _ratio(terms: Polynomial, unit: Polynomial) -> Fraction:
    """Return the c for which `terms` is c · `unit`, or 0 if there is none."""
    monomial, size = next(iter(unit.items()))
    c = terms.get(monomial, Fraction(0)) / size
    return c if terms == scaled(unit, c) else Fraction(0)


def _by_variables(terms: Polynomial) -> defaultdict[frozenset[str], Polynomial]:
    parts: defaultdict[frozenset[str], Polynomial] = defaultdict(dict)
    for monomial, c in terms.items():
        variables = frozenset(name for atom, _ in monomial for name in atom.node.variables)
        parts[variables][monomial] = c
    return parts


def _factored(kernel: Node) -> Step | None:
    """exp(g(x) + g(z) + c + K) is f(x)f(z) · eᶜ · exp(K), as in the proof for the Gaussian."""
    parts = _by_variables(expanded(kernel.args[0]))
    g = as_formula(parts[X])
    if expanded(swapped(g)) != parts[Z]:
        return None
    factors: list[Step | None] = [_feature(Node("exp", (g,)))] if parts[X] else []
    if parts[frozenset()] or not (parts[X] or parts[BOTH]):
        factors.append(Step(Node("exp", (as_formula(parts[frozenset()]),)), "constant"))
    if parts[BOTH]:
        inner = _multiplied_out(parts[BOTH])
        factors.append(inner and Step(Node("exp", (inner.kernel,)), "exp", (inner,)))
    return _rearranged(kernel, _combined("*", factors))


def _cosine(kernel: Node) -> Step | None:
    """Prove cos(g(x) − g(z)), which is cos g(x) cos g(z) + sin g(x) sin g(z)."""
    angle = expanded(kernel.args[0])
    g = as_formula(_by_variables(angle)[X])
    if expanded(Node("-", (g, swapped(g)))) != angle:
        return None
    return _rearranged(kernel, _combined("+", [_feature(Node(op, (g,))) for op in ("cos", "sin")]))


def _factors(node: Node, is_above: bool = True) -> list[tuple[Node, bool]]:
    if node.op not in ("*", "/"):
        return [(node, is_above)]
    return _factors(node.args[0], is_above) + _factors(node.args[1], is_above == (node.op == "*"))


def _regrouped(kernel: Node) -> Step | None:
    """Prove a product in any order: a constant, times f(x)f(z), times other kernels."""
    factors = _factors(kernel)
    if len(factors) < 2 or any(f.variables == BOTH and not is_above for f, is_above in factors):
        return None
    constant, f, g = (
        quotient(
            *([n for n, up in factors if n.variables == names and up == side] for side in (1, 0))
        )
        for names in (frozenset(), X, Z)
    )
    if expanded(swapped(f)) != expanded(g):
        return None
    steps = [] if constant == number(1) else [_as_written(constant)]
    if f != number(1):
        steps.append(_feature(f))
    steps += [prove(node) for node, _ in factors if node.variables == BOTH]
    step = _combined("*", steps) if steps else None
    return step and replace(step, kernel=kernel) if len(steps) > 1 else _rearranged(kernel, step)


Matrix = dict[Monomial, Polynomial]  # Σ m(x) · row[m](z), with each row written in x


def _multiplied_out(terms: Polynomial) -> Step | None:
    """Collect the terms by their factors that do not separate, and prove each collection."""
    dot = read("dot(x, z)")
    if c := _ratio(terms, expanded(dot)):
        step = Step(dot, "dot")
        return step if c == 1 else _combined("*", [_as_written(number(c)), step])
    collected: defaultdict[Monomial, Matrix] = defaultdict(dict)
    for monomial, c in terms.items():
        of_x, of_z = (
            frozenset(item for item in monomial if item[0].node.variables == side)
            for side in (X, Z)
        )
        matrix = collected[monomial - of_x - of_z]
        column = expanded(swapped(as_formula({of_z: Fraction(1)})))
        matrix[of_x] = added([matrix.get(of_x, {}), scaled(column, c)])
    steps = [_collection(common, collected[common]) for common in sorted(collected, key=_order)]
    return _combined("+", steps) if steps else Step(number(0), "constant")


def _order(monomial: Monomial) -> tuple[int, str]:
    return sum(abs(power) for _, power in monomial), as_text(as_formula({monomial: Fraction(1)}))


def _collection(common: Monomial, matrix: Matrix) -> Step | None:
    constants = frozenset(item for item in common if not item[0].node.variables)
    sign = certain_sign(as_formula({constants: Fraction(1)}))
    squares = _squares({m: scaled(row, sign) for m, row in matrix.items()}) if sign else None
    if squares is None:
        return None
    steps: list[Step | None] = []
    if constants:
        steps.append(Step(as_formula({constants: Fraction(sign)}), "constant"))
    for atom, power in sorted(common - constants, key=lambda item: as_text(item[0].node)):
        step = _as_written(atom.node) if power > 0 else None
        raised = Node("^", (atom.node, number(power)))
        steps.append(step if power == 1 else _by_rule(raised, "power", step))
    return _combined("*", steps if steps and squares.kernel == number(1) else [*steps, squares])


def _squares(matrix: Matrix) -> Step | None:
    """Write the matrix as Σ c · f(x)f(z) with each c > 0, by completing squares, if possible."""
    if any(matrix.get(n, {}).get(m) != c for m, row in matrix.items() for n, c in row.items()):
        return None
    squares: list[Step | None] = []
    for m in sorted(matrix, key=_order):
        if not matrix[m]:
            continue
        c = matrix[m].get(m, Fraction(0))
        if c <= 0:
            return None
        f = scaled(matrix[m], 1 / c)
        if not all(map(fits_float, [c, *f.values()])):
            return None
        for n, weight in f.items():
            matrix[n] = added([matrix[n], scaled(f, -c * weight)])
        factors: list[Step | None] = [] if rational(f) else [_feature(as_formula(f))]
        if c != 1 or not factors:
            factors.insert(0, Step(as_formula({ONE: c}), "constant"))
        squares.append(_combined("*", factors))
    return _combined("+", squares) if squares else None
