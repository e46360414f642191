"""The prediction table, drawn so that the larger product and the decision stand out."""

import re
from typing import Any

from PySide6.QtCore import QEvent, QRectF, QSize, Qt
from PySide6.QtGui import QFontMetrics, QHelpEvent, QPainter, QResizeEvent
from PySide6.QtWidgets import (
    QAbstractItemView,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QToolTip,
)

from mlchalk.engine.core.numerals import show
from mlchalk.engine.core.tables import Row, Rows, Table
from mlchalk.engine.topics.naive_bayes.binary.prediction_table import HEADER, row_name
from mlchalk.engine.topics.naive_bayes.inputs.distribution import all_rows
from mlchalk.gui.plots.text import CENTRE, LEFT, RIGHT, laid_out, write
from mlchalk.gui.theme.style import Style
from mlchalk.gui.widgets.table import Index, TableView

_NAME, _ONE, _ZERO, _POSTERIOR, _DECISION, _SHARE, _NOTE = range(len(HEADER))
_WIDTHS = {_POSTERIOR: 84, _DECISION: 38, _SHARE: 84, _NOTE: 78}
_MAX_PRODUCT_WIDTH = 280  # past this, all the columns grow together
_CLASSES = ("negative", "positive")
_HIDDEN = "?"


class _CellDelegate(QStyledItemDelegate):
    def __init__(self, view: "PredictionTable") -> None:
        super().__init__(view)
        self.view = view

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        theme, cells, column = self.view.theme, self.view.cells(index.row()), index.column()
        box = QRectF(option.rect)
        self._background(
            painter, box, cells, index, bool(option.state & QStyle.StateFlag.State_Selected)
        )
        box.adjust(theme.px(7), 0, -theme.px(5), 0)
        if column == _NAME:
            self._write(painter, box, cells[_NAME], "ink", LEFT, bold=True)
        elif cells[_DECISION] == _HIDDEN:
            self._write(painter, box, cells[column], "muted")
        elif column in (_ONE, _ZERO):
            self._product(painter, box, cells, int(column == _ONE))
        elif column == _POSTERIOR:
            self._posterior(painter, box, cells[column])
        elif column == _DECISION:
            self._decision(painter, box, cells[column])
        else:
            is_flipped = "flipped" in cells[_NOTE]
            role = "bad" if is_flipped else "gold" if column == _NOTE else "ink"
            text = cells[_NOTE].split()[-1] if column == _NOTE and is_flipped else cells[column]
            self._write(painter, box, show(text), role, bold=is_flipped)

    def _background(
        self, painter: QPainter, box: QRectF, cells: Row, index: Index, chosen: bool
    ) -> None:
        theme = self.view.theme
        if "flipped" in cells[_NOTE]:
            painter.fillRect(box, theme.colour("bad", 0.13))
        elif chosen:
            painter.fillRect(box, theme.colour("tint"))
        edge = theme.colour("accent" if chosen else "grid")
        weight = 2 if chosen and self.view.hasFocus() else 1
        painter.fillRect(QRectF(box.left(), box.bottom() - weight, box.width(), weight), edge)
        if chosen:
            painter.fillRect(QRectF(box.left(), box.top(), box.width(), weight), edge)
        if chosen and index.column() == _NAME:
            painter.fillRect(QRectF(box.left(), box.top(), theme.px(3), box.height()), edge)

    def _write(
        self,
        painter: QPainter,
        box: QRectF,
        text: str,
        role: str,
        align: Qt.AlignmentFlag = RIGHT,
        *,
        bold: bool = False,
    ) -> None:
        painter.setPen(self.view.theme.colour(role))
        write(painter, box, align, text, self.view.fonts[bold])

    def _product(self, painter: QPainter, box: QRectF, cells: Row, y: int) -> None:
        factors, value = re.split(r" (?=[=≈])", cells[_ONE if y else _ZERO])
        wins = cells[_DECISION] == y and not re.search("tie|impossible", cells[_NOTE])
        theme, role = self.view.theme, _CLASSES[y] if wins else "ink"
        if self.view.lines > 1:
            split = box.height() - theme.px(19)
            self._factors(painter, box.adjusted(0, theme.px(2), 0, split - box.height()), factors)
            self._write(painter, box.adjusted(0, split - theme.px(2), 0, 0), value, role, bold=wins)
            return
        needs = max(laid_out(value, self.view.fonts[True]).width + 2, theme.px(58))
        self._factors(painter, box.adjusted(0, 0, -needs - theme.px(4), 0), factors)
        box.setLeft(box.right() - needs)
        self._write(painter, box, value, role, LEFT, bold=wins)

    def _factors(self, painter: QPainter, box: QRectF, text: str) -> None:
        """Draw a product's factors. If they do not fit, use smaller type and several lines."""
        if laid_out(text, self.view.fonts[False]).width < box.width():
            self._write(painter, box, text, "muted")
            return
        painter.setFont(self.view.small_font)
        painter.setPen(self.view.theme.colour("muted"))
        metrics, lines = painter.fontMetrics(), [""]
        for factor in text.replace(" × ", " ·").split():
            is_full = lines[-1] and metrics.horizontalAdvance(lines[-1] + factor) > box.width()
            if is_full and len(lines) < self.view.lines - 1:
                lines.append("")
            lines[-1] += factor
        lines[-1] = metrics.elidedText(lines[-1], Qt.TextElideMode.ElideRight, int(box.width()))
        painter.drawText(box, RIGHT, "\n".join(lines))

    def _posterior(self, painter: QPainter, box: QRectF, posterior: float | None) -> None:
        theme = self.view.theme
        if posterior is not None:
            bar = QRectF(box.left(), box.center().y() - theme.px(8), box.width(), theme.px(16))
            painter.fillRect(bar, theme.colour("warm", 0.2))
            bar.setWidth(bar.width() * posterior)
            painter.fillRect(bar, theme.colour("paper"))
            painter.fillRect(bar, theme.colour("cool", 0.35))
        self._write(painter, box, show(posterior), "ink", CENTRE)

    def _decision(self, painter: QPainter, box: QRectF, decision: int) -> None:
        theme = self.view.theme
        chip = QRectF(0, 0, theme.px(24), theme.px(18))
        chip.moveCenter(box.center())
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(theme.colour(_CLASSES[decision]))
        radius = theme.px(9 if decision else 3)
        painter.drawRoundedRect(chip, radius, radius)
        painter.restore()
        self._write(painter, chip, str(decision), "paper", CENTRE, bold=True)

    def helpEvent(self, event: QHelpEvent, view: Any, option: Any, index: Index) -> bool:
        """Show a whole product in a tooltip, since its cell may cut it short."""
        if event.type() != QEvent.Type.ToolTip or index.column() not in (_ONE, _ZERO):
            return False
        QToolTip.showText(event.globalPos(), self.view.cells(index.row())[index.column()], view)
        return True


