"""The words and maths of a slide, as input for assets/pages/slide.typ.

A block of a lesson is named by its section, its kind and its number there, as in
`the-primal/formula-1`. The kinds are heading (which has no number), text, formula, numbers, list
and table. `the-primal/formula-1.2` is the second line of that block.
"""

import re
from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import Any

from mlchalk.engine.core.errors import InputError

from . import math_text
from .lesson_text import html_text
from .session import Line, Scene
from .typeset import for_lesson, typeset

_NUMBERED = re.compile(r"(.*)\.([0-9]{1,4})")


def own_line(text: str, *, seen: bool = True, **look: object) -> dict[str, Any]:
    """The lecturer's text. If a formula in it cannot be read, all is shown as it was typed.

    look: its `size` as a factor, its `colour` as a role, and its `weight`.
    """
    try:
        pieces = math_text.for_typst(text)
    except InputError:
        pieces = [["text", text]]
    return {"text": pieces, "seen": seen, **look}


def spoken(text: str) -> str:
    """The lecturer's text with no markup, for a list or a screen reader."""
    try:
        return math_text.plain(text)
    except InputError:
        return text


def formula_problem(scene: Scene) -> str:
    """Why the first bad formula in the scene's words cannot be typeset, or "" if all can."""
    words = (scene.title, scene.question, scene.answer, scene.notes, *scene.captions)
    try:
        for text in (*words, *(line.text for line in scene.lines)):
            math_text.for_typst(text)
    except InputError as error:
        return str(error)
    return ""


def line_inputs(lines: Sequence[Line], seen: int) -> list[dict[str, Any]]:
    """The first `seen` lines show, and the others only keep their room."""
    inputs = []
    for index, line in enumerate(lines):
        if line.block:
            numbered = _NUMBERED.fullmatch(line.block)
            block, number = (numbered[1], int(numbered[2])) if numbered else (line.block, None)
            inputs.append({"block": block, "number": number, "seen": index < seen})
        else:
            inputs.append(own_line(line.text, seen=index < seen))
    return inputs


def block_inputs(topic: str, values: Mapping[str, Any] | None) -> dict[str, Any]:
    """What the template needs to cut the topic's lesson into blocks, with these numbers."""
    return {"lesson": topic, "values": for_lesson(values), "in_blocks": True}


def lesson_lines(topic: str, values: Mapping[str, Any] | None) -> dict[str, str]:
    """The name and the plain text of every line that a scene can take from the lesson."""
    html = typeset("slide", block_inputs(topic, values) | {"as_text": True}, "html").decode()
    sections = re.findall(r'<section title="([^"]*)">(.*?)</section>', html, re.S)
    found = {}
    for block, group in groupby(sections, key=lambda section: section[0]):
        texts = [" ".join(html_text(f"<body>{body}</body>").split()) for _, body in group]
        for number, text in enumerate(texts, 1):
            found[f"{block}.{number}" if len(texts) > 1 else block] = text
    return found


def text_of_block(name: str, lines: Mapping[str, str]) -> str | None:
    """The text of a block or of one line, from `lesson_lines`, or None if the lesson lacks it."""
    texts = [
        text for each, text in lines.items() if name in (each, f"{each}.1", each.partition(".")[0])
    ]
    return " ".join(texts) if texts else None
