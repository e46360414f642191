"""Tables as CSV, Markdown, LaTeX or aligned text. A user's words stay words in each."""

import csv
import io
import math
import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import chain, groupby, zip_longest
from typing import Any

import numpy as np

from mlchalk.engine.core import numerals
from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.tables import Table
from mlchalk.engine.formula.spelling import GREEK


def cell_text(value: Any) -> str:
    """A cell with all its digits, as a program would read it."""
    match value:
        case None:
            return ""
        case np.ndarray() | np.generic():
            return cell_text(value.tolist())
        case bool():
            return numerals.show(value)
        case float() | Fraction():
            return numerals.exact(value)
        case list() | tuple():
            return "(" + ", ".join(map(cell_text, value)) + ")"
    return str(value)


def _spreadsheet_cell(value: Any) -> str:
    # A spreadsheet reads 3/10 as a date, and runs text that starts like a formula.
    text = cell_text(float(value) if isinstance(value, Fraction) else value)
    is_formula = re.match(r"\s*[=+\-@]|[\t\r]", text) and not re.fullmatch(r"[+-]?\d+\.?\d*", text)
    return "'" + text if isinstance(value, str) and is_formula else text


def delimited(table: Table, separator: str = ",") -> str:
    out = io.StringIO()
    writer = csv.writer(out, delimiter=separator, lineterminator="\n")
    writer.writerows(
        [_spreadsheet_cell(cell) for cell in row] for row in (table.header, *table.rows)
    )
    return out.getvalue()


def shown_rows(table: Table) -> list[list[str]]:
    """The header and the rows, each cell rounded and on one line."""
    rows = (table.header, *table.rows)
    return [[" ".join(numerals.show(cell, table.digits).split()) for cell in row] for row in rows]


def aligned(table: Table) -> str:
    rows = shown_rows(table)
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "".join("  ".join(map(str.ljust, row, widths)).rstrip() + "\n" for row in rows)


def markdown(table: Table) -> str:
    header, *rows = (
        "| "
        + " | ".join(re.sub(r"([\\`*_{}\[\]<>|#$~&!])", r"\\\1", cell) for cell in row)
        + " |\n"
        for row in shown_rows(table)
    )
    return "".join([header, "|" + "---:|" * len(table.header) + "\n", *rows])


