"""Spam filtering: the most telling words, and one message with the evidence of each word."""

import numpy as np

from mlchalk.engine.core.topic import Focus
from mlchalk.engine.data.corpus.bag_of_words import Corpus
from mlchalk.engine.data.corpus.kind import CorpusKind
from mlchalk.engine.topics.naive_bayes.products import clipped
from mlchalk.engine.topics.naive_bayes.result import Result
from mlchalk.engine.topics.naive_bayes.state import MAX_MESSAGE_LENGTH, State
from mlchalk.gui.tabs.view import View
from mlchalk.gui.widgets.banner import Banner
from mlchalk.gui.widgets.buttons import ToolButton, column, row, widget_of
from mlchalk.gui.widgets.message_box import MessageBox

from .bar_plot import BarPlot
from .picture import Picture

_TELLING, _MAX_TERMS = 8, 7  # words drawn for each class, and for the message
_MAX_SOURCE_LENGTH = 200  # characters, which fill two lines
_DARKEST = 10.0  # the log ratio at which a word with a factor of 0 is shaded


class TextPicture(Picture):
    def __init__(self, view: View[State, Result]) -> None:
        super().__init__(view)
        self._mistakes = np.arange(0)
        self._weights: dict[str, float] = {}
        self._is_lowered = False
        self.source = Banner("emails-source", 12.5, 32, boxed=False)
        self.opener = ToolButton(
            "open-emails",
            "Open…",
            "Open a zip or folder with spam and ham folders in it, or a table of label and text",
        )
        self.opener.clicked.connect(view.open_wanted)
        self.box = MessageBox()
        self.box.typed.connect(lambda text: view.edit(message=text))
        self.box.gesture.connect(view.gesture)
        self.origin = Banner("origin", 12.5, 22, boxed=False)
        self.words = view.add("words", BarPlot("Most telling words", "log ratio"))
        self.evidence = view.add("message", BarPlot("Evidence in the message", "log ratio"))
        buttons = []
        for name, text, tip, action in (
            ("next-mistake", "Next mistake", "The next misclassified email", self._to_mistake),
            ("own-message", "Type one", "Go back to your own message", self._to_typed),
        ):
            buttons.append(ToolButton(name, text, tip))
            buttons[-1].clicked.connect(action)
        self._next_mistake = buttons[0]
        bar = widget_of(row((self.source, 1), self.opener))
        chooser = widget_of(row((view.add_form("email"), 1), *buttons, gap=2))
        view.tools += [bar, chooser]
        message = column(chooser, self.origin, (self.box, 1), (self.evidence, 3), gap=2)
        self.setLayout(column(bar, (row((self.words, 4), (message, 5), gap=10), 1), gap=2))

    def _to_mistake(self) -> None:
        later = self._mistakes[self._mistakes > self.view.state.email]
        self.view.edit(email=int([*later[:1], self._mistakes[0]][0]))

    def _to_typed(self) -> None:
        self.view.edit(email=0)
        self.box.setFocus()
        self.box.selectAll()

    def show_state(self, state: State) -> None:
        corpus = state.corpus_in_use
        assert corpus is not None
        self.source.set_text(clipped(CorpusKind().text(corpus), _MAX_SOURCE_LENGTH))
        self.opener.setText("Open…" if corpus.has_texts else "Locate…")
        # An opened email cannot be edited, so its text never reaches a setting that is saved.
        self.box.setReadOnly(state.email > 0)
        self.box.setPlaceholderText("Its text is not here." if state.email else "Type a message.")
        if not state.email:
            self.box.show_text(state.message)
            self.origin.set_text("Your own message. Words in the dictionary are shaded.")

    def draw(self, result: Result, focus: Focus) -> None:
        emails, evidence = result.emails(), result.word_evidence
        telling = [*result.telling(1, _TELLING), *reversed(result.telling(0, _TELLING))]
        names, values = [emails.words[j] for j in telling], evidence[telling]
        self.words.show_bars(names, values, (values > 0).astype(int))
        self.words.name_sides((0, 1), emails.classes)
        self.evidence.show_terms(result.message_terms, emails.classes, _MAX_TERMS)
        self._mistakes = 1 + np.flatnonzero(result.predict_messages() != emails.target)
        shades = evidence[result.bag.columns].clip(-_DARKEST, _DARKEST).tolist()
        self._weights = dict(
            zip((emails.words[j] for j in result.bag.columns), shades, strict=True)
        )
        self._is_lowered = emails.lowered
        if result.state.email:
            self._show_email(emails, result.state.email - 1)

    def _show_email(self, emails: Corpus, index: int) -> None:
        text = emails.messages[index].text if emails.has_texts else ""
        self.box.show_text(text[:MAX_MESSAGE_LENGTH])
        part = "Training" if index < emails.train_count else "Test"
        self.origin.set_text(f"{part} email, labelled {emails.classes[emails.target[index]]}.")

    def reveal(self, revealed: bool) -> None:
        self.box.shade(self._weights if revealed else None, self._is_lowered)
        self._next_mistake.setEnabled(revealed and bool(len(self._mistakes)))
