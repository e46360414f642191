"""One message: its tokens, its bag of words, each word's share of the score, and P(spam)."""

import numpy as np
from PySide6.QtWidgets import QSizePolicy, QWidget

from mlchalk.engine.core.numerals import counted, show
from mlchalk.engine.core.tables import Table
from mlchalk.engine.topics.logistic.algorithm import sigmoid
from mlchalk.engine.topics.logistic.inspection import inspected_text, own_word_counts
from mlchalk.engine.topics.logistic.narration import bag_table
from mlchalk.engine.topics.logistic.result import Result
from mlchalk.engine.topics.logistic.state import MAX_MESSAGE_LENGTH, State
from mlchalk.gui.plots.annotations import Labels
from mlchalk.gui.plots.lines import Graph, Segments
from mlchalk.gui.plots.plot import Plot
from mlchalk.gui.plots.shapes import Dots
from mlchalk.gui.widgets.banner import Banner
from mlchalk.gui.widgets.buttons import ToolButton, column, row, widget_of
from mlchalk.gui.widgets.message_box import MessageBox
from mlchalk.gui.widgets.table import TableView

from .picture import LogisticView, Picture, SignedBars, fit_rows

MAX_ROWS = 8


class Inspector(Picture):
    def __init__(self, view: LogisticView) -> None:
        super().__init__(view)
        self._mistakes = np.arange(0)
        self.box = MessageBox()
        self.box.typed.connect(lambda text: view.edit(message=text))
        self.box.gesture.connect(view.gesture)
        self.origin = Banner("origin", 12.5, 22, boxed=False)
        self.vector = Banner("vector", 12.5, 36, boxed=False)
        self.table = TableView("bag", "Bag of words", "The entries of x that are not zero")
        self.table.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.shares = view.add("shares", Plot("Shares of the score", "count × weight"))
        self.bars, self.ranked_plots = SignedBars(self.shares), [self.shares]
        plot = self.curve = view.add("probability", Plot("Probability", "score", "P(spam)"))
        Graph(plot, given=True, role="muted", width=1.8).set(sigmoid)
        self.guides = Segments(plot, role="probe", width=1.2, dash="dash")
        self.here, self.value = Dots(plot, role="probe", size=12), Labels(plot, size=14)
        text = column(
            self._chooser(), self.origin, (self.box, 5), self.vector, (self.table, 5), gap=2
        )
        self.setLayout(row((text, 1), (column((self.shares, 3), (plot, 2), gap=2), 1), gap=12))

    def _chooser(self) -> QWidget:
        buttons = []
        for name, text, tip, icon, action in (
            ("previous-email", "Previous", "The email before", "back", lambda: self._move(-1)),
            ("next-email", "Next", "The next email", "next", lambda: self._move(1)),
            ("next-mistake", "Next mistake", "The next misclassified email", "", self._to_mistake),
            ("own-message", "Type one", "Go back to your own message", "", self._to_typed),
        ):
            buttons.append(ToolButton(name, text, tip, icon))
            buttons[-1].clicked.connect(action)
        self.to_mistake = buttons[2]
        number = self.view.add_form("email")
        chooser = widget_of(row((number, 1), *buttons, gap=2))
        self.view.tools.append(chooser)
        return chooser

    def _move(self, by: int) -> None:
        state = self.view.state
        self.view.edit(email=(state.email + by) % (len(state.emails) + 1))

    def _to_mistake(self) -> None:
        later = self._mistakes[self._mistakes > self.view.state.email]
        self.view.edit(email=int([*later[:1], self._mistakes[0]][0]))

    def _to_typed(self) -> None:
        self.view.edit(email=0)
        self.box.setFocus()
        self.box.selectAll()

    def show_state(self, state: State) -> None:
        text = inspected_text(state)
        self.box.show_text((text or "")[:MAX_MESSAGE_LENGTH])
        self.box.setPlaceholderText(
            "Type a message."
            if text is not None
            else "This email's text was not saved, only its word counts. Press Locate… to read it."
        )
        self.origin.set_text(_describe_email(state, text))

    def draw(self, result: Result, step: int) -> None:
        scored, emails = result.scored(step), result.state.emails
        self._mistakes = result.mistakes(step)
        self.box.shade(
            dict(zip(scored.words, scored.weights.tolist(), strict=True)), emails.lowered
        )
        self.table.set_table(bag_table(result, step))
        self.vector.set_text(_describe_bag(result.state, int(scored.counts.sum())))

        shown = slice(MAX_ROWS - 1 if len(scored.words) > MAX_ROWS else MAX_ROWS)
        names = [
            result.short_name(j) + (f" ×{count}" if count > 1 else "")
            for j, count in zip(scored.columns[shown], scored.counts, strict=False)
        ]
        values, rest = list(scored.shares[shown]), scored.shares[shown.stop :]
        if len(rest):
            names, values = [*names, f"{len(rest):,} others"], [*values, rest.sum()]
        self.bars.set([*names, "bias b"], np.array([*values, scored.bias]))
        fit_rows(self.shares, [*values, scored.bias], len(names) + 1)
        self.shares.set_note(f"total {show(scored.score)}")

        z, p, reach = scored.score, scored.probability, max(6, 1.2 * abs(scored.score))
        self.here.set(z, p)
        self.guides.join([(z, -1), (-2 * reach, p)], (z, p))
        self.value.set(z, p, show(p), "below" if p > 0.5 else "above")
        self.curve.fit([-reach, reach], [0, 1], padding=(0, 0.1))
        self.curve.set_note(f"called {'spam' if z > 0 else 'ham'}")

    def reveal(self, revealed: bool) -> None:
        super().reveal(revealed)
        self.to_mistake.setEnabled(revealed and bool(len(self._mistakes)))
        if not revealed:
            self.box.shade(None, False)
            self.table.set_table(Table("", (), ()))
            self.vector.set_text("")


def _describe_email(state: State, text: str | None) -> str:
    emails, index = state.emails, state.email - 1
    if not state.email:
        return "Your own message. Tokens in the dictionary are shaded."
    part = "Training" if index < emails.train_count else "Test"
    name = emails.messages[index].name if emails.has_texts else ""
    clipped = " Only its start is shown." if len(text or "") > MAX_MESSAGE_LENGTH else ""
    label = "spam" if emails.is_spam[index] else "ham"
    return f"{part} email, labelled {label}{f': {name}' if name else ''}.{clipped}"


def _describe_bag(state: State, known: int) -> str:
    text = inspected_text(state)
    if text is not None and (own := own_word_counts(state.own_words, text)):
        return f"Over your own words, x = [{', '.join(map(str, own))}]. Over the model's:"
    found = (
        f"{counted(known, 'token')} in the dictionary"
        if text is None
        else f"{counted(len(state.emails.tokeniser(text)), 'token')}, {known:,} in the dictionary"
    )
    return f"{found}. x is 0 except for:"
