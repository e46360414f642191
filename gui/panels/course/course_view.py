"""Opens a question beside its tab, which is borrowed, set up for it and concealed."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from mlchalk.engine.course import attempts, questions
from mlchalk.engine.course.questions import Part, Question
from mlchalk.engine.grading.verdict import Diagnosis
from mlchalk.engine.output.session import Snapshot
from mlchalk.gui.panels.page import Page
from mlchalk.gui.panels.plot_area import HIDDEN
from mlchalk.gui.panels.workspace import Workspace
from mlchalk.gui.plots.axis import Axis
from mlchalk.gui.plots.comparison import ComparisonPlot
from mlchalk.gui.session.answer_book import AnswerBook
from mlchalk.gui.session.preferences import Preferences
from mlchalk.gui.session.worker import Worker
from mlchalk.gui.widgets.buttons import button, column, label, restyle_children, row, widget_of
from mlchalk.gui.widgets.later import call_later

from .question_list import QuestionList
from .question_panel import QuestionPanel

_HIDDEN = "The results here are hidden until you have answered every part, or press Picture."
_HELD_BACK = "The results here would give away {}. Answer that first, or press Picture."


class CourseView(QObject):
    toggled = Signal(bool)  # whether a question is open

    def __init__(
        self, workspace: Workspace, preferences: Preferences, open_lecture: Callable[[str], object]
    ) -> None:
        super().__init__(workspace)
        self._workspace, self._preferences = workspace, preferences
        self._book, self._worker = AnswerBook(preferences), Worker(self)
        self._revealed: set[str] = set()  # the questions whose picture the student has asked for
        self._page: Page | None = None
        self.panel: QuestionPanel | None = None
        self.trial: ComparisonPlot | None = None
        self.list = QuestionList(self._book, open_lecture)
        self.list.chosen.connect(self._open_question)
        self.list.entered.connect(lambda: self.panel and self.panel.focus_answer())
        self.list.closed.connect(self.close)
        workspace.replacing.connect(self.close)
        workspace.page_shown.connect(self._close_unless_here)

    @property
    def busy(self) -> bool:
        return bool(self._worker.running) or (self.panel is not None and self.panel.busy)

    def open_paper(self, name: str) -> None:
        """Carry on at the part that was last open."""
        last = self._preferences.get(f"papers/{name}")
        pairs = [(question, part) for question in questions.paper(name) for part in question.parts]
        self.open(*next((pair for pair in pairs if pair[1].name == last), pairs[0]))

    def _open_question(self, question: Question) -> None:
        unanswered = (
            part for part in question.parts if self._book.get(part.name).verdict != "correct"
        )
        self.open(question, next(unanswered, question.parts[0]))

    def open(self, question: Question, part: Part) -> None:
        is_browsing = self.list.list.hasFocus()
        self._leave_page()
        page = self._workspace.page_for(part.topic)
        own = (page.store.set_aside or page.store.now).state
        page.plot_area.view.plots_while_concealed = part.plots
        page.plot_area.concealed_text = self._why_hidden(question)
        page.plot_area.borrow(
            Snapshot(part.topic, part.state(own)), concealed=bool(self._why_hidden(question))
        )
        self._workspace.open_tab(part.topic)
        panel = QuestionPanel(question, part, page, self._book)
        self._page, self.panel = page, panel
        panel.part_chosen.connect(partial(self.open, question))
        panel.next_wanted.connect(self._open_next)
        panel.picture_wanted.connect(self._reveal)
        panel.edited.connect(self._hide_trial)
        panel.judged.connect(self._judged)
        panel.saved.connect(lambda: self.list.show_question(question))
        page.store.given_back.connect(self._tab_taken_back)
        page.store.changed.connect(self._hide_trial)
        restyle_children(panel, page.theme)
        page.set_question(panel)
        panel.picture.setEnabled(page.plot_area.concealed)
        self.list.show_question(question)
        self._preferences.set(f"papers/{question.paper}", part.name)
        self.toggled.emit(True)
        if not is_browsing:
            panel.focus_answer()
        panel.check_again()

    def close(self) -> None:
        if self._page:
            self._leave_page()
            self.toggled.emit(False)

    def _leave_page(self) -> None:
        self._hide_trial()
        self._worker.close()
        page, panel, self._page, self.panel = self._page, self.panel, None, None
        if page and panel:
            page.store.given_back.disconnect(self._tab_taken_back)
            page.store.changed.disconnect(self._hide_trial)
            if page.tasks.running and page.tasks.running.title in ("Checking", "Computing"):
                page.tasks.cancel()
            panel.shut()
            page.set_question(None)
            page.plot_area.view.plots_while_concealed, page.plot_area.concealed_text = (), HIDDEN
            page.store.give_back()
            panel.deleteLater()

    def _close_unless_here(self, page: Page) -> None:
        if page is not self._page:
            self.close()

    def _tab_taken_back(self) -> None:
        """New data or a scene has taken the tab. A question on a corpus takes the new one."""
        page, panel = self._page, self.panel
        if page is None or panel is None:
            return
        before = page.store.set_aside

        def follow() -> None:
            if self.panel is not panel:
                return
            has_new_data = before is not None and page.store.now.state != before.state
            is_on_corpus = page.topic.keeps_data and page.topic.uses_corpus(page.store.state)
            if is_on_corpus and has_new_data and page.store.now.example is None:
                self.open(panel.question, panel.part)
            else:
                self.close()

        call_later(0, self, follow)

    def _open_next(self) -> None:
        assert self.panel is not None
        listed = questions.paper(self.panel.question.paper)
        pairs = [(question, part) for question in listed for part in question.parts]
        self.open(*pairs[(pairs.index((self.panel.question, self.panel.part)) + 1) % len(pairs)])

    def _is_answered(self, question: Question) -> bool:
        return all(self._book.get(part.name).verdict == "correct" for part in question.parts)

    def _why_hidden(self, question: Question) -> str:
        """The sentence above the question's concealed tab, or "" if its results may be shown."""
        if question.heading in self._revealed:
            return ""
        if not self._is_answered(question):
            return _HIDDEN
        spoiled = [
            other.number
            for other in questions.paper(question.paper)
            if other.number in question.picture_answers and not self._is_answered(other)
        ]
        return _HELD_BACK.format(" and ".join(spoiled)) if spoiled else ""

    def _reveal(self) -> None:
        assert self._page and self.panel
        self._revealed.add(self.panel.question.heading)
        self._hide_trial()
        self._page.plot_area.conceal(False)
        self.panel.disable(self.panel.picture)

    def _judged(self, found: Diagnosis) -> None:
        assert self._page and self.panel
        plot_area, why_hidden = self._page.plot_area, self._why_hidden(self.panel.question)
        if why_hidden and why_hidden != plot_area.concealed_text:
            plot_area.concealed_text = why_hidden
            plot_area.draw()
        if plot_area.concealed and not why_hidden:
            self._reveal()
        elif found.curves and found.curves.parts_at is not None and found.verdict != "correct":
            curves = found.curves
            self._new_trial().show_steps(
                curves.right, curves.typed, curves.first_step, found.curves.parts_at
            )
        elif found.verdict != "correct" or plot_area.concealed:
            run = partial(attempts.at_work, self.panel.part, self.panel.editor.text())
            self._worker.submit(run, self._show_trial, lambda _: None)

    def _show_trial(self, trial: attempts.Trial | None) -> None:
        if trial is not None:
            experiment = trial.experiment
            axes = (
                Axis(experiment.x_label, whole=experiment.x_label in ("step", "update")),
                Axis(experiment.y_label),
            )
            data = experiment.points() if experiment.points else None
            self._new_trial().show_curves(experiment.title, *axes, trial.right, trial.yours, data)

    def _new_trial(self) -> ComparisonPlot:
        assert self._page
        self.trial = ComparisonPlot()
        title = label("Your answer at work")
        title.setObjectName("title")
        back = button(
            "back-to-picture", "Back to the tab's picture", "Put this plot away", self._hide_trial
        )
        shown: QWidget = widget_of(column(row(title, None, back), (self.trial, 1)))
        restyle_children(shown, self._page.theme)
        self._page.cover_picture(shown)
        return self.trial

    def _hide_trial(self) -> None:
        self._worker.cancel()
        self.trial = None
        if self._page:
            self._page.cover_picture(None)
