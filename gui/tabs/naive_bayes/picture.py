"""The base of the picture for one form of Naive Bayes."""

from PySide6.QtWidgets import QWidget

from mlchalk.engine.core.topic import Focus
from mlchalk.engine.topics.naive_bayes.result import Result
from mlchalk.engine.topics.naive_bayes.state import State
from mlchalk.gui.tabs.view import View


class Picture(QWidget):
    """Its methods are those of `View`, and are called only while its form is in use."""

    def __init__(self, view: View[State, Result]) -> None:
        super().__init__()
        self.view = view

    def show_state(self, state: State) -> None:
        raise NotImplementedError

    def draw(self, result: Result, focus: Focus) -> None:
        raise NotImplementedError

    def reveal(self, revealed: bool) -> None:
        raise NotImplementedError
