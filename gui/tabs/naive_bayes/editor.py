"""The probability table: a slider and an exact field in every cell."""

from dataclasses import replace
from fractions import Fraction
from typing import Any

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QFontMetrics
from PySide6.QtWidgets import QScrollArea, QSizePolicy, QWidget

from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.kinds import Ranged
from mlchalk.engine.topics.naive_bayes.binary.narration import feature_name, symbol
from mlchalk.engine.topics.naive_bayes.inputs.distribution import MAX_FEATURES
from mlchalk.engine.topics.naive_bayes.inputs.probabilities import PROBABILITY, Probabilities
from mlchalk.engine.topics.naive_bayes.state import COPIES, State
from mlchalk.gui.theme.style import Style
from mlchalk.gui.widgets.buttons import ToolButton, column, label, restyle_children, row, widget_of
from mlchalk.gui.widgets.controls import SliderControl
from mlchalk.gui.widgets.later import call_later

_KINDS: dict[str, Ranged[Any]] = {
    "prior": PROBABILITY,
    "given_one": PROBABILITY,
    "given_zero": PROBABILITY,
    "copies": COPIES,
}
_COLUMNS = ("given_one", "given_zero", "copies")
_STRETCHES = (0, 4, 4, 3)
_ROW_HEIGHT = 28


class Cell(SliderControl):
    def __init__(self, name: str, title: str) -> None:
        kind = _KINDS[name]
        setting = replace(State.declared()[name], kind=kind, label=title)
        super().__init__(name, setting, kind, (kind.low, kind.high))
        self.shown: object = None

    def restyle(self, style: Style) -> None:
        self.field.setFixedWidth(style.px(36 if self.name == "copies" else 72))
        self.slider.setMinimumWidth(style.px(40))

    def show_value(self, value: object) -> None:
        """Show a value only if it has changed, so that refused text stays to be corrected."""
        if value != self.shown:
            self.shown = value
            self.set_value(value)


