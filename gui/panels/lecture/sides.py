"""The picture of a slide: one plot area, or two with different settings side by side."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import QRect, Qt, Signal
from PySide6.QtGui import QFontMetrics, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from mlchalk.engine import topics
from mlchalk.engine.core.settings import Settings
from mlchalk.engine.output.session import Scene, Snapshot
from mlchalk.engine.output.slide_text import own_line, spoken
from mlchalk.gui.panels.plot_area import PlotArea
from mlchalk.gui.session.store import Store
from mlchalk.gui.tabs.view import Selection
from mlchalk.gui.theme.style import Style
from mlchalk.gui.widgets.buttons import column, label, restyle_children
from mlchalk.gui.widgets.form import Form

from .typeset_text import TypesetText

_WRAPPED = int(Qt.AlignmentFlag.AlignVCenter) | int(Qt.TextFlag.TextWordWrap)


def settings_text(state: Settings, names: list[str]) -> str:
    """Such as "C: 10;  Kernel: linear", for those of the settings that apply."""
    described, declared = state.described(), state.declared()
    labels = dict.fromkeys(declared[name].label for name in names)
    return ";  ".join(f"{each}: {described[each]}" for each in labels if each in described)


def _difference_text(state: Settings, names: list[str]) -> str:
    """A matrix, such as the starting centres that follow k, is named only if nothing else is."""
    values = {name: getattr(state, name) for name in names}
    short = [n for n, v in values.items() if not (isinstance(v, tuple) and _has_rows(v))]
    return settings_text(state, short) or settings_text(state, names)


def _has_rows(values: tuple[object, ...]) -> bool:
    return any(isinstance(each, tuple) for each in values)


class Sentence(QWidget):
    """The live sentence. It wraps, and only grows, so that the plots do not jump in a drag."""

    def __init__(self) -> None:
        super().__init__()
        self.text, self.is_problem, self._style = "", False, Style()
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def restyle(self, style: Style) -> None:
        self._style = style
        self.shrink()

    def shrink(self) -> None:
        self.setFixedHeight(self._style.px(46))
        self._grow()

    def set_text(self, text: str, is_problem: bool) -> None:
        if (text, is_problem) != (self.text, self.is_problem):
            self.text, self.is_problem = text, is_problem
            self.setAccessibleName(text)
            self._grow()
            self.update()

    def _box(self) -> QRect:
        return self.rect().adjusted(self._style.px(12), 0, -self._style.px(6), 0)

    def _grow(self) -> None:
        metrics = QFontMetrics(self._style.font(15))
        needed = metrics.boundingRect(self._box(), _WRAPPED, self.text).height() + self._style.px(8)
        if needed > self.height():
            self.setFixedHeight(needed)

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self.shrink()

    def paintEvent(self, event: QPaintEvent) -> None:
        style, is_bad = self._style, self.is_problem
        if not self.text:
            return
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), style.colour("alarm" if is_bad else "tint"))
            edge = QRect(0, 0, style.px(3), self.height())
            painter.fillRect(edge, style.colour("bad" if is_bad else "accent"))
            painter.setFont(style.font(15))
            painter.setPen(style.colour("bad" if is_bad else "ink"))
            painter.drawText(self._box(), _WRAPPED, self.text)


class Controls(QWidget):
    """Some settings of a plot area: as controls, or for export as a line of text."""

    def __init__(self, for_export: bool) -> None:
        super().__init__()
        self.form: Form | None = None
        self._for_export, self._text = for_export, label(role="muted", wrap=True)
        self._column = column(self._text)
        self.setLayout(self._column)
        self._text.setVisible(for_export)
        self.hide()

    def fill(self, area: PlotArea | None, names: list[str], style: Style, across: int) -> None:
        if self.form:
            self.form.hide()
            self.form.deleteLater()
            self.form = None
        self.setVisible(bool(area and names))
        if area and self._for_export:
            self._text.setText(settings_text(area.store.state, names))
        elif area and names:
            self.form = Form(area.topic.state, names, across=across)
            self.form.edited.connect(area.edit)
            self.form.gesture.connect(area.set_gesture)
            self._column.addWidget(self.form)
            restyle_children(self, style)
            self.show_state(area, True)

    def show_state(self, area: PlotArea, is_new_picture: bool = False) -> None:
        if self.form:
            self.form.show_state(area.store.state, reset=is_new_picture)
            self.form.show_marks(area.marks)


class Side(QWidget):
    """A plot area under its caption, with its sentence and the controls that are its alone."""

    drawn = Signal()
    gesture = Signal(bool)
    state_changed = Signal(bool)  # whether it is a new picture

    def __init__(self, for_export: bool) -> None:
        super().__init__()
        self.area: PlotArea | None = None
        self._own: PlotArea | None = None  # kept for the next scene, which may be on the same topic
        self._for_export, self._style = for_export, Style()
        self._has_sentence, self._caption = True, ""
        self._pinned: list[str] = []
        self.caption, self.sentence = TypesetText("caption", 19), Sentence()
        self.controls, self._step = Controls(for_export), label(role="muted")
        self._step.hide()
        self._column = column(self.caption, self._step, self.controls, self.sentence)
        self.setLayout(self._column)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)

    def restyle(self, style: Style) -> None:
        self._style = style

    def take(self, scene: Scene, snapshot: Snapshot | None, lent: PlotArea | None) -> None:
        """Show `snapshot` in the plot area that is `lent`, or else in one of this side's own.

        With no snapshot, the lent area keeps what it shows.
        """
        self.set_differences("", [], [])
        area = lent or self._own_area(snapshot)
        if area is not self.area:
            self.release()
            self.area = area
            self._column.insertWidget(1, area, 1)
            area.drawn.connect(self._show_result)
            area.gesture.connect(self.gesture)
            area.said.connect(self._show_sentence)
            area.store.changed.connect(self._show_state)
        if area.view.theme != self._style:
            restyle_children(area, self._style)
            area.view.set_style(self._style)
        self._has_sentence = scene.sentence
        area.put_on_slide(Selection(scene.plots, scene.hidden_layers, scene.hidden_legend))
        # A scene that leaves plots out may have left out the one that moves.
        area.is_animated = scene.play or (scene.plots is None and not self._for_export)
        if snapshot:
            if scene.play and snapshot.view_state.step is None:
                snapshot = replace(snapshot, view_state=replace(snapshot.view_state, step=0))
            area.borrow(snapshot, concealed=scene.hold_back)
        area.show()
        self._show_sentence()
        self.sentence.shrink()

    def _own_area(self, snapshot: Snapshot | None) -> PlotArea:
        assert snapshot is not None
        if self._own is None or self._own.topic.name != snapshot.topic:
            self.shut()
            store = Store(topics.load(snapshot.topic), snapshot, self)
            self._own = PlotArea(store, for_export=self._for_export)
            store.setParent(self._own)
        return self._own

    def set_differences(self, caption: str, pinned: list[str], controls: list[str]) -> None:
        """Say how this side differs from the other: by `caption`, or else by its own settings."""
        self._caption, self._pinned = caption, pinned
        self.caption.clear()
        self.caption.setVisible(bool(caption or pinned))
        self.controls.fill(self.area, [] if self._for_export else controls, self._style, 1)
        self._show_caption()

    def _show_caption(self) -> None:
        if self.area is None or self.caption.isHidden():
            return
        text = self._caption or _difference_text(self.area.store.state, self._pinned)
        line: dict[str, Any] = own_line(text, weight="bold", colour="accent")
        if not self._caption:  # a setting's value may be a user's own words
            line["text"] = [["text", text]]
        inputs = {"lines": [line], "centred": True, "lesson": self.area.topic.name}
        self.caption.setAccessibleName(spoken(self._caption) or text)
        self.caption.set_inputs(lambda: inputs, at_once=False)

    def _show_state(self, is_new_picture: bool) -> None:
        if self.area:
            self.controls.show_state(self.area, is_new_picture)
            self.state_changed.emit(is_new_picture)

    def _show_sentence(self) -> None:
        if self.area:
            banner = self.area.banner
            is_said = banner.is_problem or not (self._for_export and self.area.concealed)
            self.sentence.set_text(banner.text if is_said else "", banner.is_problem)
            self.sentence.setVisible(self._has_sentence or banner.is_problem)

    def _show_result(self) -> None:
        if (area := self.area) is None:
            return
        self.controls.show_state(area)
        self._show_caption()
        if self._for_export:
            timeline = area.result.timeline if area.result and area.is_animated else None
            self._step.setVisible(timeline is not None)
            if timeline:
                count = f"{timeline.noun} {area.focus.step:,} of {timeline.last:,}"
                self._step.setText("" if area.concealed else count)
        self.drawn.emit()

    def release(self) -> None:
        """Let go of the plot area. One that was lent is for its owner to put back."""
        area, self.area = self.area, None
        if area:
            area.drawn.disconnect(self._show_result)
            area.gesture.disconnect(self.gesture)
            area.said.disconnect(self._show_sentence)
            area.store.changed.disconnect(self._show_state)
            self.controls.fill(None, [], self._style, 1)
            area.hide()
            self._column.removeWidget(area)

    def shut(self) -> None:
        self.release()
        self.caption.shut()
        if self._own:
            self._own.shut()
            self._own.deleteLater()
            self._own = None
