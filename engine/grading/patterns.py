"""What the pattern of a wrong list's entries shows, when no known slip explains it."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from mlchalk.engine.core.numerals import show

from .answers import Entry, is_finite
from .verdict import Curves


def entry_remarks(entries: Sequence[Entry], values: Sequence[Any]) -> list[str]:
    """True statements about how `entries` relate to the right `values`, which are as many."""
    typed = [entry.exact for entry in entries if entry.exact is not None]
    if len(typed) != len(entries) or not all(map(is_finite, values)):
        return []
    right = [Fraction(value) for value in values]

    def all_agree(candidate: Sequence[Fraction]) -> bool:
        return all(map(Entry.agrees, entries, candidate))

    ranks = sorted(range(len(typed)), key=typed.__getitem__)
    if all(entries[i].agrees(value) for i, value in zip(ranks, sorted(right), strict=True)):
        return ["The values are the right ones, in another order."]
    if all_agree([-value for value in right]):
        return ["The sizes are right, and every sign is wrong."]
    largest = max(range(len(right)), key=lambda i: abs(right[i]))
    if len(set(right) - {0}) > 2 and typed[largest] and not entries[largest].agrees(right[largest]):
        ratio = typed[largest] / right[largest]
        if abs(ratio) < 10**100 and all_agree([ratio * value for value in right]):
            return [f"Every entry is {show(float(ratio), 3)} times what it should be."]
    return []


def curves(entries: Sequence[Entry], right: Sequence[float]) -> Curves:
    """The typed curve lined up with the right one. It may start at step 0 or at step 1."""
    is_shifted = len(entries) == len(right) - 1 or entries[0].agrees(right[1])
    first = int(is_shifted and not entries[0].agrees(right[0]))
    pairs = enumerate(zip(entries, right[first:], strict=False), first)
    step = next((step for step, (entry, value) in pairs if not entry.agrees(value)), None)
    return Curves(tuple(float(entry.plain) for entry in entries), tuple(right[first:]), first, step)


def curve_remark(both: Curves) -> str:
    if both.parts_at is not None:
        return f"Your values first part from ours at step {both.parts_at}, counting from 0."
    last = both.first_step + min(len(both.typed), len(both.right)) - 1
    return f"Every value from step {both.first_step} to step {last} is right."
