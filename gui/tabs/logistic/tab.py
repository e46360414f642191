"""Logistic regression: where the emails come from, and one of several pictures of the descent."""

import html
import textwrap

from PySide6.QtWidgets import QLayout

from mlchalk.engine.core.topic import Focus
from mlchalk.engine.data.corpus.kind import CorpusKind
from mlchalk.engine.topics.logistic.result import Result
from mlchalk.engine.topics.logistic.state import State
from mlchalk.gui.tabs.view import View
from mlchalk.gui.widgets.banner import Banner
from mlchalk.gui.widgets.buttons import button, column, row, widget_of

from .curves import Curves
from .inspector import Inspector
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
        bar = widget_of(row((self.source, 1), self.restore, self.opener))
        self.tools.append(bar)
        self._shown = ""
        self.pictures = {kind: kind(self) for kind in dict.fromkeys(_PICTURES.values())}
        return column(bar, *((picture, 1) for picture in self.pictures.values()), gap=2)

    @property
    def picture(self) -> Picture:
        return self.pictures[_PICTURES[self.state.show]]

    def _drop_emails(self) -> None:
        if self.state.emails is self.state.corpus:
            self.replaced.emit(State().corpus)
        else:
            self.edit(typed_emails="")

    def show_state(self, state: State) -> None:
        self._show_source(state)
        if state.show != self._shown:
            self._shown = state.show
            # Hiding comes first, since two pictures at once would make the window grow.
            for picture in self.pictures.values():
                picture.hide()
            for plot in self.plots.values():
                plot.setVisible(self.picture.shows(plot))
            self.picture.show()
        self.picture.show_state(state)

    def _show_source(self, state: State) -> None:
        emails = state.emails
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

    def draw(self, result: Result, focus: Focus) -> None:
        self.picture.draw(result, result.step_at(focus.step))

    def reveal(self, revealed: bool) -> None:
        self.picture.reveal(revealed)
