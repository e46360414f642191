"""Many values and classes: the probabilities, the predictions, and one example's evidence."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QModelIndex
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QInputDialog, QSizePolicy

from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.tables import Table
from mlchalk.engine.core.topic import Focus
from mlchalk.engine.topics.naive_bayes.categorical import narration
from mlchalk.engine.topics.naive_bayes.categorical.model import Model
from mlchalk.engine.topics.naive_bayes.estimates import normalised
from mlchalk.engine.topics.naive_bayes.inputs.probabilities import (
    MAX_TYPED_FEATURES,
    PROBABILITY,
    UNKNOWN,
    Probabilities,
)
from mlchalk.engine.topics.naive_bayes.result import Result
from mlchalk.engine.topics.naive_bayes.state import State
from mlchalk.gui.tabs.view import View
from mlchalk.gui.widgets.banner import Banner
from mlchalk.gui.widgets.buttons import ToolButton, column, label, row, widget_of
from mlchalk.gui.widgets.table import TableView

from .bar_plot import BarPlot
from .picture import Picture

_FEATURE, _VALUE, _FIRST_CLASS = range(3)  # the columns of the table of probabilities
_MAX_TERMS, _MAX_CLASSES = 8, 5  # drawn as bars


class _EvenTable(TableView):
    """A table whose columns share any spare width, and whose names give way if there is none."""

    def _size_columns(self, *, reset: bool) -> None:
        self.horizontalHeader().setStretchLastSection(False)
        super()._size_columns(reset=reset)
        count = len(self.table.header)
        spare = self.viewport().width() - self.horizontalHeader().length()
        if spare < 0 and count:
            least = min(self.columnWidth(0), self.theme.px(110))
            self.setColumnWidth(0, max(least, self.columnWidth(0) + spare))
        for at in range(count if spare >= count else 0):
            self.setColumnWidth(at, self.columnWidth(at) + spare // count)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._size_columns(reset=True)


class CategoricalPicture(Picture):
    def __init__(self, view: View[State, Result]) -> None:
        super().__init__(view)
        self._result: Result | None = None
        self._places: list[tuple[int, int]] = []  # each row's feature and value, after the prior's
        self._query: list[int] = []
        tip = "Click a value to put it in x, and again to make it unknown"
        self.probabilities = _EvenTable("probabilities", "Probabilities", tip)
        self.probabilities.tint = lambda index: "accent" if self._is_in_query(index) else None
        self.probabilities.clicked.connect(self._choose_value)
        self.probabilities.activated.connect(self._choose_value)
        self.probabilities.typed.connect(self._type)
        self.probabilities.horizontalHeader().sectionDoubleClicked.connect(self._ask_class_name)
        self.predictions = TableView("rows", "Predictions", "Choose a row to see its evidence")
        self.predictions.row_chosen.connect(self._choose_row)
        for table in (self.probabilities, self.predictions):
            table.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.evidence = view.add("terms", BarPlot("Evidence in x", "log ratio"))
        self.posteriors = view.add("posteriors", BarPlot("Posterior", "P(class | x)"))
        self.hint = Banner("hint", 12.5, 32, boxed=False)
        self._build_tools()
        tables = column(
            label("P(value | class)", "heading"),
            (self.probabilities, 3),
            label("Predictions", "heading"),
            (self.predictions, 2),
            gap=3,
        )
        plots = column((self.evidence, 8), (self.posteriors, 5), gap=2)
        self.setLayout(column(self.tools, (row((tables, 11), (plots, 9), gap=10), 1), gap=2))

    def _build_tools(self) -> None:
        def tool(name: str, text: str, tip: str, action: Callable[[], object]) -> ToolButton:
            made = ToolButton(name, text, tip)
            made.clicked.connect(lambda: action())
            return made

        def change(edit: Callable[[Probabilities], Probabilities]) -> Callable[[], None]:
            return lambda: self._edit_table(edit)

        self._typed_tools = [
            tool(
                "add-value",
                "Add value",
                "Add a value to the current row's feature",
                change(self._with_value),
            ),
            tool(
                "new-feature",
                "Add feature",
                "Add a feature",
                change(Probabilities.with_new_feature),
            ),
            tool(
                "add-class",
                "Add class",
                "Add a class. Double-click its heading to name it",
                change(Probabilities.with_new_class),
            ),
            tool(
                "remove-value",
                "Remove",
                "Remove the current value, or in the prior's row the current class",
                change(self._without_current),
            ),
        ]
        tip = "Keep the estimates as a typed table, without their rows"
        self._forget = tool("keep-table", "Forget data", tip, self._forget_data)
        tip = "Estimate the table from rows of your own"
        opener = tool("open-rows", "Open…", tip, self.view.open_wanted.emit)
        self.tools = widget_of(row((self.hint, 1), *self._typed_tools, self._forget, opener, gap=2))
        self.view.tools.append(self.tools)

    # Choosing the example x.

    def _is_in_query(self, index: int) -> bool:
        if not 0 < index <= len(self._places):
            return False
        j, v = self._places[index - 1]
        return self._query[j] == v

    def _set_query(self, codes: list[int]) -> None:
        pairs = zip(self.view.state.outline.values, codes, strict=True)
        self.view.edit(query=[values[v] if v >= 0 else UNKNOWN for values, v in pairs])

    def _choose_value(self, index: QModelIndex) -> None:
        is_for_typing = self.probabilities.editable and index.column() != _VALUE
        if index.row() > 0 and not is_for_typing:
            (j, v), codes = self._places[index.row() - 1], list(self._query)
            codes[j] = -1 if codes[j] == v else v
            self._set_query(codes)

    def _choose_row(self, index: int) -> None:
        if self._result and self._result.state.outline == self.view.state.outline:
            self._set_query(narration.listed_codes(self._result, index).tolist())

    # Editing a typed table.

    def _edit_table(self, edit: Callable[[Probabilities], Probabilities]) -> None:
        try:
            if self.view.state.probabilities:
                self.view.edit(probabilities=edit(self.view.state.probabilities))
        except InputError as error:
            self.view.refused.emit(str(error))

    def _type(self, index: int, at: int, text: str) -> None:
        def edited(table: Probabilities) -> Probabilities:
            y = at - _FIRST_CLASS
            if not index:
                return table.with_prior(y, PROBABILITY.parse(text)) if y >= 0 else table
            j, v = self._places[index - 1]
            if at == _FEATURE:
                return table.with_feature_name(j, text.strip())
            if at == _VALUE:
                return table.with_value_name(j, v, text.strip())
            return table.with_probability(j, v, y, PROBABILITY.parse(text))

        self._edit_table(edited)

    def _current_place(self) -> tuple[int, int]:
        """Return the feature and the value of the current row, or else of the last."""
        index = self.probabilities.currentIndex().row()
        return self._places[index - 1 if index > 0 else -1]

    def _with_value(self, table: Probabilities) -> Probabilities:
        return table.with_new_value(self._current_place()[0])

    def _without_current(self, table: Probabilities) -> Probabilities:
        current = self.probabilities.currentIndex()
        if current.row() == 0:
            y = current.column() - _FIRST_CLASS
            return table.without_class(y if y >= 0 else len(table.classes) - 1)
        return table.without_value(*self._current_place())

    def _ask_class_name(self, at: int) -> None:
        table, y = self.view.state.probabilities, at - _FIRST_CLASS
        if table and y >= 0:
            dialog = QInputDialog(self)
            dialog.setLabelText("Name of the class")
            dialog.setTextValue(table.classes[y])
            dialog.setWindowTitle("Rename a class")
            dialog.textValueSelected.connect(
                lambda name: self._edit_table(lambda now: now.with_class_name(y, name.strip()))
            )
            dialog.finished.connect(dialog.deleteLater)
            dialog.open()

    def _forget_data(self) -> None:
        if self._result:
            self.view.edit(probabilities=self._result.model.typed())

    # Showing.

    def show_state(self, state: State) -> None:
        classes, _, values = state.outline
        self._places = [(j, v) for j, each in enumerate(values) for v in range(len(each))]
        self._query, is_typed = state.query_codes, state.data is None
        self.probabilities.editable = tuple(range(_FIRST_CLASS + len(classes))) if is_typed else ()
        for tool in self._typed_tools:
            tool.setVisible(is_typed)
        self._forget.setVisible(not is_typed and len(values) <= MAX_TYPED_FEATURES)
        typed = "Double-click a cell to type. The last value makes up the total."
        estimated = "Click a value to put it in x, and again to make it unknown."
        self.hint.set_text(typed if is_typed else estimated)
        self._result = None

    def draw(self, result: Result, focus: Focus) -> None:
        self._result, classes = result, result.model.classes
        self.evidence.show_terms(result.query_terms, classes, _MAX_TERMS)
        log_q = result.scored_query.log_q[0]
        shown = np.sort(np.argsort(-log_q, kind="stable")[:_MAX_CLASSES])
        self.posteriors.show_bars([classes[y] for y in shown], normalised(log_q)[shown], shown)
        is_whole = len(shown) == len(classes)
        self.posteriors.set_note("" if is_whole else f"top {len(shown)} of {len(classes)}")
        self.evidence.set_note("best against next best" if len(classes) > 2 else "")

    def reveal(self, revealed: bool) -> None:
        """A typed table is the question, so it stays. Estimates are answers."""
        state, result = self.view.state, self._result if revealed else None
        model = result.model if result else None
        if model is None and state.probabilities:
            model = Model.of(state.probabilities)
        self.probabilities.set_table(narration.probability_table(state, model))
        self.predictions.set_table(
            narration.prediction_table(result) if result else Table("", (), ())
        )
        self._forget.setEnabled(result is not None)
