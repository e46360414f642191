"""Logistic regression: where the emails come from, and one of several pictures of the descent."""

from PySide6.QtWidgets import QLayout, QSizePolicy

from engine.data.corpus_kind import CorpusData
from engine.topic import Focus
from engine.topics.logistic.model import Result
from engine.topics.logistic.state import State

from ..view import View
from ..widgets.banner import Banner
from ..widgets.buttons import button, column, holder, row
from .logistic_curves import Curves
from .logistic_inspector import Inspector
from .logistic_panel import Panel
from .logistic_penalty import Shrinkage, TestLoss
from .logistic_words import Commonest, OneUpdate

_PANELS: dict[str, type[Panel]] = {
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
        self.restore = button(
            "use-synthetic",
            "Use synthetic",
            "Go back to the built-in, made-up emails",
            lambda: self.replaced.emit(State().corpus),
        )
        bar = holder(row((self.source, 1), self.restore, self.opener))
        self.tools.append(bar)
        self.panels: dict[type[Panel], Panel] = {}
        self._stack = column()
        self._stack.setSizeConstraint(QLayout.SizeConstraint.SetNoConstraint)
        return column(bar, (self._stack, 1), gap=2)

    @property
    def panel(self) -> Panel:
        """The one on show. Each is built when it is first wanted."""
        kind = _PANELS[self.state.show]
        if kind not in self.panels:
            made = self.panels[kind] = kind(self)
            made.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
            self._stack.addWidget(made, 1)
            self.set_style(self.look)
        return self.panels[kind]

    def show_state(self, state: State) -> None:
        self._show_source(state)
        shown = self.panel
        for panel in sorted(self.panels.values(), key=lambda panel: panel is shown):
            panel.setVisible(panel is shown)
        shown.show_state(state)

    def _show_source(self, state: State) -> None:
        emails = state.emails
        line, action = CorpusData().text(emails) + ".", "Open emails…"
        if emails.seed is not None:
            line = (
                f"These {len(emails)} emails are synthetic. For the homework's numbers, open the "
                "course's own zip or folder."
            )
            action = "Open the course's emails…"
        elif not emails.has_texts:
            line = f"{emails.name}: the word counts were saved, but not the texts. Locate them."
            action = "Locate…"
        self.source.say(line)
        self.source.setToolTip(CorpusData().text(emails).replace("<", "‹"))
        self.opener.setText(action)
        self.opener.setAccessibleName(action)
        self.restore.setVisible(emails.seed is None)

    def draw(self, result: Result, focus: Focus) -> None:
        self.panel.draw(result, result.step_at(focus.step))

    def reveal(self, revealed: bool) -> None:
        self.panel.reveal(revealed)
