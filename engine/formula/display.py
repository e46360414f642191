"""A function's tree written out again as text that parses back."""

from mlchalk.engine.core import numerals

from .spelling import LETTERS
from .tree import Node

_BINDING = {"+": 1, "-": 1, "*": 2, "/": 2, "neg": 2, "^": 4}
_TIGHTEST = 5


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


def _leaf(tree: Node) -> str:
    if tree.op == "number":
        return numerals.plain(float(tree.number), 15)
    return LETTERS.get(tree.name, tree.name)
