"""A lecture as one web page that needs no network and no script. The caller draws the pictures.

Its words and formulas are real text and MathML, so that they wrap on a phone and can be read aloud.
"""

import base64
import re
from collections.abc import Mapping, Sequence
from html import escape
from itertools import takewhile
from typing import Any, NamedTuple

from mlchalk.engine.core.paths import ASSETS

from .reveals import reveals
from .session import Line, Scene
from .slide_text import block_inputs, line_inputs
from .typeset import typeset

_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"


class Drawn(NamedTuple):
    """What a scene's tab showed. Each picture is a WebP file, or is empty if there is none."""

    concealed: bytes = b""
    still: bytes = b""
    moving: bytes = b""
    description: str = ""  # of the picture, for a screen reader
    sentence: str = ""
    values: Mapping[str, Any] | None = None  # for the lesson's blocks


def _typeset(lines: Sequence[Line], **inputs: Any) -> tuple[str, str]:
    """The HTML of some lines, and the style sheet that Typst wrote for its maths."""
    inputs |= {"lines": line_inputs(lines, len(lines)), "as_text": True, "shows_numbers": True}
    palette = dict.fromkeys(("ink", "muted", "line"), "#000000")
    page = typeset("slide", inputs | {"palette": palette}, "html").decode()
    styles = re.findall(r"<style>(.*?)</style>", page[: page.index("<body>")], re.S)
    return page[page.index("<body>") + len("<body>") : page.rindex("</body>")], "".join(styles)


def _words(text: str) -> str:
    return _typeset([Line(text=text)])[0] if text else ""


def _image(file: bytes, description: str, style: str = "") -> str:
    source = f"data:image/webp;base64,{base64.b64encode(file).decode()}"
    return f'<img class="{style}" alt="{escape(description)}" src="{source}">' if file else ""


def _folded(summary: str, inside: str) -> str:
    return f"<details><summary>{summary}</summary>{inside}</details>"


def _section(number: int, scene: Scene, drawn: Drawn) -> str:
    result = _image(drawn.still, drawn.description, "still")
    if drawn.moving:
        name = f"play-{number}"
        switch = (
            f'<input type="checkbox" id="{name}"> <label for="{name}">Play the animation</label>'
        )
        result = f"<div>{switch}{result}{_image(drawn.moving, 'The animation', 'moving')}</div>"
    if drawn.sentence:
        result += f'<p class="sentence">{escape(drawn.sentence)}</p>'
    lesson = block_inputs(scene.snapshot.topic, drawn.values) if scene.snapshot else {}
    is_held = scene.hold_back and scene.snapshot is not None
    # The lines that a held scene opens with set its question, unless they hold live numbers.
    opening = scene.lines[: reveals(scene)[0].lines] if is_held else ()
    given = tuple(takewhile(lambda line: "/numbers-" not in line.block, opening))
    if later := scene.lines[len(given) :]:
        result += _typeset(later, **lesson)[0]
    answer = f'<div class="answer">{_words(scene.answer)}</div>' if scene.answer else ""
    if is_held:
        setting = _typeset(given, **lesson)[0] if given else ""
        picture = _image(drawn.concealed, "The picture, with its result hidden", "concealed")
        result = setting + picture + _folded("Show the result", result + answer)
    elif answer:
        result += _folded("Show the answer", answer)
    return (
        f'<section id="scene-{number}"><span class="number">{number}</span>'
        f'<h2>{_words(scene.title)}</h2><div class="question">{_words(scene.question)}</div>'
        f"{result}</section>"
    )


def page(title: str, scenes: Sequence[Scene], drawn: Sequence[Drawn]) -> str:
    """The presenter's notes are left out."""
    contents = "".join(
        f'<li><a href="#scene-{number}">{_words(scene.title)}</a></li>'
        for number, scene in enumerate(scenes, 1)
    )
    sections = map(_section, range(1, len(scenes) + 1), scenes, drawn)
    style = _typeset([Line(text="$x$")])[1] + (ASSETS / "pages" / "handout.css").read_text("utf-8")
    return (
        '<!DOCTYPE html>\n<html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">'
        f"<title>{escape(title)}</title><style>{style}</style></head>\n"
        f"<body><h1>{escape(title)}</h1><nav>{_folded('Contents', f'<ol>{contents}</ol>')}</nav>\n"
        + "\n".join(sections)
        + "</body></html>\n"
    )
