r"""Text with formulas in it, as LaTeX between dollar signs. Everything else stays text.

As in Pandoc, an opening $ has no space after it, and a closing one has no space before it and no
digit after it. So "from $5 to $6" holds no formula. `$$…$$` stands on a line of its own, and
`\$` is a dollar sign. LaTeX is read into a layout that travels as JSON, which Typst never runs.
"""

import html
import re
from functools import lru_cache
from typing import Literal, NamedTuple
from xml.etree.ElementTree import Element

from mlchalk.engine.core.errors import InputError, quoted
from mlchalk.engine.formula.layout import Layout, row

from .lesson_text import element_text

MAX_FORMULA_LENGTH, _MAX_DEPTH = 2000, 14
_MATHS_IN_WORDS = r"\\text\{[^{}$\\]*(?:\$[^$]+\$[^{}$\\]*)+\}"  # as in \text{if $x > 0$}
_FORMULA = rf"((?:{_MATHS_IN_WORDS}|\\.|[^\\$])+)"
_PIECE = re.compile(rf"\\\$|\$\${_FORMULA}\$\$|\$(?!\s){_FORMULA}(?<!\s)\$(?!\d)", re.S)
_SPELLINGS = {  # what the library does not know, in words that it does
    r"\\arg(?:\\,|\s)*\\?(min|max)(?![a-z])": r"\\operatorname{arg\1}",
    r"\\operatorname\*": r"\\operatorname",
    r"\\operatorname\{arg\\,\s*(min|max)\}": r"\\operatorname{arg\1}",
    r"(?<!\\)((?:\\\\)*)%": r"\1\\%",  # a percentage, which LaTeX would take for a comment
    r"\\(sign|sgn|tr|diag|arg|Var|Cov)(?![a-zA-Z])": r"\\operatorname{\1}",
    r"\\begin\{(?:aligned|align\*?|split)\}": r"\\begin{array}{rl}",
    r"\\end\{(?:aligned|align\*?|split)\}": r"\\end{array}",
}
_MISREAD = {  # what the library knows but gets wrong, in words that it gets right
    r"\\[bB]igg?[lrm]?(?![a-zA-Z])\.?": " ",
    r"\\mathrm\s*\{([a-zA-Z])\}": r"\\mathrm{{\1}}",
    r"\\math(?:bbm?|ds)\s*\{1\}": "{𝟙}",
}
_ACCENTS = {
    "^": "\u0302",
    "~": "\u0303",
    "˜": "\u0303",
    "→": "\u20d7",
    "˙": "\u0307",
    "¨": "\u0308",
}
_SCRIPT_COUNTS = {"msub": 1, "msup": 1, "msubsup": 2}
_FENCES = {"(": ")", "[": "]", "{": "}", "|": "|", "∣": "∣", "‖": "‖"}


class Piece(NamedTuple):
    kind: Literal["text", "inline", "display"]
    source: str  # the text, or the LaTeX without its dollar signs


def pieces(text: str) -> list[Piece]:
    found, end = [], 0
    for match in _PIECE.finditer(text):
        found.append(Piece("text", text[end : match.start()]))
        display, inline = match.groups()
        found.append(
            Piece("display", _unnested(display))
            if display
            else Piece("inline", _unnested(inline))
            if inline
            else Piece("text", "$")
        )
        end = match.end()
    return [piece for piece in (*found, Piece("text", text[end:])) if piece.source]


def _unnested(latex: str) -> str:
    r"""With `\text{if $x$ is}` written as `\text{if }x\text{ is}`."""

    def split(match: re.Match[str]) -> str:
        return re.sub(r"\$([^$]+)\$", r"}{\1}\\text{", match[0]).replace(r"\text{}", "")

    return re.sub(_MATHS_IN_WORDS, split, latex)


def escaped(text: str) -> str:
    """`text` written so that none of it is taken for a formula."""
    return text.replace("$", r"\$")


def for_typst(text: str) -> list[Layout]:
    """JSON for `math-text` in assets/lessons/formula.typ. A bad formula raises InputError."""
    return [
        [kind, source if kind == "text" else _layout(_mathml(source, kind), source, 0)]
        for kind, source in pieces(text)
    ]


def plain(text: str) -> str:
    """With each formula spelt out in Unicode, for a terminal or a screen reader."""
    spelt = (
        source if kind == "text" else " ".join(element_text(_mathml(source, "inline")).split())
        for kind, source in pieces(text)
    )
    return "".join(spelt)


def respelt(latex: str) -> str:
    """With the operators and environments that not every reader of LaTeX knows spelt out."""
    for spelling, other in _SPELLINGS.items():
        latex = re.sub(spelling, other, latex)
    return latex


def _unreadable(latex: str, why: str) -> InputError:
    return InputError(f"The formula {quoted(latex)} cannot be typeset: {why}.")