class _ScrollingRows(QScrollArea):
    """A scroll area that takes its preferred height, or less if there is no room."""

    def __init__(self, content: QWidget) -> None:
        super().__init__(widgetResizable=True)
        self.setWidget(content)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Maximum)
        self._wanted = QSize()

    def set_preferred_height(self, height: int) -> None:
        if height != self._wanted.height():
            self._wanted = QSize(0, height)
            self.updateGeometry()

    def show_row(self, index: int, height: int) -> None:
        """Scroll to a row, after the layout has taken in any rows that were added."""
        call_later(
            0, self, lambda: self.ensureVisible(0, index * height + height // 2, 0, height // 2)
        )

    def sizeHint(self) -> QSize:
        return self._wanted

    def minimumSizeHint(self) -> QSize:
        return QSize(0, _ROW_HEIGHT)


class Editor(QWidget):
    edited = Signal(dict)
    gesture = Signal(bool)
    open_wanted = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._state, self._theme, self._max_rows = State(), Style(), 2
        self._laid_out: object = None
        self._followed: object = None
        self.names: list[ToolButton] = []
        self.cells: list[list[Cell]] = []
        self.prior = Cell("prior", "P(Y = 1)")
        self.prior.edited.connect(self.edited)
        self.prior.gesture.connect(self.gesture)
        self._caption = label()
        self._add = ToolButton("add-feature", "Add feature", "Add a feature to the table")
        self._remove = ToolButton("remove-feature", "Remove", "Remove the highlighted feature")
        self._forget = ToolButton("forget-data", "Forget data", "Keep the table, without its rows")
        opener = ToolButton("open-data", "Open…", "Estimate the table from rows of your own")
        tip = "Go on to a table with more values or more classes"
        self._widen = ToolButton("more-values", "More values", tip)
        self._widen.clicked.connect(
            lambda: self.edited.emit({"probabilities": Probabilities.of_binary(self._state.table)})
        )
        self._add.clicked.connect(self._add_feature)
        self._remove.clicked.connect(self._remove_feature)
        self._forget.clicked.connect(lambda: self.edited.emit({"data": None}))
        opener.clicked.connect(self.open_wanted)
        self.tools = widget_of(
            row(self._add, self._remove, self._widen, self._forget, opener, gap=2)
        )
        self._headings = [label(text, "muted") for text in ("Feature", "", "", "Extra copies")]
        self._header = row(*zip(self._headings, _STRETCHES, strict=True), gap=14)
        self._rows = column(gap=0)
        self._body = _ScrollingRows(widget_of(self._rows, "sheet"))
        title = label("Probabilities", "heading")
        title.setIndent(4)
        top = row(title, self._caption, (self.prior, 1), self.tools, gap=14)
        self.setLayout(column(top, self._header, self._body, gap=2))
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)

    def restyle(self, style: Style) -> None:
        self._theme = style
        self.show_state(self._state, self._max_rows)

    def show_state(self, state: State, max_rows: int) -> None:
        """Show the state, with room for `max_rows` features before scrolling."""
        self._state, self._max_rows = state, max_rows
        while len(self.cells) < len(state.copies):
            self._add_row(len(self.cells))
        self.prior.show_value(state.prior)
        zeros = [1 - q for q in state.given_zero] if state.complement else state.given_zero
        values = zip(state.given_one, zeros, state.copies, strict=True)
        for i, (cells, numbers) in enumerate(zip(self.cells, values, strict=False)):
            self.names[i].setChecked(i + 1 == state.copied)
            for cell, number in zip(cells, numbers, strict=True):
                cell.show_value(number)
        layout = (len(state.copies), state.complement, state.data, max_rows, self._theme)
        if layout != self._laid_out:
            self._laid_out = layout
            self._lay_out(state)
        if self._followed != (state.copied, layout):
            self._followed = (state.copied, layout)
            self._body.show_row(state.copied - 1, self._theme.px(_ROW_HEIGHT))

    def drop_refused_text(self) -> None:
        for cell in self.findChildren(Cell):
            cell.shown = None

    def _lay_out(self, state: State) -> None:
        count, px, data = len(state.copies), self._theme.px, state.data
        metrics = QFontMetrics(self._theme.font())
        names = [feature_name(state, i) for i in range(count)]
        width = min(max(map(metrics.horizontalAdvance, ["Feature", *names])), px(190))
        for i, button in enumerate(self.names):
            if holding := button.parentWidget():
                holding.setVisible(i < count)
                holding.setFixedHeight(px(_ROW_HEIGHT))
            if i < count:
                shortened = metrics.elidedText(names[i], Qt.TextElideMode.ElideMiddle, width + 1)
                button.setText(shortened.replace("&", "&&"))
                button.setFixedWidth(width + px(20))
        positive = f"{data.target_name} = {data.classes[1]}" if data else "Y = 1"
        positive = metrics.elidedText(positive, Qt.TextElideMode.ElideMiddle, px(160))
        self._caption.setText(f"Y = 1 is {positive};  P(Y = 1)" if data else "Prior P(Y = 1)")
        self._headings[0].setFixedWidth(width + px(20))
        self._headings[0].setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._headings[1].setText("P(Xᵢ = 1 | Y = 1)")
        self._headings[2].setText(f"P(Xᵢ = {int(not state.complement)} | Y = 0)")
        for heading in self._headings[1:]:
            heading.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._add.setEnabled(count < MAX_FEATURES)
        self._remove.setEnabled(count > 1)
        self._add.setVisible(data is None)
        self._remove.setVisible(data is None)
        self._widen.setVisible(data is None)
        self._forget.setVisible(data is not None)
        self._body.set_preferred_height(px(_ROW_HEIGHT) * min(count, self._max_rows))

    def _add_row(self, feature: int) -> None:
        name = symbol(feature)
        button = ToolButton(
            f"feature-{feature + 1}", name, f"Plot the error against {name}'s copies"
        )
        button.setCheckable(True)
        button.clicked.connect(lambda: self.edited.emit({"copied": feature + 1}))
        titles = (f"{name} in class 1", f"{name} in class 0", f"Copies of {name}")
        cells = [*map(Cell, _COLUMNS, titles)]
        for cell in cells:
            cell.edited.connect(lambda change: self._cell_edited(feature, change))
            cell.gesture.connect(self.gesture)
            cell.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        line = widget_of(row(*zip((button, *cells), _STRETCHES, strict=True), gap=14))
        self._rows.addWidget(line)
        restyle_children(line, self._theme)
        before: QWidget = self.cells[-1][-1].field if self.cells else self._body
        for widget in (button, *(part for cell in cells for part in (cell.slider, cell.field))):
            QWidget.setTabOrder(before, widget)
            before = widget
        self.names.append(button)
        self.cells.append(cells)

    def _cell_edited(self, feature: int, change: dict[str, Any]) -> None:
        if feature >= len(self._state.copies):  # an undo removed it in the middle of a drag
            return
        changes: dict[str, Any] = {}
        for name, typed in change.items():
            values = list(getattr(self._state, name))
            is_complement = name == "given_zero" and self._state.complement
            values[feature] = _complement(typed) if is_complement else typed
            changes = {name: values} | ({"copied": feature + 1} if name == "copies" else {})
        self.edited.emit(changes)

    def _add_feature(self) -> None:
        new = {"given_one": Fraction(3, 5), "given_zero": Fraction(2, 5), "copies": 0}
        lists = {name: (*getattr(self._state, name), value) for name, value in new.items()}
        self.edited.emit(lists | {"copied": len(self._state.copies) + 1})

    def _remove_feature(self) -> None:
        gone = self._state.copied - 1
        lists = {name: getattr(self._state, name) for name in _COLUMNS}
        self.edited.emit({name: old[:gone] + old[gone + 1 :] for name, old in lists.items()})


def _complement(typed: object) -> object:
    """Return 1 − p. Text that is not a probability is passed on, for the store to refuse."""
    try:
        return 1 - PROBABILITY.parse(typed)
    except InputError:
        return typed
