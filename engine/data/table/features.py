"""From one column to features: numbers as they are, and words as categories or as 0s and 1s."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.errors import InputError, listed, quoted

from . import cells
from .columns import MAX_VALUES, Needs, holds_numbers
from .labels import categories, find_value, read_classes
from .numbers import numbers
from .sheet import Sheet


class Coding(NamedTuple):
    """How a column becomes features. It is learnt from the training set alone."""

    names: tuple[str, ...]  # of the features that it makes
    codes: dict[float | str, int] | None = None  # the number for each word; None for numbers
    categories: tuple[str, ...] = ()  # set if the topic takes the words as they are
    classes: tuple[str, ...] = ()  # set for a label
    rest: int | None = None  # the number for any word that `codes` lacks

    @classmethod
    def of_classes(cls, classes: tuple[str, ...], codes: dict[float | str, int]) -> "Coding":
        is_against_rest = classes[0] == f"not {classes[1]}"
        return cls(("y",), codes, classes=classes, rest=0 if is_against_rest else None)

    def code_of(self, text: str) -> int | None:
        """Some test files end each row with a full stop, which is no part of the word."""
        codes, keys = self.codes or {}, map(cells.category, (text, text.removesuffix(".")))
        return next((codes[key] for key in keys if key in codes), None)

    def read(self, sheet: Sheet, column: int) -> Array:
        """The features (n, len(names)), with NaN where a cell is missing.

        A category that the training set lacks counts as missing. Any other new word is refused.
        """
        if self.codes is None:
            return numbers(sheet, column)[:, None]
        texts, known = sheet.column(column), {}
        for text in dict.fromkeys(texts):
            code = self.code_of(text)
            if code is None and not (cells.is_missing(text) or self.categories):
                code = self._new_word(sheet, texts.index(text), column)
            known[text] = np.nan if code is None else code
        values = np.array([known[text] for text in texts], dtype=float)
        if len(self.names) == 1:
            return values[:, None]
        indicators = values[:, None] == np.arange(1, len(self.names) + 1)
        return np.where(np.isnan(values)[:, None], np.nan, indicators)

    def _new_word(self, sheet: Sheet, row: int, column: int) -> int:
        if self.rest is not None:
            return self.rest
        if self.classes:
            problem = f"is not a class of the training set: {listed(self.classes)}"
        elif self.codes is cells.TRUTH:
            problem = "is neither yes nor no"
        else:
            problem = f"is not a value of the training set: {listed([*map(str, self.codes or ())])}"
        raise sheet.fault(row, column, f"{problem}.")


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


def class_coding(sheet: Sheet, column: int, positive: str | None, max_classes: int) -> Coding:
    read = read_classes(sheet, column, positive, max_classes)
    pairs = set(zip(sheet.column(column), read.indices.tolist(), strict=True))
    return Coding.of_classes(read.names, {cells.category(t): i for t, i in pairs if i >= 0})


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
    codes = {key: int(key == wanted) for key in found}
    return Coding((f"{name} = {found[wanted]}",), codes, rest=0 if len(found) > 2 else None)


def _truth_codes(sheet: Sheet, column: int) -> dict[float | str, int]:
    """The codes of a column that mostly says yes or no. For any other column there are none."""
    counts = Counter(text.lower() for text in sheet.column(column) if not cells.is_missing(text))
    said = {word: cells.TRUTH[word] for word in counts if word in cells.TRUTH}
    is_whole = len(said) == len(counts)
    # F and M are not false and a mistake, and nor is Maybe where it is common.
    is_mistyped = len(set(said.values())) == 2 and counts.total() >= 8
    is_mistyped &= sum(counts[word] for word in counts if word not in said) == 1
    return cells.TRUTH if is_whole or is_mistyped else {}