@lru_cache(maxsize=512)
def _mathml(latex: str, kind: str) -> Element:
    from latex2mathml.converter import convert_to_element

    if len(latex) > MAX_FORMULA_LENGTH:
        raise _unreadable(latex, f"the limit is {MAX_FORMULA_LENGTH:,} characters")
    if macro := re.search(
        r"\\(?:(?:re)?newcommand|def|let|newenvironment|DeclareMathOperator)\b", latex
    ):
        raise _unreadable(latex, f"{macro[0]} is not supported")
    bare = re.sub(r"\\.", "", latex)
    if bare.count("{") != bare.count("}"):
        raise _unreadable(latex, "its braces do not match")
    source = respelt(latex)
    for spelling, other in _MISREAD.items():
        source = re.sub(spelling, other, source)
    try:
        element: Element = convert_to_element(
            source, display="block" if kind == "display" else "inline"
        )
    except Exception as error:  # the library has a class for each fault, with no common base
        raise _unreadable(latex, "something in it is missing, or is in the wrong place") from error
    for each in list(element.iter()):
        if each.tag in ("munder", "mover", "munderover") and not len(each):
            raise _unreadable(latex, r"\limits goes between an operator and its scripts")
        if (scripts := _SCRIPT_COUNTS.get(each.tag)) and len(each) > scripts + 1:
            base = Element("mrow")  # a matrix and its brackets come as three children
            base.extend(each[:-scripts])
            each[:-scripts] = [base]
        each.text = html.unescape(each.text or "").replace("\xa0", " ")
        if each.tag == "mtext":
            each.text = re.sub(r"\\([%&#_$ ])", r"\1", each.text)
    return element


def _layout(element: Element, latex: str, depth: int) -> Layout:
    while element.tag in ("math", "mrow") and len(element) == 1:
        element = element[0]
    if depth > _MAX_DEPTH:
        raise _unreadable(latex, "it is nested too deeply")
    if not len(element):
        return _leaf(element, latex)
    if element.tag == "mtable":
        cells = [
            [_layout(cell[0] if len(cell) == 1 else cell, latex, depth + 2) for cell in line]
            for line in element
        ]
        aligns = [cell.get("columnalign", "center") for cell in max(element, key=len)]
        return ["matrix", aligns, *(line + [["row"]] * (len(aligns) - len(line)) for line in cells)]
    parts = [_layout(child, latex, depth + 1) for child in element]
    match element.tag, parts:
        case "mfrac", [top, bottom]:
            return (
                ["fraction", top, bottom]
                if element.get("linethickness") != "0"
                else ["matrix", ["center"], [top], [bottom]]
            )
        case "msqrt", _:
            return ["root", row(*parts)]
        case "mroot", [inside, index]:
            return ["nth-root", index, inside]
        case "mover", [base, ["sign", mark]] if mark in _ACCENTS:
            return ["accent", _ACCENTS[mark], base]
        case (("mover" | "munder"), [base, ["sign", mark]]) if mark in "¯―‾⏞⏟":
            return [element.tag[1:] + ("brace" if mark in "⏞⏟" else "line"), base]
        case (("msub" | "munder"), [base, below]):
            return ["scripts" if element.tag == "msub" else "limits", base, below, None]
        case "msup", [base, ["name" | "sign", "′" | "″" | "‴" as primes]]:
            return ["primes", " ′″‴".index(primes), base]
        case (("msup" | "mover"), [base, above]):
            return ["scripts" if element.tag == "msup" else "limits", base, None, above]
        case (("msubsup" | "munderover"), [base, below, above]):
            return ["scripts" if element.tag == "msubsup" else "limits", base, below, above]
        case (("mfrac" | "mroot" | "msub" | "msup" | "msubsup" | "mover" | "munder"), _):
            raise _unreadable(latex, "a fraction, root or script lacks a part")
        case "menclose", _ if element.get("notation") != "box":
            raise _unreadable(latex, "striking out is not supported")
        case "menclose", _:
            return ["boxed", row(*parts)]
        case "mphantom", _:
            return ["hidden", row(*parts)]
    return _with_fences(element, parts)


def _leaf(element: Element, latex: str) -> Layout:
    text = element.text or ""
    if element.tag == "mspace":
        width = re.fullmatch(r"(-?\d*\.?\d+)em", element.get("width", ""))
        return (
            ["break"]
            if element.get("linebreak")
            else ["space", min(max(float(width[1]), -1), 9) if width else 0]
        )
    if element.tag == "mtext":
        return ["text", text]
    if text.startswith("\\") and len(text) > 1:
        raise _unreadable(latex, f"{text} is not a command that is known here")
    if not text.strip() or (text == "&" and element.tag == "mi"):
        return ["row"]
    leaf: Layout = [
        "word" if text.isalpha() and len(text) > 1 else "name" if text.isalpha() else "sign",
        text,
    ]
    if element.tag == "mn":
        leaf = ["digits", text]
    elif leaf[0] == "name" and element.get("mathvariant") == "normal":
        leaf = ["upright", leaf]
    return ["bold", leaf] if "bold" in element.get("mathvariant", "") else leaf


def _with_fences(element: Element, parts: list[Layout]) -> Layout:
    r"""A row, in which brackets grow with a matrix, or when \left and \right ask for it."""
    sides = [child.get("form") if child.get("fence") == "true" else None for child in element]
    has_left, has_right = sides[0] == "prefix", sides[-1] == "postfix"
    if has_left or has_right:
        left, right = (
            str(parts[at][-1]) if has and parts[at][1:] else ""
            for at, has in ((0, has_left), (-1, has_right))
        )
        return ["grown", left, right, row(*parts[has_left : len(parts) - has_right])]
    found: list[Layout] = []
    for part in parts:
        found.append(part)
        match found[-3:]:
            case [["sign", left], ["matrix", *_] as inside, ["sign", right]] if (
                _FENCES.get(left) == right
            ):
                found[-3:] = [["grown", left, right, inside]]
    return row(*found)
