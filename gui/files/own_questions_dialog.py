"""The dialog in which a teacher writes their own questions, and from which they are answered."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QListWidget, QPlainTextEdit, QWidget

from mlchalk.engine import topics
from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.numerals import counted
from mlchalk.engine.output import chalk_file, own_questions
from mlchalk.engine.output.problem_text import Passage
from mlchalk.engine.output.session import OwnQuestion, QuestionText, Session, Snapshot
from mlchalk.engine.output.writing import real_path, refuse_to_overwrite, write_file
from mlchalk.gui.panels.practice.passages import PassageLabel, Typesetter
from mlchalk.gui.panels.practice.problem_view import scrolling
from mlchalk.gui.panels.workspace import Workspace
from mlchalk.gui.session.preferences import Preferences
from mlchalk.gui.session.worker import Worker
from mlchalk.gui.widgets.buttons import (
    button,
    column,
    label,
    row,
    set_names,
    set_property,
    widget_of,
)
from mlchalk.gui.widgets.controls import combo_box
from mlchalk.gui.widgets.dialog import Dialog
from mlchalk.gui.widgets.form import Form

from . import file_dialogs
from .archive import Archive
from .document_manager import DocumentManager

_WELCOME = "Set up a tab, and add a question on it. The questions are saved with this document."
_HEIGHTS = {"words": 76, "hint": 42, "solution": 42}  # of the settings that take several lines


class OwnQuestionsDialog(Dialog):
    answer_wanted = Signal(int)  # a question's index

    def __init__(
        self,
        parent: QWidget,
        workspace: Workspace,
        documents: DocumentManager,
        preferences: Preferences,
        make_worksheet: Callable[[], object],
    ) -> None:
        super().__init__(parent, "Own questions")
        self._workspace, self._documents, self._preferences = workspace, documents, preferences
        self._worker, self._saver, self._typesetter = Worker(self), Worker(self), Typesetter(self)
        self._removed: tuple[int, OwnQuestion] | None = None
        self.list, self.message = QListWidget(), label(_WELCOME, "muted", wrap=True)
        set_names(self.list, "own-questions", "Own questions", "This document's questions")
        self.list.currentRowChanged.connect(self._show_question)
        self.list.itemActivated.connect(self._answer)
        self.preview = PassageLabel("own-preview", Passage(), self._typesetter)
        self._editor = self._build_editor()
        self._edit = button(
            "edit-question", "Edit", "Show its hints and solution too", self._toggle
        )
        self._edit.setCheckable(True)
        self._remove = button("remove-question", "Remove", "Remove this question", self._take_out)
        self._undo = button("restore-question", "Undo", "Bring it back", self._put_back)
        add = button("add-question", "Add from this tab", "Ask about the tab as it is", self._add)
        left = widget_of(column((self.list, 1), add, row(self._edit, self._remove, self._undo)))
        left.setFixedWidth(workspace.theme.px(230))
        self._actions = (
            button("answer-question", "Answer it", "As a student does", self._answer, primary=True),
            button("save-questions", "Save for students…", "Only the questions", self._save),
            button("questions-sheet", "Worksheet…", "Print them, or make a quiz", make_worksheet),
        )
        right = column(self._editor, (scrolling(self.preview, margin=8), 1))
        self.fill((row(left, (right, 1), gap=10), 1), self.message, buttons=self._actions)
        workspace.replacing.connect(self.reject)
        self._fill_list(0)

    def _build_editor(self) -> QWidget:
        self._output, self._fields = combo_box(), {}
        set_names(self._output, "asked-result", "Result to ask for", "What the student must find")
        self._output.activated.connect(lambda: self._change(output=self._output.currentData()))
        rows = [row(label("Ask for"), (self._output, 1))]
        declared = QuestionText.declared()
        for name, height in _HEIGHTS.items():
            field = self._fields[name] = QPlainTextEdit(tabChangesFocus=True)
            set_names(field, f"own-{name}", declared[name].label, declared[name].help)
            field.setPlaceholderText(f"{declared[name].label}: {declared[name].help}")
            field.setFixedHeight(self._workspace.theme.px(height))
            field.textChanged.connect(partial(self._typed, name))
            rows.append(row(field))
        self._form = Form(QuestionText, [name for name in declared if name not in _HEIGHTS])
        self._form.edited.connect(self._change_text)
        return widget_of(column(*rows, self._form))

    @property
    def busy(self) -> bool:
        return bool(self._worker.running or self._saver.running) or self._typesetter.busy

    @property
    def _question(self) -> OwnQuestion:
        return self._workspace.questions[self.list.currentRow()]

    def _say(self, text: str, role: str = "bad") -> None:
        self.message.setText(text)
        set_property(self.message, "role", role)

    # The list.

    def _fill_list(self, current: int) -> None:
        with QSignalBlocker(self.list):
            self.list.clear()
            for number, each in enumerate(self._workspace.questions, 1):
                self.list.addItem(f"{number}. {topics.CATALOGUE[each.snapshot.topic].title}")
            self.list.setCurrentRow(min(current, self.list.count() - 1))
        self._show_question()

    def _splice(self, index: int, count: int, *new: OwnQuestion) -> None:
        questions = self._workspace.questions
        self._workspace.set_questions((*questions[:index], *new, *questions[index + count :]))

    def _add(self) -> None:
        page = self._workspace.page
        if page.store.set_aside or page.plot_area.concealed:
            self._say("End the exercise, question or scene on this tab first.")
            return
        outputs = page.topic.result.outputs().items()
        first = next(name for name, each in outputs if each.is_listed(page.store.state))
        self._splice(
            self.list.count(), 0, OwnQuestion(Snapshot(page.topic.name, page.store.state), first)
        )
        self._edit.setChecked(True)
        self._fill_list(self.list.count())
        self._fields["words"].setFocus()

    def _take_out(self) -> None:
        index = self.list.currentRow()
        self._removed = index, self._question
        self._splice(index, 1)
        self._fill_list(index)

    def _put_back(self) -> None:
        if self._removed:
            (index, question), self._removed = self._removed, None
            self._splice(index, 0, question)
            self._fill_list(index)

    # One question.

    def _toggle(self) -> None:
        """The editor starts closed, since a student would see the solution in it."""
        self._editor.setVisible(self._edit.isChecked() and self.list.count() > 0)

    def _show_question(self) -> None:
        has_one = self.list.currentRow() >= 0
        for each in (self._edit, self._remove, *self._actions):
            each.setEnabled(has_one)
        self._undo.setEnabled(self._removed is not None)
        self.preview.setVisible(has_one)
        self._toggle()
        if not has_one:
            self._worker.cancel()
            self._say(_WELCOME, "muted")
            return
        question = self._question
        self._output.clear()
        for name, output in topics.load(question.snapshot.topic).result.outputs().items():
            if output.is_listed(question.snapshot.state) or name == question.output:
                self._output.addItem(output.label, name)
        self._output.setCurrentIndex(self._output.findData(question.output))
        for name, field in self._fields.items():
            with QSignalBlocker(field):
                field.setPlainText(getattr(question.text, name))
        self._form.show_state(question.text, reset=True)
        self._check()

    def _typed(self, name: str) -> None:
        self._change_text({name: self._fields[name].toPlainText()})

    def _change_text(self, changes: dict[str, object]) -> None:
        try:
            self._change(text=self._question.text.changed(changes))
        except InputError as error:
            self._say(str(error))
        else:
            self._form.show_state(self._question.text)

    def _change(self, **fields: object) -> None:
        self._splice(self.list.currentRow(), 1, replace(self._question, **fields))  # type: ignore[arg-type]
        self._check()

    def _check(self) -> None:
        """Preview the question as it is set, or say why it cannot be."""
        question, number = self._question, self.list.currentRow() + 1

        def work() -> Passage:
            drawn = own_questions.as_problem(question, number)
            asks = f"{drawn.problem.parts[0].asks} {drawn.blanks[0].instruction}"
            return Passage(texts=(drawn.problem.text, asks), table=drawn.problem.given)

        def show(passage: Passage) -> None:
            self.preview.set_passage(passage)
            self._say("Its tab is shown under it, with the results hidden.", "muted")

        def refuse(why: str) -> None:
            self.preview.set_passage(Passage())
            self._say(why, "bad" if question.text.words else "muted")

        self._worker.submit(work, show, refuse)

    def _answer(self) -> None:
        self.answer_wanted.emit(self.list.currentRow())
        self.accept()

    def _save(self) -> None:
        """The file holds no tab and no scene, since those would show the answers."""
        questions, document = self._workspace.questions, self._documents.recovery.document
        kinds = {".chalk": "MLChalk files"}
        path = file_dialogs.new_file(self, "Save for students", "questions.chalk", kinds)
        if path is None:
            return

        def work() -> None:
            if document and real_path(path) == real_path(document):
                raise InputError(f"{path.name} is this document. Choose another name.")
            refuse_to_overwrite(path, self._preferences.inputs)
            own_questions.as_problems(questions)
            session = Session(questions[0].snapshot.topic, questions=questions)
            data = chalk_file.dumps(session, self._preferences.private_store)
            Archive(self._preferences.folder).keep_file(path)
            write_file(path, data)

        done = f"Saved {counted(len(questions), 'question')} in {path.name}."
        self._saver.submit(work, lambda _: self._say(done, "good"), self._say)

    def done(self, result: int) -> None:
        if self._saver.running:
            self._saver.running.wait()
        for worker in (self._worker, self._saver):
            worker.close()
        self._typesetter.shut()
        super().done(result)
