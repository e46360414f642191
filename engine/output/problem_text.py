"""A practice problem's words, typeset for the window and written out for a screen reader."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from mlchalk.engine.core.numerals import counted
from mlchalk.engine.core.tables import Table
from mlchalk.engine.grading.formula_blank import FormulaBlank
from mlchalk.engine.grading.practice import PracticeProblem

from . import math_text
from .table_formats import shown_rows
from .typeset import typeset_source
from .worksheets import content


@dataclass(frozen=True)
class Passage:
    """What one picture shows, in this order. `texts` are paragraphs, and may hold formulas."""

    lead: str = ""  # in bold
    texts: tuple[str, ...] = ()
    note: str = ""  # in grey, at the end of the last paragraph
    table: Table | None = None
    symbols: Mapping[str, str] = field(default_factory=dict)  # each one's meaning, as it is typed


def asks(drawn: PracticeProblem, index: int) -> Passage:
    part, blank = drawn.problem.parts[index], drawn.blanks[index]
    marks = counted(part.marks, "mark").replace(" ", "\N{NO-BREAK SPACE}")
    lead = content.label(drawn, index)
    symbols = blank.formula.symbols.meanings if isinstance(blank, FormulaBlank) else {}
    return Passage(lead, (part.asks,), f"{blank.instruction} [{marks}]".strip(), symbols=symbols)


def solution(drawn: PracticeProblem, index: int) -> Passage:
    steps, blank = drawn.problem.parts[index].solution, drawn.blanks[index]
    answer = content.answer(blank)
    if isinstance(blank, FormulaBlank):
        answer = f"${answer}$"  # on a line of its own, where its fractions are large
    return Passage("Solution.", (*steps, f"Answer: {answer}"))


def _cells(table: Table | None) -> list[list[str]]:
    return shown_rows(table) if table else []


def _inputs(passage: Passage) -> dict[str, Any]:
    return {
        "lead": passage.lead,
        "paragraphs": list(map(math_text.for_typst, passage.texts)),
        "note": passage.note,
        "rows": [list(map(math_text.for_typst, row)) for row in _cells(passage.table)],
        "symbols": list(passage.symbols.items()),
    }


def as_text(passage: Passage) -> str:
    words = [passage.lead, *map(math_text.plain, passage.texts), passage.note]
    words += [", ".join(map(math_text.plain, row)) + "." for row in _cells(passage.table)]
    words += [f"{typed} is {meaning}." for typed, meaning in passage.symbols.items()]
    return " ".join(filter(None, words))


def pictures(
    passages: Sequence[tuple[Passage, float, float]], palette: Mapping[str, str], ppi: float
) -> list[bytes]:
    """A PNG of each passage, which comes with its width and its type size in points."""
    pages = [_inputs(each) | {"width": width, "size": size} for each, width, size in passages]
    inputs = {"passages": pages, "palette": dict(palette)}
    return typeset_source('#include "/pages/passages.typ"', inputs, "png", ppi)
