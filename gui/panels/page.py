"""One tab: the stage, with its heading, controls and panels around it."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QDialog, QSizePolicy, QSplitter, QTabWidget, QWidget

from mlchalk.engine import topics
from mlchalk.engine.core.tables import Table
from mlchalk.engine.output.typeset import lesson_inputs
from mlchalk.gui.session.store import Store
from mlchalk.gui.session.worker import Worker
from mlchalk.gui.theme import stylesheet
from mlchalk.gui.theme.style import Style
from mlchalk.gui.widgets.banner import Banner
from mlchalk.gui.widgets.buttons import (
    ToolButton,
    button,
    column,
    label,
    restyle_children,
    row,
    set_names,
    widget_of,
)
from mlchalk.gui.widgets.controls import combo_box
from mlchalk.gui.widgets.form import Form
from mlchalk.gui.widgets.lazy_panel import LazyPanel
from mlchalk.gui.widgets.numbers import NumbersPanel

from .activity import Activity
from .plot_area import PlotArea
from .working import WorkingPanel

if TYPE_CHECKING:
    from .check import CheckPanel, Draft
    from .run_check import RunCheck

EXPORTING = "Exporting"  # the title of a task that the window finishes before it closes
_SIDE_WIDTH, _QUESTION_WIDTH = 356, 424


class Bookmark(NamedTuple):
    """What a page holds that its store does not, so that it can be built again as it was."""

    panel: int = 0
    is_unfolded: bool = False
    shows_code: bool = False
    shows_text: bool = False
    widths: tuple[int, ...] = ()
    draft: "Draft | None" = None


class Page(QSplitter):
    question_wanted = Signal(str)  # the name of a part of a course question

    def __init__(self, store: Store, style: Style, parent: QWidget, bookmark: Bookmark) -> None:
        """It has its parent from the start, since a new one would restyle every widget in it."""
        super().__init__(
            Qt.Orientation.Horizontal, parent, handleWidth=1, childrenCollapsible=False
        )
        self.store, self.topic, self._draft = store, store.topic, bookmark.draft
        self.plot_area = PlotArea(self.store)
        self._news = ""
        self._question: QWidget | None = None
        self._cover: QWidget | None = None
        self._check_panel: CheckPanel | None = None
        self.build_practice: Callable[[], QWidget] = QWidget  # the window supplies it
        self.tasks = Worker(self)  # loading, checking, exporting
        self.addWidget(self._build_middle())
        self.addWidget(self._build_side())
        self.setStretchFactor(0, 5)
        self.setStretchFactor(1, 1)
        self.setSizes([style.px(760), style.px(_SIDE_WIDTH)])
        self.store.changed.connect(self._show_state)
        self.plot_area.drawn.connect(self._show_result)
        self.plot_area.said.connect(self._show_refusal)
        self.set_style(style)
        self._show_state(True)
        if bookmark.is_unfolded:
            self.form.more.click()
        if bookmark.shows_code:
            self.code_button.click()
        if bookmark.shows_text:
            self.working.toggle_text()
        if bookmark.widths:
            self.setSizes(bookmark.widths)
        self.panels.setCurrentIndex(bookmark.panel)

    def bookmark(self) -> Bookmark:
        return Bookmark(
            self.panels.currentIndex(),
            self.form.unfolded,
            self.code_button.isChecked(),
            self.working.shows_text,
            tuple(self.sizes()),
            self._check_panel.draft() if self._check_panel else self._draft,
        )

    @property
    def is_at_rest(self) -> bool:
        """Whether its store and its bookmark would bring all of it back, and quickly."""
        is_in_use = self.store.set_aside or self.plot_area.concealed or self.tasks.running
        has_dialog = any(each.isVisible() for each in self.findChildren(QDialog))
        return not (is_in_use or has_dialog or self.plot_area.solver.is_costly)

    def _build_middle(self) -> QWidget:
        title = label(topics.CATALOGUE[self.topic.name].title)
        title.setObjectName("title")
        self.examples = combo_box()
        set_names(self.examples, "example", "Example", "Each example makes one point")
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
        self.code_button = button(
            "code", "Code", "Show the algorithm in Python, beside the Working", self._update_code
        )
        self.code_button.setCheckable(True)
        self.heading = widget_of(
            row(title, None, (self.examples, 9), reset, self.code_button, self._undo, self._redo)
        )
        self.code = LazyPanel(self._build_code)
        self.code.hide()
        self.point = Banner("point", 12.5, 32, boxed=False)
        solver = self.plot_area.solver
        self.activity = Activity([self.tasks, solver.quick, solver.slow], self._cancel)
        self._resume = ToolButton("resume", "Resume", "Carry on with the work that was cancelled")
        self._resume.clicked.connect(solver.solve)
        self._resume.hide()
        self.foot = widget_of(row((self.point, 1), self.activity, self._resume))
        middle = self._middle = column(
            self.heading,
            (self.plot_area, 1),
            (self.code, 1),
            self.foot,
        )
        middle.setContentsMargins(14, 10, 12, 4)
        return widget_of(middle, "middle")

    def _build_side(self) -> QWidget:
        declared = self.topic.state.declared()
        main, more = (
            [name for name in declared if declared[name].place == place]
            for place in ("main", "more")
        )
        self.form = Form(self.topic.state, main, more)
        self.form.edited.connect(self.plot_area.edit)
        self.form.gesture.connect(self.plot_area.set_gesture)
        self.working, self.numbers = WorkingPanel(), NumbersPanel()
        self.working.failed.connect(self.plot_area.refuse)
        self.plot_area.gesture.connect(self.working.set_gesture)
        self.numbers.selected.connect(self.plot_area.select)
        self.panels = QTabWidget(usesScrollButtons=False)
        self.panels.tabBar().setAccessibleName("Panels")
        self.panels.addTab(self.working, "Working")
        self.panels.addTab(self.numbers, "Numbers")
        self.check = LazyPanel(self._build_check)
        self.practice = LazyPanel(lambda: self.build_practice())
        self.panels.addTab(self.check, "Check")
        self.panels.addTab(self.practice, "Practice")
        controls = column(self.form)
        controls.setContentsMargins(12, 12, 12, 2)
        self._controls = widget_of(controls)
        self.panels.currentChanged.connect(self._update_side)
        self.side = widget_of(column(self._controls, (self.panels, 1), gap=0), "side")
        # Its width is the same on every tab, whatever its controls would like.
        self.side.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        return self.side

    def _build_code(self) -> QWidget:
        from mlchalk.gui.widgets.code_view import CodeView

        return widget_of(column(CodeView(topics.algorithm_source(self.topic.name))))

    def _update_code(self) -> None:
        """The code takes the picture's place. The plot area stays, so that the Working is live."""
        is_on = self.code_button.isChecked()
        self.code.setVisible(is_on)
        self.plot_area.show_picture(not is_on)
        self._middle.setStretchFactor(self.plot_area, int(not is_on))
        if is_on:
            self.panels.setCurrentWidget(self.working)

    def close_code(self) -> None:
        if self.code_button.isChecked():
            self.code_button.click()

    def _build_check(self) -> QWidget:
        from .check import CheckPanel

        panel = self._check_panel = CheckPanel(self.plot_area, self.tasks)
        panel.view_wanted.connect(self.cover_picture)
        panel.question_wanted.connect(self.question_wanted)
        if self._draft:
            panel.restore(self._draft)
        return panel

    def open_run(self, paths: Sequence[Path]) -> bool:
        """Check a program's saved arrays, if this topic takes them and Check is open."""
        can_check = topics.has_program(self.topic.name) and not self.plot_area.concealed
        if not (can_check and self.show_panel(self.check) and self._check_panel):
            return False
        self._check_panel.open_run(paths)
        return True

    @property
    def _run_check(self) -> "RunCheck | None":
        return self._check_panel.run if self._check_panel else None

    def _show_refusal(self) -> None:
        """A refusal is said above the picture, and so under it while the picture is covered."""
        if self.plot_area.isHidden() and self.plot_area.banner.is_problem:
            self.point.set_text(self.plot_area.banner.text, problem=True)

    @property
    def busy(self) -> bool:
        """Whether anything on show is still to be brought up to date."""
        is_checking = bool(self.tasks.running or (self._run_check and self._run_check.busy))
        return self.plot_area.solver.busy or self.working.busy or is_checking

    @property
    def is_exporting(self) -> bool:
        job = self.tasks.running
        return job is not None and job.title == EXPORTING and not job.monitor.cancelled

    def announce(self, news: str) -> None:
        """Say something under the picture, until the next change."""
        self._news = news
        self.point.set_text(news)

    def show_panel(self, panel: QWidget) -> bool:
        """Bring one of the side panels to the front, unless an open question has put it away."""
        is_available = self.panels.isTabVisible(self.panels.indexOf(panel))
        if is_available:
            self.panels.setCurrentWidget(panel)
        return is_available

    def toggle_text(self) -> None:
        if self.show_panel(self.working):
            self.working.toggle_text()

    def set_question(self, panel: QWidget | None) -> None:
        """Put a course question among the side panels, or with None take it away."""
        if self._question:
            self.panels.removeTab(self.panels.indexOf(self._question))
            self._question.hide()
        self._question = panel
        self.close_code()
        if panel:
            self.panels.setCurrentIndex(self.panels.insertTab(0, panel, "Question"))
        self.heading.setVisible(panel is None)
        self._update_side()
        self._fit_side()
        if panel is None:
            self.panels.setCurrentWidget(self.working)

    def _update_side(self) -> None:
        """Beside an unanswered question, the settings and the other panels could give it away."""
        is_open = self._question is not None
        is_secret = is_open and self.plot_area.concealed
        for panel in (self.working, self.numbers, self.check, self.practice):
            is_hidden = is_secret if panel in (self.working, self.numbers) else is_open
            if self.panels.isTabVisible(index := self.panels.indexOf(panel)) == is_hidden:
                self.panels.setTabVisible(index, not is_hidden)
        self.panels.tabBar().setVisible(not is_secret)
        self._controls.setVisible(self.panels.currentWidget() is not self._question)

    def _fit_side(self) -> None:
        width = self.theme.px(_SIDE_WIDTH if self._question is None else _QUESTION_WIDTH)
        self.side.setMinimumWidth(self._least_side_width())
        self.setSizes([max(self.width() - width, self.theme.px(400)), width])

    def _least_side_width(self) -> int:
        return self.theme.px(_QUESTION_WIDTH if self._question else _SIDE_WIDTH - 16)

    def cover_picture(self, cover: QWidget | None) -> None:
        """Show `cover` in place of the plot area, or with None the plot area again."""
        if self._cover:
            self._cover.hide()
            self._cover.deleteLater()
        self._cover = cover
        self.plot_area.setVisible(cover is None)
        if cover:
            self._middle.insertWidget(self._middle.indexOf(self.plot_area), cover, 1)
            cover.show()

    def focus_next_plot(self) -> None:
        self.close_code()
        plots = list(self.plot_area.view.shown_plots().values())
        now = next((index for index, plot in enumerate(plots) if plot.hasFocus()), -1)
        if plots:  # a question may have put them all away
            plots[(now + 1) % len(plots)].setFocus(Qt.FocusReason.TabFocusReason)

    def focus_picture(self) -> None:
        """Give the keyboard to the first plot, without drawing a focus ring round it."""
        self.close_code()
        next(iter(self.plot_area.view.shown_plots().values()), self).setFocus()

    def take_back_plot_area(self) -> None:
        """Put the plot area back in its place, after a slide has shown it."""
        self.plot_area.put_on_slide(None)
        self._middle.insertWidget(self._middle.indexOf(self.code), self.plot_area, 1)
        restyle_children(self.plot_area, self.theme)
        self.plot_area.setVisible(self._cover is None)

    def set_style(self, style: Style) -> None:
        self.theme = style
        stylesheet.apply(self, style)
        restyle_children(self, style)
        self.plot_area.view.set_style(style)
        self.side.setMinimumWidth(self._least_side_width())
        self.examples.setMaximumWidth(style.px(340))

    def _cancel(self) -> None:
        if self.tasks.running:
            self.tasks.cancel()
        else:
            self.plot_area.solver.stop()
            self._resume.show()

    def _show_state(self, is_new_picture: bool) -> None:
        self._news = ""
        self._undo.setEnabled(self.store.history.can_undo)
        self._redo.setEnabled(self.store.history.can_redo)
        self.form.show_state(self.store.state, reset=is_new_picture)
        self.examples.setCurrentIndex(self.examples.findData(self.store.now.example))
        if self._cover:  # so nothing will be drawn
            self.point.set_text(self._caption())

    def _caption(self) -> str:
        now, data = self.store.now, self.topic.data_in_use(self.store.state)
        if self._question:
            return "Your own work on this tab is kept, and comes back when you leave the questions."
        if self.store.set_aside:
            return "Your own work on this tab is kept. End, in the Practice panel, brings it back."
        if now.example is None:
            return data[1].text(getattr(now.state, data[0])) if data else ""
        example = self.topic.example(now.example)
        source = f"  ({', '.join(example.course)})" if example.course else ""
        return example.point + source

    def _show_result(self) -> None:
        topic, plot_area = self.topic, self.plot_area
        result, focus, concealed = plot_area.result, plot_area.focus, plot_area.concealed
        self.point.set_text(self._news or self._caption())
        self._resume.setVisible(plot_area.solver.stopped)
        self.form.show_marks(plot_area.marks)
        if concealed:  # the code would give the method away
            self.close_code()
        self.code_button.setEnabled(not concealed and self._question is None)
        if self._question:
            self._update_side()

        def tables() -> list[Table]:
            made = topic.all_tables(result, focus) if result else []
            return [table for table in made if table.given or not concealed]

        def lesson() -> dict[str, Any]:
            values = topic.working(result, focus) if result else None
            return lesson_inputs(topic.name, values, concealed=concealed)

        self.numbers.show_tables(tables, focus.selected)
        self.working.show_lesson(lesson)

    def shut(self) -> None:
        self.plot_area.shut()
        self.working.shut()
        if self._run_check:
            self._run_check.shut()
        self.tasks.close()
