"""One entry of a typed answer, and how it compares with a computed value."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from numbers import Integral, Real
from typing import Any

from mlchalk.engine.core.comparison import TRUTH, Rounded
from mlchalk.engine.core.numerals import show
from mlchalk.engine.formula.arithmetic import Quantity

CURVE_LENGTH = 20  # a list this long is a curve over steps
# Two programs that are both right can differ by this share, through the order of their sums.
NOISE = Fraction(1, 10**9)
_SINGLE_PRECISION = Fraction(5, 10**7)  # and by this, if one works in 32-bit floats
_ZERO = 1e-13  # a computed value this small is rounding error on zero
_CLOSE = Fraction(1, 100)
_HUGE = 10**308  # about the largest float


def is_finite(value: Any) -> bool:
    """Whether it is a finite number, and not a word or a truth value."""
    if isinstance(value, float):
        return math.isfinite(value)
    return not isinstance(value, bool) and isinstance(value, int | Fraction | Real)


@dataclass(frozen=True)
class Entry:
    """A typed word, or a number with its `quantity`."""

    text: str
    quantity: Quantity | None = None
    heading: "Entry | None" = None  # what it stood under, or beside, in a table

    @cached_property
    def exact(self) -> Fraction | None:
        """Its value, if it is a finite number."""
        value = self.quantity.value if self.quantity else None
        return Fraction(value) if value is not None and is_finite(value) else None

    @property
    def unit(self) -> Fraction:
        """The place of its last digit, or 0 if it is exact."""
        return self.quantity.unit if self.quantity else Fraction(0)

    @property
    def digits(self) -> int:
        return self.quantity.digits if self.quantity else 0

    @cached_property
    def plain(self) -> float | str:
        """A float, or else a word in lower case."""
        if self.quantity is None:
            return self.text.casefold()
        value = self.quantity.value
        number = Rounded(value if -_HUGE < value < _HUGE or not is_finite(value) else math.inf)
        number.unit = float(self.unit if self.unit < _HUGE else _HUGE)
        return number

    def shown(self) -> str:
        """As it was understood, with the digits that were typed."""
        if self.quantity is None:
            return self.text
        if self.exact is not None and self.exact.denominator == 1 and self.unit in (0, 1):
            return show(int(self.exact)) if abs(self.exact) < 10**24 else show(self.plain, 8)
        if 1e-9 < self.unit < 1 and self.exact is not None and abs(self.exact) < 1e9:
            return f"{self.plain:.{round(-math.log10(self.unit))}f}".replace("-", "−")
        return show(self.plain, min(17, max(self.digits, 8)))

    def padded(self, unit: Fraction) -> "Entry":
        """With zeros added as far as the place `unit`. With a unit of 0 it is exact."""
        if self.quantity is None or self.unit <= unit:
            return self
        zeros = round(math.log10(math.ceil(self.unit / unit))) if unit and self.exact else 0
        return replace(self, quantity=replace(self.quantity, unit=unit, digits=self.digits + zeros))

    def equals(self, true: Any) -> bool:
        """Whether it is `true` itself, and not a rounding of it."""
        if isinstance(true, str | None):
            return self.text.casefold() == str(true).casefold()
        if isinstance(true, bool):
            return TRUTH.get(self.text.casefold()) is true
        if self.exact is None or not is_finite(true):
            return not is_finite(true) and str(self.plain) == str(float(true))
        if isinstance(true, Integral) and not isinstance(
            self.quantity and self.quantity.value, float
        ):
            return self.exact == true
        if not self.exact:
            return bool(abs(true) < _ZERO)
        share = _SINGLE_PRECISION if self.digits >= 7 else NOISE
        return abs(self.exact - Fraction(true)) <= share * abs(Fraction(true))

    def agrees(self, true: Any) -> bool:
        """Whether it is `true`, rounded or cut off. A count may be rounded only as in 6.6e4."""
        if self.equals(true):
            return True
        if self.exact is None or not is_finite(true):
            return False
        exact = Fraction(true)
        noise = NOISE * abs(exact)
        beyond = abs(exact) - abs(self.exact)
        is_cut_off = exact * self.exact >= 0 and 0 <= beyond < self.unit - noise
        if isinstance(true, Integral) and self.unit <= 1:
            return False
        return is_cut_off or abs(exact - self.exact) <= self.unit / 2 + noise

    def relative_error(self, true: Any) -> Fraction | None:
        """How far it is from `true`, as a share of `true`. None if that has no meaning."""
        if self.exact is None or not is_finite(true) or not true:
            return None
        return abs(self.exact / Fraction(true) - 1)

    def is_close(self, true: Any) -> bool:
        """Whether it agrees with `true`, or is within 1% of it."""
        error = self.relative_error(true)
        return self.agrees(true) or (error is not None and error <= _CLOSE)

    def is_rounding_of(self, working: "Entry") -> bool:
        """Whether it can be the value of `working`, whose own numbers may have been rounded."""
        return working.quantity is not None and (
            self.is_close(working.quantity.value)
            or (self.quantity is not None and working.agrees(self.quantity.value))
        )


def aligned(values: Sequence[Any], count: int) -> Sequence[Any] | None:
    """`values` as they line up with `count` typed ones. A curve may be given without its start."""
    if len(values) == count + 1 and count >= CURVE_LENGTH:
        return values[1:]
    return values if len(values) == count else None


def too_rough(entries: Sequence[Entry], values: Sequence[Any]) -> list[int]:
    """The entries, numbered from 1, that agree with `values` but have too few digits to show it.

    One digit is too few, unless it is exact or reaches as fine a place as the rest of the answer.
    """
    finest = min((entry.unit for entry in entries if entry.digits >= 2), default=None)

    def is_rough(entry: Entry, true: Any) -> bool:
        if entry.digits >= 2 or entry.equals(true) or entry.exact is None:
            return False
        return finest is None or abs(entry.exact - Fraction(true)) > finest

    pairs = enumerate(zip(entries, values, strict=True), 1)
    return [number for number, (entry, true) in pairs if is_rough(entry, true)]
