"""The words of a sheet and its key, for every format. Formulas are LaTeX between dollar signs."""

from collections.abc import Iterable
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from mlchalk.engine import topics
from mlchalk.engine.core.comparison import AnyOrder, ByPredicate, UpToScale, UpToShift, UpToSign
from mlchalk.engine.core.latex import tex
from mlchalk.engine.core.numerals import counted
from mlchalk.engine.core.problems import Problem
from mlchalk.engine.formula.layout import Layout, for_typst
from mlchalk.engine.grading.blanks import Blank, NumberBlank
from mlchalk.engine.grading.formula_blank import FormulaBlank
from mlchalk.engine.grading.lines import read_lines, statement_of
from mlchalk.engine.grading.picture_blanks import LineBlank, PlaceBlank
from mlchalk.engine.grading.practice import PracticeProblem, letter
from mlchalk.engine.output import math_text
from mlchalk.engine.output.table_formats import shown_rows

_FENCES = {"‖": r"\|", "⌈": r"\lceil ", "⌉": r"\rceil "}


class PrintedPart(NamedTuple):
    label: str  # "(a)", or nothing if it is the only part
    asks: str  # with how to give the answer
    marks: str
    is_long: bool  # whether its answer needs a wide blank


def title(drawn: PracticeProblem) -> str:
    return topics.CATALOGUE[drawn.topic].title


def marks(drawn: PracticeProblem) -> str:
    return counted(sum(part.marks for part in drawn.problem.parts), "mark")


def given_rows(problem: Problem) -> list[list[str]]:
    """The header and rows of the table that a problem gives, if any."""
    return shown_rows(problem.given) if problem.given else []


def label(drawn: PracticeProblem, index: int) -> str:
    return f"({letter(index)})" if drawn.blanks[1:] else ""


def parts(drawn: PracticeProblem) -> list[PrintedPart]:
    """A blank's width depends on the form of its answer alone, so it gives nothing away."""
    return [
        PrintedPart(
            label(drawn, index),
            f"{part.asks} {blank.instruction}".strip(),
            f"[{part.marks}]",
            not isinstance(blank, NumberBlank)
            or blank.compare.has_free_length
            or isinstance(blank.right, Iterable),
        )
        for index, (part, blank) in enumerate(zip(drawn.problem.parts, drawn.blanks, strict=True))
    ]


def typed(blank: Blank, value: Any) -> str:
    """A value to the precision that is asked for, with brackets round each list and row."""
    if not isinstance(blank, NumberBlank):
        return blank.typed(value)
    if isinstance(value, np.ndarray | np.generic):
        return typed(blank, value.tolist())
    if isinstance(value, Iterable) and not isinstance(value, str):
        entries = [typed(blank, entry) for entry in value]
        return entries[0] if len(entries) == 1 else f"({', '.join(entries)})"
    text = blank.typed(value)
    if blank.answer.decimals is None and isinstance(value, float) and len(text) > 9:
        fraction = Fraction(value).limit_denominator(10**4)
        return str(fraction) if abs(fraction - value) < 1e-12 else text
    return text


def written(blank: Blank, value: Any) -> str:
    """A value as it is printed."""
    if isinstance(blank, FormulaBlank):
        *_, line = read_lines(blank.formula, statement_of(blank.formula, value))
        return f"${_latex(for_typst(line.shown)).strip()}$"
    text = typed(blank, value)
    if any(character.isalpha() for character in text):
        return math_text.escaped(text)
    text = text.replace("-", "−")
    if isinstance(blank, LineBlank):
        return f"the line through {text.replace('), (', ') and (')}"
    return text


def answer(blank: Blank) -> str:
    """The right answer, and which others are as good."""
    match blank.compare if isinstance(blank, NumberBlank) and not blank.is_unique else blank:
        case AnyOrder():
            others = ", in any order"
        case UpToSign():
            others = ", or its negative"
        case UpToScale(positive=positive):
            others = f", or any {'positive' if positive else 'non-zero'} multiple"
        case UpToShift() | ByPredicate():
            others = ", or any other that fits"
        case PlaceBlank() | LineBlank() as placed:
            others = f", to within {placed.answer.within:.0%} of the figure"
        case _:
            others = ""
    return written(blank, blank.right) + others


def slips(blank: Blank) -> str:
    """The known wrong answers, for someone who marks by hand."""
    listed = (f"{written(blank, each.value)} ({each.name})" for each in blank.wrong)
    return f"Slips: {'; '.join(listed)}." if blank.wrong else ""


def _latex(layout: Layout | None) -> str:
    match layout:
        case ["number", digits]:
            return tex(float(digits), 15) if "e" in digits else str(digits)
        case ["word", word]:
            return rf"\operatorname{{{word.strip()}}}"
        case ["name" | "sign", text]:
            return r"\%" if text == "%" else f"{text} " if text else r"\,"
        case ["row", *entries]:
            return "".join(map(_latex, entries))
        case ["fraction", top, bottom]:
            return rf"\frac{{{_latex(top)}}}{{{_latex(bottom)}}}"
        case ["root", inside]:
            return rf"\sqrt{{{_latex(inside)}}}"
        case ["fence", left, right, inside]:
            left, right = _FENCES.get(left, left), _FENCES.get(right, right)
            return rf"\left{left}{_latex(inside)}\right{right}"
        case ["sum", below, above]:
            return rf"\sum{_scripts(below, above)}"
        case ["attach", base, below, above]:
            return f"{{{_latex(base)}}}{_scripts(below, above)}"
    raise ValueError(f"no LaTeX for {layout}")


def _scripts(below: Layout | None, above: Layout | None) -> str:
    return "".join(
        f"{sign}{{{_latex(each)}}}" for sign, each in (("_", below), ("^", above)) if each
    )
