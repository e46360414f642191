"""A prediction: the student commits to an answer and a reason, and the picture settles it."""

import random
from collections.abc import Sequence

from PySide6.QtWidgets import QButtonGroup, QRadioButton, QWidget

from mlchalk.engine.core.exercises import Prediction
from mlchalk.gui.panels.plot_area import PlotArea
from mlchalk.gui.widgets.buttons import button, column, label, row, set_names


class _Choices(QWidget):
    """The first of `texts` is the right one. They are shown shuffled."""

    def __init__(self, name: str, texts: Sequence[str]) -> None:
        super().__init__()
        self.group, rows = QButtonGroup(self), []
        for index, text in random.sample(list(enumerate(texts)), len(texts)):
            choice, words = QRadioButton(), label(text, wrap=True)
            set_names(choice, f"{name}-{index}", text, text)
            self.group.addButton(choice, index)
            words.mousePressEvent = lambda _, choice=choice: choice.click()  # type: ignore[method-assign,misc]
            rows.append(row(choice, (words, 1), gap=2))
        self.setLayout(column(*rows, gap=4))


class PredictionPanel(QWidget):
    def __init__(self, prediction: Prediction, plot_area: PlotArea) -> None:
        super().__init__()
        self._prediction, self._plot_area = prediction, plot_area
        self._options, self._reasons = (
            _Choices("option", prediction.options),
            _Choices("reason", prediction.reasons),
        )
        self.outcome = label(wrap=True)
        see = button(
            "see",
            "See what happens",
            "Judge your prediction, and show the picture",
            self._see,
            primary=True,
        )
        items = (
            label(prediction.text, wrap=True),
            self._options,
            label("Because", "heading"),
            self._reasons,
        )
        end = button(
            "end-practice", "End", "Go back to your own work on this tab", plot_area.store.give_back
        )
        self.setLayout(column(*items, row(see, None, end), self.outcome, gap=8))

    def _see(self) -> None:
        option, reason, right = (
            self._options.group.checkedId(),
            self._reasons.group.checkedId(),
            self._prediction,
        )
        if min(option, reason) < 0:
            self.outcome.setText("Choose an answer and a reason first.")
            return
        if option:
            verdict = f"No. The answer is “{right.options[0]}”."
        else:
            verdict = (
                f"The right answer, but the reason is “{right.reasons[0]}”."
                if reason
                else "Right, and for the right reason."
            )
        self.outcome.setText(f"{verdict}\n\n{right.explanation}")
        self._plot_area.conceal(False)
