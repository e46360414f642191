"""A problem as an online quiz asks it: in HTML, with boxes for numbers or else a choice."""

import html
import zlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from numbers import Integral
from typing import Any, NamedTuple

import numpy as np

from mlchalk.engine.core.arrays import flatten
from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.numerals import counted
from mlchalk.engine.core.progress import checkpoint
from mlchalk.engine.grading.answers import is_finite
from mlchalk.engine.grading.blanks import Blank, NumberBlank
from mlchalk.engine.grading.formula_blank import FormulaBlank
from mlchalk.engine.grading.picture_blanks import LineBlank, PickBlank, PlaceBlank
from mlchalk.engine.grading.practice import PracticeProblem
from mlchalk.engine.output import math_text

from . import content, pdf
from .drawing import drawing
from .variants import Variant

_WRONG_OPTIONS = 3  # a choice is made up to this many


class Box(NamedTuple):
    """One number to type. Each value is right, or gets its advice, within the tolerance."""

    right: float
    tolerance: float
    slips: dict[float, str]


class Boxes(NamedTuple):
    instruction: str
    boxes: list[Box]


class Option(NamedTuple):
    html: str
    is_right: bool
    advice: str = ""  # plain text


class Picture(NamedTuple):
    name: str
    png: bytes
    width: int  # to show it at, in pixels


def as_html(text: str) -> str:
    """With formulas between the delimiters that MathJax looks for in Moodle and in Canvas."""
    forms = {"text": "{}", "inline": r"\({}\)", "display": "$${}$$"}
    return "".join(
        forms[kind].format(html.escape(_for_mathjax(source) if kind != "text" else source, False))
        for kind, source in math_text.pieces(text)
    )


def _for_mathjax(latex: str) -> str:
    return math_text.respelt(latex).replace(r"\bm{", r"\boldsymbol{")


def decimal(value: float) -> str:
    """Without an exponent or a negative zero."""
    return np.format_float_positional(value + 0.0, 12, fractional=False, trim="-")


def pictures(variants: Sequence[Variant]) -> dict[tuple[int, int], Picture]:
    """The figures, by the numbers of their variant and their problem."""
    drawings = {
        (variant.number, number): drawing(drawn.problem.figure)
        for variant in variants
        for number, drawn in enumerate(variant.problems, 1)
        if drawn.problem.figure
    }
    made = zip(drawings.items(), pdf.pictures(list(drawings.values())), strict=True)
    return {
        (variant, number): Picture(f"figure-{variant}-{number}.png", png, round(1.8 * each.width))
        for ((variant, number), each), png in made
    }


def statement(drawn: PracticeProblem, picture: Picture | None, folder: str) -> str:
    """The problem's text, table and figure. `folder` is where the platform keeps pictures."""
    checkpoint()
    pieces = [f"<p>{as_html(drawn.problem.text)}</p>"]
    if rows := content.given_rows(drawn.problem):
        tags = ["th"] + ["td"] * len(rows[1:])
        lines = (
            "".join(f'<{tag} style="padding: 2px 10px">{as_html(cell)}</{tag}>' for cell in row)
            for tag, row in zip(tags, rows, strict=True)
        )
        pieces.append(f"<table>{''.join(f'<tr>{line}</tr>' for line in lines)}</table>")
    if picture and (figure := drawn.problem.figure):
        words = html.escape(f"A plot of {figure.y_label} against {figure.x_label}")
        source = f"{folder}/{picture.name}"
        pieces.append(f'<p><img src="{source}" alt="{words}" width="{picture.width}"></p>')
    return "".join(pieces)


def solution(drawn: PracticeProblem, index: int) -> str:
    steps = " ".join([content.label(drawn, index), *drawn.problem.parts[index].solution])
    return f"<p>{as_html(steps)} Answer: {as_html(content.answer(drawn.blanks[index]))}</p>"


def boxes(blank: Blank) -> Boxes | None:
    """A box for each number, or None unless the answer is one list of numbers in one order."""
    if isinstance(blank, PlaceBlank):
        spans = np.ptp([blank.figure.x_range, blank.figure.y_range], axis=1)
        entries = [_box(blank, i, blank.answer.within * spans[i], 6) for i in (0, 1)]
        return Boxes("Give its two coordinates.", entries)
    values = flatten(blank.right)
    if not isinstance(blank, NumberBlank) or not blank.is_unique:
        return None
    if not values or not all(map(is_finite, values)):
        return None
    decimals, instruction = blank.answer.decimals, blank.instruction
    if decimals is None and all(round(value, 6) == round(value, 11) for value in values):
        return Boxes(
            instruction if all(map(_is_whole, values)) else f"{instruction} Use decimals.",
            [_box(blank, i, 0, 6) for i in range(len(values))],
        )
    if decimals is None:  # neither platform reads a fraction
        smallest = min(abs(float(value)) for value in values if value)
        decimals = max(3, 1 - int(np.floor(np.log10(smallest))))
        instruction = instruction.replace("exactly", f"to {counted(decimals, 'decimal')}")
    entries = [_box(blank, i, 10.0**-decimals, decimals + 3) for i in range(len(values))]
    return Boxes(instruction, entries)


