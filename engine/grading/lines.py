"""Reading an answer to a formula question into lines that can be evaluated."""

import re
from dataclasses import dataclass, replace

from mlchalk.engine.core.errors import quoted
from mlchalk.engine.formula.evaluation import Instance, free_indices, tabulate
from mlchalk.engine.formula.left_side import LeftSide
from mlchalk.engine.formula.parser import Vocabulary, parse
from mlchalk.engine.formula.rewriting import GRADIENT
from mlchalk.engine.formula.shapes import Value
from mlchalk.engine.formula.spelling import BOUNDARY, GREEK, FormulaError, Source, normalise
from mlchalk.engine.formula.statement import Line, Optimum, Statement, read_statement
from mlchalk.engine.formula.tree import Node

from .definitions import (
    Definition,
    extended,
    is_given,
    names_in,
    read_definitions,
    with_definitions,
)
from .instances import Expression, expression, instances
from .optima import Optimisation
from .symbols import Formula


@dataclass(frozen=True)
class FormulaLine:
    """One line of an answer. With `indices`, its `body` is one entry of the value, as in H_jk."""

    body: Expression
    optimum: Optimisation | None = None
    indices: tuple[str, ...] = ()
    definitions: tuple[Definition, ...] = ()

    @property
    def shown(self) -> Node:
        if self.optimum is None:
            return self.body.tree
        return Node("optimum", (self.body.tree,), f"{self.optimum.kind} {self.optimum.variable}")

    @property
    def names(self) -> set[str]:
        """The names that it uses, directly or through its definitions."""
        names = names_in(self.body.tree)
        for definition in reversed(self.definitions):
            if definition.left.name in names:
                names |= names_in(definition.body.tree)
        return names

    def at(self, instance: Instance) -> Value:
        if self.optimum:
            return self.optimum.value(self._body_at, instance)
        return self._body_at(instance)

    def _body_at(self, instance: Instance) -> Value:
        instance = with_definitions(instance, self.definitions)
        if self.indices:
            return tabulate(*self.body, instance, self.indices)
        return self.body.at(instance)


def _squeezed(source: Source) -> str:
    """Without spaces and braces, and in Latin letters, for comparing short pieces of text."""
    text = re.sub(rf"[\s{{}}{BOUNDARY}]|\^\{{?\*", "", source.text)
    return "".join(GREEK.get(letter, letter) for letter in text)


def is_zero(source: Source) -> bool:
    return bool(re.fullmatch(r"0+\.?0*", _squeezed(source)))


def statement_of(formula: Formula, text: str) -> Statement:
    """The pieces of an answer, without the true remarks that the question allows after it."""
    statement = read_statement(text, formula.subjects)
    remarks = {_squeezed(normalise(remark)) for remark in formula.remarks}
    constraints = tuple(each for each in statement.constraints if _squeezed(each) not in remarks)
    statement = statement._replace(constraints=constraints)
    if statement.left:
        _check_left_side(formula, statement.left)
    if statement.comparison:
        sign, other = statement.comparison
        is_bound = sign in "≤<" and _squeezed(other) in ("N", "n") and formula.is_lower_bound
        if is_bound or sign + _squeezed(other) in remarks:
            return statement._replace(comparison=None)
    return _as_score(statement) if formula.is_decision else statement


def _check_left_side(formula: Formula, left: LeftSide) -> None:
    """A left-hand side is decoration, unless it names something other than what is asked for."""
    is_other = (
        is_given(formula.symbols, left.name)
        or {left.name, *formula.subjects} == {"w", "b"}
        or not left.name.isalpha()
        or left.name.startswith(GRADIENT)
    )
    if is_other and left.name not in formula.subjects:
        raise _not_asked_for(left)


def _not_asked_for(left: LeftSide) -> FormulaError:
    typed = quoted(left.source.typed(0, len(left.source.text)).strip())
    problem = f"The question does not ask for {typed}. Change the left-hand side, or leave it out."
    return left.source.error(problem, 0, len(left.source.text))


