"""How a typed answer is compared with an output: which other answers are equally right.

A comparison moves the true value to whichever equally right value is nearest to the typed one.
The checker then judges the typed digits against that value, entry by entry.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from .arrays import Array, flatten
from .errors import InputError, quoted

TRUTH = dict.fromkeys(("yes", "y", "true", "t", "1", "it is", "it does", "yes it is"), True)
TRUTH |= dict.fromkeys(
    ("no", "n", "false", "f", "0", "it is not", "it does not", "no it is not"), False
)
Typed = Sequence[float | str]  # the entries of an answer: numbers, and words in lower case


class Rounded(float):
    """A typed number, with the place of its last digit as its `unit`. That is 0 if it is exact."""

    unit = 0.0


class Comparison:
    """The default: the same entries in the same order."""

    has_free_length = False  # whether the number of entries is itself part of the answer

    def nearest(self, result: Any, right: Any, typed: Typed) -> list[Any]:
        """The entries of the right answer that is nearest to `typed`, which has as many."""
        if isinstance(right, bool):
            _truth(typed[0], {})
        return flatten(right)

    def accepts(self, result: Any, typed: Typed) -> bool:
        """Whether `typed` is right, exactly as it stands, whatever the output's own value is."""
        return False

    def canonical(self, typed: Typed) -> Typed:
        """`typed` without whatever makes no difference to its meaning."""
        return typed


def _truth(entry: float | str, words: Mapping[str, bool]) -> bool:
    """What a yes, a no, or one of `words` with or without a "not", says."""
    if entry in (0, 1):
        return bool(entry)
    if entry in TRUTH:
        return TRUTH[str(entry)]
    word = re.sub(r"^(?:it )?is ", "", str(entry))
    bare = re.sub(r"^(?:not|non)[ -]?(?:an? )?|^an? ", "", word)
    if bare in words:
        return words[bare] != word.startswith("no")
    raise InputError(f"{quoted(str(entry))} is not yes or no. Write yes, no, 1 or 0.")


def _numbers(typed: Typed) -> Array | None:
    """`typed` as an array of shape (k,), or None if any entry is not a finite number."""
    if any(isinstance(entry, str) for entry in typed) or not np.isfinite(np.array(typed)).all():
        return None
    return np.array(typed, dtype=float)


@dataclass(frozen=True)
class AnyOrder(Comparison):
    """The items may come in any order, as eigenvalues may. An item may itself be a row."""

    def nearest(self, result: Any, right: Any, typed: Typed) -> list[Any]:
        from scipy.optimize import linear_sum_assignment

        rows, numbers = [flatten(item) for item in right], _numbers(typed)
        if numbers is None or not rows:
            return flatten(right)
        differences = numbers.reshape(len(rows), 1, -1) - np.array(rows, dtype=float)
        cost = np.nan_to_num(np.sqrt(np.abs(differences)).sum(axis=2), nan=1e150, posinf=1e150)
        return flatten([rows[index] for index in linear_sum_assignment(cost)[1]])


class AsSet(AnyOrder):
    """Like `AnyOrder`, and an entry that is typed twice counts once."""

    has_free_length = True

    def canonical(self, typed: Typed) -> Typed:
        return list(dict.fromkeys(typed))


@dataclass(frozen=True)
class UpToSign(Comparison):
    """The negated answer is right too, as an eigenvector's is."""

    def nearest(self, result: Any, right: Any, typed: Typed) -> list[Any]:
        entries, numbers = flatten(right), _numbers(typed)
        if numbers is not None and numbers @ np.array(entries, dtype=float) < 0:
            return [-entry for entry in entries]
        return entries


@dataclass(frozen=True)
class UpToScale(Comparison):
    """Any multiple but zero is right. With `positive`, only a positive multiple is."""

    positive: bool = False

    def nearest(self, result: Any, right: Any, typed: Typed) -> list[Any]:
        direction, numbers = np.array(flatten(right), dtype=float), _numbers(typed)
        if numbers is None or not direction.any():
            return flatten(right)
        scale = numbers @ direction / (direction @ direction)
        is_allowed = scale > 0 if self.positive else scale != 0
        return flatten(scale * direction if is_allowed else right)


@dataclass(frozen=True)
class UpToShift(Comparison):
    """The answer may move along the rows of `directions(result)`, an array of shape (r, k).

    This is the solution set of a linear system that does not determine every unknown.
    """

    directions: Callable[[Any], Array]

    def nearest(self, result: Any, right: Any, typed: Typed) -> list[Any]:
        directions, numbers = self.directions(result), _numbers(typed)
        if numbers is None or not len(directions):
            return flatten(right)
        start = np.array(flatten(right), dtype=float)
        # What is left over goes to the entries in proportion to how coarsely each was rounded.
        units = np.array([entry.unit if isinstance(entry, Rounded) else 0 for entry in typed])
        weights = 1 / np.sqrt(np.clip(units, 1e-12, 1))
        steps = np.linalg.lstsq((directions * weights).T, (numbers - start) * weights, rcond=None)[
            0
        ]
        return flatten(start + steps @ directions)


@dataclass(frozen=True)
class ByPredicate(Comparison):
    """Any numbers that satisfy `holds(result, numbers)` are right: any counterexample, say."""

    holds: Callable[[Any, Array], bool]

    def accepts(self, result: Any, typed: Typed) -> bool:
        numbers = _numbers(typed)
        return numbers is not None and bool(self.holds(result, numbers))


@dataclass(frozen=True)
class Synonyms(Comparison):
    """An answer in words. `words` maps a value of the output to other lower-case names for it."""

    words: Mapping[str, Sequence[str]]

    def nearest(self, result: Any, right: Any, typed: Typed) -> list[Any]:
        pairs = zip(flatten(right), typed, strict=True)
        return [word if word in self.words.get(true, ()) else true for true, word in pairs]


@dataclass(frozen=True)
class YesOrNo(Comparison):
    """A truth value that may also be given in words: one of `yes` or `no`, perhaps after "not"."""

    yes: Sequence[str]
    no: Sequence[str] = ()

    def nearest(self, result: Any, right: Any, typed: Typed) -> list[Any]:
        words = dict.fromkeys(self.yes, True) | dict.fromkeys(self.no, False)
        is_said = isinstance(typed[0], str) and _truth(typed[0], words) == right
        return [typed[0] if is_said else right]


IN_ORDER, ANY_ORDER, AS_SET, UP_TO_SIGN = Comparison(), AnyOrder(), AsSet(), UpToSign()