def _is_whole(value: Any) -> bool:
    return isinstance(value, Integral) or abs(value - round(value)) < 1e-9


def _box(blank: Blank, index: int, tolerance: float, places: int) -> Box:
    """The tolerance is halved, to allow rounding alone, if a slip's value could fall within it."""
    values = flatten(blank.right)
    right, advice = round(float(values[index]), places), dict[float, list[str]]()
    for mistake in blank.wrong:
        theirs = flatten(mistake.value)
        if len(theirs) == len(values) and is_finite(theirs[index]):
            advice.setdefault(round(float(theirs[index]), places), []).append(mistake.advice)
    if any(0 < abs(value - right) <= 2 * tolerance for value in advice):
        tolerance = 0.501 * tolerance if isinstance(blank, NumberBlank) else tolerance
    slips = {
        value: " Or: ".join(each)
        for value, each in advice.items()
        if abs(value - right) > tolerance
    }
    return Box(right, float(tolerance), slips)


def options(blank: Blank) -> list[Option]:
    """The right answer, each slip's with its advice, and other wrong ones if those are few."""
    right = content.written(blank, blank.right)
    advice: dict[str, list[str]] = {right: []}
    for mistake in blank.wrong:
        advice.setdefault(content.written(blank, mistake.value), []).append(mistake.advice)
    for value in _near_misses(blank, np.random.default_rng(zlib.crc32(right.encode()))):
        if len(advice) > _WRONG_OPTIONS:
            break
        with suppress(InputError):
            if blank.judge(blank.typed(value)).verdict == "unexplained":
                advice.setdefault(content.written(blank, value), [])
    found = [
        Option(as_html(text), text == right, "" if text == right else " Or: ".join(each))
        for text, each in advice.items()
    ]
    if len(found) < 2 or isinstance(blank, FormulaBlank):
        found.append(Option("none of the others", False))
    return sorted(found, key=lambda option: zlib.crc32(option.html.encode()))


def _near_misses(blank: Blank, rng: np.random.Generator) -> Iterator[Any]:
    """Each is a change to any earlier option, so that the right one is not the likest to all."""
    if isinstance(blank, FormulaBlank):
        yield from () if blank.wrong else (f"-({blank.right})", f"2 ({blank.right})")
        return
    values = [blank.right, *(mistake.value for mistake in blank.wrong)]
    for _ in range(20):
        values.append(_changed(blank, values[rng.integers(len(values))], rng))
        yield values[-1]


def _changed(blank: Blank, value: Any, rng: np.random.Generator) -> Any:
    if isinstance(blank, PickBlank):
        return frozenset(value) ^ {int(rng.integers(len(blank.figure.points))) + 1}
    if isinstance(blank, PlaceBlank | LineBlank):
        spans = np.ptp([blank.figure.x_range, blank.figure.y_range], axis=1)
        moves = spans * rng.choice([-0.2, -0.1, 0.1, 0.2], (2, 2))
        if isinstance(blank, PlaceBlank):
            return value + moves[0]
        ends = blank.ends(value)  # they slide along the edges, and stay as round as they were
        is_at_side = np.isclose(ends[:, :1], blank.figure.x_range).any(axis=1)
        (x1, y1), (x2, y2) = ends + moves * np.column_stack([~is_at_side, is_at_side])
        return np.array([y1 - y2, x2 - x1, x1 * y2 - x2 * y1])
    if isinstance(value, np.ndarray | np.generic):
        return _changed(blank, value.tolist(), rng)
    if isinstance(value, list | tuple) and value:
        place = rng.integers(len(value))
        return [_changed(blank, v, rng) if i == place else v for i, v in enumerate(value)]
    if isinstance(value, bool):
        return not value
    if not is_finite(value):
        return value
    if _is_whole(value):
        return value + int(rng.choice([-1, 1] if abs(value) > 1 else [1]))
    return value / int(rng.choice([2, 3]))
