"""Typed functions of numbers and vectors: a kernel K(x, z), or a log-partition function a(η).

Vectors may be added, subtracted and scaled. `dot(x, z)` may be written x'z, x^T z, x·z or <x, z>;
`norm(x)` as ||x||; and a component as x1, x_1 or x[1]. `log` is the natural logarithm.

A caller may allow unknown functions of vectors, such as f(x) and K1(x, z). K1 may be written K_1
or K₁, and without arguments it means K1(x, z).
"""

import math
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from fractions import Fraction

from mlchalk.engine.core.numerals import lowered

from .parser import Vocabulary, parse
from .spelling import BOUNDARY, FormulaError, Source, normalise
from .tree import CONSTANTS, FUNCTIONS, Node, evaluate

MAX_LENGTH = 300
MAX_POWER = 1000
_ARGUMENTS = {**dict.fromkeys(FUNCTIONS, 1), "min": 2, "max": 2}
_VECTOR_ARGUMENTS = {"dot": 2, "norm": 1}
_PRODUCTS = ("*", ".*", "·", "@", "beside")


def parse_function(
    text: str,
    scalars: Collection[str] = (),
    vectors: Collection[str] = (),
    components: int = 2,
    unknowns: Mapping[str, int] | None = None,
) -> Node:
    """The tree of a formula whose value is a number, or a FormulaError that points to the mistake.

    Each of the `vectors` has this many `components`. `unknowns` gives the number of vectors that
    each unknown function takes. A tree without unknowns is ready for `tree.evaluate`.
    """
    if len(text) > MAX_LENGTH:
        problem = f"A formula may have {MAX_LENGTH} characters."
        raise FormulaError(problem, text, MAX_LENGTH, len(text))
    unknowns = unknowns or {}
    source = _with_unknowns_in_full(normalise(text), unknowns, vectors)
    functions = {**(_VECTOR_ARGUMENTS if vectors else {}), **_ARGUMENTS, **unknowns}
    written = parse(source, Vocabulary([*vectors, *scalars, *CONSTANTS], functions))
    tree = _Resolver(source, scalars, vectors, components, functions).resolve(written)
    if tree.is_vector:
        raise source.error("This is a vector: make a number of it with dot or norm.", 0, 0)
    return tree


def _with_unknowns_in_full(
    source: Source, unknowns: Mapping[str, int], vectors: Collection[str]
) -> Source:
    """Rewrite K_1 as K1, and give an unknown that takes all the vectors its arguments if bare."""
    names = [name for name, count in unknowns.items() if count == len(vectors)]
    if not names:
        return source

    def in_full(match: re.Match[str]) -> str:
        name = match["letter"] + (match["number"] or match["braced"] or "")
        if name not in names:
            raise source.error(f"The unknowns here are {', '.join(unknowns)}.", *match.span())
        return BOUNDARY + name + (match["bracket"] or f"({','.join(vectors)})")

    letters, gap = "".join({name[0] for name in names}), rf"[\s{BOUNDARY}]*"
    number = (
        rf"(?:{gap}_{gap})?(?P<number>\d+(?:\.\d+)?)|{gap}_{gap}\{{{gap}(?P<braced>\d+){gap}\}}"
    )
    pattern = rf"(?P<letter>[{letters}])(?![a-z]{{2}})(?:{number})?(?:{gap}(?P<bracket>[(\[]))?"
    power_first = (
        rf"([{letters}](?:_?\d|_\{{\d\}})?)(\^(?:\d+|\{{\d+\}})){gap}(\([^(),]*,[^(),]*\))"
    )
    source = source.replaced(power_first, lambda match: match[1] + match[3] + match[2])  # K²(x, z)
    return source.replaced(pattern, in_full)


