"""Dialogs that are styled like their window, and do not block the event loop."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtWidgets import QDialog, QLineEdit, QPushButton, QWidget

from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.settings import Settings
from mlchalk.gui.theme import stylesheet
from mlchalk.gui.theme.style import Style

from .buttons import Item, button, column, label, restyle_children, row
from .form import Form
from .later import call_later

S = TypeVar("S", bound=Settings)


class Dialog(QDialog):
    """A non-modal dialog with a column of content above a row of buttons."""

    def __init__(self, parent: QWidget, title: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)

    def fill(
        self, *items: Item, buttons: tuple[QPushButton, ...] = (), close: str = "Close"
    ) -> None:
        """Lay out `items` in a column, then `buttons` and a button that closes the dialog."""
        close_button = button("close", close, "Close this box", self.reject)
        self.setLayout(column(*items, row(None, *buttons, close_button), gap=8, margin=14))
        # Enter commits a field; it should not also press a button.
        for each in self.findChildren(QPushButton):
            each.setAutoDefault(False)

    def open_styled(self, style: Style, width: int, height: int = 0, *, once: bool = True) -> None:
        """Show the dialog in this style. With `once`, it is deleted when it is closed."""
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose, once)
        stylesheet.apply(self, style)
        restyle_children(self, style)
        if not self.isVisible():
            max_size = self.screen().availableSize() * 0.9
            self.resize(QSize(style.px(width), style.px(height)).boundedTo(max_size))
        self.show()
        self.activateWindow()

    def done(self, result: int) -> None:
        super().done(result)
        call_later(0, self, self._free_window)

    def _free_window(self) -> None:
        """A dialog that is kept for next time would keep the picture of its window too."""
        if self.isHidden():
            self.destroy()


class FormDialog(Dialog, Generic[S]):
    """A dialog with controls for some settings, and one action that may raise InputError."""

    changed = Signal()

    def __init__(self, parent: QWidget, title: str, values: S, *, across: int = 1) -> None:
        super().__init__(parent, title)
        self.values = values
        self.form, self.message = (
            Form(type(values), values.declared(), across=across),
            label(role="bad", wrap=True),
        )
        self.form.edited.connect(self.edit)
        self.form.show_state(values)

    def set_form_content(
        self, *above: Item, action: tuple[str, str, str, Callable[[], object]]
    ) -> None:
        """Lay out the dialog. `action` is its button's name, label, tooltip and callback."""
        action_button = button(*action[:3], lambda: self._run_action(action[3]), primary=True)
        self.fill(*above, self.form, self.message, buttons=(action_button,))

    def _run_action(self, action: Callable[[], object]) -> None:
        """Run the action unless a field is invalid, and show its InputError if it raises one."""
        if any(field.property("invalid") for field in self.form.findChildren(QLineEdit)):
            return
        try:
            action()
        except InputError as error:
            self.message.setText(str(error))

    def edit(self, changes: dict[str, Any]) -> None:
        """Apply changes to `values`, or show why they are refused."""
        try:
            self.values = self.values.changed(changes)
        except InputError as error:
            self.message.setText(str(error))
        else:
            self.message.clear()
            self.form.show_state(self.values)
            self.changed.emit()
