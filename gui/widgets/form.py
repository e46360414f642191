"""Labelled controls for several settings of one state."""

from collections.abc import Iterable, Mapping

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QGridLayout, QLabel, QWidget

from mlchalk.engine.core.settings import Settings
from mlchalk.gui.theme.style import Style

from .buttons import ToolButton, label
from .controls import Control, SwitchControl, control_for


class Form(QWidget):
    """A grid of labelled controls. Each is visible only in the states where it applies."""

    edited = Signal(dict)
    gesture = Signal(bool)

    def __init__(
        self,
        state: type[Settings],
        names: Iterable[str],
        folded: Iterable[str] = (),
        *,
        across: int = 1,
        always: bool = False,
    ) -> None:
        """Make controls for `names`, `across` to a row, and for `folded` under a More button.

        always: whether a control shows even in a state where its setting has no effect.
        """
        super().__init__()
        self._always = always
        self.controls: dict[str, Control] = {}
        self._labels: dict[str, QLabel] = {}
        self._state: Settings | None = None
        self._folded, self._per_row, self._cell_count = list(folded), across, 0
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setSpacing(5)
        self.more = ToolButton(
            "more", "More", "Show or fold the other settings", "next", "muted"
        ).with_text()
        self.more.clicked.connect(self._toggle_more)
        self.unfolded = False
        for name in names:
            self._add(name, state)
        self._grid.addWidget(self.more, self._cell_count, 0, 1, 2, Qt.AlignmentFlag.AlignLeft)
        self.more.hide()
        self._cell_count += 1
        for name in self._folded:
            self._add(name, state)

    def _add(self, name: str, state: type[Settings]) -> None:
        setting = state.declared()[name]
        control = self.controls[name] = control_for(name, setting)
        control.edited.connect(self.edited)
        control.gesture.connect(self.gesture)
        row, column = divmod(self._cell_count, self._per_row)
        self._cell_count += 1
        self._grid.setColumnStretch(2 * column + 1, 1)
        if isinstance(control, SwitchControl):
            self._grid.addWidget(control, row, 2 * column, 1, 2)
            return
        text = self._labels[name] = label(setting.label)
        text.setToolTip(setting.help)
        text.setIndent(16 if column else 0)
        self._grid.addWidget(text, row, 2 * column, Qt.AlignmentFlag.AlignTop)
        self._grid.addWidget(control, row, 2 * column + 1, Qt.AlignmentFlag.AlignTop)

    def restyle(self, style: Style) -> None:
        for text in self._labels.values():
            text.setMinimumHeight(style.px(25))

    def _toggle_more(self) -> None:
        self.unfolded = not self.unfolded
        self.more.set_icon_name("down" if self.unfolded else "next")
        if self._state:
            self.show_state(self._state)

    def show_state(self, state: Settings, *, reset: bool = False) -> None:
        """Update the controls whose values changed. `reset` updates all, dropping bad text."""
        before, self._state = None if reset else self._state, state
        for name, control in self.controls.items():
            if before is None or getattr(before, name) != getattr(state, name):
                control.set_value(getattr(state, name))
            applies = self._always or control.setting.when(state)
            shown = applies and (self.unfolded or name not in self._folded)
            if before is None or shown == control.isHidden():
                control.setVisible(shown)
                self._labels.get(name, control).setVisible(shown)
        self.more.setVisible(any(self.controls[name].setting.when(state) for name in self._folded))

    def show_marks(self, marks: Mapping[str, Mapping[str, float]]) -> None:
        """Label values on the sliders, given as setting name -> text -> value."""
        for name, control in self.controls.items():
            control.set_marks(marks.get(name, {}))
