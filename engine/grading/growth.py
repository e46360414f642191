"""Judging an answer in big-O notation, which must be tight."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from mlchalk.engine.core.errors import InputError
from mlchalk.engine.formula import evaluation, shapes
from mlchalk.engine.formula.evaluation import Instance
from mlchalk.engine.formula.parser import UNSPACED, Vocabulary, parse
from mlchalk.engine.formula.statement import read_statement
from mlchalk.engine.formula.tree import Node

from .instances import Expression
from .verdict import BRACKETS_WANTED, Diagnosis

# Between the two points of a limit, a stray factor of log changes the ratio by about 2.
_MAX_CHANGE = 1.12
Point = Mapping[str, float]


@dataclass(frozen=True)
class Growth:
    """An answer such as O(p²).

    limits: for each way of going to the limit, in words, two points far along it.
    slips: a known wrong order -> the slip's name and advice.
    """

    right: str
    meanings: Mapping[str, str]
    limits: Mapping[str, tuple[Point, Point]]
    slips: Mapping[str, tuple[str, str]]

    def read(self, text: str, denominator_factors: int = 0) -> list[Expression]:
        """What is inside the O( ) of each line."""
        names = [*next(iter(self.limits.values()))[0], *evaluation.CONSTANTS]
        advice = f"Write O( ) round a formula in {', '.join(self.meanings)}."
        vocabulary = Vocabulary(names, ["O", "Theta", *evaluation.FUNCTIONS], advice=advice)
        statement, found = read_statement(text), []
        if (
            statement.comparison
            or statement.constraints
            or statement.definitions
            or any(line.optima for line in statement.lines)
        ):
            raise InputError("Give only the order of growth, as O( ).")
        for line in statement.lines:
            tree = parse(line.source, vocabulary, denominator_factors=denominator_factors)
            found.append(Expression(_without_o(tree), line.source))
        if not any(re.search("[OΘ]|Theta", line.source.text) for line in statement.lines):
            raise InputError("Write the answer in big-O notation, as O( ).")
        return found


def _without_o(tree: Node) -> Node:
    """O(f) + O(g) grows as f + g does."""
    if tree.op == "call" and tree.name in ("O", "Theta") and len(tree.args) == 1:
        return _without_o(tree.args[0])
    return replace(tree, args=tuple(map(_without_o, tree.args)))


def _difference(growth: Growth, typed: Expression, right: str) -> str:
    """How `typed` grows differently from `right`, or "" if it does not."""
    reference = growth.read(f"O({right})")[0]
    for limit, points in growth.limits.items():
        try:
            ratios = [typed.at(Instance(point)) / reference.at(Instance(point)) for point in points]
        except (shapes.ShapeError, TypeError):
            return "It is not a number."
        with np.errstate(all="ignore"):
            change = ratios[1] / ratios[0]
        if np.isposinf(ratios[1]) or (ratios[0] > 0 and change > _MAX_CHANGE):
            return f"{limit}, yours grows faster than it needs to, so it is not tight."
        if not min(ratios) > 0 or not np.isfinite(change):
            return f"{limit}, yours is not a positive number."
        if change < 1 / _MAX_CHANGE:
            return f"{limit}, yours grows too slowly."
    return ""


def judge_growth(growth: Growth, text: str) -> Diagnosis:
    for number, typed in enumerate(lines := growth.read(text), 1):
        if not (difference := _difference(growth, typed, growth.right)):
            continue
        for factors in (1, 2, UNSPACED) if "/" in text else ():
            if not _difference(growth, growth.read(text, factors)[number - 1], growth.right):
                raise InputError(BRACKETS_WANTED)
        where = f"Line {number} is the first that fails. " if lines[1:] else ""
        message = f"Not right.\n{where}{difference}"
        for order, (name, advice) in growth.slips.items():
            if not _difference(growth, typed, order):
                # There are few orders of growth, so a match may well be chance.
                message += f"\nOne way to get it: {advice}"
                return Diagnosis("unexplained", message, ((name,),), first_wrong_line=number)
        return Diagnosis("unexplained", message, first_wrong_line=number)
    return Diagnosis("correct", "Correct.")
