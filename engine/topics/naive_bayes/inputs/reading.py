"""From a table to categories. A missing cell stays, and only a row with no label is left out."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from mlchalk.engine.core.arrays import Array, frozen
from mlchalk.engine.core.data_kind import Columns
from mlchalk.engine.core.errors import ChoiceError, InputError, quoted
from mlchalk.engine.core.numerals import counted
from mlchalk.engine.core.progress import checkpoint
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.data.table.by_column import as_text
from mlchalk.engine.data.table.cells import category, is_missing
from mlchalk.engine.data.table.columns import MAX_VALUES, Chosen, Needs, choose
from mlchalk.engine.data.table.features import class_coding
from mlchalk.engine.data.table.labels import (
    HEADING_WITH_POSITIVE,
    categories,
    read_classes,
)
from mlchalk.engine.data.table.matching import same_columns
from mlchalk.engine.data.table.selection import provenance
from mlchalk.engine.data.table.sheet import Sheet

_MAX_FRACTIONAL = 10  # a column with more values than this, some not whole, holds measurements


class _Feature(NamedTuple):
    values: tuple[str, ...]
    codes: dict[float | str, int]  # the index in `values` of each that occurs
    cells: Array  # (n,), with −1 where the value is missing


def dataset_of(
    cells: Array, names: Sequence[str], values: Sequence[tuple[str, ...]], origin: str
) -> Dataset:
    """Make a dataset from cells (m, d + 1), with the label last.

    A cell is an index into its column's `values`, or −1 if it is missing.
    """
    X = cells[:, :-1].astype(float, order="C")
    X[cells[:, :-1] < 0] = np.nan
    X.flags.writeable = False
    y = frozen(cells[:, -1], int)
    return Dataset(X, y, (*names[:-1],), names[-1], values[-1], (*values[:-1],), origin=origin)


def read_categories(sheet: Sheet, columns: Columns, needs: Needs) -> Dataset:
    chosen = choose(sheet, columns, needs)
    assert chosen.label is not None
    features = [_read_feature(sheet, column) for column in chosen.features]
    if any(len(each.values) > 2 for each in features):
        features = [_without_unseen_value(each) for each in features]
    if any(len(f.codes) > 2 and all(isinstance(key, float) for key in f.codes) for f in features):
        chosen.notes.append("each different number is taken as a category")
    label = class_coding(sheet, chosen.label, columns.positive, needs.max_classes)
    headings = (sheet.header[j] for j in (*chosen.features, chosen.label))
    names = [HEADING_WITH_POSITIVE.sub(r"\1", heading) for heading in headings]
    values = [
        tuple(name.replace("−", "-") for name in each)
        for each in (*(feature.values for feature in features), label.classes)
    ]

    def dataset(sheet: Sheet, chosen: Chosen, cells: list[Array]) -> Dataset:
        assert chosen.label is not None
        labels = np.fmax(label.read(sheet, chosen.label)[:, 0], -1).astype(np.int8)
        labelled = np.array([*cells, labels], dtype=np.int8).T[labels >= 0]
        if not len(labelled):
            raise InputError(f"{sheet.name} is empty, once rows with no label are left out.")
        origin = provenance(sheet, chosen, len(labels) - len(labelled))
        return dataset_of(labelled, names, values, origin)

    data = dataset(sheet, chosen, [each.cells for each in features])
    if sheet.test is None:
        return data
    same, cells, unseen = same_columns(sheet, chosen, sheet.test), [], 0
    for column, feature in zip(same.features, features, strict=True):
        texts, places = _distinct(sheet.test, column)
        cells.append(np.array([feature.codes.get(category(text), -1) for text in texts])[places])
        unseen += int(((cells[-1] < 0) & (np.array(texts) != "?")[places]).sum())
    if unseen:
        same.notes.append(f"{counted(unseen, 'cell')} with a new value taken as missing")
    test = dataset(sheet.test, same, cells)
    origin = f"{data.origin}; the test set is {test.origin}"
    return replace(data, origin=origin, test=replace(test, origin=origin))


def _distinct(sheet: Sheet, column: int) -> tuple[list[str], Array]:
    """Return a column's different cells, words by how common they are, and which each row has.

    In a label a word such as NA can name a class, but in a feature it becomes “?”.
    """
    checkpoint()
    held = sheet.held(column)
    if isinstance(held, list):
        index = {text: i for i, (text, _) in enumerate(Counter(held).most_common())}
        texts, places = list(index), np.fromiter(map(index.__getitem__, held), int, len(held))
    else:
        numbers, places = np.unique(held, return_inverse=True)
        texts = as_text(numbers)
    return ["?" if is_missing(text) else text for text in texts], places


def _read_feature(sheet: Sheet, column: int) -> _Feature:
    (texts, places), name = _distinct(sheet, column), sheet.header[column]
    short = replace(sheet, header=(name,), rows=[[text] for text in texts])
    found = categories(short, 0, is_label=False)
    is_fractional = any(isinstance(key, float) and not key.is_integer() for key in found)
    if len(found) > (_MAX_FRACTIONAL if is_fractional else MAX_VALUES):
        cause = (
            "and looks like a measurement" if is_fractional else f"and the limit is {MAX_VALUES}"
        )
        raise ChoiceError(
            f"{sheet.name}, {quoted(name)} has {len(found):,} different values, {cause}. Naive "
            "Bayes here takes categories, and GDA takes measurements. Choose other features",
            "--features",
        )
    indices, values = read_classes(short, 0, max_classes=MAX_VALUES)
    heading = HEADING_WITH_POSITIVE.fullmatch(name)
    if heading and len(found) == 1 and category(heading[2]) not in found:  # no row has the value 1
        indices, values = np.minimum(indices, 0), (*found.values(), heading[2])
    codes = {category(t): int(code) for t, code in zip(texts, indices, strict=True) if code >= 0}
    return _Feature(values, codes, indices.astype(np.int8)[places])


def _without_unseen_value(feature: _Feature) -> _Feature:
    """Beside many-valued features, a constant one is not taken to have a second value."""
    if len(feature.codes) != 1:
        return feature
    ((key, code),) = feature.codes.items()
    return _Feature((feature.values[code],), {key: 0}, np.minimum(feature.cells, 0))
