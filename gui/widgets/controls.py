"""The control for one setting, made from its declaration."""

import math
from bisect import bisect_left
from collections.abc import Mapping
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication, QCheckBox, QComboBox, QLineEdit, QSizePolicy, QWidget

from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.kinds import Choice, Integer, Ranged, Switch
from mlchalk.engine.core.settings import Setting
from mlchalk.gui.theme.style import Style

from .buttons import row, set_names, set_property
from .slider import Slider


class Control(QWidget):
    """The base of all controls: it shows one setting, and emits `edited` to ask for a change.

    It does not own the value, which comes back to it through `set_value`.
    """

    edited = Signal(dict)
    gesture = Signal(bool)

    def __init__(self, name: str, setting: Setting) -> None:
        super().__init__()
        self.name, self.setting = name, setting

    def hold(self, *widgets: QWidget) -> None:
        """Lay out the control's widgets in a row, each with the setting's name and help."""
        for widget in widgets:
            set_names(widget, self.name, self.setting.label, self.setting.help)
        self.setLayout(row(*widgets))
        self.setFocusProxy(widgets[-1])

    def ask(self, value: object) -> None:
        """Ask for the setting to be changed to `value`."""
        self.edited.emit({self.name: value})

    def set_value(self, value: Any) -> None:
        raise NotImplementedError

    def set_marks(self, marks: Mapping[str, float]) -> None:
        """Label some values, given as text -> value. Only a slider shows them."""


class FieldControl(Control):
    """A text field. Invalid text stays there to be corrected, and Escape discards it."""

    def __init__(self, name: str, setting: Setting, *before: QWidget) -> None:
        super().__init__(name, setting)
        self.field = QLineEdit()
        self._accepted_text = ""
        self.field.editingFinished.connect(self._commit)
        self.hold(*before, self.field)

    def _commit(self) -> None:
        typed = self.field.text()
        if typed == self._accepted_text and not self.field.property("invalid"):
            return
        try:
            self._accepted_text = self.setting.kind.text(self.setting.kind.parse(typed))
            self._show_accepted_text()
        except InputError:
            set_property(self.field, "invalid", True)
        self.ask(typed)

    def set_value(self, value: Any) -> None:
        self._accepted_text = self.setting.kind.text(value)
        self._show_accepted_text()

    def _show_accepted_text(self) -> None:
        set_property(self.field, "invalid", False)
        if self.field.text() != self._accepted_text:
            self.field.setText(self._accepted_text)
            self.field.setCursorPosition(0)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and self.field.text() != self._accepted_text:
            self._show_accepted_text()
            self.edited.emit({})
        else:
            event.ignore()


class SliderControl(FieldControl):
    """A slider beside a text field. The field also accepts values beyond the slider's ends."""

    def __init__(
        self, name: str, setting: Setting, kind: Ranged[Any], ends: tuple[float, float]
    ) -> None:
        slider = Slider()
        super().__init__(name, setting, slider)
        self.slider, self._kind, self._limits = slider, kind, ends
        self._stops = _stops(kind, *ends)
        slider.setRange(0, len(self._stops) - 1)
        slider.setSingleStep(max(1, len(self._stops) // 60))
        slider.setPageStep(max(1, len(self._stops) // 8))
        slider.moved.connect(lambda index: self.ask(self._stops[index]))
        slider.gesture.connect(self.gesture)
        if layout := self.layout():
            for widget in (slider, self.field):
                layout.setAlignment(widget, Qt.AlignmentFlag.AlignTop)

    def restyle(self, style: Style) -> None:
        self.field.setFixedWidth(style.px(66))

    def _nearest_stop(self, value: float) -> int:
        above = min(bisect_left(self._stops, value), len(self._stops) - 1)
        return min(max(above - 1, 0), above, key=lambda index: abs(self._stops[index] - value))

    def set_value(self, value: Any) -> None:
        super().set_value(value)
        self.slider.setValue(self._nearest_stop(float(value)))

    def set_marks(self, marks: Mapping[str, float]) -> None:
        self.slider.set_marks({text: self._fraction_along(at) for text, at in marks.items()})

    def _fraction_along(self, value: float) -> float:
        """Return where a value is on the slider, from 0 to 1, or −1 or 2 if it is off an end."""
        low, high = self._limits
        if not low <= value <= high:
            return -1 if value < low else 2
        return self._nearest_stop(value) / self.slider.maximum()


def _stops(kind: Ranged[Any], low: float, high: float) -> list[float]:
    """Return the round values that a slider passes through, in order."""
    if kind.log:
        count = round(min(400, 100 * math.log10(high / low)))
        values = [float(f"{low * (high / low) ** (i / count):.2g}") for i in range(count)]
    else:
        unit = 10.0 ** math.floor(math.log10((high - low) / 100))
        step = next(
            multiple * unit for multiple in (5, 2, 1) if (high - low) / (multiple * unit) >= 99.9
        )
        values = [round(i * step, 12) for i in range(math.ceil(low / step), math.ceil(high / step))]
    inside = [value for value in values if low < value < high]
    return sorted({round(v) if isinstance(kind, Integer) else v for v in (low, *inside, high)})


def commit_typing() -> None:
    """Apply the text in the focused field, as if Enter had been pressed."""
    field = QApplication.focusWidget()
    if isinstance(field, QLineEdit) and field.isModified():
        field.editingFinished.emit()


def combo_box() -> QComboBox:
    """Make a combo box that takes the width it is given, however long its entries are."""
    box = QComboBox()
    box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    box.setMinimumContentsLength(6)
    box.setMaxVisibleItems(20)
    box.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
    return box


class ChoiceControl(Control):
    """A drop-down list for a setting with named options."""

    def __init__(self, name: str, setting: Setting, kind: Choice) -> None:
        super().__init__(name, setting)
        self.box = combo_box()
        for option, text in kind.options.items():
            self.box.addItem(text, option)
        self.box.activated.connect(lambda: self.ask(self.box.currentData()))
        self.hold(self.box)

    def set_value(self, value: Any) -> None:
        self.box.setCurrentIndex(self.box.findData(value))


class SwitchControl(Control):
    """A check box for a setting that is on or off."""

    def __init__(self, name: str, setting: Setting) -> None:
        super().__init__(name, setting)
        self.box = QCheckBox(setting.label)
        self.box.clicked.connect(self.ask)
        self.hold(self.box)

    def set_value(self, value: Any) -> None:
        self.box.setChecked(value)


def control_for(name: str, setting: Setting) -> Control:
    """Make the control that suits the setting's kind."""
    match kind := setting.kind:
        case Ranged(slider=ends) if ends:
            return SliderControl(name, setting, kind, ends)
        case Choice():
            return ChoiceControl(name, setting, kind)
        case Switch():
            return SwitchControl(name, setting)
    return FieldControl(name, setting)
