"""Counts and hypotheses, written out."""

from mlchalk.engine.core.numerals import lowered, raised, show

from .cube import Threshold
from .labellings import as_text

# The functions of two bits, in the order of their truth tables.
TWO_BIT_NAMES = (
    *("always 0", "x₁ and x₂", "x₁ and not x₂", "x₁", "x₂ and not x₁", "x₂", "XOR", "x₁ or x₂"),
    *("NOR", "not XOR", "not x₂", "x₁ or not x₂", "not x₁", "x₂ or not x₁", "NAND", "always 1"),
)


def power_of_two(exponent: int) -> str:
    """In digits while they are short."""
    return f"{2**exponent:,}" if exponent <= 32 else f"2{raised(exponent)}"


def function_count(n: int) -> str:
    return power_of_two(2**n) if n <= 16 else f"2^(2{raised(n)})"


def ones(table: str) -> list[str]:
    """The inputs that a truth table labels 1."""
    n = len(table).bit_length() - 1
    return [as_text(x, n) for x, label in enumerate(table) if label == "1"]


def or_of_ands(table: str) -> str:
    """One AND for each input labelled 1, spelt out if two short lines will hold it."""
    terms = [
        " ∧ ".join("¬" * (bit == "0") + f"x{lowered(i)}" for i, bit in enumerate(x, 1))
        for x in ones(table)
    ]
    if len(terms) < 2:
        return terms[0] if terms else "0"
    across = 2 if len(table) <= 8 else 1
    if len(terms) > 2 * across:
        return f"an OR of {len(terms)} ANDs, one for each 1"
    lines = (terms[:across], terms[across:])
    return "\n∨ ".join(" ∨ ".join(f"({term})" for term in line) for line in lines if line)


def inequality(threshold: Threshold) -> str:
    terms = [
        f"{'−' if w < 0 else '+'} {abs(w) if abs(w) > 1 else ''}x{lowered(i)}"
        for i, w in enumerate(threshold.w, 1)
        if w
    ]
    left = " ".join(terms).removeprefix("+ ")
    left = "−" + left[2:] if left.startswith("−") else left
    return f"{left or 0} ≥ {show(threshold.t)}"
