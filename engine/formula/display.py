"""A formula's tree written out again: as text that parses back, and for typesetting."""

from typing import Any

from mlchalk.engine.core import numerals

from .spelling import GREEK
from .tree import Node

_LETTERS = {name: letter for letter, name in GREEK.items() if name != "l"}
_BINDING = {"+": 1, "-": 1, "*": 2, "/": 2, "neg": 2, "^": 4}
_TYPESET_BINDING = {**_BINDING, "/": 3, "dot": 3}
_TIGHTEST = 5
_DEEPEST_TYPESET = 20


def as_text(tree: Node) -> str:
    """The formula on one line, with only the brackets that it needs."""
    if not tree.args:
        return _leaf(tree) + numerals.lowered(int(tree.number)) * (tree.op == "component")
    if tree.op not in _BINDING:
        return f"{tree.op}({', '.join(map(as_text, tree.args))})"
    needs = {"+": (1, 2), "-": (1, 2), "*": (2, 3), "/": (2, 3), "neg": (3,), "^": (5, 4)}[tree.op]
    parts = [
        f"({as_text(arg)})" if _BINDING.get(arg.op, _TIGHTEST) < need else as_text(arg)
        for arg, need in zip(tree.args, needs, strict=True)
    ]
    if tree.op == "neg":
        return "−" + parts[0]
    return {"+": " + ", "-": " − "}.get(tree.op, tree.op).join(parts)


def for_typst(tree: Node) -> list[Any]:
    """JSON for `formula` in assets/lessons/formula.typ: an operation, then its arguments.

    Names and numbers travel as strings, which Typst never reads as markup. A formula too deep
    for Typst's stack travels as one line of text.
    """
    return _typeset(tree) if _depth(tree) <= _DEEPEST_TYPESET else ["text", as_text(tree)]


def _depth(tree: Node) -> int:
    return 1 + max(map(_depth, tree.args), default=0)


def _typeset(tree: Node) -> list[Any]:
    if tree.op == "component":
        return [tree.op, tree.name, str(tree.number)]
    if not tree.args:
        return ["number" if tree.op == "number" else "name", _leaf(tree)]
    needs = {"+": (1, 2), "-": (1, 2), "*": (2, 2), "neg": (2,), "^": (5, 0), "dot": (5, 5)}
    parts = [
        ["group", _typeset(arg)] if _needs_group(tree, place, need) else _typeset(arg)
        for place, (arg, need) in enumerate(
            zip(tree.args, needs.get(tree.op, (0, 0)), strict=False)
        )
    ]
    if tree.op == "/" and parts[0][0] == "neg":
        return ["neg", ["/", parts[0][1], parts[1]]]
    if tree.op == "*" and _first_op(parts[1]) not in ("number", "/"):
        return ["beside", *parts]
    return [tree.op, *parts]


def _needs_group(tree: Node, place: int, need: int) -> bool:
    arg = tree.args[place]
    follows_sign = need > 0 and (place > 0 or tree.op == "neg")
    if follows_sign and as_text(arg).startswith("−"):
        return True
    if tree.op == "^" and place == 0 and arg.op == "number":
        return "e" in _leaf(arg)
    return _TYPESET_BINDING.get(arg.op, _TIGHTEST) < need


def _first_op(part: list[Any]) -> str:
    return _first_op(part[1]) if part[0] in ("*", "beside", "^") else str(part[0])


def _leaf(tree: Node) -> str:
    if tree.op == "number":
        return numerals.plain(float(tree.number), 15)
    return _LETTERS.get(tree.name, tree.name)
