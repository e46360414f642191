"""A lesson as plain text, for screen readers and for copying."""

import re
import unicodedata
from collections.abc import Mapping
from typing import Any
from xml.etree.ElementTree import Element, fromstring

from .typeset import typeset

_BLOCKS = {"p", "div", "h1", "h2", "h3", "h4", "ul", "ol", "table"}
_SPACED = set("=+<>≤≥≈≠×→⇒⇔⟹⟺∈±∝")
_SCRIPTS = {
    "msub": "_",
    "munder": "_",
    "msup": "^",
    "mover": "^",
    "msubsup": "_^",
    "munderover": "_^",
}


def lesson_text(inputs: Mapping[str, Any]) -> str:
    return html_text(typeset("panel", {**inputs, "as_text": True}, "html").decode())


def html_text(html: str) -> str:
    """The words and maths of a page that Typst wrote as HTML."""
    body = html[html.index("<body>") : html.rindex("</body>") + len("</body>")]
    text = element_text(fromstring(re.sub(r"<(br|hr|wbr)>", r"<\1/>", body)))
    return re.sub(r"\s*\n\n\s*", "\n\n", re.sub(" +", " ", text)).strip()


def element_text(element: Element) -> str:
    """The text of an element of HTML or MathML."""
    tag, parts = element.tag, [element_text(child) for child in element]
    if tag == "mi":
        # Mathematical italics are spelt out letter by letter by screen readers.
        return "".join(
            unicodedata.normalize("NFKC", c) if ord(c) > 0xFFFF or c == "ℎ" else c
            for c in element.text or ""
        ) + " " * (len(element.text or "") > 1)
    if tag == "mo" and element.text in _SPACED:
        return f" {element.text} "
    if tag == "mfrac":
        return " " + "/".join(map(_grouped, parts)) + " "
    if element.get("accent") == "true":
        return "".join(parts)
    if tag in _SCRIPTS:
        scripts = (
            mark + _grouped(script) for mark, script in zip(_SCRIPTS[tag], parts[1:], strict=False)
        )
        return parts[0].rstrip() + "".join(scripts) + " "
    if tag == "msqrt":
        return "√" + _grouped("".join(parts))
    if tag in ("mtable", "mtr", "tr"):
        return {"mtable": "; ", "mtr": " ", "tr": " | "}[tag].join(parts) + "\n" * (tag == "tr")
    inner = (element.text or "") + "".join(
        p + (child.tail or "") for p, child in zip(parts, element, strict=True)
    )
    if tag in _BLOCKS or element.get("display") == "block":
        return f"\n\n{inner}\n\n"
    return {"li": f"• {inner.strip()}\n", "br": "\n", "mspace": " ", "mtext": f" {inner} "}.get(
        tag, inner
    )


def _grouped(text: str) -> str:
    text = text.strip()
    return text if re.fullmatch(r"[\w.]+|.|\([^()]*\)", text) else f"({text})"