@dataclass(frozen=True)
class _Resolver:
    """Turns the tree as it was written into operations whose shapes are known to fit."""

    source: Source
    scalars: Collection[str]
    vectors: Collection[str]
    components: int
    functions: dict[str, int]  # how many arguments each takes

    def error(self, problem: str, node: Node) -> FormulaError:
        return self.source.error(problem, *node.span)

    def resolve(self, node: Node) -> Node:
        match node.op:
            case "number":
                if node.number and not Fraction(1, 10**100) <= node.number <= 10**100:
                    raise self.error("Keep numbers between 1e-100 and 1e100.", node)
                return Node("number", number=node.number)
            case "name" if node.name in self.vectors:
                return Node("vector", name=node.name)
            case "name":
                return Node("scalar" if node.name in self.scalars else "constant", name=node.name)
            case "index":
                return self.component(node)
            case op if op in _PRODUCTS:
                return self.product(node)
        args = [self.resolve(arg) for arg in node.args]
        if node.op == "call" and node.name.rstrip("'") not in {**_ARGUMENTS, **_VECTOR_ARGUMENTS}:
            return self.unknown(node, args)
        if node.op == "call":
            if len(args) != self.functions.get(node.name):
                wanted = "two arguments" if self.functions.get(node.name) == 2 else "one argument"
                raise self.error(f"This function takes {wanted} and no prime.", node)
            return self.checked(node.name, node, *args)
        if node.op in ("abs", "norm") and not node.name:
            if args[0].op in ("norm", "abs"):  # as in ||x||
                return args[0]
            return self.checked("norm" if args[0].is_vector else "abs", node, *args)
        if node.op in ("+", "-", "/", "^", "neg"):
            return self.checked(node.op, node, *args)
        if node.op == "transpose":
            raise self.error("A transpose needs a vector after it, as in x'z.", node)
        raise self.error("This has no meaning in a function of numbers and vectors.", node)

    def unknown(self, node: Node, args: list[Node]) -> Node:
        """The node for a call of an unknown function. Its `op` is the name as it is printed."""
        count = self.functions.get(node.name)
        if count is None:
            raise self.error("This has no meaning in a function of numbers and vectors.", node)
        if len(args) != count or not all(arg.is_vector for arg in args):
            usual = f"{node.name}({', '.join(list(self.vectors)[:count])})"
            raise self.error(f"This takes vectors, as in {usual}. To multiply, write *.", node)
        return Node(re.sub(r"\d+", lambda digits: lowered(int(digits[0])), node.name), tuple(args))

    def component(self, node: Node) -> Node:
        name = node.args[0].name
        if node.args[0].op != "name" or name not in self.vectors:
            raise self.error("Only a vector has components.", node)
        if not (
            node.name.isdigit() and len(node.name) < 9 and 1 <= int(node.name) <= self.components
        ):
            raise self.error(f"Components run from {name}1 to {name}{self.components}.", node)
        return Node("component", name=name, number=Fraction(node.name))

    def product(self, node: Node) -> Node:
        left, right = node.args
        if node.name == "after a slash":
            raise self.error("a/b c can be read two ways: add brackets or a *.", node)
        if left.op == "transpose":
            return self.checked("dot", node, self.resolve(left.args[0]), self.resolve(right))
        if left.op == "neg" and left.args[0].op == "transpose":
            inner = Node(node.op, (left.args[0], right), span=node.span)
            return self.checked("neg", left, self.product(inner))
        if left.op in (*_PRODUCTS, "/") and left.args[1].op == "transpose":  # as in 2 x'z
            inner = Node(node.op, (left.args[1], right), span=node.span)
            return self.resolve(Node(left.op, (left.args[0], inner), left.name, span=left.span))
        a, b = self.resolve(left), self.resolve(right)
        is_dot = node.op in ("·", "@") and a.is_vector and b.is_vector
        return self.checked("dot" if is_dot else "*", node, a, b)

    def checked(self, op: str, written: Node, *args: Node) -> Node:
        """The node for `op`, once its arguments are seen to suit it."""
        if op == "^" and args[0] == Node("constant", name="e"):
            op, args = "exp", args[1:]
        tree = Node(op, args)
        if problem := _shape_problem(tree) or _size_problem(tree):
            raise self.error(problem, written)
        return tree


def _shape_problem(tree: Node) -> str:
    vectors = [arg.is_vector for arg in tree.args]
    if tree.op in _VECTOR_ARGUMENTS:
        return "" if all(vectors) else f"{tree.op} needs vectors, and this is a number."
    if not any(vectors) or tree.op == "neg":
        return ""
    if tree.op in ("+", "-"):
        return "" if all(vectors) else "A vector and a number cannot be added or subtracted."
    if tree.op == "*":
        return "Multiply two vectors with dot." if all(vectors) else ""
    if tree.op == "/" and not vectors[1]:
        return ""
    return f"{tree.op} needs a number, and this is a vector: use dot, norm or a component."


def _size_problem(tree: Node) -> str:
    last = tree.args[-1]
    if tree.op in ("^", "/") and not last.variables:
        size = abs(float(evaluate(last, {})))
        if tree.op == "^" and size > MAX_POWER:
            return f"This power is too large: keep it within ±{MAX_POWER}."
        if tree.op == "/" and size == 0:
            return "This divides by zero."
    if not tree.variables and not math.isfinite(evaluate(tree, {})):
        return "This part is undefined, or too large to compute."
    return ""
