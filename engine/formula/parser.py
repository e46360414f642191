"""Typed formulas, read as arithmetic and never run as code. See `formula_tree` for their use.

    sum      product (+ or − product)…
    product  signed (* or / signed, or a power alongside, as in 2x1)…
    signed   − signed, or power                 so −a^2 is −(a^2)
    power    atom ^ signed                      so a^b^c is a^(b^c)
    atom     number, name, function(sum, …), (sum), |sum|, <sum, sum>

Vectors may be added, subtracted and scaled. `dot(x, z)` may be written x'z, x^T z, x·z or <x, z>;
`norm(x)` as ||x||; and a component as x1, x_1 or x[1]. `log` is the natural logarithm.
"""

import math
from collections.abc import Collection
from fractions import Fraction

from mlchalk.engine.core.errors import quoted

from .tokens import FormulaError, Token, tokens
from .tree import CONSTANTS, FUNCTIONS, Node, evaluate

MAX_DEPTH = 30
MAX_POWER = 1000
_CLOSING = {"(": ")", "[": "]", "{": "}", "|": "|", "‖": "‖", "<": ">"}
_ARGUMENTS = {**dict.fromkeys(FUNCTIONS, 1), "min": 2, "max": 2}
_VECTOR_ARGUMENTS = {"dot": 2, "norm": 1}


def parse(
    text: str, scalars: Collection[str] = (), vectors: Collection[str] = (), components: int = 2
) -> Node:
    """The tree of a formula whose value is a number, or a FormulaError that points to the mistake.

    Name the variables in Latin letters: `eta` may then be typed as η too. Each of the `vectors`
    has this many `components`.
    """
    return _Parser(text, scalars, vectors, components).formula()


class _Parser:
    def __init__(
        self, text: str, scalars: Collection[str], vectors: Collection[str], components: int
    ) -> None:
        self.text, self.scalars, self.vectors, self.components = text, scalars, vectors, components
        self.functions = {**(_VECTOR_ARGUMENTS if vectors else {}), **_ARGUMENTS}
        self.ahead = tokens(text)[::-1]
        self.closing: list[str] = []
        self.depth = 0

    @property
    def next(self) -> Token:
        return self.ahead[-1]

    def take(self, *signs: str) -> Token | None:
        return self.ahead.pop() if self.next.kind == "sign" and self.next.text in signs else None

    def mistake(self, problem: str, token: Token) -> FormulaError:
        return FormulaError(problem, self.text, token.start, token.end)

    def unexpected(self, wanted: str) -> FormulaError:
        token = self.next
        if token.kind == "end":
            return self.mistake(f"The formula stops where {wanted} should come.", token)
        typed = quoted(self.text[token.start : token.end])
        return self.mistake(f"The formula has {typed} where {wanted} should come.", token)

    def formula(self) -> Node:
        first, tree = self.next, self.sum()
        if self.next.kind != "end":
            raise self.unexpected("one of + − * / ^")
        if tree.is_vector:
            raise self.mistake("This is a vector: make a number of it with dot or norm.", first)
        return tree

    def sum(self) -> Node:
        tree = self.product()
        while sign := self.take("+", "-"):
            tree = self.joined(sign.text, sign, tree, self.product())
        return tree

    def product(self) -> Node:
        tree, divided = self.signed(), False
        while True:
            if sign := self.take("*", "/", "·", "@"):
                right, divided = self.signed(), sign.text == "/"
                is_dot = sign.text in "·@" and tree.is_vector and right.is_vector
                tree = self.joined("dot" if is_dot else "/" if divided else "*", sign, tree, right)
            elif not self.factor_follows():
                return tree
            elif divided:
                raise self.mistake("a/b c can be read two ways: add brackets or a *.", self.next)
            else:
                tree = self.joined("*", self.next, tree, self.signed())

    def factor_follows(self) -> bool:
        token = self.next
        opens = token.kind == "sign" and token.text in _CLOSING
        return token.kind == "name" or (opens and [token.text] != self.closing[-1:])

    def signed(self) -> Node:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise self.mistake(f"A formula may be nested {MAX_DEPTH} deep.", self.next)
        sign = self.take("-", "+")
        tree = self.signed() if sign else self.power()
        self.depth -= 1
        return self.joined("neg", sign, tree) if sign and sign.text == "-" else tree

    def power(self) -> Node:
        tree = self.atom()
        if sign := self.take("'"):
            self.take("*", "@")
            tree = self.joined("dot", sign, tree, self.atom())
        if self.next.kind == "raised":
            sign = self.ahead.pop()
            size = self.number(sign, sign.text.removeprefix("-"))
            return self.joined("^", sign, tree, Node("neg", (size,)) if "-" in sign.text else size)
        if sign := self.take("^"):
            return self.joined("^", sign, tree, self.signed())
        return tree

    def atom(self) -> Node:
        if self.next.kind == "number":
            token = self.ahead.pop()
            return self.number(token, token.text)
        if self.next.kind == "name":
            return self.named(self.ahead.pop())
        if not (sign := self.take(*_CLOSING)):
            raise self.unexpected("a number, a name or a bracket")
        inside = self.enclosed(sign, 2 if sign.text == "<" else 1)
        if sign.text == "<":
            return self.joined("dot", sign, *inside)
        if sign.text in "|‖" and inside[0].op not in ("norm", "abs"):
            return self.joined("norm" if inside[0].is_vector else "abs", sign, *inside)
        return inside[0]

    def enclosed(self, opening: Token, count: int) -> list[Node]:
        self.closing.append(_CLOSING[opening.text])
        inside = [self.sum()]
        while len(inside) < count:
            if not self.take(","):
                raise self.unexpected("a comma and a second argument")
            inside.append(self.sum())
        if not self.take(self.closing[-1]):
            raise self.unexpected(f"a closing {self.closing[-1]}")
        self.closing.pop()
        return inside

    def number(self, token: Token, digits: str) -> Node:
        mantissa = Fraction(digits.lower().partition("e")[0])
        if mantissa and not 1e-100 <= float(digits) <= 1e100:
            raise self.mistake("Keep numbers between 1e-100 and 1e100.", token)
        return Node("number", number=Fraction(digits) if mantissa else mantissa)

    def named(self, token: Token) -> Node:
        name = token.text
        if name in self.vectors and token.index:
            if not 1 <= int(token.index) <= self.components:
                raise self.mistake(
                    f"Components run from {name}1 to {name}{self.components}.", token
                )
            return Node("component", name=name, number=Fraction(token.index))
        if not token.index:
            leaves = {"vector": self.vectors, "scalar": self.scalars, "constant": CONSTANTS}
            for op, names in leaves.items():
                if name in names:
                    return Node(op, name=name)
            if name in self.functions:
                if not (opening := self.take("(", "[", "{")):
                    raise self.unexpected(f"the bracket of {name}(…)")
                return self.joined(name, token, *self.enclosed(opening, self.functions[name]))
        known = ", ".join([*self.vectors, *self.scalars, *self.functions, *CONSTANTS])
        typed = quoted(self.text[token.start : token.end], 20)
        raise self.mistake(f"{typed} is not known. A formula is arithmetic on {known}.", token)

    def joined(self, op: str, token: Token, *args: Node) -> Node:
        """The node for `op`, once its arguments are seen to suit it."""
        if op == "^" and args[0] == Node("constant", name="e"):
            op, args = "exp", args[1:]
        tree = Node(op, args)
        if problem := _shape_problem(tree) or _size_problem(tree):
            raise self.mistake(problem, token)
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
