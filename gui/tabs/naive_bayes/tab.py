"""Naive Bayes: one picture for each of its forms."""

from PySide6.QtWidgets import QLayout

from mlchalk.engine.core.topic import Focus
from mlchalk.engine.topics.naive_bayes.result import Result
from mlchalk.engine.topics.naive_bayes.state import State, is_text
from mlchalk.gui.tabs.view import View
from mlchalk.gui.widgets.buttons import column

from .binary import BinaryPicture
from .categorical import CategoricalPicture
from .picture import Picture
from .text import TextPicture


class Tab(View[State, Result]):
    def build(self) -> QLayout:
        self.binary = BinaryPicture(self)
        self.categorical = CategoricalPicture(self)
        self.text = TextPicture(self)
        self._pictures = self.binary, self.categorical, self.text
        return column(*((picture, 1) for picture in self._pictures), gap=0)

    @property
    def picture(self) -> Picture:
        shown: Picture = getattr(self, self.state.form)
        return shown

    def has_errors(self, state: State) -> bool:
        return state.data is not None or is_text(state)

    def show_state(self, state: State) -> None:
        # Hiding comes first, since two pictures at once would make the window grow.
        for picture in self._pictures:
            if picture is not self.picture:
                picture.hide()
        self.picture.show()
        self.picture.show_state(state)

    def draw(self, result: Result, focus: Focus) -> None:
        self.picture.draw(result, focus)

    def reveal(self, revealed: bool) -> None:
        self.picture.reveal(revealed)

    def present(
        self,
        state: State,
        result: Result | None,
        focus: Focus,
        *,
        concealed: bool = False,
        is_new_picture: bool = False,
    ) -> None:
        self.binary.is_concealed = concealed
        if is_new_picture:
            self.binary.editor.drop_refused_text()
        super().present(state, result, focus, concealed=concealed, is_new_picture=is_new_picture)