_SYMBOLS = (
    "εvarepsilon ℓell ∞infty ×times ·cdot ≤le ≥ge ≠ne ≈approx ±pm →to ←gets ⇒Rightarrow √surd "
    "∇nabla ∂partial ∈in ∉notin ⊕oplus ∧wedge ∨vee ¬neg ∑sum ∏prod ✓surd ✗times ∅emptyset ∝propto "
    "∪cup ∩cap ⊂subset ⊆subseteq ⟨langle ⟩rangle ⌈lceil ⌉rceil ⌊lfloor ⌋rfloor ⊤top ∘circ ≡equiv "
    "●bullet ○circ ▲triangle ΣSigma ΠPi ΨPsi ⋅cdot ⊙odot ϵepsilon ϕphi ιiota υupsilon ΞXi"
)
_LATEX = {
    **{letter: f"$\\{name}$" for letter, name in GREEK.items()},
    **{entry[0]: f"$\\{entry[1:]}$" for entry in _SYMBOLS.split()},
    **{character: "\\" + character for character in "&%$#_{}"},
    **{character: f"${character}$" for character in "<>|"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "[": "{[}",
    "*": "{*}",
    "−": "$-$",
    "‖": r"$\|$",
    "½": r"$\frac{1}{2}$",
    "°": r"$^\circ$",
    "′": "$'$",
    "″": "$''$",
}
_ACCENTS = {"\N{COMBINING CIRCUMFLEX ACCENT}": "hat", "\N{COMBINING MACRON}": "bar"}
_SCRIPTS = {"<super>": "^", "<sub>": "_"}


def latex_text(text: str) -> str:
    """Plain pdfLaTeX knows accented Latin letters, and needs commands for everything else."""
    pieces: list[str] = []
    for script, run in groupby(text.replace("ŷ", "y\N{COMBINING CIRCUMFLEX ACCENT}"), _script_of):
        if script:
            plain = unicodedata.normalize("NFKC", "".join(run))
            inside = "".join(
                _LATEX.get(character, character).strip("$") + " " for character in plain
            )
            pieces.append(f"${{}}{script}{{{inside.strip()}}}$")
            continue
        for character in run:
            if character in _ACCENTS and pieces:
                pieces[-1] = f"$\\{_ACCENTS[character]}{{{pieces[-1].strip('$')}}}$"
            else:
                pieces.append(_LATEX.get(character, character))
    return "".join(pieces)


def _script_of(character: str) -> str:
    """^ for a superscript character, _ for a subscript, and otherwise nothing."""
    return _SCRIPTS.get(unicodedata.decomposition(character).partition(" ")[0], "")


# In points, for the plainest page: an indented paragraph of an `article` in 10 pt type.
_PAGE_WIDTH, _COLUMN_GAP, _WRAPPED_WIDTH, _PAGE_LINES = 330, 12, 148, 40
_HEADING_WIDTH = 45  # a heading is not broken into lines narrower than this


@lru_cache(maxsize=4096)
def _width(text: str) -> float:
    """The width of text in LaTeX's usual type, in points, erring on the wide side."""
    groups = {"., ijl:;'": 3, "()ftr": 4, "0123456789acegosz/": 5, "bdhknpquvxy": 5.6}
    return sum(next((w for group, w in groups.items() if c in group), 8.4) for c in text)


def _lines(text: str, width: float) -> list[str]:
    lines: list[str] = []
    for word in text.split():
        if lines and _width(f"{lines[-1]} {word}") <= width:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return lines or [""]


def _wrapped(column: Sequence[str]) -> list[list[str]]:
    """The lines of each cell. The heading is made as narrow as the cells under it."""
    cells = [_lines(cell, _WRAPPED_WIDTH) for cell in column[1:]]
    widest = max((_width(line) for cell in cells for line in cell), default=0)
    return [_lines(column[0], max(widest, _HEADING_WIDTH)), *cells]


def _bands(columns: list[list[list[str]]]) -> list[list[list[list[str]]]]:
    """Split columns of cells of lines into groups that fit the page. Each has the first column."""
    first, *others = (
        (column, _COLUMN_GAP + max(_width(line) for cell in column for line in cell))
        for column in columns
    )
    bands, used = [[first[0]]], first[1]
    for column, width in others:
        if used + width > _PAGE_WIDTH and bands[-1][1:]:
            bands.append([first[0]])
            used = first[1]
        bands[-1].append(column)
        used += width
    return bands


def latex(table: Table) -> str:
    """One `tabular` if that fits a page. No package is needed.

    Otherwise long cells wrap, and further ones repeat the heading and the first column.
    """
    if not (texts := list(zip(*shown_rows(table), strict=True))):
        return ""
    bands = _bands([[[cell] for cell in column] for column in texts])
    if bands[1:] or sum(max(map(_width, column)) for column in texts) > 2 * _WRAPPED_WIDTH:
        bands = _bands(list(map(_wrapped, texts)))
    pieces = []
    for band in bands:
        header, *rows = (
            [
                " & ".join(map(latex_text, line)) + " \\\\\n"
                for line in zip_longest(*row, fillvalue="")
            ]
            for row in zip(*band, strict=True)
        )
        start = ["\\begin{tabular}{" + "r" * len(band) + "}\n", *header, "\\hline\n"]
        lines = list(chain(*rows))
        for first in range(0, len(lines) or 1, _PAGE_LINES):
            pieces.append(
                "".join([*start, *lines[first : first + _PAGE_LINES], "\\end{tabular}\n"])
            )
    return "\n\\medskip\n".join(pieces)


WRITERS: dict[str, Callable[[Table], str]] = {".csv": delimited, ".md": markdown, ".tex": latex}


def table_file(table: Table, suffix: str) -> bytes:
    if suffix not in WRITERS:
        raise InputError(f"A table is saved as {', '.join(WRITERS)}.")
    text = WRITERS[suffix](table)
    # Without the mark, Excel reads η and ‖w‖ in the system's old encoding.
    return text.encode("utf-8-sig" if suffix == ".csv" and not text.isascii() else "utf-8")


def plain_json(value: Any) -> Any:
    """Strict JSON for an output: what is not finite is null."""
    match value:
        case np.ndarray() | np.generic():
            return plain_json(value.tolist())
        case float() | Fraction():
            return float(value) if math.isfinite(value) else None
        case dict():
            return {key: plain_json(entry) for key, entry in value.items()}
        case Iterable() if not isinstance(value, str):
            return [plain_json(entry) for entry in value]
    return value
