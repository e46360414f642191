"""Judging the constraints that are written after an objective."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

import numpy as np

from mlchalk.engine.core.errors import quoted
from mlchalk.engine.formula import shapes
from mlchalk.engine.formula.shapes import ShapeError, Value
from mlchalk.engine.formula.spelling import Source, normalise
from mlchalk.engine.formula.statement import Statement, split_outside_brackets

from .instances import expression, instances, same
from .symbols import Formula, Symbols


def _inequalities(symbols: Symbols, source: Source) -> Iterator[tuple[bool, list[Value]]]:
    """Each relation in a chain, as whether it is an equation, and the values that are to be ≥ 0."""
    source = source.replaced(r"^(.*)∈\s*\[([^,]*),([^,]*)\]\s*$", lambda m: f"{m[2]}≤{m[1]}≤{m[3]}")
    sides = [
        (sign, expression(symbols, side)) for sign, side in split_outside_brackets(source, "=≤≥<>")
    ]
    if len(sides) < 2:
        raise source.error("A constraint needs =, ≤ or ≥.", 0, 0)
    letters = dict.fromkeys("ijmn", 0)
    # Constraints are compared at an α that need not satisfy them.
    points = [
        replace(each, values={**each.values, "alpha": each.values["alpha"] + 0.37}, indices={})
        for each in instances(symbols)
    ]
    for (_, left), (sign, right) in pairwise(sides):
        has_sum = any(node.op == "sum" for side in (left, right) for node in side.tree.walk())
        values = []
        for point in points:
            point = point if has_sum else replace(point, indices=letters)
            difference = shapes.entrywise(np.subtract, left.at(point), right.at(point), "compared")
            values.append(np.ravel(difference)[0] * (-1 if sign in "≤<" else 1))
        yield sign == "=", values if sign not in "<>" else [np.nan]


def wrong_constraint(formula: Formula, statement: Statement) -> str:
    """A sentence on the first constraint that is wrong or missing, or "" if there is none.

    The constraints may be left out, and some may stand under the max. Otherwise all are needed.
    """
    under = [
        piece
        for line in statement.lines
        for optimum in line.optima
        for _, piece in split_outside_brackets(optimum.over, ",\n")
        if re.search("[=≤≥<>]|∈.*,", piece.text)
    ]
    if not (given := [*under, *statement.constraints]):
        return ""
    if not formula.constraints:
        raise given[0].error("This answer takes no constraints.", 0, 0)
    known = [
        pair
        for text in formula.constraints
        for pair in _inequalities(formula.symbols, normalise(text))
    ]

    def position(is_equation: bool, values: list[Value]) -> int | None:
        signs = (1, -1) if is_equation else (1,)
        for at, (kind, right) in enumerate(known):
            if is_equation == kind and any(
                same(sign * np.array(values), np.array(right)) for sign in signs
            ):
                return at
        return None

    found: set[int | None] = set()
    for source in given:
        try:
            found |= {position(*pair) for pair in _inequalities(formula.symbols, source)}
        except ShapeError:
            found.add(None)
        if None in found:
            typed = quoted(source.typed(0, len(source.text)).strip())
            return f"The objective is right, but {typed} is not one of its constraints."
    if statement.constraints and len(found) < len(known):
        return "The objective is right, but a constraint is missing. Give all of them, or none."
    return ""
