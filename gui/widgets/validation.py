"""The line of training, test and cross-validation errors under a picture, and its dialog."""

from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from mlchalk.engine.data.settings import SplitSettings
from mlchalk.engine.numerics.validation import Classifier, Supervised
from mlchalk.gui.plots.confusion import ConfusionPlot
from mlchalk.gui.theme.style import Style

from .banner import Banner
from .buttons import ToolButton, button, label, row
from .dialog import Dialog
from .form import Form


class ValidationBar(QWidget):
    edited = Signal(dict)
    gesture = Signal(bool)
    test_file_wanted = Signal()
    roc_wanted = Signal()

    def __init__(self, state: SplitSettings) -> None:
        super().__init__()
        self.state, self._style = state, Style()
        self.result: Supervised[Any] | None = None  # None while answers are concealed
        self.dialog: _TestDialog | None = None
        self.errors = Banner("errors", 13, 22, boxed=False)
        tip = "Score the model on examples that it was not trained on"
        self._button = ToolButton("test-error", "Test error…", tip)
        self._button.clicked.connect(self._open_dialog)
        tip = "Take the test scores, or else the training scores, to the tab of ROC curves"
        self._roc_button = ToolButton("roc-curve", "ROC…", tip)
        self._roc_button.clicked.connect(self.roc_wanted)
        self._roc_button.hide()
        self.setLayout(row((self.errors, 1), self._roc_button, self._button))

    def restyle(self, style: Style) -> None:
        self._style = style
        self._button.setVisible(not style.strong)
        self._roc_button.setVisible(isinstance(self.result, Classifier) and not style.strong)

    @property
    def has_news(self) -> bool:
        """Whether there is more to show than the training error."""
        return self.state.has_test_set or self.state.folds > 1

    def show_result(self, state: SplitSettings, result: Supervised[Any] | None) -> None:
        self.state, self.result = state, result
        self.errors.set_text(result.error_summary() if result else "")
        self._roc_button.setVisible(isinstance(result, Classifier) and not self._style.strong)
        if self.dialog and self.dialog.isVisible():
            self.dialog.refresh()

    def _open_dialog(self) -> None:
        self.dialog = self.dialog or _TestDialog(self)
        self.dialog.open_styled(self._style, 440, 500, once=False)
        self.dialog.refresh()


class _TestDialog(Dialog):
    def __init__(self, bar: ValidationBar) -> None:
        super().__init__(bar, "Test error")
        self._bar = bar
        self._form = Form(type(bar.state), ("hold_out", "folds", "split_seed"), always=True)
        self._form.edited.connect(bar.edited)
        self._form.gesture.connect(bar.gesture)
        self._summary, self._confusion = label(wrap=True), ConfusionPlot()
        tip = "Open a file of test examples, with the same columns as the training set"
        self._open = button("open-test", "Open a test file…", tip, bar.test_file_wanted.emit)
        tip = "Put held-out examples back, or drop those of a test file"
        self._remove = button("remove-test", "Remove the test set", tip, self._remove_test)
        self.fill(
            self._form, self._summary, (self._confusion, 1), buttons=(self._open, self._remove)
        )

    def _remove_test(self) -> None:
        state = self._bar.state
        if state.corpus_in_use is None:
            self._bar.edited.emit({state.DATA: state.dataset.without_test()})
        else:
            self._bar.edited.emit({"hold_out": 0})

    def refresh(self) -> None:
        state, result = self._bar.state, self._bar.result
        self._form.show_state(state)
        if state.corpus_in_use is None:
            data = state.dataset
            can_hold_out = data.test is None or data.hold_out is not None
            can_remove, has_classes = data.test is not None, bool(data.classes)
        else:  # its own test set is a part of it, for which a hold-out stands in
            can_hold_out, can_remove, has_classes = True, state.hold_out > 0, True
        self._form.controls["hold_out"].setEnabled(can_hold_out)
        self._open.setEnabled(state.corpus_in_use is None)
        self._remove.setEnabled(can_remove)
        self._summary.setText(self._bar.errors.text.replace("   ", "\n"))
        self._confusion.setVisible(has_classes)
        scores = result.scores_so_far() if result else {}
        self._confusion.reveal(bool(scores))
        if scores and has_classes:
            name = "Test" if "Test" in scores else list(scores)[-1]
            self._confusion.set_title(f"{name} confusion matrix")
            self._confusion.show_counts(scores[name].confusion, scores[name].classes)
