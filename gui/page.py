"""One tab: the stage, with its heading, controls and panels around it."""

from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSizePolicy, QSplitter, QTabWidget, QWidget

from engine import topics
from engine.saved import Scene, Snapshot
from engine.tables import Table
from engine.typeset import lesson_inputs

from .stage import Stage
from .store import Store
from .style import Style
from .widgets.activity import Activity
from .widgets.banner import Banner
from .widgets.buttons import ToolButton, button, column, holder, label, named, restyle_children, row
from .widgets.controls import combo_box
from .widgets.form import Form
from .widgets.lazy import LazyPanel
from .widgets.lectern import Lectern
from .widgets.numbers import NumbersPanel
from .widgets.working import WorkingPanel
from .worker import Lane


class Page(QSplitter):
    def __init__(self, start: Snapshot, style: Style) -> None:
        super().__init__(Qt.Orientation.Horizontal, handleWidth=1, childrenCollapsible=False)
        self.topic = topics.load(start.topic)
        self.store = Store(self.topic, start, self)
        self.stage = Stage(self.store)
        self._news = ""
        self.errands = Lane(self)  # loading, checking, exporting
        self.addWidget(self._build_middle())
        self.addWidget(self._build_side())
        self.setStretchFactor(0, 5)
        self.setStretchFactor(1, 1)
        self.setSizes([style.px(760), style.px(356)])
        self.store.changed.connect(self._show_state)
        self.stage.drawn.connect(self._show_result)
        self.set_style(style)
        self._show_state(True)

    def _build_middle(self) -> QWidget:
        title = label(topics.CONTENTS[self.topic.name].title)
        title.setObjectName("title")
        self.examples = combo_box()
        named(self.examples, "example", "Example", "Each example makes one point")
        self.examples.setPlaceholderText("Custom")
        for index, example in enumerate(self.topic.examples):
            self.examples.addItem(example.title, example.name)
            self.examples.setItemData(index, example.point, Qt.ItemDataRole.ToolTipRole)
        self.examples.activated.connect(lambda: self.store.choose(self.examples.currentData()))
        reset = button("reset", "Reset", "Go back to how this picture started", self.store.reset)
        self._undo = ToolButton("undo", "Undo", "Undo the last change", "undo")
        self._redo = ToolButton("redo", "Redo", "Redo the change that was undone", "redo")
        self._undo.clicked.connect(self.store.undo)
        self._redo.clicked.connect(self.store.redo)
        self.heading = holder(row(title, None, (self.examples, 9), reset, self._undo, self._redo))
        self.point = Banner("point", 12.5, 32, boxed=False)
        solver = self.stage.solver
        self.activity = Activity([self.errands, solver.quick, solver.slow], self._cancel)
        self._resume = ToolButton("resume", "Resume", "Carry on with the work that was cancelled")
        self._resume.clicked.connect(solver.solve)
        self._resume.hide()
        self.foot = holder(row((self.point, 1), self.activity, self._resume))
        self.lectern = Lectern(self.stage)
        middle = column(
            self.heading, self.lectern.heading, (self.stage, 1), self.lectern, self.foot
        )
        middle.setContentsMargins(14, 10, 12, 4)
        return holder(middle, "stage")

    def _build_side(self) -> QWidget:
        declared = self.topic.state.declared()
        main, more = (
            [name for name in declared if declared[name].place == place]
            for place in ("main", "more")
        )
        self.form = Form(self.topic.state, main, more)
        self.form.edited.connect(self.stage.edit)
        self.form.gesture.connect(self.stage.set_gesture)
        self.working, self.numbers = WorkingPanel(), NumbersPanel()
        self.working.failed.connect(self.stage.refuse)
        self.numbers.selected.connect(self.stage.select)
        self.panels = QTabWidget(usesScrollButtons=False)
        self.panels.tabBar().setAccessibleName("Panels")
        self.panels.addTab(self.working, "Working")
        self.panels.addTab(self.numbers, "Numbers")
        self.check, self.practice = LazyPanel(self._build_check), LazyPanel(self._build_practice)
        self.panels.addTab(self.check, "Check")
        self.panels.addTab(self.practice, "Practice")
        controls = column(self.form)
        controls.setContentsMargins(12, 12, 12, 2)
        self.side = holder(column(controls, (self.panels, 1), gap=0), "side")
        # Its width is the same on every tab, whatever its controls would like.
        self.side.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        return self.side

    def _build_check(self) -> QWidget:
        from .widgets.check import CheckPanel

        return CheckPanel(self.stage, self.errands)

    def _build_practice(self) -> QWidget:
        from .widgets.practice import PracticePanel

        return PracticePanel(self.stage, self.errands)

    @property
    def busy(self) -> bool:
        """Whether anything on show is still to be brought up to date."""
        return self.stage.solver.busy or self.working.busy or bool(self.errands.running)

    def announce(self, news: str) -> None:
        """Say something under the picture, until the next change."""
        self._news = news
        self.point.say(news)

    def toggle_text(self) -> None:
        self.panels.setCurrentWidget(self.working)
        self.working.toggle_text()

    def focus_next_plot(self) -> None:
        plots = list(self.stage.view.shown_plots().values())
        now = next((index for index, plot in enumerate(plots) if plot.hasFocus()), -1)
        plots[(now + 1) % len(plots)].setFocus(Qt.FocusReason.TabFocusReason)

    def focus_picture(self) -> None:
        """Without the ring that shows the keyboard is in use."""
        next(iter(self.stage.view.shown_plots().values())).setFocus()

    def present(self, scene: Scene | None, place: str = "") -> None:
        """Put the panels away and show a scene's words and controls, or with none, go back."""
        if scene:
            self.focus_picture()
        for part in (self.heading, self.foot, self.side):
            part.setVisible(scene is None)
        self.lectern.show_scene(scene, place, self.look)

    def set_style(self, style: Style) -> None:
        self.look = style
        restyle_children(self, style)
        self.stage.view.set_style(style)
        self.side.setMinimumWidth(style.px(340))
        self.examples.setMaximumWidth(style.px(340))

    def _cancel(self) -> None:
        if self.errands.running:
            self.errands.cancel()
        else:
            self.stage.solver.stop()
            self._resume.show()

    def _show_state(self, afresh: bool) -> None:
        self._news = ""
        self._undo.setEnabled(self.store.history.can_undo)
        self._redo.setEnabled(self.store.history.can_redo)
        self.form.show_state(self.store.state, afresh=afresh)
        self.examples.setCurrentIndex(self.examples.findData(self.store.now.example))

    def _caption(self) -> str:
        now, data = self.store.now, self.topic.data
        if self.store.set_aside:
            return "Your own work on this tab is kept. End, in the Practice panel, brings it back."
        if now.example is None:
            return data[1].text(getattr(now.state, data[0])) if data else ""
        example = self.topic.example(now.example)
        source = f"  ({', '.join(example.course)})" if example.course else ""
        return example.point + source

    def _show_result(self) -> None:
        topic, stage = self.topic, self.stage
        result, focus, concealed = stage.result, stage.focus, stage.concealed
        self.point.say(self._news or self._caption())
        self._resume.setVisible(stage.solver.stopped)
        self.form.show_marks(stage.marks)

        def tables() -> list[Table]:
            made = topic.all_tables(result, focus) if result else []
            return [table for table in made if table.given or not concealed]

        def lesson() -> dict[str, Any]:
            values = topic.working(result, focus) if result else None
            return lesson_inputs(topic.name, values, concealed=concealed)

        self.numbers.show_tables(tables, focus.selected)
        self.working.show_lesson(lesson)

    def shut(self) -> None:
        self.stage.shut()
        self.working.shut()
        self.errands.close()