class PredictionTable(TableView):
    def __init__(self) -> None:
        super().__init__("predictions", "Predictions", "Choose a row to see its evidence")
        self._max_rows, self.lines = 4, 1
        self.restyle(self.theme)
        self.setItemDelegate(_CellDelegate(self))
        self.setAlternatingRowColors(False)
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setStyleSheet("QTableView { selection-background-color: transparent; outline: none; }")

    def cells(self, row: int) -> Row:
        return self._model.row(row)

    def restyle(self, style: Style) -> None:
        self.fonts = [style.font(bold=bold) for bold in (False, True)]
        self.small_font = style.font(11.5)
        super().restyle(style)
        self._size_rows()

    def _size_rows(self) -> None:
        self.verticalHeader().setDefaultSectionSize(self.theme.px(max(24, 7 + 14 * self.lines)))
        self.updateGeometry()

    def show_rows(self, table: Table, max_rows: int, lines: int) -> None:
        """Show the table, with room for `max_rows` rows that each have `lines` of text."""
        before = len(self.table.rows), self._max_rows, self.lines
        self._max_rows, self.lines = max_rows, lines
        self.set_table(table)
        if (len(table.rows), max_rows, lines) != before:
            self._size_rows()

    def sizeHint(self) -> QSize:
        rows = (
            min(len(self.table.rows), self._max_rows) * self.verticalHeader().defaultSectionSize()
        )
        return QSize(0, self.horizontalHeader().sizeHint().height() + rows + 2 * self.frameWidth())

    def minimumSizeHint(self) -> QSize:
        return QSize(0, 50)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._size_columns(reset=True)
        self.scrollTo(self.currentIndex())

    def _size_columns(self, *, reset: bool) -> None:
        """Size the columns. The two products share the width that the others leave."""
        if not (reset and self.table.rows):
            return
        metrics, px = QFontMetrics(self.fonts[True]), self.theme.px
        name = max(map(metrics.horizontalAdvance, (HEADER[_NAME], self.cells(0)[_NAME]))) + px(16)
        widths = {_NAME: name} | {column: px(width) for column, width in _WIDTHS.items()}
        growth = max(
            1, self.viewport().width() / (sum(widths.values()) + 2 * px(_MAX_PRODUCT_WIDTH))
        )
        widths = {column: int(width * growth) for column, width in widths.items()}
        spare = max(px(160), self.viewport().width() - sum(widths.values()))
        for column, width in (widths | {_ONE: spare // 2, _ZERO: spare // 2}).items():
            self.setColumnWidth(column, width)


def blank_table(features: int) -> Table:
    """Return the table for a student to fill in, with only the names of its rows."""
    rows, hidden = all_rows(features), (_HIDDEN,) * (len(HEADER) - 2)
    return Table("", HEADER, Rows(len(rows), lambda i: (row_name(rows[i]), *hidden, "")))
