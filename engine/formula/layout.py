"""A formula's tree laid out for typesetting, with exactly the brackets that show its grouping.

A layout is JSON for `formula` in assets/lessons/formula.typ: a kind of box, then what it holds.
Names and numbers travel as strings, which Typst never reads as markup.
"""

from typing import Any

from mlchalk.engine.core import numerals

from .spelling import LETTERS
from .tree import Node

Layout = list[Any]
_MAX_DEPTH = 18  # Typst's stack is small
_PRODUCTS = ("beside", "*", ".*", "·", "@")
# How tightly each operation binds. Anything else binds tightest.
_TERM, _SUM_SIGN, _FACTOR, _FRACTION, _POWER, _ATOM = range(6)
_BINDING = {"+": _TERM, "-": _TERM, "sum": _SUM_SIGN, "neg": _FACTOR, "dot": _FACTOR}
_BINDING |= dict.fromkeys(_PRODUCTS, _FACTOR) | {"/": _FRACTION}
_BINDING |= dict.fromkeys(("^", "transpose", "step", "percent"), _POWER)
_FENCES = {"abs": "||", "norm": "‖‖", "ceil": "⌈⌉"}


def for_typst(tree: Node) -> Layout:
    """For a tree as it was written, or for a function. A part that is too deep is shown as …."""
    return _layout(tree, 0)


def row(*parts: Layout) -> Layout:
    """Side by side. Rows within rows are flattened, so that a long sum is not deep."""
    return ["row", *(each for part in parts for each in (part[1:] if part[0] == "row" else [part]))]


def sign(text: str) -> Layout:
    return ["sign", text.replace("-", "−")]


def fenced(inside: Layout, fences: str = "()") -> Layout:
    return ["fence", *fences, inside]


def _name(name: str) -> Layout:
    if name[-1].isdigit() and (len(name) == 2 or name[:-1] in LETTERS):
        return _attached(_name(name[:-1]), ["number", name[-1]])
    name = LETTERS.get(name, {"inf": "∞", "yhat": "ŷ"}.get(name, name))
    return ["name", name] if len(name) == 1 else ["word", name]


def _letters(text: str) -> Layout:
    return row(
        *(_name(c) if c.isalpha() else ["number", c] if c.isdigit() else sign(c) for c in text)
    )


def _attached(base: Layout, below: Layout | None = None, above: Layout | None = None) -> Layout:
    if base[0] == "attach" and below is None and base[3] is None:  # x_i^T has one base
        return ["attach", base[1], base[2], above]
    return ["attach", base, below, above]


def _ends_in_sum(tree: Node) -> bool:
    while tree.op in (*_PRODUCTS, "neg"):
        tree = tree.args[-1]
    return tree.op == "sum"


def _starts_with(tree: Node, ops: tuple[str, ...]) -> bool:
    while tree.op in (*_PRODUCTS, "^") and tree.op not in ops:
        tree = tree.args[0]
    return tree.op in ops


def _layout(tree: Node, depth: int) -> Layout:
    if depth > _MAX_DEPTH:
        return sign("…")

    def part(arg: Node, need: int = _TERM, deeper: int = 1) -> Layout:
        if _BINDING.get(arg.op, _ATOM) < need or (need == _ATOM and "e" in _digits(arg)):
            return fenced(_layout(arg, depth + 1))
        return _layout(arg, depth + deeper)

    def after_sign(arg: Node, need: int) -> Layout:
        return part(arg, _ATOM if _starts_with(arg, ("neg",)) else need, 0)

    args = tree.args
    match tree.op:
        case "number":
            return ["number", _digits(tree)]
        case "ones":
            return ["number", "1"]
        case "component":
            return _attached(_name(tree.name), ["number", str(tree.number)])
        case _ if not args:
            return _name(tree.name)
        case "+" | "-":
            return row(part(args[0], deeper=0), sign(tree.op), after_sign(args[1], _SUM_SIGN))
        case "neg":
            return row(sign("-"), after_sign(args[0], _SUM_SIGN))
        case "beside" | "*" | ".*" | "·" | "@":
            left = part(args[0], _ATOM if _ends_in_sum(args[0]) else _FACTOR, 0)
            joint = {"·": "⋅", "@": "⋅", ".*": "⊙"}.get(tree.op, "")
            joint = joint or ("⋅" if _starts_with(args[1], ("number", "/")) else "")
            return row(left, sign(joint), after_sign(args[1], _SUM_SIGN))
        case "dot":
            return row(_attached(part(args[0], _ATOM), above=sign("⊤")), part(args[1], _ATOM))
        case "/" if args[0].op == "neg":
            return row(sign("-"), ["fraction", part(args[0].args[0]), part(args[1])])
        case "/":
            return ["fraction", part(args[0]), part(args[1])]
        case "^":
            return _attached(part(args[0], _ATOM), above=part(args[1]))
        case "transpose" | "step":
            step = _letters("t" + {1: "+1", -1: "-1"}.get(int(tree.number), ""))
            mark = sign("⊤") if tree.op == "transpose" else step
            return _attached(part(args[0], _ATOM), above=mark)
        case "index":
            return _attached(part(args[0], _ATOM), _letters(tree.name.replace(",", "")))
        case "percent":
            return row(part(args[0], _ATOM), sign("%"))
        case "sum":
            below = ",".join(each.name for each in args[1:] if each.op == "limit")
            above = next((part(each.args[0]) for each in args[1:] if each.op == "up to"), None)
            head = ["attach", sign("∏")] if tree.name == "prod" else ["sum"]
            return row([*head, _letters(below), above], after_sign(args[0], _SUM_SIGN))
        case "optimum":  # its name is such as "argmin theta"
            kind, variable = tree.name.split()
            return row(_attached(["word", kind], _name(variable)), fenced(part(args[0])))
    name = tree.name if tree.op == "call" else tree.op
    if name == "abs" and args[0].op == "abs":  # ||x||
        return fenced(part(args[0].args[0]), _FENCES["norm"])
    if name in _FENCES and len(args) == 1:
        inside = fenced(part(args[0]), _FENCES[name])
        return _attached(inside, ["number", "1"]) if tree.name == "1" else inside
    if name == "sqrt" and len(args) == 1:
        return ["root", part(args[0])]
    if name == "inv" and len(args) == 1:
        return _attached(part(args[0], _ATOM), above=["number", "-1"])
    listed = fenced(row(*[each for arg in args for each in (sign(","), part(arg))][1:]))
    if name == "list":
        return listed
    primes = name.count("'")
    head = _name(name.rstrip("'"))
    return row(_attached(head, above=sign("′" * primes)) if primes else head, listed)


def _digits(tree: Node) -> str:
    if tree.op != "number":
        return ""
    return tree.literal.lower().rstrip(".") or numerals.plain(float(tree.number), 15)
