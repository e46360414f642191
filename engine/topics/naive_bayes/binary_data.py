"""A user's examples with two-valued features: loading, saving, exporting and estimating."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache
from typing import Any

import numpy as np

from mlchalk.engine.core.arrays import Array, frozen
from mlchalk.engine.core.data_kind import Columns
from mlchalk.engine.core.errors import InputError, quoted
from mlchalk.engine.core.kinds import ListOf, Text
from mlchalk.engine.core.numerals import counted
from mlchalk.engine.core.tables import Rows, Table
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.data.table.cells import category, is_missing
from mlchalk.engine.data.table.columns import Needs, choose
from mlchalk.engine.data.table.kind import TableKind
from mlchalk.engine.data.table.labels import (
    HEADING_WITH_POSITIVE,
    Classes,
    categories,
    label_heading,
    read_classes,
)
from mlchalk.engine.data.table.selection import provenance
from mlchalk.engine.data.table.sheet import Sheet

from . import algorithm
from .distribution import MAX_FEATURES, MISSING, Distribution

MAX_ROWS = 100_000
_TEXT = Text(10_000)


def dataset_of(
    cells: Array, names: Sequence[str], values: Sequence[tuple[str, ...]], origin: str
) -> Dataset:
    """Make a dataset from cells (m, n + 1) of 0, 1 or `MISSING`, with the label last.

    Each column has a name, and a pair of `values`: what the user calls its 0 and its 1.
    """
    X, y = frozen(np.where(cells == MISSING, np.nan, cells)[:, :-1]), frozen(cells[:, -1], int)
    return Dataset(X, y, (*names[:-1],), names[-1], values[-1], (*values[:-1],), origin=origin)


def cells_of(data: Dataset) -> Array:
    """Return the cells from which `dataset_of` makes this dataset."""
    return np.column_stack([np.nan_to_num(data.X, nan=MISSING), data.y > 0]).astype(np.int8)


@lru_cache(maxsize=2)  # the smoothing slider estimates from the same data at every move
def count_data(data: Dataset) -> tuple[Array, list[int]]:
    """Return `algorithm.count_values` for the data, and the size of each class."""
    is_positive = data.y > 0
    sizes = np.bincount(is_positive, minlength=2).tolist()
    return algorithm.count_values(data.X, is_positive), sizes


def estimate_table(data: Dataset, alpha: Fraction) -> Distribution:
    """Estimate the probabilities as exact fractions. The prior is not smoothed."""
    counts, sizes = count_data(data)
    if not alpha and len(unseen := np.argwhere(counts.sum(axis=0) == 0)):
        y, feature = unseen[0]
        raise InputError(
            f"{quoted(data.feature_names[feature])} is missing in every row of class "
            f"{quoted(data.classes[y])}, so its estimate is 0/0. Keep smoothing above 0."
        )
    zero, one = algorithm.estimate(counts.astype(object), np.array(alpha))
    return Distribution(Fraction(sizes[1], len(data)), tuple(one), tuple(zero))


class BinaryDataKind(TableKind[Dataset | None]):
    """Two-valued features and two classes. In JSON a row is text such as `01?1`, label last."""

    needs = Needs(range(1, MAX_FEATURES + 1), "classes")

    def parse(self, raw: Any) -> Dataset | None:
        if raw is None:
            return None
        data = raw if isinstance(raw, Dataset) else self._from_json(raw)
        if [*map(len, (*data.categories, data.classes))] != [2] * (data.d + 1):
            raise self.refuse("data whose columns do not each have two values")
        if len(data) > MAX_ROWS:
            raise InputError(f"{len(data):,} rows are too many: the limit is {MAX_ROWS:,}.")
        if 0 in (sizes := count_data(data)[1]):
            raise InputError(
                f"A class is missing: every row has {quoted(data.target_name)} = "
                f"{quoted(data.classes[1 - sizes.index(0)])}. Naive Bayes needs both classes."
            )
        return data

    def _from_json(self, raw: Any) -> Dataset:
        if not isinstance(raw, dict) or not isinstance(rows := raw.get("rows"), list) or not rows:
            raise self.refuse(raw)
        names = ListOf(_TEXT, 2, MAX_FEATURES + 1).parse(raw.get("names"))
        values = ListOf(ListOf(_TEXT, 2, 2), len(names), len(names)).parse(raw.get("values"))
        is_row = re.compile(f"[01?]{{{len(names) - 1}}}[01]").fullmatch
        if not all(isinstance(row, str) and is_row(row) for row in rows):
            raise self.refuse(raw)
        marks = np.frombuffer("".join(rows).encode(), np.uint8).reshape(len(rows), -1)
        cells = np.where(marks == ord("?"), MISSING, marks - ord("0"))
        return dataset_of(cells, names, values, _TEXT.parse(raw.get("origin", "")))

    def dump(self, value: Dataset | None) -> dict[str, Any] | None:
        if value is None:
            return None
        marks = np.array(["0", "1", "?"])[cells_of(value)].copy(order="C")
        return {
            "rows": marks.view(f"U{value.d + 1}").ravel().tolist(),
            "names": [*value.feature_names, value.target_name],
            "values": [list(pair) for pair in (*value.categories, value.classes)],
            "origin": value.origin,
        }

    def describe(self) -> str:
        return f"null, or up to {MAX_ROWS:,} rows of two-valued columns, loaded with --data"

    def text(self, value: Dataset | None) -> str:
        if value is None:
            return "none: the table is typed"
        notes = [counted(len(value), "row"), f"the positive class is “{value.classes[1]}”"]
        if value.origin:
            notes.append(value.origin)
        if missing := value.X.size - int(count_data(value)[0].sum()):
            notes.append(f"{counted(missing, 'missing cell')} skipped, feature by feature")
        return "; ".join(notes)

    def table(self, value: Dataset | None) -> Table:
        """Return the data for export. Headings name the value 1 wherever reading needs that."""
        if value is None:
            raise InputError("There is no data to export: this table was typed. Open a file first.")
        cells, pairs = cells_of(value), (*value.categories, value.classes)
        features = zip(value.feature_names, value.categories, cells.T, strict=False)
        header = [
            name if _is_plainly_ordered(pair) and 1 in column else label_heading(name, pair)
            for name, pair, column in features
        ]

        def row(index: int) -> list[str]:
            return [(*pair, "?")[cell] for cell, pair in zip(cells[index], pairs, strict=True)]

        header.append(label_heading(value.target_name, value.classes))
        return Table("Data", header, Rows(len(cells), row), given=True)

    def from_sheet(self, sheet: Sheet, columns: Columns) -> Dataset | None:
        chosen = choose(sheet, columns, self.needs)
        assert chosen.label is not None
        sheet = _with_missing_marked(sheet, chosen.features)
        read = [_read_feature(sheet, column) for column in chosen.features]
        read.append(read_classes(sheet, chosen.label, columns.positive))
        indices = np.column_stack([each.indices for each in read])
        labelled = indices[indices[:, -1] >= 0]
        if not len(labelled):
            raise InputError(f"{sheet.name} is empty, once rows with no label are left out.")
        names = [
            HEADING_WITH_POSITIVE.sub(r"\1", sheet.header[j])
            for j in (*chosen.features, chosen.label)
        ]
        values = [tuple(name.replace("−", "-") for name in each.names) for each in read]
        origin = provenance(sheet, chosen, len(indices) - len(labelled))
        cells = np.where(labelled < 0, MISSING, labelled)
        return self.parse(dataset_of(cells, names, values, origin))


def _is_plainly_ordered(pair: tuple[str, ...]) -> bool:
    zero, one = (value.casefold() for value in pair)
    return pair == ("0", "1") or (zero < one and (zero + one).isascii() and (zero + one).isalpha())


def _with_missing_marked(sheet: Sheet, features: list[int]) -> Sheet:
    """In a label a word such as NA can name a class, but in a feature it never names a value."""
    rows = [
        ["?" if j in features and is_missing(cell) else cell for j, cell in enumerate(row)]
        for row in sheet.rows
    ]
    return replace(sheet, rows=rows)


def _read_feature(sheet: Sheet, column: int) -> Classes:
    found, heading = (
        categories(sheet, column),
        HEADING_WITH_POSITIVE.fullmatch(sheet.header[column]),
    )
    if len(found) > 2:
        keys = [category(text) for text in sheet.column(column)]
        raise sheet.fault(
            keys.index(min(found, key=Counter(keys).__getitem__)),
            column,
            f"is one of {len(found):,} values in its column, and Naive Bayes here takes features "
            "with two. Correct it, or choose other columns.",
        )
    read = read_classes(sheet, column)
    if heading and len(found) == 1 and category(heading[2]) not in found:  # no row has the value 1
        return Classes(np.minimum(read.indices, 0), (*found.values(), heading[2]))
    return read
