"""A question's words and a student's formula, typeset for the window or written out as text."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any

from mlchalk.engine import topics
from mlchalk.engine.course.questions import Part, Question
from mlchalk.engine.formula.layout import Layout

from .lesson_text import html_text
from .typeset import for_lesson, typeset_source

SYMBOLS = "#symbols"  # the markup of a part's table of symbols


def statement(question: Question, part: Part) -> str:
    """The markup of all that a part asks, with any data that it gives."""
    return f"{question.text}\n\n{part.asks}\n\n#given-table"


def _inputs(part: Part) -> dict[str, Any]:
    inputs: dict[str, Any] = {"symbols": list(part.symbols.items())}
    if part.given:
        result = topics.load(part.topic).result(part.state())
        points, outputs = (
            result.state.points,
            [getattr(result, name) for name in part.given.values()],
        )
        columns = [*points.X.T, points.y, *([_as_fraction(v) for v in each] for each in outputs)]
        header = [*points.axes, "y", *part.given]
        inputs["table"] = {"header": header, "rows": for_lesson(zip(*columns, strict=True))}
    return inputs


def _as_fraction(value: float) -> Fraction | float:
    """A simple fraction, if `value` is one but for rounding."""
    fraction = Fraction(value).limit_denominator(1000)
    return fraction if abs(fraction - value) < 1e-9 else value


def _source(blocks: Sequence[str]) -> str:
    """`blocks` is the project's own markup. What a user types goes in only as data."""
    listed = ", ".join(f"[{block}\n]" for block in blocks)
    return f'#import "/pages/blocks.typ": *\n#import "/lessons/lib.typ": *\n#blocks({listed})'


def pictures(part: Part, blocks: Sequence[str], page: Mapping[str, Any], ppi: float) -> list[bytes]:
    """A PNG of each block. `page` has the `width`, the type `size` and the `palette`."""
    return typeset_source(_source(blocks), {**_inputs(part), **page}, "png", ppi)


def as_text(part: Part, block: str) -> str:
    palette = dict.fromkeys(("muted", "line"), "#000000")
    inputs = {**_inputs(part), "as_text": True, "palette": palette}
    return html_text(typeset_source(_source([block]), inputs, "html")[0].decode())


def formula_picture(
    lines: Sequence[Layout], wrong_line: int | None, page: Mapping[str, Any], ppi: float
) -> bytes:
    """A PNG of a student's lines, with the one numbered `wrong_line` marked."""
    return typeset_source(
        _source(["#typed-lines"]), {"lines": lines, "wrong_line": wrong_line, **page}, "png", ppi
    )[0]
