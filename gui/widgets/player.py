"""The bar that steps, plays and scrubs through a recorded process."""

from PySide6.QtCore import QElapsedTimer, Qt, QTimer, Signal
from PySide6.QtGui import QFontMetrics, QHideEvent
from PySide6.QtWidgets import QWidget

from mlchalk.engine.core.results import Timeline
from mlchalk.gui.theme.style import Style

from .buttons import ToolButton, label, row, set_names
from .slider import Slider


class Player(QWidget):
    """Playback buttons and a slider for a `Timeline`. It emits `stepped` to ask for a step."""

    stepped = Signal(object)  # a step, or None to stay at the end even if the length changes

    def __init__(self) -> None:
        super().__init__()
        self._timeline, self._step, self._step_at_play = Timeline(0), 0, 0
        self._style = Style()
        self._clock = QElapsedTimer()
        self._timer = QTimer(self, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)
        self._play_button = ToolButton(
            "play", "Play", "Play or pause the process", "play", "accent"
        )
        self._play_button.clicked.connect(self.toggle)
        buttons = []
        for name, text, by in (
            ("first", "To the start", -(10**9)),
            ("back", "Back one step", -1),
            ("next", "Forward one step", 1),
            ("last", "To the end", 10**9),
        ):
            buttons.append(ToolButton(name, text, text, name))
            buttons[-1].clicked.connect(lambda _=False, by=by: self.step_by(by))
        self._slider = Slider()
        set_names(self._slider, "step", "Step", "Drag through the process")
        self._slider.moved.connect(lambda step: self.step_by(step - self._step))
        self._noun_label, self._count_label = label(), label(role="muted")
        self._count_label.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.setLayout(
            row(
                *buttons[:2],
                self._play_button,
                *buttons[2:],
                self._noun_label,
                (self._slider, 1),
                self._count_label,
                gap=3,
            )
        )

    def restyle(self, style: Style) -> None:
        self._style = style
        self._fix_count_width()
        self._noun_label.setIndent(style.px(8))

    def _fix_count_width(self) -> None:
        """Give the step count a fixed width, so that playing does not lay the page out again."""
        longest = int("8" * max(len(str(self._timeline.last)), 3))
        width = QFontMetrics(self._style.font()).horizontalAdvance(f" {longest:,} of {longest:,} ")
        self._count_label.setFixedSize(width, self._style.px(24))

    @property
    def playing(self) -> bool:
        return self._timer.isActive()

    def show_step(self, timeline: Timeline, step: int) -> None:
        before, self._timeline, self._step = self._timeline, timeline, step
        if len(str(before.last)) != len(str(timeline.last)):
            self._fix_count_width()
        self._slider.setRange(0, timeline.last)
        self._slider.setValue(step)
        self._noun_label.setText(timeline.noun)
        self._count_label.setText(f"{step:,} of {timeline.last:,}")

    def step_by(self, steps: int) -> None:
        """Pause, and move forward by `steps`, or back if it is negative."""
        self.pause()
        self._go_to(self._step + steps)

    def _go_to(self, step: int) -> None:
        self._step = min(max(step, 0), self._timeline.last)
        self.stepped.emit(None if self._step == self._timeline.last else self._step)

    def toggle(self) -> None:
        """Play or pause. Playing from the end starts again at step 0."""
        if self.playing or self.isHidden():
            self.pause()
            return
        if self._step >= self._timeline.last:
            self._go_to(0)
        # Steps follow the clock, so the pace holds however long a frame takes.
        self._step_at_play = self._step
        self._clock.start()
        self._timer.start(max(16, round(1000 / self._timeline.steps_per_second)))
        self._play_button.set_icon_name("pause")

    def pause(self) -> None:
        if self.playing:
            self._timer.stop()
            self._play_button.set_icon_name("play")

    def _tick(self) -> None:
        """Move to the step that is due by the clock."""
        due = self._step_at_play + round(
            self._clock.elapsed() / 1000 * self._timeline.steps_per_second
        )
        if due >= self._timeline.last:
            self.pause()
        if due != self._step:
            self._go_to(due)

    def hideEvent(self, event: QHideEvent) -> None:
        self.pause()
