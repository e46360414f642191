"""Logistic regression: where the data comes from, and one of several pictures of the descent."""

import html
import textwrap

from PySide6.QtWidgets import QLayout

from mlchalk.engine.core.topic import Focus
from mlchalk.engine.data.corpus.kind import CorpusKind
from mlchalk.engine.topics.logistic.result import Result
from mlchalk.engine.topics.logistic.state import State, has_numbers
from mlchalk.gui.tabs.view import View
from mlchalk.gui.widgets.banner import Banner
from mlchalk.gui.widgets.buttons import button, column, row, widget_of

from .curves import Curves
from .inspector import Inspector
from .numbers import Numbers
from .penalty import Shrinkage, TestLoss
from .picture import Picture
from .update import OneUpdate
from .words import Commonest

MAX_SOURCE_LENGTH = 200  # characters, which fill two lines
_PICTURES: dict[str, type[Picture]] = {
    "training": Curves,
    "step-sizes": Curves,
    "shrinkage": Shrinkage,
    "test-loss": TestLoss,
    "update": OneUpdate,
    "words": Commonest,
    "inspector": Inspector,
    **dict.fromkeys(("surface", "five-steps", "weights", "penalty"), Numbers),
}


class Tab(View[State, Result]):
    def build(self) -> QLayout:
        self.source = Banner("source", 12.5, 32, boxed=False)
        self.opener = button(
            "open-emails",
            "",
            "Open a zip or folder with spam and ham folders in it, or a table of label and text. "
            "You can also drop one on the window",
            self.open_wanted.emit,
        )
        self.restore = button("put-away", "", "Stop using these emails", self._drop_emails)
        self.to_points = button(
            "use-points",
            "Use points",
            "Train on points in the plane, or on a table of numbers. The emails are kept",
            lambda: self.replaced.emit(self.topic.start("numbers").points),
        )
        controls = widget_of(row((self.source, 1), self.to_points, self.restore, self.opener))
        self.tools.append(controls)
        self._emails_bar = bar = widget_of(row(controls))
        self._shown = ""
        self._source: object = None
        self.pictures = {kind: kind(self) for kind in dict.fromkeys(_PICTURES.values())}
        return column(bar, *((picture, 1) for picture in self.pictures.values()), gap=2)

    @property
    def picture(self) -> Picture:
        return self.pictures[_PICTURES[self.state.picture]]

    def _drop_emails(self) -> None:
        if self.state.source is self.state.corpus:
            self.replaced.emit(State().corpus)
        else:
            self.edit(typed_emails="")

    def show_state(self, state: State) -> None:
        self._emails_bar.setVisible(not has_numbers(state))
        if state.source is not self._source:
            self._source = state.source
            self._show_source(state)
        if state.picture != self._shown:
            self._shown = state.picture
            # Hiding comes first, since two pictures at once would make the window grow.
            for picture in self.pictures.values():
                picture.hide()
            for plot in self.plots.values():
                plot.setVisible(self.picture.shows(plot))
            self.picture.show()
        self.picture.show_state(state)

    def _show_source(self, state: State) -> None:
        emails = state.source
        line, action = CorpusKind().text(emails) + ".", "Open emails…"
        if emails.seed is not None:
            line = (
                f"These {len(emails)} emails are synthetic. For the homework's numbers, open the "
                "course's own zip or folder."
            )
            action = "Open the course's emails…"
        elif emails.is_missing:
            line, action = f"{emails.name} is not in the file or on this computer.", "Locate…"
        elif not emails.has_texts:
            line = f"{emails.name}: the word counts were saved, but not the texts. Locate them."
            action = "Locate…"
        self.source.set_text(
            textwrap.shorten(line, MAX_SOURCE_LENGTH, placeholder="… (hover for all)")
        )
        self.source.setToolTip(f"<p>{html.escape(CorpusKind().text(emails))}</p>")
        back = "Use synthetic" if emails is state.corpus else "Leave typed emails"
        for control, text in ((self.opener, action), (self.restore, back)):
            control.setText(text)
            control.setAccessibleName(text)
        self.restore.setVisible(emails.seed is None)
        self.to_points.setVisible(emails.seed is not None)

    def has_errors(self, state: State) -> bool:
        """Other pictures of emails have the line only while a hold-out or folds are chosen."""
        is_split = state.hold_out > 0 or state.folds > 1
        return has_numbers(state) or state.show == "training" or is_split

    def draw(self, result: Result, focus: Focus) -> None:
        self.picture.draw(result, result.step_at(focus.step))

    def reveal(self, revealed: bool) -> None:
        self.picture.reveal(revealed)
