"""Step, back, play and scrub through a recorded process."""

from PySide6.QtCore import QElapsedTimer, Qt, QTimer, Signal
from PySide6.QtGui import QFontMetrics, QHideEvent
from PySide6.QtWidgets import QWidget

from mlchalk.engine.core.results import Timeline
from mlchalk.gui.theme.style import Style

from .buttons import ToolButton, label, named, row
from .slider import Slider


class Player(QWidget):
    stepped = Signal(object)  # a step, or None for the end, wherever that comes to be

    def __init__(self) -> None:
        super().__init__()
        self._timeline, self._step, self._started_at = Timeline(0), 0, 0
        self._style = Style()
        self._clock = QElapsedTimer()
        self._timer = QTimer(self, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)
        self._play = ToolButton("play", "Play", "Play or pause the process", "play", "accent")
        self._play.clicked.connect(self.toggle)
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
        named(self._slider, "step", "Step", "Drag through the process")
        self._slider.moved.connect(lambda step: self.step_by(step - self._step))
        self._noun, self._count = label(), label(role="muted")
        self._count.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.setLayout(
            row(
                *buttons[:2],
                self._play,
                *buttons[2:],
                self._noun,
                (self._slider, 1),
                self._count,
                gap=3,
            )
        )

    def restyle(self, style: Style) -> None:
        self._style = style
        self._size_count()
        self._noun.setIndent(style.px(8))

    def _size_count(self) -> None:
        """Fixed, so that counting does not lay the page out again."""
        longest = max(self._timeline.last, 100)
        width = QFontMetrics(self._style.font()).horizontalAdvance(f" {longest:,} of {longest:,} ")
        self._count.setFixedSize(width, self._style.px(24))

    @property
    def playing(self) -> bool:
        return self._timer.isActive()

    def show_step(self, timeline: Timeline, step: int) -> None:
        self._timeline, self._step = timeline, step
        self._size_count()
        self._slider.setRange(0, timeline.last)
        self._slider.setValue(step)
        self._noun.setText(timeline.noun)
        self._count.setText(f"{step:,} of {timeline.last:,}")

    def step_by(self, steps: int) -> None:
        self.pause()
        self._go(self._step + steps)

    def _go(self, step: int) -> None:
        self._step = min(max(step, 0), self._timeline.last)
        self.stepped.emit(None if self._step == self._timeline.last else self._step)

    def toggle(self) -> None:
        if self.playing or self.isHidden():
            self.pause()
            return
        if self._step >= self._timeline.last:
            self._go(0)
        # Steps follow the clock, so the pace holds however long a frame takes.
        self._started_at = self._step
        self._clock.start()
        self._timer.start(max(16, round(1000 / self._timeline.steps_per_second)))
        self._play.set_picture("pause")

    def pause(self) -> None:
        if self.playing:
            self._timer.stop()
            self._play.set_picture("play")

    def _tick(self) -> None:
        due = self._started_at + round(
            self._clock.elapsed() / 1000 * self._timeline.steps_per_second
        )
        if due >= self._timeline.last:
            self.pause()
        if due != self._step:
            self._go(due)

    def hideEvent(self, event: QHideEvent) -> None:
        self.pause()
