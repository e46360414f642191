"""The prediction table as a plot, since an exported picture holds plots and nothing else."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QPainter

from mlchalk.engine.core.numerals import show
from mlchalk.engine.core.tables import Table
from mlchalk.gui.plots.layer import Layer
from mlchalk.gui.plots.plot import Plot

_MAX_ROWS = 8
_ROW_HEIGHT, _GAP, _TITLE_HEIGHT = 22, 14, 34
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
Lines = Sequence[Sequence[str]]


class _Cells(Layer):
    """Draws lines of text in columns. The first line is the header."""

    largest_scale = 1.0

    def _widths(self, lines: Lines) -> list[float]:
        measure = QFontMetricsF(self.plot.theme.font(bold=True)).horizontalAdvance
        return [
            max(map(measure, column)) + self.plot.theme.px(_GAP)
            for column in zip(*lines, strict=True)
        ]

    def paint(self, painter: QPainter, *data: Any) -> None:
        (lines,), theme, area = data, self.plot.theme, self.plot.area
        if sum(self._widths(lines)) > area.width():
            lines = [[re.sub("^.* [=≈] (?=[0-9])", "", t) for t in line] for line in lines[1:]]
            lines.insert(0, [text.removeprefix("Product for ") for text in data[0][0]])
        edges = np.cumsum([0, *self._widths(lines)])
        height: float = theme.px(_ROW_HEIGHT)
        room = area.width() / edges[-1], area.height() / (height * len(lines))
        scale = min(self.largest_scale, *room)
        height = min(1.8 * height, area.height() / scale / len(lines))
        edges *= area.width() / scale / edges[-1]
        painter.translate(area.topLeft())
        painter.scale(scale, scale)
        for i, line in enumerate(lines):
            box = QRectF(0, i * height, edges[-1], height)
            if "flipped" in line[-1]:
                painter.fillRect(box, theme.colour("bad", 0.13))
            painter.fillRect(box.adjusted(0, height - 1, 0, 0), theme.colour("grid"))
            painter.setFont(theme.font(bold=not i))
            painter.setPen(theme.colour("ink"))
            for right, text in zip(edges[1:].tolist(), line, strict=True):
                box.setRight(right - _GAP / 2)
                painter.drawText(box, _RIGHT, text)


class TablePlot(Plot):
    repeats_table = True

    def __init__(self) -> None:
        super().__init__("Predictions", axes=False, zoomable=False)
        self.cells = _Cells(self, given=True)

    def show_rows(self, table: Table, chosen: int, *, fills: bool = False) -> None:
        """Show the table or, if it is long, the rows around the chosen one.

        fills: take all the room that there is, with larger type.
        """
        self.cells.largest_scale = 1.6 if fills else 1.0
        count, first = len(table.rows), chosen - chosen % _MAX_ROWS
        shown = range(first, min(first + _MAX_ROWS, count))
        self.cells.store([table.header, *([*map(show, table.rows[i])] for i in shown)])
        note = f"rows {first + 1:,} to {shown.stop:,} of {count:,}"
        self.set_note(note if count > len(shown) else "")
        height = self.theme.px(_TITLE_HEIGHT + _ROW_HEIGHT * (len(shown) + 1))
        self.setMinimumHeight(height)
        self.setMaximumHeight(2**24 - 1 if fills else height)
