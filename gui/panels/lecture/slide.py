"""The one widget that draws a scene: for the projector, for previews and for export."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import shiboken6
from PySide6.QtCore import QEventLoop, QPoint, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QImage, QPainter, QResizeEvent
from PySide6.QtWidgets import QApplication, QBoxLayout, QSizePolicy, QWidget

from mlchalk.engine.core.settings import Settings
from mlchalk.engine.output.reveals import Reveal, reveals
from mlchalk.engine.output.session import Scene, differing
from mlchalk.engine.output.slide_text import block_inputs, line_inputs, own_line, spoken
from mlchalk.gui.panels.plot_area import PlotArea
from mlchalk.gui.theme import stylesheet
from mlchalk.gui.theme.style import Style, presenting_scale
from mlchalk.gui.widgets.buttons import column, label, restyle_children, row, widget_of

from .sides import Controls, Side
from .typeset_text import TypesetText

Size = tuple[int, int]
_TYPE_SIZE, _TYPE_SIZE_ALONE = 19, 24  # of the lines: beside a picture, and with none
_Direction = QBoxLayout.Direction


class Slide(QWidget):
    """A title and a question, over the picture and the lines, over the answer and the controls.

    It computes and typesets on workers, so it is complete only once it is not `busy`.
    """

    changed = Signal()  # something new has been drawn

    def __init__(self, style: Style, *, for_export: bool = False) -> None:
        """for_export: leave out all that asks to be dragged, clicked or pressed."""
        super().__init__()
        self.setObjectName("sheet")
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.scene, self.reveal = Scene(None, ""), Reveal(True, 0)
        self.heading = TypesetText("heading", 20, follows=False)
        self.lines, self.answer = TypesetText("lines", _TYPE_SIZE), TypesetText("answer", 20)
        self.place, self.controls = label(role="muted"), Controls(for_export)
        self.sides = Side(for_export), Side(for_export)
        self._pinned: list[str] = []  # the settings in which the two sides differ
        self._states: list[Settings] = []  # of each side, as last seen
        self._is_linking = False
        self._picture = widget_of(row(*((side, 1) for side in self.sides)))
        self._body = row(self._picture, self.lines)
        top = row((self.heading, 1), column(self.place, None))
        self._top = widget_of(top)
        self._top.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Maximum)
        self._column = column(self._top, (self._body, 1), self.answer, self.controls)
        self._column.setSizeConstraint(QBoxLayout.SizeConstraint.SetNoConstraint)
        self.setLayout(self._column)
        self._texts = (self.heading, self.lines, self.answer, *(s.caption for s in self.sides))
        for text in self._texts:
            text.changed.connect(self.changed)
            text.failed.connect(self._refuse)
            if text is not self.lines:
                text.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        for index, side in enumerate(self.sides):
            side.drawn.connect(self._show_result)
            side.gesture.connect(self._link_gesture)
            side.state_changed.connect(partial(self._link, index))
        self.set_style(style)

    @property
    def areas(self) -> list[PlotArea]:
        return [side.area for side in self.sides if side.area]

    @property
    def topic_name(self) -> str | None:
        return self.scene.snapshot.topic if self.scene.snapshot else None

    @property
    def is_drawn(self) -> bool:
        """Whether the words and a first result are there. An experiment may still be running."""
        is_solving = any(area.solver.quick.running for area in self.areas)
        return not (is_solving or any(text.busy for text in self._texts))

    @property
    def busy(self) -> bool:
        return not self.is_drawn or any(area.solver.busy for area in self.areas)

    @property
    def playing(self) -> bool:
        return any(area.playing for area in self.areas)

    @property
    def steps(self) -> range:
        """The steps that the scene's animation goes through, once the slide is drawn."""
        timelines = [area.result.timeline for area in self.areas if area.result]
        last = max((timeline.last for timeline in timelines if timeline), default=None)
        if last is None or not self.scene.play:
            return range(0)
        return range(min(self._first_step, last), last + 1)

    @property
    def _first_step(self) -> int:
        return (self.scene.snapshot.view_state.step or 0) if self.scene.snapshot else 0

    def set_style(self, style: Style) -> None:
        self.theme = style
        restyle_children(self, style)
        for area in self.areas:
            area.view.set_style(style)
        self._column.setContentsMargins(*map(style.px, (20, 10, 20, 10)))
        self._arrange()

    def set_ratio(self, ratio: float) -> None:
        """Typeset with this many image pixels to one of the slide's, as print needs."""
        for text in self._texts:
            text.ratio = ratio

    def show_scene(
        self,
        scene: Scene,
        reveal: Reveal | None = None,
        place: str = "",
        *,
        lent: PlotArea | None = None,
        as_it_is: bool = False,
    ) -> None:
        """Show `scene` at `reveal`, or else as it opens. `place` is such as "3 / 20".

        lent: a tab's plot area to draw in, which the scene borrows unless it is shown `as_it_is`.
        """
        self.scene, self._states = scene, []
        self.place.setText(place)
        snapshots = scene.snapshots
        self._pinned = scene.differences
        own = [name for name in scene.controls if name in self._pinned]
        for index, side in enumerate(self.sides):
            side.setVisible(index < len(snapshots))
            if index >= len(snapshots):
                side.release()
                continue
            side.take(scene, None if as_it_is else snapshots[index], None if index else lent)
            caption = scene.captions[index] if scene.beside and scene.captions[index:] else ""
            side.set_differences(caption, self._pinned, own)
        self._states = [area.store.state for area in self.areas]
        shared = [name for name in scene.controls if name not in own]
        self.controls.fill(self.sides[0].area, shared, self.theme, 3)
        for text in (self.heading, self.lines, self.answer):
            text.clear()
        self._arrange()
        self._show_heading()
        self.reveal = reveals(scene)[0]
        self.show_reveal(reveal or self.reveal)

    def show_reveal(self, reveal: Reveal, *, animate: bool = False) -> None:
        """Go to one of the scene's `reveals`. Its animation is played, or else skipped."""
        was_played, self.reveal = self.reveal.played, reveal
        for area in self.areas:
            if area.concealed == reveal.result:
                area.conceal(not reveal.result)
        if reveal.played and not was_played and animate:
            for area in self.areas:
                area.play()
        elif reveal.played != was_played:
            self.go_to_step(None if reveal.played else self._first_step)
        self._show_lines(at_once=True)
        self._show_answer()

    def go_to_step(self, step: int | None) -> None:
        """Stop at a step of the animation, or with None at its end."""
        for area in self.areas:
            area.pause()
            area.go_to_step(step)

    def _arrange(self) -> None:
        """Put the lines beside one picture, under two, or in the whole room if there is none."""
        scene, px = self.scene, self.theme.px
        has_plots = scene.snapshot is not None and scene.plots != ()
        is_beside = has_plots and not scene.beside
        self._picture.setVisible(scene.snapshot is not None)
        self.lines.setVisible(bool(scene.lines) or not has_plots)
        self.answer.setVisible(bool(scene.answer))
        self.lines.type_size = _TYPE_SIZE if has_plots else _TYPE_SIZE_ALONE
        self.lines.drop = 0.4 if has_plots or self._is_title_page else 0.2
        under = _Direction.TopToBottom if has_plots else _Direction.BottomToTop
        self._body.setDirection(_Direction.LeftToRight if is_beside else under)
        indent = px(0 if has_plots else 36)
        self._body.setContentsMargins(indent, 0, indent, 0)
        self._body.setSpacing(px(18 if is_beside else 4))
        if layout := self._picture.layout():
            layout.setSpacing(px(18))
        self._picture.setSizePolicy(
            QSizePolicy.Policy.Ignored,
            QSizePolicy.Policy.Ignored if has_plots else QSizePolicy.Policy.Fixed,
        )
        share = round(100 * min(0.46, px(24 * _TYPE_SIZE) / max(self.width(), 1)))
        stretches = (100 - share, share) if is_beside else (1, 0) if has_plots else (0, 1)
        for index, stretch in enumerate(stretches):
            self._body.setStretch(index, stretch)
        is_under = has_plots and not is_beside
        self.lines.setMaximumHeight(round(0.3 * self.height()) if is_under else 2**24 - 1)
        self.lines.setSizePolicy(
            QSizePolicy.Policy.Ignored,
            QSizePolicy.Policy.Fixed if is_under else QSizePolicy.Policy.Ignored,
        )

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def _inputs(self, lines: list[dict[str, Any]], **more: object) -> dict[str, Any]:
        # Typst drops its cache when the lesson changes, so every part of a slide names the same.
        return {"lines": lines, "lesson": self.topic_name, **more}

    @property
    def _is_title_page(self) -> bool:
        return not (self.scene.snapshot or self.scene.lines or self.scene.answer)

    def _heading_lines(self, size: float) -> list[dict[str, Any]]:
        title = own_line(self.scene.title, size=size, weight="bold")
        question = own_line(self.scene.question, colour="accent")
        return [line for line in (title, question) if line["text"]]

    def _show_heading(self) -> None:
        scene = self.scene
        self.heading.setAccessibleName(spoken(f"{scene.title}\n{scene.question}".strip()))
        if not self._is_title_page:
            inputs = self._inputs(self._heading_lines(1.3), spacing=0.7)
            self.heading.set_inputs(lambda: inputs)

    def _show_lines(self, *, at_once: bool) -> None:
        scene, reveal, area = self.scene, self.reveal, self.sides[0].area
        if self._is_title_page:
            page = self._inputs(self._heading_lines(1.8), centred=True, spacing=1.4)
            self.lines.set_inputs(lambda: page)
            return
        inputs = self._inputs(line_inputs(scene.lines, reveal.lines), shows_numbers=reveal.result)
        seen = (spoken(line.text) for line in scene.lines[: reveal.lines] if line.text)
        self.lines.setAccessibleName("\n".join(seen))
        if area is None or not any(line.block for line in scene.lines):
            self.lines.set_inputs(lambda: inputs)
        elif area.result or area.solver.problem:
            topic, result, focus = area.topic, area.result, area.focus

            def with_numbers() -> dict[str, Any]:
                values = topic.working(result, focus) if result else None
                return inputs | block_inputs(topic.name, values)

            self.lines.set_inputs(with_numbers, at_once=at_once)

    def _show_answer(self) -> None:
        is_seen = self.reveal.answer and not self.playing
        line = own_line(self.scene.answer, seen=is_seen, colour="good")
        inputs = self._inputs([line])
        self.answer.setAccessibleName(spoken(self.scene.answer) if is_seen else "")
        self.answer.set_inputs(lambda: inputs)

    def _show_result(self) -> None:
        if not self._states:  # the scene is still being set up
            return
        self.controls.show_state(self.areas[0])
        if any(line.block for line in self.scene.lines):
            self._show_lines(at_once=False)
        if self.reveal.answer and self.scene.answer and not self.answer.accessibleName():
            self._show_answer()
        self.changed.emit()

    def _link(self, index: int, is_new_picture: bool) -> None:
        """Repeat a change on the other side, unless it is to a setting in which they differ."""
        if not self._states:
            return
        area = self.areas[index]
        before, self._states[index] = self._states[index], area.store.state
        self.controls.show_state(self.areas[0], is_new_picture)
        if self._is_linking or len(self.areas) < 2:
            return
        names = [name for name in differing(before, area.store.state) if name not in self._pinned]
        other, self._is_linking = self.areas[1 - index], True
        try:
            if is_new_picture:
                other.store.reset()
            elif names:
                other.edit({name: getattr(area.store.state, name) for name in names})
        finally:
            self._is_linking = False

    def _link_gesture(self, active: bool) -> None:
        for area in self.areas:
            if area.store.in_gesture != active:
                area.set_gesture(active)

    def _refuse(self, message: str) -> None:
        if self.areas:
            self.areas[0].refuse(message)

    def wait(self) -> None:
        """Run the event loop, without the user's input, until the slide is complete."""
        alarm, flags = QTimer(interval=20), QEventLoop.ProcessEventsFlag
        alarm.start()
        calm_turns = 0
        while calm_turns < 5:  # a change of size climbs one layout for each turn of the loop
            waits = flags.WaitForMoreEvents if self.busy else flags.AllEvents
            QApplication.processEvents(flags.ExcludeUserInputEvents | waits)
            calm_turns = 0 if self.busy else calm_turns + 1
        alarm.stop()

    def paint(self, painter: QPainter) -> None:
        """Draw the slide at the painter's origin, in the slide's own pixels."""
        for area in self.areas:
            for plot in area.view.shown_plots().values():
                plot.flush()
        self.render(painter, QPoint())

    def image(self, scale: float = 1.0) -> QImage:
        image = QImage(self.size() * scale, QImage.Format.Format_RGB32)
        image.setDevicePixelRatio(scale)
        with QPainter(image) as painter:
            self.paint(painter)
        image.setDevicePixelRatio(1)
        return image

    def release(self) -> None:
        """Let go of the plot areas, and show nothing."""
        self.show_scene(Scene(None, ""))

    def shut(self) -> None:
        self._states = []
        for text in self._texts:
            text.shut()
        for side in self.sides:
            side.shut()


def hidden_slide(
    size: Size, *, dark: bool = False, for_export: bool = True, ratio: float = 1.0
) -> Slide:
    """A slide that is laid out as on a screen of `size`, but is on none. The caller shuts it."""
    style = Style(dark, presenting_scale(*size), strong=True)
    slide = Slide(style, for_export=for_export)
    slide.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
    slide.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)
    stylesheet.apply(slide, style)
    slide.set_ratio(ratio)
    slide.setFixedSize(QSize(*size))
    slide.show()
    return slide


@contextmanager
def export_slide(size: Size = (1280, 720), ratio: float = 1.0) -> Iterator[Slide]:
    """A hidden slide on white, with no handles, controls or prompts."""
    slide = hidden_slide(size, ratio=ratio)
    try:
        yield slide
    finally:
        slide.shut()
        shiboken6.delete(slide)
