"""How likely a cause is to reproduce a wrong answer by chance.

A slip that gives 3 explains little, since many wrong methods give 3. One that gives 0.80473
explains a lot. An answer is called explained only if the chances of all the causes that were tried
add up to at most `MAX_CHANCE`. `python -m benchmarks diagnoses` measures the rate that results.
"""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from .answers import Entry, is_finite

MAX_CHANCE = 0.02
# How far a slip must move some entry of a table to be sure, in units of the last digit typed:
# among other slips, and alone.
MIN_EFFECT, MIN_EFFECT_ALONE = 50, 10
_MAX_DENOMINATOR = 10**4


def chance_of_match(entries: Sequence[Entry], values: Sequence[Any], right: Sequence[Any]) -> float:
    """The chance that a wrong answer, as precise as `entries`, agrees with a cause's `values`.

    Only the entries in which the cause differs from the `right` answer count as evidence.
    """
    chance = 1.0
    for entry, value, true in zip(entries, values, right, strict=True):
        if not _is_same(entry, value, true):
            chance *= _chance_of_entry(entry, value, true)
            if not chance:
                break
    return chance


def _is_same(entry: Entry, value: Any, true: Any) -> bool:
    if type(value) is type(true) and value == true:
        return True
    if not (is_finite(value) and is_finite(true)):
        return str(value) == str(true)
    difference = abs(Fraction(value) - Fraction(true))
    return difference <= abs(Fraction(true)) / 10**9 or (
        entry.digits > 1 and difference < entry.unit / 2
    )


def _chance_of_entry(entry: Entry, value: Any, true: Any) -> float:
    """A wrong number is taken to be spread evenly from 0 to twice the larger of the two."""
    if isinstance(value, str) and entry.quantity is None:
        return 0.2
    if not (is_finite(value) and is_finite(true)) or entry.exact is None:
        return 0.5
    size = max(abs(Fraction(value)), abs(Fraction(true)))
    # A rounded value and a cut-off one are both accepted, which makes a window of 1½ units.
    spacing = Fraction(3, 2) * entry.unit or _spacing_of_fractions(entry.exact)
    if not entry.exact:
        return 0.5
    # Whatever the digits, people arrive at a round value such as 2.000 far more often.
    spacing = _spacing_of_round_numbers(entry.exact, Fraction(value)) or spacing
    return min(1.0, float(spacing / (2 * size + spacing)) if spacing < 10**300 else 1.0)


def _spacing_of_fractions(value: Fraction) -> Fraction:
    """The usual gap between fractions as simple as `value`."""
    denominator = min(value.denominator, _MAX_DENOMINATOR)
    return Fraction(1, denominator**2) if denominator > 1 else Fraction(1)


def _spacing_of_round_numbers(typed: Fraction, value: Fraction) -> Fraction:
    """For a value that is exactly a whole number or a half, 1 or ½, and otherwise 0."""
    if not value or abs(typed - value) > abs(value) / 10**9:
        return Fraction(0)
    return Fraction(1, typed.denominator) if typed.denominator <= 2 else Fraction(0)
