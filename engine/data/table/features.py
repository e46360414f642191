"""From one column to features: numbers as they are, and words as categories or as 0s and 1s."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.errors import InputError, quoted

from . import cells
from .columns import MAX_VALUES, Needs, holds_numbers, listed
from .labels import categories, find_value
from .numbers import numbers
from .sheet import Sheet


class Coding(NamedTuple):
    """How a column becomes features. It is learnt from the training set alone."""

    names: tuple[str, ...]  # of the features that it makes
    codes: dict[float | str, int] | None = None  # the number for each word; None for numbers
    categories: tuple[str, ...] = ()  # set if the topic takes the words as they are

    @property
    def keeps_missing(self) -> bool:
        return bool(self.categories)

    def read(self, sheet: Sheet, column: int) -> Array:
        """The features (n, len(names)), with NaN where a cell is missing.

        A category that the training set lacks counts as missing. Any other new word is refused.
        """
        if self.codes is None:
            return numbers(sheet, column)[:, None]
        texts = sheet.column(column)
        known = {text: self.codes.get(cells.category(text), np.nan) for text in set(texts)}
        values = np.array([known[text] for text in texts], dtype=float)
        for row in np.flatnonzero(np.isnan(values)) if not self.categories else ():
            if not cells.is_missing(texts[row]):
                words = listed([str(word) for word in self.codes])
                raise sheet.fault(int(row), column, f"is not one of this column's values: {words}.")
        if len(self.names) == 1:
            return values[:, None]
        indicators = values[:, None] == np.arange(1, len(self.names) + 1)
        return np.where(np.isnan(values)[:, None], np.nan, indicators)


def feature_coding(sheet: Sheet, column: int, needs: Needs) -> Coding:
    """Where a topic takes only numbers, each word but the first gets a feature of 0s and 1s."""
    name, is_numeric = sheet.header[column], holds_numbers(sheet, column)
    if is_numeric and not (needs.takes_categories and column in sheet.nominal):
        return Coding((name,))
    found = categories(sheet, column, is_label=False)
    codes = {key: index for index, key in enumerate(found)}
    words = tuple(found.values())
    if needs.takes_categories:
        return Coding((name,), codes, words)
    if truth := _truth_codes(sheet, column):
        return Coding((name,), truth)
    if len(words) < 2 or (len(words) > 2 and len(needs.feature_counts) == 1):
        return Coding((name,))  # reading it names the first word
    if len(words) > MAX_VALUES:
        raise InputError(
            f"{sheet.name}, {quoted(name)} holds {len(words):,} different words, and the limit "
            f"is {MAX_VALUES}. Choose other columns."
        )
    return Coding(tuple(f"{name} = {word}" for word in words[1:]), codes)


def response_coding(sheet: Sheet, column: int, positive: str | None) -> Coding:
    """A response in words is 1 for Yes, for `positive`, or for the later of two, and else 0."""
    name = sheet.header[column]
    if holds_numbers(sheet, column):
        return Coding((name,))
    if positive is None and (truth := _truth_codes(sheet, column)):
        return Coding((name,), truth)
    found = categories(sheet, column, positive)
    if positive is None and len(found) != 2:
        return Coding((name,))
    wanted = [*found][-1] if positive is None else find_value(sheet, column, found, positive)
    return Coding((f"{name} = {found[wanted]}",), {key: int(key == wanted) for key in found})


def _truth_codes(sheet: Sheet, column: int) -> dict[float | str, int]:
    """The codes of a column that mostly says yes or no. For any other column there are none."""
    counts = Counter(text.lower() for text in sheet.column(column) if not cells.is_missing(text))
    said = {word: cells.TRUTH[word] for word in counts if word in cells.TRUTH}
    is_whole = len(said) == len(counts)
    # F and M are not false and a mistake, and nor is Maybe where it is common.
    is_mistyped = len(set(said.values())) == 2 and counts.total() >= 8
    is_mistyped &= sum(counts[word] for word in counts if word not in said) == 1
    return cells.TRUTH if is_whole or is_mistyped else {}
