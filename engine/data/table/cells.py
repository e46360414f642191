"""What one cell of a table says: nothing, a number in some locale's spelling, or a word."""

import re
from collections.abc import Iterable
from unicodedata import normalize

import numpy as np

from mlchalk.engine.core.arrays import Array

MISSING = {"", "na", "n/a", "#n/a", "#na", "<na>", "nan", "null", "?"}
TRUTH: dict[float | str, int] = {
    **dict.fromkeys(("no", "n", "false", "f"), 0),
    **dict.fromkeys(("yes", "y", "true", "t"), 1),
}
_NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?", re.ASCII | re.IGNORECASE)
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}([., '’])\d{3}(?:\1\d{3})*(?:(?!\1)([.,])\d+)?", re.ASCII)
_EITHER = re.compile(r"[+-]?[1-9]\d{0,2}([.,])\d{3}", re.ASCII)
_PLAIN_NUMBERS = re.compile(r"[-+.0-9eE]*")
_PLAIN = str.maketrans(
    "\N{MINUS SIGN}\N{EN DASH}\N{NO-BREAK SPACE}\N{NARROW NO-BREAK SPACE}", "--  "
)


def is_missing(cell: str) -> bool:
    return cell.lower() in MISSING


def is_unnamed(heading: str) -> bool:
    """Whether a heading is empty, or is what pandas or R writes in place of an empty one."""
    return bool(re.fullmatch(r"|Unnamed: \d+|\.\.\.\d+", heading))


def starts_comment(cell: str) -> bool:
    """Whether a row with this first cell is a comment. A spreadsheet's #DIV/0! is not one."""
    return cell.startswith(("#", "%", "//")) and not re.fullmatch(r"#[A-Z/0]+[!?]|#N/?A", cell)


def _bare(cell: str) -> str:
    return cell.translate(_PLAIN).removesuffix("%").rstrip()


def is_number(cell: str) -> bool:
    bare = _bare(cell)
    return bool(_NUMBER.fullmatch(bare) or _GROUPED.fullmatch(bare))


def doubtful_mark(cell: str) -> str | None:
    """The mark in a number like 1,234, which could be a decimal one or could group thousands."""
    match = _EITHER.fullmatch(_bare(cell))
    return match[1] if match else None


def evidence(cells: Iterable[str]) -> tuple[set[str], set[str]]:
    """The marks that are surely decimal ones in these cells, and those that surely group."""
    decimal, grouping = set(), set()
    for bare in map(_bare, cells):
        if _EITHER.fullmatch(bare):
            continue
        if _NUMBER.fullmatch(bare):
            decimal.update({".", ","} & set(bare))
        elif match := _GROUPED.fullmatch(bare):
            grouping.add(match[1])
            decimal.update(match[2] or "")
    return decimal, grouping


def number(cell: str, *, grouped: bool = False) -> float:
    """The value of a cell that `is_number`. A doubtful mark is a decimal one unless `grouped`."""
    bare = _bare(cell)
    if (grouped or not _NUMBER.fullmatch(bare)) and (match := _GROUPED.fullmatch(bare)):
        bare = bare.replace(match[1], "")
    return float(bare.replace(",", ".")) / (100 if cell.endswith("%") else 1)


def plain_numbers(texts: list[str]) -> Array | None:
    """The values (n,) of the cells, or None unless each is a number with only one reading."""
    if not _PLAIN_NUMBERS.fullmatch("".join(texts)):
        return None
    with_point = (text for text in texts if "." in text)
    first = next(with_point, "")
    if doubtful_mark(first) and all(map(doubtful_mark, with_point)):
        return None
    try:
        return np.array([text or "nan" for text in texts], dtype=float)
    except ValueError:
        return None


def number_text(value: float) -> str:
    """A number as a cell. With a fourth decimal, 1.234 cannot be taken for grouped thousands."""
    text = repr(float(value)).removesuffix(".0")
    return text + "0" if _EITHER.fullmatch(text) else text


def category(cell: str) -> float | str:
    """What makes two labels the same: 1 and 1.0 are, and so are Spam and spam."""
    return (
        number(cell)
        if is_number(cell)
        else " ".join(normalize("NFKC", cell).translate(_PLAIN).casefold().split())
    )


def used_width(cells: list[str]) -> int:
    """How many cells a row has, not counting empty ones at its end."""
    if cells and cells[-1]:
        return len(cells)
    return max((j + 1 for j, cell in enumerate(cells) if cell), default=0)


def unquoted(cell: str) -> str:
    """The cell without single quotes, or the apostrophe that marks text in a spreadsheet."""
    if not cell.startswith("'"):
        return cell
    if re.fullmatch(r"'[=+\-@][^']*", cell):
        return cell[1:]
    return cell[1:-1] if len(cell) > 1 and cell[-1] == "'" else cell
