"""The control for one setting, made from its declaration."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication, QCheckBox, QComboBox, QLineEdit, QSizePolicy, QWidget

from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.kinds import Choice, Integer, Ranged, Switch
from mlchalk.engine.core.settings import Setting
from mlchalk.gui.theme.style import Style

from .buttons import named, row, set_property
from .slider import Slider


class Control(QWidget):
    """It shows what `set_value` gives it and asks for changes; it holds no value of its own."""

    edited = Signal(dict)
    gesture = Signal(bool)

    def __init__(self, name: str, setting: Setting) -> None:
        super().__init__()
        self.name, self.setting = name, setting

    def hold(self, *widgets: QWidget) -> None:
        for widget in widgets:
            named(widget, self.name, self.setting.label, self.setting.help)
        self.setLayout(row(*widgets))
        self.setFocusProxy(widgets[-1])

    def ask(self, value: object) -> None:
        self.edited.emit({self.name: value})

    def set_value(self, value: Any) -> None:
        raise NotImplementedError

    def set_marks(self, marks: Mapping[str, float]) -> None:
        """Only a slider shows marks."""


class FieldControl(Control):
    """Typed text. What is refused stays in the field to be mended, and Escape drops it."""

    def __init__(self, name: str, setting: Setting, *before: QWidget) -> None:
        super().__init__(name, setting)
        self.field = QLineEdit()
        self._text = ""
        self.field.editingFinished.connect(self._commit)
        self.hold(*before, self.field)

    def _commit(self) -> None:
        typed = self.field.text()
        if typed == self._text and not self.field.property("invalid"):
            return
        try:
            self._text = self.setting.kind.text(self.setting.kind.parse(typed))
            self._show()
        except InputError:
            set_property(self.field, "invalid", True)
        self.ask(typed)

    def set_value(self, value: Any) -> None:
        self._text = self.setting.kind.text(value)
        self._show()

    def _show(self) -> None:
        set_property(self.field, "invalid", False)
        if self.field.text() != self._text:
            self.field.setText(self._text)
            self.field.setCursorPosition(0)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and self.field.text() != self._text:
            self._show()
            self.edited.emit({})
        else:
            event.ignore()


class SliderControl(FieldControl):
    def __init__(
        self, name: str, setting: Setting, kind: Ranged[Any], ends: tuple[float, float]
    ) -> None:
        slider = Slider()
        super().__init__(name, setting, slider)
        self.slider, self._kind, self._ends = slider, kind, ends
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

    def _index(self, value: float) -> int:
        return int(np.abs(np.subtract(self._stops, value)).argmin())

    def set_value(self, value: Any) -> None:
        super().set_value(value)
        self.slider.setValue(self._index(float(value)))

    def set_marks(self, marks: Mapping[str, float]) -> None:
        low, high = self._ends
        self.slider.set_marks(
            {
                text: -1
                if at < low
                else 2
                if at > high
                else self._index(at) / self.slider.maximum()
                for text, at in marks.items()
            }
        )


def _stops(kind: Ranged[Any], low: float, high: float) -> list[float]:
    """The round values that a slider passes through."""
    if kind.log:
        count = round(min(400, 100 * math.log10(high / low)))
        values = [float(f"{low * (high / low) ** (i / count):.2g}") for i in range(count)]
    else:
        unit = 10.0 ** math.floor(math.log10((high - low) / 100))
        step = next(first * unit for first in (5, 2, 1) if (high - low) / (first * unit) >= 99.9)
        values = [round(i * step, 12) for i in range(math.ceil(low / step), math.ceil(high / step))]
    inside = [value for value in values if low < value < high]
    return sorted({round(v) if isinstance(kind, Integer) else v for v in (low, *inside, high)})


def commit_typing() -> None:
    """What has been typed counts, though Enter has not been pressed."""
    field = QApplication.focusWidget()
    if isinstance(field, QLineEdit) and field.isModified():
        field.editingFinished.emit()


def combo_box() -> QComboBox:
    """One that takes the room it is given, however long its entries."""
    box = QComboBox()
    box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    box.setMinimumContentsLength(6)
    box.setMaxVisibleItems(20)
    box.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
    return box


class ChoiceControl(Control):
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
    def __init__(self, name: str, setting: Setting) -> None:
        super().__init__(name, setting)
        self.box = QCheckBox(setting.label)
        self.box.clicked.connect(self.ask)
        self.hold(self.box)

    def set_value(self, value: Any) -> None:
        self.box.setChecked(value)


def control_for(name: str, setting: Setting) -> Control:
    match kind := setting.kind:
        case Ranged(slider=ends) if ends:
            return SliderControl(name, setting, kind, ends)
        case Choice():
            return ChoiceControl(name, setting, kind)
        case Switch():
            return SwitchControl(name, setting)
    return FieldControl(name, setting)
