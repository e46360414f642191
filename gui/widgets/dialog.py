"""A box that is styled like its window, and does not block the event loop."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtWidgets import QDialog, QLineEdit, QPushButton, QWidget

from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.settings import Settings
from mlchalk.gui.theme.style import Style

from .buttons import Item, button, column, label, restyle_children, row
from .form import Form

S = TypeVar("S", bound=Settings)


class Dialog(QDialog):
    def __init__(self, parent: QWidget, title: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)

    def fill(
        self, *items: Item, buttons: tuple[QPushButton, ...] = (), close: str = "Close"
    ) -> None:
        """`items` one under another, then `buttons` and one that closes the box."""
        leave = button("close", close, "Close this box", self.reject)
        self.setLayout(column(*items, row(None, *buttons, leave), gap=8, margin=14))
        # Enter commits a field; it should not also press a button.
        for each in self.findChildren(QPushButton):
            each.setAutoDefault(False)

    def open_styled(self, style: Style, width: int, height: int = 0, *, once: bool = True) -> None:
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose, once)
        restyle_children(self, style)
        if not self.isVisible():
            room = self.screen().availableSize() * 0.9
            self.resize(QSize(style.px(width), style.px(height)).boundedTo(room))
        self.show()
        self.activateWindow()


class FormDialog(Dialog, Generic[S]):
    """Controls for some settings, and one action, which may refuse by raising InputError."""

    changed = Signal()

    def __init__(self, parent: QWidget, title: str, values: S) -> None:
        super().__init__(parent, title)
        self.values = values
        self.form, self.message = (
            Form(type(values), values.declared()),
            label(role="bad", wrap=True),
        )
        self.form.edited.connect(self.edit)
        self.form.show_state(values)

    def fill_form(self, *above: Item, action: tuple[str, str, str, Callable[[], object]]) -> None:
        """`action` is a button's name, label and tooltip, and what it does."""
        act = button(*action[:3], lambda: self._attempt(action[3]), primary=True)
        self.fill(*above, self.form, self.message, buttons=(act,))

    def _attempt(self, action: Callable[[], object]) -> None:
        if any(field.property("invalid") for field in self.form.findChildren(QLineEdit)):
            return
        try:
            action()
        except InputError as error:
            self.message.setText(str(error))

    def edit(self, changes: dict[str, Any]) -> None:
        try:
            self.values = self.values.changed(changes)
        except InputError as error:
            self.message.setText(str(error))
        else:
            self.message.clear()
            self.form.show_state(self.values)
            self.changed.emit()
