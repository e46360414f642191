"""The base of the scene editor's pages."""

from collections.abc import Callable

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QCheckBox, QLineEdit, QPlainTextEdit, QWidget

from mlchalk.engine.output.session import Scene
from mlchalk.gui.widgets.buttons import Item, column, set_names

from .slide import Slide

TICKED = {True: Qt.CheckState.Checked, False: Qt.CheckState.Unchecked}
NAME = Qt.ItemDataRole.UserRole


class EditPage(QWidget):
    edited = Signal(object)  # a dictionary of changes to the scene's fields

    def __init__(self) -> None:
        super().__init__()
        self.scene = Scene(None, "")

    def fill(self, *items: Item) -> None:
        layout = column(*items)
        layout.setContentsMargins(0, 10, 0, 0)
        self.setLayout(layout)

    def edit(self, **changes: object) -> None:
        self.edited.emit(changes)

    def show_scene(self, scene: Scene) -> None:
        self.scene = scene

    def show_slide(self, slide: Slide) -> None:
        """Show what is known only once the scene has been drawn, such as its layers."""


def tick_box(name: str, text: str, tip: str, clicked: Callable[[bool], object]) -> QCheckBox:
    box = QCheckBox(text)
    set_names(box, name, text, tip)
    box.clicked.connect(lambda: clicked(box.isChecked()))
    return box


def text_box(name: str, title: str, tip: str, typed: Callable[[str], object]) -> QPlainTextEdit:
    box = QPlainTextEdit(placeholderText=tip, tabChangesFocus=True)
    set_names(box, name, title, "")
    box.setMinimumHeight(40)
    box.textChanged.connect(lambda: typed(box.toPlainText()))
    return box


def show_text(field: QLineEdit | QPlainTextEdit, text: str) -> None:
    """Set the text without a signal, and leave the cursor alone if the text is already there."""
    with QSignalBlocker(field):
        if isinstance(field, QPlainTextEdit):
            if field.toPlainText() != text:
                field.setPlainText(text)
        elif field.text() != text:
            field.setText(text)
            field.setCursorPosition(0)
