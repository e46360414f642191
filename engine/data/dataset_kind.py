"""The kind of a setting that holds a dataset: how it is loaded, saved and exported."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any, Literal

import numpy as np

from mlchalk.engine.core.arrays import Array, frozen
from mlchalk.engine.core.data_kind import Columns
from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.kinds import SEED, Integer, ListOf, Number, Text
from mlchalk.engine.core.numerals import counted, lowered
from mlchalk.engine.core.tables import Rows, Table

from . import generators, packing
from .dataset import SIGNS, Dataset, HoldOut
from .table.columns import Needs
from .table.kind import TableKind
from .table.labels import label_heading
from .table.selection import select_dataset
from .table.sheet import Sheet

MAX_POINTS, MAX_FEATURES, MAX_CLASSES = 20_000, 2000, 20
Mode = Literal["classes", "plain", "values"]
Shape = Callable[[int, float, int], Dataset]  # makes points from a count, a noise level and a seed
_NAME = Text(10_000)
_LABEL_KINDS: dict[Mode, Literal["classes", "number"] | None] = {
    "classes": "classes",
    "values": "number",
    "plain": None,
}


class DatasetKind(TableKind[Dataset]):
    """Examples with `classes`, with a response (`values`), or with neither (`plain`).

    By default they fit in the plane: two features, or one and a response. With `any_features` there
    can be from 1 to `MAX_FEATURES`, and with `categories` a feature can be a word.

    In JSON an example is a row. Its last entry is the response, or ±1 for two classes, or the class
    index for more. A category is its index among the feature's values, or null if it is missing.
    Many rows are packed, as `packing` describes.
    """

    def __init__(
        self,
        mode: Mode,
        max_points: int = MAX_POINTS,
        shapes: Mapping[str, Shape] | None = None,
        max_classes: int = 2,
        *,
        any_features: bool = False,
        categories: bool = False,
    ) -> None:
        self.mode, self.max_points, self.any_features = mode, max_points, any_features
        self.shapes = shapes or (generators.CURVES if mode == "values" else generators.SHAPES)
        usual = 1 if mode == "values" else 2
        counts = range(1, MAX_FEATURES + 1) if any_features else range(usual, usual + 1)
        self.needs = Needs(counts, _LABEL_KINDS[mode], max_classes, max_points, categories)

    def parse(self, raw: Any) -> Dataset:
        data = raw if isinstance(raw, Dataset) else self._from_json(raw)
        count = len(data) + (len(data.hold_out.rows) if data.hold_out else 0)
        if count > self.max_points:
            raise InputError(f"{count:,} points are too many: the limit is {self.max_points:,}.")
        if any(data.categories) and not self.needs.takes_categories:
            raise InputError("This topic takes only numbers as features, and not categories.")
        if self.mode == "plain" and data.classes:
            data = replace(data, target=None, classes=(), test=None, hold_out=None)
        has_right_target = {
            "classes": 2 <= data.k <= self.needs.max_classes,
            "plain": data.target is None,
            "values": data.has_response,
        }[self.mode]
        if data.d not in self.needs.feature_counts or not has_right_target:
            raise self.refuse(
                f"{counted(data.d, 'feature')} and {counted(data.k, 'class', 'classes')}"
            )
        return data

    def _from_json(self, raw: Any) -> Dataset:
        saved = raw if isinstance(raw, dict) else {"rows": raw}
        rows = self._parsed_rows(saved)
        d = rows.shape[1] - (self.mode != "plain")
        target, classes = None, tuple[str, ...]()
        usual_names = [f"x{lowered(j + 1)}" for j in range(d)]
        if self.mode == "classes":
            classes = ListOf(_NAME, 2, self.needs.max_classes).parse(saved.get("classes", SIGNS))
            labels = (-1, 1) if len(classes) == 2 else range(len(classes))
            if not np.isin(rows[:, d], labels).all():
                raise self.refuse(raw)
            target = frozen(np.searchsorted(labels, rows[:, d]), int)
        elif self.mode == "values":
            target, usual_names = frozen(rows[:, d]), [*(usual_names if d > 1 else ["x"]), "y"]
        count = len(usual_names)
        names = ListOf(_NAME, count, count).parse(saved.get("names", usual_names))
        data = Dataset(
            frozen(rows[:, :d]),
            target,
            names[:d],
            names[d] if self.mode == "values" else "y",
            classes,
            self._parsed_categories(saved, rows[:, :d]),
            origin=_NAME.parse(saved.get("origin", "")),
        )
        data = self._with_saved_test(data, saved)
        if not saved.get("scaling"):
            return data
        means, deviations = ListOf(ListOf(Number(), count, count), 2, 2).parse(saved["scaling"])
        if min(deviations) < 1e-100:
            raise self.refuse(raw)
        return data.with_scaling((means[:d], deviations[:d]))

    def _parsed_rows(self, saved: dict[str, Any]) -> Array:
        try:
            if isinstance(saved["rows"], dict):
                rows = packing.unpacked(saved["rows"], self.max_points, MAX_FEATURES + 1)
            else:
                rows = np.array(saved["rows"], dtype=float)
            if rows.shape == (0,):  # only the names say how many features there are
                drawn = len(saved["names"]) if "names" in saved else 2
                rows = rows.reshape(0, drawn + (self.mode == "classes"))
        except (KeyError, TypeError, ValueError, OverflowError) as error:
            if isinstance(saved.get("rows"), dict):
                raise InputError("its packed rows are damaged.") from error
            raise self.refuse(saved.get("rows", saved)) from error
        if (
            rows.ndim != 2
            or rows.shape[1] - (self.mode != "plain") not in self.needs.feature_counts
        ):
            raise self.refuse(saved["rows"] if rows.size < 1000 else f"rows of shape {rows.shape}")
        return rows

    def _parsed_categories(self, saved: dict[str, Any], X: Array) -> tuple[tuple[str, ...], ...]:
        if not saved.get("categories"):
            return ()
        d = X.shape[1]
        categories = ListOf(ListOf(_NAME, 0, self.max_points), d, d).parse(saved["categories"])
        for values, column in zip(categories, X.T, strict=True):
            if values and not (np.isin(column, range(len(values))) | np.isnan(column)).all():
                raise InputError("A category must be given by its index in the feature's values.")
        return categories

    def _with_saved_test(self, data: Dataset, saved: dict[str, Any]) -> Dataset:
        if saved.get("test"):
            test = self.parse({**saved, "rows": saved["test"], "test": None, "hold_out": None})
            if test.d != data.d:
                raise InputError("The test rows must be as long as the training rows.")
            data = replace(data, test=test)
        if not (split := saved.get("hold_out")):
            return data
        if not isinstance(split, dict):
            raise self.refuse(split)
        count = len(data.test or ())
        rows = ListOf(Integer(0, self.max_points), count, count).parse(split.get("rows", ()))
        if list(rows) != sorted(set(rows)):
            raise self.refuse(split)
        share, seed = Number(0, 0.9).parse(split.get("share")), SEED.parse(split.get("seed"))
        return replace(data, hold_out=HoldOut(share, seed, rows))

    def dump(self, value: Dataset) -> dict[str, Any]:
        saved: dict[str, Any] = {
            "rows": self._rows(value),
            "names": value.with_scaling(None).axes,
            "origin": value.origin,
            "classes": value.classes or SIGNS,
            "scaling": None,
        }
        if value.scaling:
            means, deviations = value.scaling
            if value.has_response:  # which is never scaled
                means, deviations = (*means, 0.0), (*deviations, 1.0)
            saved["scaling"] = [means, deviations]
        if value.categories:
            saved["categories"] = value.categories
        if value.test is not None:
            saved["test"] = self._rows(value.test)
        if value.hold_out:
            saved["hold_out"] = value.hold_out._asdict()
        return saved

    def _rows(self, data: Dataset) -> list[list[Any]] | dict[str, Any]:
        features: Array = data.features
        if features.size >= packing.MIN_NUMBERS:
            return packing.packed(features, None if data.target is None else data.y)
        if data.categories:
            features = np.where(np.isnan(features), np.array(None), features)
        rows: list[list[Any]] = features.tolist()
        if data.target is None:
            return rows
        labels = data.y.astype(int) if data.classes else data.y
        return [[*row, label] for row, label in zip(rows, labels.tolist(), strict=True)]

    def describe(self) -> str:
        features = "x₁, x₂, …" if self.any_features else "x" if self.mode == "values" else "x₁, x₂"
        label = {"classes": ", ±1", "plain": "", "values": ", y"}[self.mode]
        return f"a list of up to {self.max_points:,} rows [{features}{label}]"

    def text(self, value: Dataset) -> str:
        notes = [counted(len(value), "point")]
        if value.d + value.has_response != 2:
            notes[0] += f" with {counted(value.d, 'feature')}"
        if value.k > 2:
            notes[0] += f" in {value.k} classes"
        if value.test is not None:
            notes.append(f"{len(value.test):,} more for testing")
        if value.k == 2 and (value.origin or value.classes != SIGNS):
            notes.append(f"the positive class is “{value.classes[1]}”")
        if value.origin:
            notes.append(value.origin)
        if value.scaling:
            notes.append("standardised")
        return "; ".join(notes)

    def table(self, value: Dataset) -> Table:
        """Every example that is not from a separate test set, with categories and classes named."""
        names = tuple(name.replace("−", "-") for name in value.classes)
        data = replace(value.without_test().with_scaling(None), classes=names)
        header = [*data.axes, *([label_heading("class", names)] if names else [])]
        return Table("Data", header, Rows(len(data), data.cells), digits=12, given=True)

    def is_same_source(self, first: Dataset, second: Dataset) -> bool:
        has_same_shape = first.features.shape == second.features.shape
        return has_same_shape and first.with_scaling(None) == second.with_scaling(None)

    def from_sheet(self, sheet: Sheet, columns: Columns) -> Dataset:
        return self.parse(select_dataset(sheet, columns, self.needs))
