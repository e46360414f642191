"""A sheet and its key as PDF, and a figure as a picture. Typst sets them all."""

from collections.abc import Sequence
from typing import Any

from mlchalk.engine.core.numerals import counted
from mlchalk.engine.core.progress import checkpoint
from mlchalk.engine.grading.practice import PracticeProblem, WorksheetOptions
from mlchalk.engine.output.math_text import for_typst
from mlchalk.engine.output.own_questions import OWN
from mlchalk.engine.output.typeset import typeset_long, typeset_pdf

from . import content
from .drawing import PALETTE, Drawing, drawing
from .variants import Variant

KEY_FIGURE = 125  # its height, in points
_SURELY_FITS = 30  # lines, in a column that has a figure too
_PICTURES = """#import "/pages/problem.typ": *
#set page(width: auto, height: auto, margin: 4pt)
#styled(given.figures.map(drawn).join(pagebreak()))"""


def sheet(variants: Sequence[Variant], options: WorksheetOptions) -> bytes:
    """Not even the seed goes in: with it, anyone could print the key."""

    def question(drawn: PracticeProblem) -> dict[str, Any]:
        figure = drawn.problem.figure
        parts = [part._asdict() | {"asks": for_typst(part.asks)} for part in content.parts(drawn)]
        return _statement(drawn) | {"parts": parts, "figure": figure and drawing(figure)}

    pages = [
        {
            "name": variant.name,
            "marks": counted(variant.marks, "mark"),
            "problems": list(map(question, variant.problems)),
        }
        for variant in variants
    ]
    inputs = {"variants": pages, "two_sided": options.two_sided}
    return typeset_pdf("worksheet", _heading(options) | inputs)


def key(variants: Sequence[Variant], options: WorksheetOptions) -> bytes:
    pages = [
        {
            "name": variant.name,
            "answers": [
                (column, for_typst(content.answer(drawn.blanks[index])))
                for column, (drawn, index) in variant.columns.items()
            ],
            "problems": list(map(_solved, variant.problems)) if options.solutions else [],
        }
        for variant in variants
    ]
    inputs = {"variants": pages, "seed": str(options.seed), "words": words(variants[0])}
    return typeset_pdf("key", _heading(options) | inputs)


def words(variant: Variant) -> str:
    """What to give `mlchalk mark` for these problems."""
    names = [
        drawn.kind if drawn.kind.startswith(f"{OWN}:") else f"{drawn.topic}:{drawn.kind}"
        for drawn in variant.problems
    ]
    if any(name.startswith(f"{OWN}:") for name in names):
        names.append("--questions FILE.chalk")
    return " ".join(names)


def pictures(drawings: Sequence[Drawing]) -> list[bytes]:
    """Each as a PNG, with three pixels to the point."""
    inputs = {"figures": drawings, "palette": PALETTE}
    return typeset_long(_PICTURES, inputs, "png", 216) if drawings else []


def _heading(options: WorksheetOptions) -> dict[str, Any]:
    paper = {"a4": "a4", "letter": "us-letter"}[options.paper]
    return {"title": options.heading, "date": options.date, "paper": paper, "palette": PALETTE}


def _statement(drawn: PracticeProblem) -> dict[str, Any]:
    checkpoint()
    problem, rows = drawn.problem, content.given_rows(drawn.problem)
    texts = [
        problem.text,
        *(text for part in problem.parts for text in (part.asks, *part.solution)),
    ]
    lines = sum(len(text) / 60 + text.count("\n") + text.count(r"\\") for text in texts)
    return {
        "is_long": lines + len(rows) + 4 * len(problem.parts) > _SURELY_FITS,
        "title": content.title(drawn),
        "marks": content.marks(drawn),
        "text": for_typst(problem.text),
        "given": [list(map(for_typst, row)) for row in rows],
    }


def _solved(drawn: PracticeProblem) -> dict[str, Any]:
    figure = drawn.problem.figure
    parts = [
        {
            "label": printed.label,
            "marks": printed.marks,
            "asks": for_typst(part.asks),
            "solution": for_typst(" ".join(part.solution)),
            "answer": for_typst(content.answer(blank)),
            "slips": for_typst(content.slips(blank)),
        }
        for printed, part, blank in zip(
            content.parts(drawn), drawn.problem.parts, drawn.blanks, strict=True
        )
    ]
    solved = figure and drawing(figure, drawn.blanks, KEY_FIGURE)
    return _statement(drawn) | {"parts": parts, "figure": solved}
