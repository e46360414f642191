"""From a table's chosen columns to a dataset. Every row that is left out is counted."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from mlchalk.engine.core.arrays import Array, frozen
from mlchalk.engine.core.data_kind import Columns
from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.numerals import counted
from mlchalk.engine.core.progress import checkpoint
from mlchalk.engine.data.dataset import Dataset

from .columns import Chosen, Needs, choose, listed, matched
from .features import Coding, feature_coding, response_coding
from .labels import read_classes, read_test_classes
from .sheet import Sheet


def provenance(sheet: Sheet, chosen: Chosen, left_out: int) -> str:
    """Where data came from, and all that was passed over on the way."""
    missing = [f"{counted(left_out, 'row')} left out for missing values"] if left_out else []
    return "; ".join([f"from {sheet.name}", *sheet.notes, *chosen.notes, *missing])


def select_dataset(sheet: Sheet, columns: Columns, needs: Needs) -> Dataset:
    """The features and their target, from the rows in which no number and no label is missing.

    The sheet's test table, if it has one, is read in the same way and becomes the test part.
    """
    chosen = choose(sheet, columns, needs)
    codings = [feature_coding(sheet, j, needs) for j in chosen.features]
    chosen.notes.extend(_coding_notes(sheet, chosen, codings))
    if (d := sum(len(each.names) for each in codings)) > needs.feature_counts[-1]:
        raise InputError(
            f"With a feature for each word, {sheet.name} has {d:,} features: "
            f"the limit is {needs.feature_counts[-1]:,}."
        )
    target, name, classes, read_target = _target(sheet, chosen.label, columns.positive, needs)
    categories = tuple(each.categories for each in codings)
    names = tuple(name for each in codings for name in each.names)

    def dataset(sheet: Sheet, chosen: Chosen, target: Array | None) -> Dataset:
        features, is_complete = _features(sheet, chosen.features, codings)
        if target is not None:
            is_complete &= target >= 0 if classes else ~np.isnan(target)
            target = frozen(target[is_complete], target.dtype)
        if (count := int(is_complete.sum())) > needs.max_rows:
            raise InputError(f"{sheet.name} has {count:,} points: the limit is {needs.max_rows:,}.")
        if not count:
            raise InputError(f"{sheet.name} is empty, once rows with missing values are left out.")
        features = np.ascontiguousarray(features if is_complete.all() else features[is_complete])
        features.flags.writeable = False
        origin = provenance(sheet, chosen, len(sheet.rows) - count)
        words = categories if any(categories) else ()
        return Dataset(features, target, names, name, classes, words, origin=origin)

    data = dataset(sheet, chosen, target)
    if sheet.test is None:
        return data
    same = matched(sheet, chosen, sheet.test)
    test = dataset(
        sheet.test, same, None if same.label is None else read_target(sheet.test, same.label)
    )
    origin = f"{data.origin}; the test set is {test.origin}"
    return replace(data, origin=origin, test=replace(test, origin=origin))


def _target(
    sheet: Sheet, column: int | None, positive: str | None, needs: Needs
) -> tuple[Array | None, str, tuple[str, ...], Callable[[Sheet, int], Array | None]]:
    """The target (n,), its name, any classes, and how to read a test table's column likewise."""
    if column is None:
        return None, "y", (), lambda *_: None
    if needs.label_kind == "classes":
        read = read_classes(sheet, column, positive, needs.max_classes)
        return read.indices, "y", read.names, partial(read_test_classes, sheet, column, read)
    coding = response_coding(sheet, column, positive)
    return coding.read(sheet, column)[:, 0], coding.names[0], (), lambda *at: coding.read(*at)[:, 0]


def _features(sheet: Sheet, columns: list[int], codings: list[Coding]) -> tuple[Array, Array]:
    """The features (n, d), and whether each row (n,) has every number."""
    parts, is_complete = [], np.ones(len(sheet.rows), dtype=bool)
    for column, coding in zip(columns, codings, strict=True):
        checkpoint()
        parts.append(coding.read(sheet, column).T)
        if not coding.keeps_missing:
            is_complete &= ~np.isnan(parts[-1][0])
    return np.concatenate(parts).T, is_complete


def _coding_notes(sheet: Sheet, chosen: Chosen, codings: list[Coding]) -> list[str]:
    recoded = [
        sheet.header[j]
        for j, coding in zip(chosen.features, codings, strict=True)
        if coding.codes and not coding.categories
    ]
    return [f"the words in {listed(recoded, 4)} are coded as 0s and 1s"] if recoded else []
