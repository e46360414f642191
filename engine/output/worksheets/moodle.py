"""Moodle XML: each problem is a category, holding a Cloze question for each variant."""

import base64
import html
import math
import re
from collections.abc import Iterable, Sequence
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from mlchalk.engine.grading.blanks import Blank
from mlchalk.engine.grading.picture_blanks import PickBlank
from mlchalk.engine.grading.practice import PracticeProblem, WorksheetOptions

from . import content, quiz
from .variants import Variant


def moodle_xml(variants: Sequence[Variant], options: WorksheetOptions) -> bytes:
    root, pictures = Element("quiz"), quiz.pictures(variants)
    for number, first in enumerate(variants[0].problems, 1):
        name = f"{number:02}. {content.title(first)} ({content.marks(first)})"
        path = (each.replace("/", "//") for each in (options.heading.strip("/"), name))
        category = SubElement(root, "question", type="category")
        _add_text(category, "category", f"$course$/top/{'/'.join(path)}")
        for variant in variants:
            drawn, picture = variant.problems[number - 1], pictures.get((variant.number, number))
            question = SubElement(root, "question", type="cloze")
            _add_text(question, "name", f"{name}, variant {variant.name}")
            body = quiz.statement(drawn, picture, "@@PLUGINFILE@@") + _parts(drawn)
            text = _add_text(question, "questiontext", body, format="html")
            if picture:
                file = SubElement(text, "file", name=picture.name, path="/", encoding="base64")
                file.text = base64.b64encode(picture.png).decode()
            solutions = "".join(quiz.solution(drawn, index) for index in range(len(drawn.blanks)))
            _add_text(question, "generalfeedback", solutions, format="html")
    indent(root)
    return bytes(tostring(root, encoding="UTF-8", xml_declaration=True))


def _add_text(parent: Element, tag: str, text: str, **attributes: str) -> Element:
    element = SubElement(parent, tag, attributes)
    SubElement(element, "text").text = text
    return element


def _parts(drawn: PracticeProblem) -> str:
    """Weights must be whole, so they are scaled for a part's boxes to share its marks equally."""
    asked = list(map(_fields, drawn.blanks))
    scale = math.lcm(*(len(fields) for _, fields in asked))
    paragraphs = []
    for index, (instruction, fields) in enumerate(asked):
        part = drawn.problem.parts[index]
        weight = part.marks * scale // len(fields)
        asks = quiz.as_html(f"{content.label(drawn, index)} {part.asks} {instruction}".strip())
        paragraphs.append(f"<p>{asks}</p><p>{' '.join(f'{{{weight}:{f}}}' for f in fields)}</p>")
    return "".join(paragraphs)


def _fields(blank: Blank) -> tuple[str, list[str]]:
    """How to give the answer, and each of its fields without the weight."""
    if numbers := quiz.boxes(blank):
        return numbers.instruction, list(map(_numerical, numbers.boxes))
    if isinstance(blank, PickBlank):
        sets = [(blank.right, True, ""), *((m.value, False, m.advice) for m in blank.wrong)]
        spellings = {
            blank.typed(points).replace(", ", separator): (is_right, advice)
            for separator in (", ", ",", " ")
            for points, is_right, advice in sets
        }
        field = _field("SHORTANSWER", ((text, *rest) for text, rest in spellings.items()))
        several = "Give their numbers in rising order, with commas between, or write none."
        return blank.instruction if blank.answer.is_single else several, [field]
    choices = ((_escaped(each.html), each.is_right, each.advice) for each in quiz.options(blank))
    return "", [_field("MULTICHOICE_VS", choices)]


def _numerical(box: quiz.Box) -> str:
    tolerance = quiz.decimal(box.tolerance)
    values = [(box.right, True, ""), *((v, False, advice) for v, advice in box.slips.items())]
    return _field("NUMERICAL", ((f"{quiz.decimal(v)}:{tolerance}", r, a) for v, r, a in values))


def _field(kind: str, answers: Iterable[tuple[str, bool, str]]) -> str:
    written = (
        f"%{100 if is_right else 0}%{text}"
        + (f"#{_escaped(html.escape(advice))}" if advice else "")
        for text, is_right, advice in answers
    )
    return f"{kind}:{'~'.join(written)}"


def _escaped(markup: str) -> str:
    """Moodle splits a field at these characters, and then decodes its entities once."""
    return re.sub(r"[&<>{}~#\\]", lambda match: f"&#{ord(match[0])};", markup)
