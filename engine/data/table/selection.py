"""From a table's chosen columns to a dataset. Every row that is left out is counted."""

from collections import Counter
from dataclasses import replace

import numpy as np

from mlchalk.engine.core.arrays import Array, frozen
from mlchalk.engine.core.data_kind import Columns
from mlchalk.engine.core.errors import InputError, listed
from mlchalk.engine.core.numerals import counted
from mlchalk.engine.core.progress import checkpoint
from mlchalk.engine.data.dataset import Dataset

from . import matching
from .cells import is_missing
from .columns import Chosen, Needs, choose
from .features import Coding, class_coding, feature_coding, response_coding
from .sheet import Sheet

_BLOCK = 64  # columns that are copied at once


def provenance(sheet: Sheet, chosen: Chosen, left_out: int) -> str:
    """Where data came from, and all that was passed over on the way."""
    missing = [f"{counted(left_out, 'row')} left out for missing values"] if left_out else []
    return "; ".join([f"from {sheet.name}", *sheet.notes, *chosen.notes, *missing])


def select_dataset(sheet: Sheet, columns: Columns, needs: Needs) -> Dataset:
    """The features and their target, from the rows in which no number and no label is missing.

    The sheet's test table, if it has one, is read in the same way and becomes the test part.
    """
    chosen = choose(sheet, columns, needs)
    features = [feature_coding(sheet, j, needs) for j in chosen.features]
    if (d := sum(len(each.names) for each in features)) > needs.feature_counts[-1]:
        raise InputError(
            f"With a feature for each word, {sheet.name} has {d:,} features: "
            f"the limit is {needs.feature_counts[-1]:,}."
        )
    pairs = zip(chosen.features, features, strict=True)
    if recoded := [sheet.header[j] for j, each in pairs if each.codes and not each.categories]:
        chosen.notes.append(f"the words in {listed(recoded, 4)} are coded as 0s and 1s")
    target = None
    if chosen.label is not None and needs.label_kind == "classes":
        target = class_coding(sheet, chosen.label, columns.positive, needs.max_classes)
    elif chosen.label is not None:
        target = response_coding(sheet, chosen.label, columns.positive)
    data = _dataset(sheet, chosen, features, target, needs)
    if sheet.test is None:
        return data
    same = matching.same_columns(sheet, chosen, sheet.test)
    return _with_test(data, _dataset(sheet.test, same, features, target, needs))


def with_test_sheet(data: Dataset, sheet: Sheet, needs: Needs) -> Dataset:
    """With this table as its test part, for data whose own table is no longer at hand."""
    data = data.without_test()
    chosen, features, target = matching.columns_for(data, sheet, needs)
    return _with_test(data, _dataset(sheet, chosen, features, target, needs))


def _with_test(data: Dataset, test: Dataset) -> Dataset:
    own = data.origin.partition("the test set is from ")[0].removesuffix("; ")
    origin = "; ".join(filter(None, [own, f"the test set is {test.origin}"]))
    data = replace(data, origin=origin)
    return replace(data, test=replace(data, features=test.features, target=test.target))


def _dataset(
    sheet: Sheet, chosen: Chosen, codings: list[Coding], coding: Coding | None, needs: Needs
) -> Dataset:
    features, is_complete = _features(sheet, chosen.features, codings)
    if new := _new_categories(sheet, chosen.features, codings):
        chosen.notes.append(f"{counted(new, 'cell')} with a new value taken as missing")
    target = None
    if coding is not None and chosen.label is not None:
        target = coding.read(sheet, chosen.label)[:, 0]
        is_complete &= ~np.isnan(target)
        target = frozen(target[is_complete], int if coding.classes else float)
    if (count := int(is_complete.sum())) > needs.max_rows:
        raise InputError(f"{sheet.name} has {count:,} points: the limit is {needs.max_rows:,}.")
    if not count:
        raise InputError(f"{sheet.name} is empty, once rows with missing values are left out.")
    names = tuple(name for each in codings for name in each.names)
    origin = provenance(sheet, chosen, len(features) - count)
    if 2 * count < len(features):
        gaps = Counter(dict(zip(names, np.isnan(features).sum(axis=0).tolist(), strict=True)))
        origin += f", most often in {listed([gaps.most_common(1)[0][0]])}" if gaps.total() else ""
    features = features if is_complete.all() else features[is_complete]
    features.flags.writeable = False
    categories = tuple(each.categories for each in codings)
    return Dataset(
        features,
        target,
        names,
        coding.names[0] if coding else "y",
        coding.classes if coding else (),
        categories if any(categories) else (),
        origin=origin,
    )


def _new_categories(sheet: Sheet, columns: list[int], codings: list[Coding]) -> int:
    """How many cells hold a category that the training set lacks."""
    return sum(
        count
        for column, coding in zip(columns, codings, strict=True)
        if coding.categories
        for text, count in Counter(sheet.column(column)).items()
        if coding.code_of(text) is None and not is_missing(text)
    )


def _features(sheet: Sheet, columns: list[int], codings: list[Coding]) -> tuple[Array, Array]:
    """The features (n, d), and whether each row (n,) has every number."""
    features = np.empty((len(sheet.rows), sum(len(each.names) for each in codings)))
    is_complete, filled = np.ones(len(features), dtype=bool), 0
    for start in range(0, len(columns), _BLOCK):
        parts = []
        for column, coding in zip(columns[start : start + _BLOCK], codings[start:], strict=False):
            checkpoint(start / len(columns))
            parts.append(coding.read(sheet, column).T)
            if not coding.categories:
                is_complete &= ~np.isnan(parts[-1][0])
        block = np.concatenate(parts)
        features[:, filled : filled + len(block)] = block.T
        filled += len(block)
    return features, is_complete
