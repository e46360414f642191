"""Tables as CSV, Markdown, LaTeX or aligned text. A user's words stay words in each."""

import csv
import io
import math
import re
from collections.abc import Callable, Iterable
from fractions import Fraction
from typing import Any

import numpy as np

from mlchalk.engine.core import numerals
from mlchalk.engine.core.tables import Table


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


def shown_rows(table: Table, most: int | None = None) -> list[list[str]]:
    """The header and the rows, each cell rounded and on one line."""
    rows = (table.header, *table.rows[:most])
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


_GREEK = (
    "αalpha βbeta γgamma δdelta εvarepsilon ηeta θtheta κkappa λlambda μmu ξxi πpi ρrho σsigma "
    "τtau φphi ΔDelta ΣSigma ΦPhi ℓell ∞infty ×times ·cdot ≤le ≥ge ≠ne ≈approx ±pm →to √surd "
    "∇nabla ∂partial ∈in ⊕oplus ∧wedge ∨vee ¬neg ∑sum ✓surd ✗times ∅emptyset"
)
_LATEX = {
    **{entry[0]: f"$\\{entry[1:]}$" for entry in _GREEK.split()},
    **{character: "\\" + character for character in "&%$#_{}"},
    **{character: f"${character}$" for character in "<>|"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "[": "{[}",
    "*": "{*}",
    "−": "$-$",
    "‖": r"$\|$",
    "′": "$'$",
    "″": "$''$",
    "ŷ": r"$\hat y$",
}
_SCRIPTS = {
    "^": ("⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺ᵀⁿⁱ", "0123456789-+Tni"),
    "_": ("₀₁₂₃₄₅₆₇₈₉₋₊ᵢⱼₙₜₖ", "0123456789-+ijntk"),
}


def _latex_text(text: str) -> str:
    text = "".join(_LATEX.get(character, character) for character in text)
    text = re.sub(r"\$(\\\w+)\$\u0302", r"$\\hat\1$", text)
    for mark, (small, plain) in _SCRIPTS.items():
        for run in sorted(set(re.findall(f"[{small}]+", text)), key=len, reverse=True):
            text = text.replace(
                run, f"${{}}{mark}{{{run.translate(str.maketrans(small, plain))}}}$"
            )
    return text


def latex(table: Table) -> str:
    header, *rows = (" & ".join(map(_latex_text, row)) + " \\\\\n" for row in shown_rows(table))
    start = "\\begin{tabular}{" + "r" * len(table.header) + "}\n"
    return "".join([start, header, "\\hline\n", *rows, "\\end{tabular}\n"])


WRITERS: dict[str, Callable[[Table], str]] = {".csv": delimited, ".md": markdown, ".tex": latex}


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
