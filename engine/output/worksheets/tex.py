"""A sheet and its key as source for pdfLaTeX. It needs only LaTeX's required packages."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence

from mlchalk.engine.core.errors import InputError, quoted
from mlchalk.engine.core.numerals import counted
from mlchalk.engine.grading.practice import PracticeProblem, WorksheetOptions
from mlchalk.engine.output import math_text
from mlchalk.engine.output.table_formats import latex_text

from . import content
from .drawing import Drawing, drawing
from .pdf import KEY_FIGURE, words
from .variants import Variant

_PREAMBLE = r"""\usepackage[margin=2cm,top=2.4cm]{geometry}
\usepackage{amsmath,amssymb,bm,fancyhdr,graphicx}
\pagestyle{fancy}
\setlength{\headheight}{14pt}
\setlength{\parindent}{0pt}
\setlength{\parskip}{0.5em}
\setlength{\unitlength}{1bp}
\setcounter{MaxMatrixCols}{40}
\sloppy
\raggedbottom
% Stand-ins for commands that the window reads, and that need other packages.
\providecommand{\mathbbm}{\mathbf}
\providecommand{\mathds}{\mathbf}
\providecommand{\mathscr}{\mathcal}
\providecommand{\coloneqq}{\mathrel{:=}}
\providecommand{\lt}{<}
\providecommand{\gt}{>}
\providecommand{\color}[1]{}
\providecommand{\textcolor}[2]{#2}
% A problem is kept on one page, unless it is taller than one.
\newbox\problembox
\newenvironment{problem}[2]
  {\par\setbox\problembox\vbox\bgroup\textbf{#1}\hfill #2\par}
  {\par\egroup\bigskip
   \ifdim\ht\problembox>0.95\textheight\unvbox\problembox\else\box\problembox\fi}
% What is wider than the line is scaled to fit it.
\newcommand{\fitted}[1]{\par{\centering
  \resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{#1}\par}}
\newcommand{\blank}[1]{\rule[-2pt]{#1}{0.4pt}}
\newcommand{\answer}[2]{\par\vspace{#1}\hfill Answer: \blank{#2}\par}
\newcommand{\tick}[4]{\put(#1,#2){\makebox(0,0)[#3]{\fontsize{8}{9}\selectfont #4}}}"""
_OPERATORS = ("argmin", "argmax", "sign", "sgn", "tr", "diag", "Var", "Cov")
_TEXT_GROUP = re.compile(
    r"\\(text(?:rm|bf|it|tt|sf)?|[mhf]box)\s*\{((?:\\.|[^{}\\]|\{[^{}]*\})*)\}"
)
_KNOWN = "–—‘’“”…ßøØæÆœŒłŁ¡¿\N{NO-BREAK SPACE}"
_ACCENTS = "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327"


def sheet(variants: Sequence[Variant], options: WorksheetOptions) -> bytes:
    def body() -> Iterator[str]:
        for variant in variants:
            yield r"\cleardoublepage" if options.two_sided else r"\clearpage"
            yield rf"\setcounter{{page}}{{1}}\fancyhead[R]{{\textbf{{Variant {variant.name}}}}}"
            details = ", ".join(filter(None, [options.date, counted(variant.marks, "mark")]))
            yield rf"{{\Large\bfseries {latex_text(options.heading)}}}\par"
            yield rf"{latex_text(details)}\par"
            yield r"\bigskip Name: \blank{8cm}\hfill ID: \blank{5cm}\par"
            for number, drawn in enumerate(variant.problems, 1):
                yield from _problem(str(number), drawn, _blanks(drawn), is_solved=False)

    return _document(options, "11pt,twoside" if options.two_sided else "11pt", body())


def key(variants: Sequence[Variant], options: WorksheetOptions) -> bytes:
    def body() -> Iterator[str]:
        yield rf"\textbf{{Key}}, seed {options.seed}: {latex_text(words(variants[0]))}\par"
        for variant in variants:
            yield rf"\subsection*{{Variant {variant.name}}}"
            for column, (drawn, index) in variant.columns.items():
                answer = _text(content.answer(drawn.blanks[index]))
                yield rf"{{\parskip=1pt\textbf{{{column}}}\quad {answer}\par}}"
        for variant in variants if options.solutions else ():
            for number, drawn in enumerate(variant.problems, 1):
                name = f"{variant.name}, {number}"
                yield from _problem(name, drawn, _solutions(drawn), is_solved=True)

    return _document(options, "10pt", body())


def _document(options: WorksheetOptions, layout: str, body: Iterable[str]) -> bytes:
    lines = [
        rf"\documentclass[{options.paper}paper,{layout}]{{article}}",
        _PREAMBLE,
        *(rf"\DeclareMathOperator{{\{name}}}{{{name}}}" for name in _OPERATORS),
        rf"\fancyhead{{}}\fancyhead[L]{{\small {latex_text(options.heading)}}}",
        r"\begin{document}",
        *body,
        "\\end{document}\n",
    ]
    source = unicodedata.normalize("NFC", "\n".join(lines))
    for character in sorted(set(source) - set(_KNOWN)):
        if not unicodedata.normalize("NFD", character).rstrip(_ACCENTS).isascii():
            raise InputError(
                f"pdfLaTeX cannot print {quoted(character)}. Leave it out, or write a .pdf."
            )
    return source.encode()


def _problem(
    name: str, drawn: PracticeProblem, parts: Iterable[str], *, is_solved: bool
) -> Iterator[str]:
    heading = latex_text(f"{name}. {content.title(drawn)}")
    yield f"\n\\begin{{problem}}{{{heading}}}{{{content.marks(drawn)}}}"
    yield _text(drawn.problem.text)
    if rows := content.given_rows(drawn.problem):
        header, *lines = (" & ".join(map(_text, row)) + r" \tabularnewline" for row in rows)
        yield rf"\fitted{{\begin{{tabular}}{{{'c' * len(rows[0])}}}"
        yield from (header, r"\hline", *lines, r"\end{tabular}}")
    if figure := drawn.problem.figure:
        made = drawing(figure, drawn.blanks, KEY_FIGURE) if is_solved else drawing(figure)
        yield from _picture(made)
    yield from parts
    yield r"\end{problem}"


def _blanks(drawn: PracticeProblem) -> Iterator[str]:
    for part in content.parts(drawn):
        yield rf"\par {part.label} {_text(part.asks)}\hspace*{{\fill}}\mbox{{~{part.marks}}}"
        yield rf"\answer{{1.2cm}}{{{9 if part.is_long else 4.5}cm}}"


def _solutions(drawn: PracticeProblem) -> Iterator[str]:
    for index, (part, blank) in enumerate(zip(drawn.problem.parts, drawn.blanks, strict=True)):
        yield rf"\par {content.label(drawn, index)} \emph{{{_text(part.asks)}}}"
        yield _text(" ".join(part.solution))
        yield rf"\par\textbf{{Answer:}} {_text(content.answer(blank))}"
        yield rf"\par{{\footnotesize {_text(content.slips(blank))}\par}}"


def _picture(figure: Drawing) -> Iterator[str]:
    """The paths are PDF's own drawing operators, so that no package is needed."""
    yield rf"\fitted{{\begin{{picture}}({figure.width},{figure.height})\put(0,0){{\pdfliteral{{q"
    for points, colour, width, is_dashed in figure.paths:
        rgb = " ".join(f"{byte / 255:.2f}" for byte in bytes.fromhex(colour[1:]))
        first, *others = (f"{x:g} {y:g}" for x, y in points)
        line = f"{first} m {' l '.join(others)} l"
        dashes = "4 2.5" if is_dashed else ""
        yield f"{rgb} RG {width} w [{dashes}] 0 d {line} S" if width else f"{rgb} rg {line} f"
    yield "Q}}"
    for label in figure.labels:
        side = {"left": "l", "center": "", "right": "r"}[label.side]
        yield rf"\tick{{{label.x:g}}}{{{label.y:g}}}{{{side}}}{{{latex_text(label.text)}}}"
    yield r"\end{picture}}"


def _text(text: str) -> str:
    math_text.for_typst(text)  # refuses any command that is not mathematics
    forms = {"inline": r"\({}\)", "display": r"\[{}\]"}
    return "".join(
        latex_text(source) if kind == "text" else forms[kind].format(_math(source))
        for kind, source in math_text.pieces(text)
    )


def _math(source: str) -> str:
    """With a command for each symbol, and with the words in it kept as words."""

    def words_only(match: re.Match[str]) -> str:
        plain = re.sub(r"\\([%&#_$ ])", r"\1", match[2])
        return rf"\{match[1]}{{{latex_text(plain)}}}"

    def symbols(match: re.Match[str]) -> str:
        return match[0] if match[1] else f"{latex_text(match[0]).replace('$', '')} "

    source = _TEXT_GROUP.sub(words_only, source)
    return re.sub(rf"{_TEXT_GROUP.pattern}|[^\x00-\x7f]|(?<!\\)[%#]", symbols, source)
