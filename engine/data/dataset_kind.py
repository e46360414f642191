"""The kind of a setting that holds points in the plane: how they are loaded, saved and exported."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any, Literal

import numpy as np

from mlchalk.engine.core.arrays import frozen
from mlchalk.engine.core.data_kind import Columns
from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.kinds import PAIR, ListOf, Text
from mlchalk.engine.core.numerals import counted
from mlchalk.engine.core.tables import Table

from . import generators
from .dataset import SIGNS, Dataset
from .table.columns import Needs
from .table.kind import TableKind
from .table.labels import label_heading
from .table.selection import select_dataset
from .table.sheet import Sheet

MAX_POINTS = 20_000
Mode = Literal["classes", "plain", "values"]
Shape = Callable[[int, float, int], Dataset]  # makes points from a count, a noise level and a seed
_NAME = Text(10_000)


class DatasetKind(TableKind[Dataset]):
    """Two features with `classes`, two `plain` features, or one feature x with its `values` y.

    In JSON an example is a row. Its last entry is ±1 for two classes, or the class index for more.
    """

    def __init__(
        self,
        mode: Mode,
        max_points: int = MAX_POINTS,
        shapes: Mapping[str, Shape] | None = None,
        max_classes: int = 2,
    ) -> None:
        self.mode, self.max_points = mode, max_points
        self.shapes = shapes or (generators.CURVES if mode == "values" else generators.SHAPES)
        self.needs = {
            "classes": Needs(range(2, 3), "classes", max_classes, max_points),
            "plain": Needs(range(2, 3), None, max_rows=max_points),
            "values": Needs(range(1, 2), "number", max_rows=max_points),
        }[mode]

    def parse(self, raw: Any) -> Dataset:
        data = raw if isinstance(raw, Dataset) else self._from_json(raw)
        if len(data) > self.max_points:
            raise InputError(
                f"{len(data):,} points are too many: the limit is {self.max_points:,}."
            )
        if self.mode == "plain" and data.classes:
            data = replace(data, target=None, classes=())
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
        width = 3 if self.mode == "classes" else 2
        try:
            rows = np.array(saved["rows"], dtype=float).reshape(len(saved["rows"]), width)
        except (KeyError, TypeError, ValueError, OverflowError) as error:
            raise self.refuse(raw) from error
        data = Dataset.of_values(*rows.T) if self.mode == "values" else Dataset.of(rows[:, :2])
        if self.mode == "classes":
            classes = ListOf(_NAME, 2, self.needs.max_classes).parse(saved.get("classes", SIGNS))
            labels = (-1, 1) if len(classes) == 2 else range(len(classes))
            if not np.isin(rows[:, 2], labels).all():
                raise self.refuse(raw)
            target = frozen(np.searchsorted(labels, rows[:, 2]), int)
            data = replace(data, target=target, classes=classes)
        names = ListOf(_NAME, 2, 2).parse(saved.get("names", data.axes))
        data = replace(
            data,
            feature_names=names[: data.d],
            target_name=names[1] if data.has_response else data.target_name,
            origin=_NAME.parse(saved.get("origin", "")),
            test=self.parse({**saved, "rows": saved["test"], "test": None})
            if saved.get("test")
            else None,
        )
        if not saved.get("scaling"):
            return data
        means, deviations = ListOf(PAIR, 2, 2).parse(saved["scaling"])
        if min(deviations) < 1e-100:
            raise self.refuse(raw)
        return data.with_scaling((means[: data.d], deviations[: data.d]))

    def dump(self, value: Dataset) -> dict[str, Any]:
        saved: dict[str, Any] = {
            "rows": self._rows(value),
            "names": value.with_scaling(None).axes,
            "origin": value.origin,
            "classes": value.classes or SIGNS,
            "scaling": None,
        }
        if value.scaling:  # a response is never scaled
            means, deviations = value.scaling
            saved["scaling"] = [(*means, 0.0)[:2], (*deviations, 1.0)[:2]]
        if value.test is not None:
            saved["test"] = self._rows(value.test)
        return saved

    def _rows(self, data: Dataset) -> list[list[float]]:
        rows: list[list[float]] = data.features.tolist()
        if data.target is None:
            return rows
        labels = data.y.astype(int) if data.classes else data.y
        return [[*row, label] for row, label in zip(rows, labels.tolist(), strict=True)]

    def describe(self) -> str:
        row = {"classes": "[x₁, x₂, ±1]", "plain": "[x₁, x₂]", "values": "[x, y]"}[self.mode]
        return f"a list of up to {self.max_points:,} rows {row}"

    def text(self, value: Dataset) -> str:
        notes = [counted(len(value), "point")]
        if value.k == 2 and (value.origin or value.classes != SIGNS):
            notes.append(f"the positive class is “{value.classes[1]}”")
        if value.origin:
            notes.append(value.origin)
        if value.scaling:
            notes.append("standardised")
        return "; ".join(notes)

    def table(self, value: Dataset) -> Table:
        header, rows = list(value.with_scaling(None).axes), self._rows(value)
        if value.classes and value.target is not None:
            names = [name.replace("−", "-") for name in value.classes]
            header.append(label_heading("class", names))
            named = zip(rows, value.target, strict=True)
            rows = [[*row[:-1], names[index]] for row, index in named]
        return Table("Data", header, rows, digits=12, given=True)

    def is_same_source(self, first: Dataset, second: Dataset) -> bool:
        return first.with_scaling(None) == second.with_scaling(None)

    def from_sheet(self, sheet: Sheet, columns: Columns) -> Dataset:
        return self.parse(select_dataset(sheet, columns, self.needs))
