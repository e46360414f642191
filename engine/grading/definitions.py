"""The names that an answer defines for itself, as in `where p_i = sigma(b + w^T x_i)`."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

import numpy as np

from mlchalk.engine.core.errors import InputError, quoted
from mlchalk.engine.formula import shapes
from mlchalk.engine.formula.evaluation import Instance, tabulate
from mlchalk.engine.formula.left_side import LeftSide
from mlchalk.engine.formula.parser import Vocabulary, parse
from mlchalk.engine.formula.shapes import ShapeError, Value
from mlchalk.engine.formula.spelling import Source
from mlchalk.engine.formula.tree import Node

from .instances import Expression, instances, same
from .symbols import Symbols

_SPARE_NAMES = ("N", "M", "d", "p", "e")  # they have a usual meaning, which an answer may replace


class Definition(NamedTuple):
    left: LeftSide
    body: Expression

    @property
    def head(self) -> Node:
        name = Node("name", name=self.left.name)
        return Node("index", (name,), ",".join(self.left.indices)) if self.left.indices else name

    def at(self, instance: Instance) -> Value:
        if self.left.indices:
            return tabulate(*self.body, instance, self.left.indices)
        return self.body.at(instance)


def names_in(tree: Node) -> set[str]:
    return {node.name for node in tree.walk() if node.op in ("name", "call")}


def is_given(symbols: Symbols, name: str) -> bool:
    """Whether the question gives `name` a meaning that an answer may not change."""
    instance = instances(symbols)[0]
    return name not in _SPARE_NAMES and (name in instance.values or name in instance.functions)


def with_definitions(instance: Instance, definitions: Sequence[Definition]) -> Instance:
    for definition in definitions:
        value = definition.at(instance)
        value = value[:, 0] if shapes.is_column(value) else value
        instance = replace(instance, values={**instance.values, definition.left.name: value})
    return instance


def extended(symbols: Symbols, equations: Sequence[tuple[LeftSide, Source]]) -> Vocabulary:
    """The question's vocabulary, with the names that `equations` define."""
    known = symbols.vocabulary(instances(symbols)[0])
    new = [left for left, _ in equations if not is_given(symbols, left.name)]
    return replace(
        known,
        symbols=[*known.symbols, *(left.name for left in new)],
        matrices=[*known.matrices, *(left.name for left in new if len(left.indices) != 1)],
        indexed=[*known.indexed, *(left.name for left in new)],
    )


def read_definitions(
    symbols: Symbols,
    equations: Sequence[tuple[LeftSide, Source]],
    used: Collection[str],
    denominator_factors: int = 0,
) -> tuple[Definition, ...]:
    """The new names, each after those that it needs. The answer's lines have the names `used`.

    An equation for one of the question's own symbols must be true, and then adds nothing.
    """
    vocabulary = extended(symbols, equations)
    new: dict[str, Definition] = {}
    for left, source in equations:
        if is_given(symbols, left.name):
            continue
        if left.name in new or left.arguments or not left.name.isalpha():
            problem = "Define each name once, as in h_i = …, with an index in place of arguments."
            raise left.source.error(problem, 0, 0)
        tree = parse(source, vocabulary, denominator_factors=denominator_factors)
        new[left.name] = Definition(left, Expression(tree, source))
    needs = {name: names_in(each.body.tree) & new.keys() for name, each in new.items()}
    try:
        ordered = tuple(new[name] for name in TopologicalSorter(needs).static_order())
    except CycleError as error:
        raise InputError(f"{quoted(error.args[1][0])} is defined in terms of itself.") from None
    for name in new.keys() - set(used).union(*needs.values()):
        problem = f"Give one formula here. It does not use {quoted(name)}."
        raise new[name].left.source.error(problem, 0, 0)
    for left, source in equations:
        if is_given(symbols, left.name):
            _check_restated(symbols, left, source)
    return ordered


def _check_restated(symbols: Symbols, left: LeftSide, source: Source) -> None:
    given = symbols.vocabulary(instances(symbols)[0])
    vocabulary = replace(given, symbols=[*given.symbols, *left.arguments])
    definition = Definition(left, Expression(parse(source, vocabulary), source))
    if not all(_holds(definition, instance) for instance in instances(symbols)):
        name = quoted(left.source.typed(0, len(left.source.text)).strip())
        problem = f"This is not what the question means by {name}. Correct it, or use a new letter."
        if left.name in instances(symbols)[0].stepped:
            problem = f"Give one formula here. This goes on to {name}."
        raise source.error(problem, 0, len(source.text))


def _holds(definition: Definition, instance: Instance) -> bool:
    """A function is tried at the examples, or at a number where the question has none."""
    left = definition.left
    try:
        if not left.arguments:
            given = instance.values.get(left.name, np.nan)
            return same(definition.at(instance), shapes.as_value(given))
        points = instance.values.get("X", [instance.values.get("eta", 0.7)])
        arguments = dict(zip(left.arguments, points, strict=False))
        if len(arguments) < len(left.arguments):
            return False
        at_points = replace(
            instance,
            values={**instance.values, **arguments},
            listed=instance.listed - arguments.keys(),
        )
        function = instance.functions[left.name]
        return same(
            definition.body.at(at_points), function(*map(shapes.as_value, arguments.values()))
        )
    except (ShapeError, KeyError, TypeError):
        return False
