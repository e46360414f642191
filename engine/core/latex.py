"""Numbers written as LaTeX, to go between the dollar signs of a problem's text."""

from collections.abc import Iterable
from fractions import Fraction
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .numerals import plain


def tex(value: Any, digits: int = 4) -> str:
    """A number; or a list of them in round brackets; or a list of lists as a matrix."""
    if isinstance(value, np.ndarray | np.generic):
        return tex(value.tolist(), digits)
    if isinstance(value, Iterable):
        entries = list(value)
        if entries and isinstance(entries[0], Iterable):
            return matrix(entries, digits)
        return f"({', '.join(tex(entry, digits) for entry in entries)})"
    if isinstance(value, Fraction) and value.denominator > 1:
        sign = "-" if value < 0 else ""
        return rf"{sign}\frac{{{abs(value.numerator)}}}{{{value.denominator}}}"
    if isinstance(value, Integral | Fraction):
        return str(int(value))
    mantissa, _, power = plain(0.0 if abs(value) < 1e-12 else value, digits).partition("e")
    return rf"{mantissa} \times 10^{{{int(power)}}}" if power else mantissa


def factor(value: Any, digits: int = 4) -> str:
    """A number to multiply by, in brackets if it is negative."""
    return f"({tex(value, digits)})" if value < 0 else tex(value, digits)


def term(value: Any, digits: int = 4) -> str:
    """A later term of a sum, with its sign: `+ 2` or `- 2`."""
    return f"{'-' if value < 0 else '+'} {tex(abs(value), digits)}"


def matrix(rows: Iterable[Iterable[Any]], digits: int = 4) -> str:
    lines = (" & ".join(tex(entry, digits) for entry in row) for row in rows)
    return r"\begin{bmatrix}" + r" \\ ".join(lines) + r"\end{bmatrix}"


def column(values: ArrayLike, digits: int = 4) -> str:
    return matrix(np.reshape(values, (-1, 1)), digits)
