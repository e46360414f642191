"""Large counts and boolean functions, written as text."""

from mlchalk.engine.core.numerals import lowered, raised, show

from .labellings import as_text
from .thresholds import Threshold

# The functions of two bits, in the order of their truth tables.
TWO_BIT_NAMES = (
    *("always 0", "x₁ and x₂", "x₁ and not x₂", "x₁", "x₂ and not x₁", "x₂", "XOR", "x₁ or x₂"),
    *("NOR", "not XOR", "not x₂", "x₁ or not x₂", "not x₁", "x₂ or not x₁", "NAND", "always 1"),
)


def power_of_two(exponent: int) -> str:
    """Write 2 to this power: in digits if that is short, and otherwise as a power."""
    return f"{2**exponent:,}" if exponent <= 32 else f"2{raised(exponent)}"


def function_count(n: int) -> str:
    """Write 2^(2ⁿ), the number of boolean functions of n bits."""
    return power_of_two(2**n) if n <= 16 else f"2^(2{raised(n)})"


def positive_inputs(table: str) -> list[str]:
    """List the inputs that a truth table labels 1."""
    n = len(table).bit_length() - 1
    return [as_text(x, n) for x, label in enumerate(table) if label == "1"]


def or_of_ands(table: str) -> str:
    """Write a truth table in disjunctive normal form, or describe that if it needs many lines."""
    terms = [
        " ∧ ".join(("x" if bit == "1" else "¬x") + lowered(i) for i, bit in enumerate(x, 1))
        for x in positive_inputs(table)
    ]
    if len(terms) < 2:
        return terms[0] if terms else "0"
    per_line = 2 if len(table) <= 8 else 1
    if len(terms) > 2 * per_line:
        return f"an OR of {len(terms)} ANDs, one for each 1"
    lines = (terms[:per_line], terms[per_line:])
    return "\n∨ ".join(" ∨ ".join(f"({term})" for term in line) for line in lines if line)


def inequality(threshold: Threshold) -> str:
    """Write w·x ≥ t with its numbers, such as `x₁ − 2x₂ ≥ 1`."""
    terms = [
        f"{'−' if w < 0 else '+'} {abs(w) if abs(w) > 1 else ''}x{lowered(i)}"
        for i, w in enumerate(threshold.w, 1)
        if w
    ]
    left = " ".join(terms).removeprefix("+ ")
    left = "−" + left[2:] if left.startswith("−") else left
    return f"{left or 0} ≥ {show(threshold.t)}"
