"""The value of typed arithmetic, such as `1 - 0.765`, `2^8` or `sqrt(2)/6`.

A plain number keeps the digits it was typed with, since it may be a rounding. The result of any
other arithmetic is taken as exact.
"""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from fractions import Fraction

from .parser import Vocabulary
from .spelling import FormulaError, Source
from .tree import Node

_MAX_BITS = 2**17  # of an exact value
_CONSTANTS = {"e": math.e, "pi": math.pi, "inf": math.inf, "nan": math.nan}
_FUNCTIONS: dict[str, Callable[..., float]] = {
    "sqrt": math.sqrt,
    "exp": math.exp,
    "log": math.log,
    "log2": math.log2,
    "log10": math.log10,
    "abs": abs,
    "max": max,
    "min": min,
    "ceil": math.ceil,
    "sin": math.sin,
    "cos": math.cos,
    "tanh": math.tanh,
}
ARITHMETIC = Vocabulary(symbols=_CONSTANTS, functions=_FUNCTIONS)
Real = Fraction | float


@dataclass(frozen=True)
class Quantity:
    """A value, with the precision to which it was typed."""

    value: Real
    unit: Fraction = Fraction(0)  # the place of its last digit, or 0 if it is exact
    digits: int = 0  # how many significant digits were typed, or 0 if it is exact

    @classmethod
    def of_literal(cls, literal: str) -> "Quantity":
        """From a number as a program prints it, such as `-0.250` or `2.5e-3`."""
        mantissa, _, power = literal.lower().partition("e")
        places = len(mantissa.partition(".")[2]) - int(power or 0)
        digits = len(re.sub(r"\D", "", mantissa).lstrip("0"))
        return cls(Fraction(literal), Fraction(10) ** -places, digits)

    def scaled(self, power_of_ten: Fraction) -> "Quantity":
        """Moving the decimal point keeps the digits."""
        return Quantity(self.value * power_of_ten, self.unit * power_of_ten, self.digits)


def quantities(tree: Node, source: Source) -> list[Quantity]:
    """The entries of the value of `tree`, which was parsed from `source`. A number has one."""
    try:
        return _quantities(tree, source)
    except ZeroDivisionError:
        raise source.error("This divides by zero.", *tree.span) from None
    except FormulaError:
        raise
    except (OverflowError, ValueError, TypeError):
        raise source.error("This is undefined, or too large to compute.", *tree.span) from None


def _quantities(tree: Node, source: Source) -> list[Quantity]:
    if tree.op == "number":
        return [Quantity.of_literal(tree.literal)]
    if tree.op == "name":
        return [Quantity(_CONSTANTS[tree.name])]
    parts = [quantities(arg, source) for arg in tree.args]
    match tree.op:
        case "list" | "transpose":
            return [entry for part in parts for entry in part]
        case "neg":
            return [replace(entry, value=-entry.value) for entry in parts[0]]
        case "percent":
            return [entry.scaled(Fraction(1, 100)) for entry in parts[0]]
        case "abs":
            return [Quantity(max(entry.value, -entry.value)) for entry in parts[0]]
        case "norm" if not tree.name:
            return [Quantity(math.hypot(*(entry.value for entry in parts[0])))]
        case "call" if tree.name in _FUNCTIONS:
            return [Quantity(_FUNCTIONS[tree.name](*(q.value for part in parts for q in part)))]
        case "*" | "·" | "beside" | "+" | "-" | "/" | "^":
            return _combined(tree, parts[0], parts[1], source)
    raise source.error("This is not arithmetic on numbers.", *tree.span)


def _combined(
    tree: Node, left: list[Quantity], right: list[Quantity], source: Source
) -> list[Quantity]:
    is_product = tree.op in ("*", "·", "beside")
    if is_product and _is_power_of_ten(tree.args[1]):
        return [entry.scaled(Fraction(right[0].value)) for entry in left]
    if is_product and _is_power_of_ten(tree.args[0]) and len(right) > 1:
        return [entry.scaled(Fraction(left[0].value)) for entry in right]
    count = max(len(left), len(right))
    is_entrywise = tree.op in ("+", "-") and len(left) == len(right)
    if min(len(left), len(right)) > 1 and not is_entrywise:
        raise source.error("These two lists cannot be combined.", *tree.span)
    pairs = zip(left * (count // len(left)), right * (count // len(right)), strict=True)
    return [Quantity(_apply(tree.op, a.value, b.value)) for a, b in pairs]


def _is_power_of_ten(tree: Node) -> bool:
    """Such as the 10^-3 of scientific notation, or MATLAB's 1.0e+02."""
    if tree.op == "number":
        return bool(re.fullmatch(r"1(\.0*)?e[-+]?\d+", tree.literal.lower()))
    if tree.op != "^" or tree.args[0].literal != "10":
        return False
    exponent = tree.args[1].args[0] if tree.args[1].op == "neg" else tree.args[1]
    return exponent.literal.isdigit()


def _apply(op: str, a: Real, b: Real) -> Real:
    if op in ("+", "-"):
        return _bounded(a + b if op == "+" else a - b)
    if op == "/":
        return _bounded(a / b)
    if op != "^":
        return _bounded(a * b)
    if isinstance(a, Fraction) and b == int(b):
        if _bits(a) * abs(int(b)) > 2 * _MAX_BITS:
            raise OverflowError
        return a ** int(b)
    return math.pow(a, b)


def _bits(value: Fraction) -> int:
    return max(value.numerator.bit_length(), value.denominator.bit_length())


def _bounded(value: Real) -> Real:
    if isinstance(value, Fraction) and _bits(value) > _MAX_BITS:
        raise OverflowError
    return value