def _as_score(statement: Statement) -> Statement:
    """`1 if s > 0`, `sign(s) = 1`, `0 < s` and `a > -b` as a score that is compared with 0."""
    first, *rest = statement.lines
    source = first.source.replaced(rf"^[\s{BOUNDARY}]*\+?1[\s{BOUNDARY}]+(?:iff?|when)\b", "")
    lines, comparison = [first._replace(source=source), *rest], statement.comparison
    is_sign = _squeezed(source).startswith(("sign", "sgn"))
    if is_sign and [_squeezed(line.source) for line in rest] in (["1"], ["+1"]):
        lines = lines[:1]
    if comparison and not rest and re.search(r"[^\W\de]", comparison[1].text):
        sign, other = comparison
        larger, smaller = (source, other) if sign in "≥>" else (other, source)
        if not is_zero(smaller):
            larger = larger.joined("-(", smaller).joined(")", smaller[len(smaller.text) :])
        lines, comparison = [first._replace(source=larger)], None
    return statement._replace(lines=lines, comparison=comparison)


def read_lines(
    formula: Formula, statement: Statement, denominator_factors: int = 0
) -> list[FormulaLine]:
    vocabulary = extended(formula.symbols, statement.definitions)
    for line in statement.lines:
        for match in re.finditer(rf"\b{GRADIENT}[wb]?\b|[∇∂]", line.source.text):
            if match[0] not in vocabulary.symbols:
                problem = "Write this derivative out, or start from the line where you do."
                raise line.source.error(problem, *match.span())
    lines = [
        _read_line(formula, line, statement.left, vocabulary, denominator_factors)
        for line in statement.lines
    ]
    used = {name for line in lines for name in line.names}
    definitions = read_definitions(
        formula.symbols, statement.definitions, used, denominator_factors
    )
    return [replace(line, definitions=definitions) for line in lines]


def _read_line(
    formula: Formula,
    line: Line,
    left: LeftSide | None,
    vocabulary: Vocabulary,
    denominator_factors: int,
) -> FormulaLine:
    source, optima = line.source, list(line.optima)
    outer = optima.pop(0) if optima and formula.maximised and _is_over_alpha(optima[0]) else None
    inner = _optimisation(formula, optima, source)
    if inner:
        vocabulary = replace(vocabulary, symbols=[*vocabulary.symbols, inner.variable])
    if left and left.relation in ("-=", "+="):
        source = left.source.joined(f"{left.relation[0]}(", source).joined(
            ")", source[len(source.text) :]
        )
    tree = parse(source, vocabulary, denominator_factors=denominator_factors)
    wrappers = (
        ("sign", "sgn") if formula.is_decision else ("ceil",) if formula.is_lower_bound else ()
    )
    if tree.op == "call" and tree.name in wrappers and len(tree.args) == 1:
        tree = tree.args[0]
    if outer and outer.kind.endswith("min"):
        tree = Node("neg", (tree,))
    instance = instances(formula.symbols)[0]
    free = free_indices(tree, instance.stepped) - instance.indices.keys()
    indices = left.indices if left and free >= set(left.indices) else ()
    if (
        left
        and not indices
        and left.name in instance.values
        and set(left.indices) - {*instance.indices, "k"}
    ):
        raise _not_asked_for(left)
    return FormulaLine(Expression(tree, source), inner, indices)


def _is_over_alpha(optimum: Optimum) -> bool:
    """Constraints that are written under it are judged with the others."""
    over = _squeezed(optimum.over)
    if re.search("[=≤≥<>]|∈.*,", over):
        return "alpha" in over
    return bool(re.fullmatch(r"(alpha(_[a-z]|_1,(…|\.+),alpha_[nmNM])?(∈R\^[nmNM])?)?", over))


def _optimisation(formula: Formula, optima: list[Optimum], source: Source) -> Optimisation | None:
    """An argmin for the unknown, or the min over w that defines a dual."""
    if not optima:
        return None
    kind, over = optima[0].kind, _squeezed(optima[0].over).partition("∈R")[0]
    if not optima[1:]:
        if kind.startswith("arg") and formula.unknown and over in ("", formula.unknown):
            right = expression(formula.symbols, normalise(formula.right))
            return Optimisation(kind, formula.unknown, right)
        if formula.maximised and kind in ("min", "max") and over == "w":
            return Optimisation(kind, "w", expression(formula.symbols, normalise("w")))
    if formula.maximised:
        raise source.error(f"The {kind} is over α, and this has {quoted(over)}.", 0, 0)
    raise source.error(f"Give the formula without {kind} in front.", 0, 0)
