"""A user's examples, whose features are all categories: saving and exporting them."""

import re
import string
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.data_kind import Columns
from mlchalk.engine.core.errors import InputError, quoted
from mlchalk.engine.core.kinds import SEED, Integer, ListOf, Number, Text
from mlchalk.engine.core.numerals import counted
from mlchalk.engine.core.tables import Rows, Table
from mlchalk.engine.data.dataset import Dataset, HoldOut
from mlchalk.engine.data.dataset_kind import MAX_CLASSES, MAX_FEATURES
from mlchalk.engine.data.table.columns import MAX_VALUES, Needs
from mlchalk.engine.data.table.kind import TableKind
from mlchalk.engine.data.table.labels import label_heading
from mlchalk.engine.data.table.sheet import Sheet

from .reading import dataset_of, read_categories

MAX_ROWS = 100_000
_TEXT = Text(10_000)
_MARKS = np.frombuffer(f"{string.digits}{string.ascii_letters}?".encode(), np.uint8)


def require_every_class(data: Dataset) -> None:
    sizes = np.bincount(np.asarray(data.target), minlength=data.k)
    if not sizes.all():
        raise InputError(
            f"A class is missing: no training row has {quoted(data.target_name)} = "
            f"{quoted(data.classes[sizes.argmin()])}. Naive Bayes needs every class."
        )


class CategoriesKind(TableKind[Dataset | None]):
    """In JSON a row is text such as `02?1`, label last. Each index is one of 0-9a-zA-Z."""

    needs = Needs(range(1, MAX_FEATURES + 1), "classes", MAX_CLASSES, MAX_ROWS, True)

    def parse(self, raw: Any) -> Dataset | None:
        if raw is None:
            return None
        data = raw if isinstance(raw, Dataset) else self._from_json(raw)
        sizes = [len(values) for values in data.categories] or [0]
        if not (min(sizes) and max(sizes) <= MAX_VALUES and 2 <= data.k <= MAX_CLASSES):
            raise self.refuse("data that is not all categories")
        if (count := len(data) + len(data.hold_out.rows if data.hold_out else ())) > MAX_ROWS:
            raise InputError(f"{count:,} rows are too many: the limit is {MAX_ROWS:,}.")
        require_every_class(data)
        return data

    def _from_json(self, raw: Any) -> Dataset:
        if not isinstance(raw, dict):
            raise self.refuse(raw)
        names = ListOf(_TEXT, 2, MAX_FEATURES + 1).parse(raw.get("names"))
        values = ListOf(ListOf(_TEXT, 1, MAX_VALUES), len(names), len(names)).parse(
            raw.get("values")
        )
        origin = _TEXT.parse(raw.get("origin", ""))
        data, test = (
            dataset_of(self._cells(raw.get(key), values), names, values, origin)
            if key == "rows" or key in raw
            else None
            for key in ("rows", "test")
        )
        assert data is not None
        return replace(data, test=test, hold_out=self._hold_out(raw.get("hold_out"), test))

    def _cells(self, rows: Any, values: Sequence[tuple[str, ...]]) -> Array:
        is_row = re.compile(f"[0-9a-zA-Z?]{{{len(values) - 1}}}[0-9a-z]").fullmatch
        if not (
            isinstance(rows, list) and rows and all(isinstance(r, str) and is_row(r) for r in rows)
        ):
            raise self.refuse(rows)
        indices = np.full(128, -1, np.int8)
        indices[_MARKS[:-1]] = np.arange(len(_MARKS) - 1)
        cells = indices[np.frombuffer("".join(rows).encode(), np.uint8)].reshape(len(rows), -1)
        if (cells.max(axis=0) >= [len(each) for each in values]).any():
            raise self.refuse(rows)
        return np.asarray(cells)

    def _hold_out(self, saved: Any, test: Dataset | None) -> HoldOut | None:
        if saved is None:
            return None
        share, seed, rows = saved if isinstance(saved, list) and len(saved) == 3 else [""] * 3
        rows = ListOf(Integer(0, MAX_ROWS), len(test or ()), len(test or ())).parse(rows)
        if list(rows) != sorted(set(rows)):
            raise self.refuse(saved)
        return HoldOut(Number(0, 0.9).parse(share), SEED.parse(seed), rows)

    def dump(self, value: Dataset | None) -> dict[str, Any] | None:
        if value is None:
            return None
        saved: dict[str, Any] = {
            "rows": _rows_as_text(value),
            "names": [*value.feature_names, value.target_name],
            "values": [list(each) for each in (*value.categories, value.classes)],
            "origin": value.origin,
        }
        if value.test is not None:
            saved["test"] = _rows_as_text(value.test)
        if value.hold_out:
            saved["hold_out"] = [*value.hold_out[:2], list(value.hold_out.rows)]
        return saved

    def describe(self) -> str:
        return (
            f"null, or up to {MAX_ROWS:,} rows of {MAX_FEATURES:,} features with up to "
            f"{MAX_VALUES} values each, in up to {MAX_CLASSES} classes, loaded from a file"
        )

    def text(self, value: Dataset | None) -> str:
        if value is None:
            return "none: the table is typed"
        notes = [counted(len(value), "row")]
        if value.test is not None:
            notes.append(f"{len(value.test):,} more for testing")
        is_pair = value.k == 2
        notes.append(
            f"the positive class is “{value.classes[1]}”" if is_pair else f"{value.k} classes"
        )
        if value.origin:
            notes.append(value.origin)
        if missing := _missing_count(value):
            notes.append(f"{counted(missing, 'missing cell')} skipped, feature by feature")
        return "; ".join(notes)

    def table(self, value: Dataset | None) -> Table:
        """Return the data for export. Headings name the value 1 wherever reading needs that."""
        if value is None:
            raise InputError("There is no data to export: this table was typed. Open a file first.")
        data = value.without_test()
        has_ones = (data.X == 1).any(axis=0)
        header = [
            name
            if len(pair) != 2 or (has_one and _is_plainly_ordered(pair))
            else label_heading(name, pair)
            for name, pair, has_one in zip(
                data.feature_names, data.categories, has_ones, strict=True
            )
        ]
        header.append(label_heading(data.target_name, data.classes))
        return Table("Data", header, Rows(len(data), data.cells), given=True)

    def from_sheet(self, sheet: Sheet, columns: Columns) -> Dataset | None:
        return self.parse(read_categories(sheet, columns, self.needs))


def _rows_as_text(data: Dataset) -> list[str]:
    cells = np.column_stack([np.fmax(data.X, -1).astype(np.int8), np.asarray(data.target, np.int8)])
    return [row.tobytes().decode() for row in _MARKS[cells]]


@lru_cache(maxsize=1)  # the description is asked for at every move of a slider
def _missing_count(data: Dataset) -> int:
    return int(np.isnan(data.X).sum())


def _is_plainly_ordered(pair: tuple[str, ...]) -> bool:
    zero, one = (value.casefold() for value in pair)
    return pair == ("0", "1") or (zero < one and (zero + one).isascii() and (zero + one).isalpha())
