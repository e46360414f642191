"""The kind of a setting that holds points."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from ..errors import InputError
from ..kinds import PAIR, ListOf, Text
from ..numerals import counted
from ..tables import Table
from . import generators
from .points import MOST_POINTS, Points
from .source import Columns, TableKind

if TYPE_CHECKING:
    from .sheet import Sheet

Mode = Literal["classes", "plain", "values"]
Shape = Callable[[int, float, int], Points]  # count, noise, seed
_NAMES = ListOf(Text(10_000), 2, 2)


class PointData(TableKind[Points]):
    """Points with `classes`, `plain` ones, or x and its `values`, made by hand or by `shapes`."""

    def __init__(
        self, mode: Mode, most: int = MOST_POINTS, shapes: Mapping[str, Shape] | None = None
    ) -> None:
        self.mode, self.most = mode, most
        self.shapes = shapes or (generators.CURVES if mode == "values" else generators.SHAPES)
        self.feature_counts = range(1, 2) if mode == "values" else range(2, 3)
        self.label_kind = {"classes": "classes", "values": "number", "plain": None}[mode]
        self.feature_columns = (0,) if mode == "values" else (0, 1)

    def parse(self, raw: Any) -> Points:
        points = raw if isinstance(raw, Points) else self._from_json(raw)
        if len(points) > self.most:
            raise InputError(f"{len(points):,} points are too many: the limit is {self.most:,}.")
        if self.mode != "classes" and (points.labels < 0).any():
            return replace(points, labels=Points.of(points.raw).labels)
        return points

    def _from_json(self, raw: Any) -> Points:
        saved = raw if isinstance(raw, dict) else {"rows": raw}
        width = 3 if self.mode == "classes" else 2
        try:
            rows = np.array(saved["rows"], dtype=float).reshape(len(saved["rows"]), width)
        except (KeyError, TypeError, ValueError, OverflowError) as error:
            raise self.refuse(raw) from error
        if not np.isin(rows[:, 2:], (-1, 1)).all():
            raise self.refuse(raw)
        points = Points.of(rows[:, :2], rows[:, 2] if width == 3 else None)
        names = ("x", "y") if self.mode == "values" else points.names
        scaling = saved.get("scaling") and ListOf(PAIR, 2, 2).parse(saved["scaling"])
        if scaling and min(scaling[1]) < 1e-100:
            raise self.refuse(raw)
        details: dict[str, Any] = {
            "names": _NAMES.parse(saved.get("names", names)),
            "classes": _NAMES.parse(saved.get("classes", points.classes)),
            "scaling": scaling or None,
            "origin": Text(10_000).parse(saved.get("origin", "")),
        }
        return replace(points, **details)

    def dump(self, value: Points) -> dict[str, Any]:
        rows = value.raw.tolist()
        if self.mode == "classes":
            rows = [[*row, int(label)] for row, label in zip(rows, value.labels, strict=True)]
        details = ("names", "classes", "scaling", "origin")
        return {"rows": rows} | {name: getattr(value, name) for name in details}

    def describe(self) -> str:
        row = {"classes": "[x₁, x₂, ±1]", "plain": "[x₁, x₂]", "values": "[x, y]"}[self.mode]
        return f"a list of up to {self.most:,} rows {row}"

    def text(self, value: Points) -> str:
        notes = [counted(len(value), "point"), value.origin, value.scaling and "standardised"]
        return "; ".join(str(note) for note in notes if note)

    def table(self, value: Points) -> Table:
        header, rows = list(value.names), value.raw.tolist()
        if self.mode == "classes":
            header.append("class")
            names = [value.classes[int(label > 0)].replace("−", "-") for label in value.labels]
            rows = [[*row, name] for row, name in zip(rows, names, strict=True)]
        return Table("Data", header, rows, digits=12, given=True)

    def from_sheet(self, sheet: "Sheet", columns: Columns) -> Points:
        from .selection import select_points

        return self.parse(select_points(sheet, columns, self))
