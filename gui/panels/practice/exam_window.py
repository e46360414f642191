"""A mock exam in a window of its own: first against the clock, and then marked, to review."""

import math
from collections import Counter
from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QElapsedTimer, Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QListWidget, QWidget

from mlchalk.engine import topics
from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.numerals import counted
from mlchalk.engine.grading import exam
from mlchalk.engine.grading.practice import PracticeProblem
from mlchalk.engine.grading.verdict import Diagnosis
from mlchalk.engine.output.exam_file import ExamFile, Sitting
from mlchalk.engine.output.practice_record import Record, outcome
from mlchalk.gui.session.worker import Worker
from mlchalk.gui.theme.style import Style
from mlchalk.gui.widgets.buttons import (
    button,
    column,
    label,
    restyle_children,
    row,
    set_names,
    set_property,
    widget_of,
)
from mlchalk.gui.widgets.dialog import Dialog
from mlchalk.gui.widgets.keys import bindings, native

from .answer_sheet import AnswerSheet
from .problem_view import title_of

_SAVE_MS, _TICK_MS = 300, 500
_SAVE_CLOCK_SECONDS = 5
_LONGEST_TICK_SECONDS = 30  # a longer one means that the computer slept
_LAST_SECONDS = 120  # in which the clock is red
_RULES = "Your answers are saved as you type. If you close this window, the clock stops."


class ExamWindow(Dialog):
    practice_wanted = Signal()

    def __init__(
        self,
        parent: QWidget,
        sitting: Sitting,
        problems: Sequence[PracticeProblem],
        file: ExamFile,
        record: Record,
        style: Style,
    ) -> None:
        super().__init__(parent, "Mock exam")
        self.setWindowModality(Qt.WindowModality.WindowModal)  # the tabs would give answers away
        self.sitting, self.problems, self._file, self._record = sitting, problems, file, record
        self.sheet: AnswerSheet | None = None
        self.verdicts: list[list[Diagnosis]] = []  # by question and part, once it is marked
        self._style, self._marker = style, Worker(self)
        self._is_asked = self._may_lose_answers = False
        self._saved_at = sitting.seconds_used
        self._save_soon = QTimer(self, singleShot=True, interval=_SAVE_MS)
        self._save_soon.timeout.connect(self._save)
        self._since, self._ticker = QElapsedTimer(), QTimer(self, interval=_TICK_MS)
        self._ticker.timeout.connect(self._tick)
        self._build()
        self._list.setCurrentRow(0)
        if sitting.is_handed_in:
            self._mark()
        else:
            self._since.start()
            self._ticker.start()
            self._show_clock()

    def _build(self) -> None:
        self.clock, self.message = label(), label(_RULES, "muted", wrap=True)
        self.clock.setObjectName("title")
        self._list = QListWidget()
        set_names(self._list, "questions", "Questions", native("PgUp and PgDown also move"))
        self._list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._list.setSpacing(3)
        self._list.addItems([""] * len(self.problems))
        self._list.currentRowChanged.connect(self._open)
        self._show_list()
        self._middle, self._right = column(margin=12), column()
        left, right = widget_of(column(self.clock, (self._list, 1))), widget_of(self._right)
        left.setFixedWidth(self._style.px(168))
        right.setFixedWidth(self._style.px(400))
        self._hand_in = button("hand-in", "Hand in", "End the exam, and mark it", self._ask)
        self._practise = button(
            "exam-practise",
            "Practise what I missed",
            "Close the review, and set a problem from your record",
            self.practice_wanted.emit,
            primary=True,
        )
        moves = (
            button(
                "exam-back", "‹ Back", native("The question before (PgUp)"), partial(self._move, -1)
            ),
            button(
                "exam-next", "Next ›", native("The next question (PgDown)"), partial(self._move, 1)
            ),
        )
        body = row(left, (widget_of(self._middle, "middle"), 1), right, gap=1)
        self.fill((body, 1), self.message, buttons=(*moves, self._hand_in, self._practise))
        self._practise.hide()
        for keys, action in (
            ("PgUp", partial(self._move, -1)),
            ("PgDown", partial(self._move, 1)),
            ("F6", lambda: self.sheet.switch_focus() if self.sheet else None),
        ):
            QShortcut(QKeySequence(), self, action).setKeys(bindings([keys]))

    @property
    def busy(self) -> bool:
        return bool(self._marker.running) or (self.sheet is not None and self.sheet.busy)

    # The questions.

    def _move(self, by: int) -> None:
        self._list.setCurrentRow(min(max(self._list.currentRow() + by, 0), self._list.count() - 1))

    def _open(self, number: int) -> None:
        is_browsing = self._list.hasFocus()
        if self.sheet:
            self.sheet.shut()
            for old in (self.sheet, self.sheet.view):
                old.hide()
                old.deleteLater()
        drawn = self.problems[number]
        # Before the review, a kind's title could hint at the method.
        title = title_of(drawn.topic, drawn.kind) if self.verdicts else _topic_title(drawn)
        sheet = AnswerSheet(drawn, f"{number + 1}. {title}", self.sitting.answers[number])
        self.sheet = sheet
        sheet.edited.connect(partial(self._edited, number))
        sheet.submitted.connect(self._go_on)
        self._middle.addWidget(sheet.view)
        self._right.addWidget(sheet)
        restyle_children(self, self._style)
        for index, box in enumerate(sheet.boxes):
            if self.verdicts:
                box.verdict.show_diagnosis(self.verdicts[number][index])
                sheet.show_solution(index)
            elif self.sitting.is_handed_in:
                sheet.close_part(index)
        if not is_browsing:
            sheet.focus_part(0)

    def _go_on(self, index: int) -> None:
        if self.sheet and self.sheet.boxes[index + 1 :]:
            self.sheet.focus_part(index + 1)
        else:
            self._move(1)

    def _edited(self, number: int, index: int) -> None:
        assert self.sheet is not None
        self.sitting.answers[number][index] = self.sheet.answers[index]
        if not self._save_soon.isActive():
            self._save_soon.start()
        if self._is_asked:
            self._is_asked = False
            self._hand_in.setText("Hand in")
            self._say(_RULES)
        self._show_list()

    def _show_list(self) -> None:
        for number, (drawn, texts) in enumerate(
            zip(self.problems, self.sitting.answers, strict=True)
        ):
            if self.verdicts:
                got, worth = exam.marks_for(drawn, self.verdicts[number]), exam.worth(drawn)
                unsure = exam.marks_for(drawn, self.verdicts[number], "undecided")
                sign = "✓" if got == worth else "?" if unsure else "✗"
                progress = f"{sign} {got} of {counted(worth, 'mark')}"
            else:
                progress = f"{sum(bool(text.strip()) for text in texts)} of {len(texts)} answered"
            self._list.item(number).setText(f"{number + 1}. {_topic_title(drawn)}\n{progress}")

    def _say(self, text: str, role: str = "muted") -> None:
        self.message.setText(text)
        set_property(self.message, "role", role)

    # The clock, and saving.

    def _tick(self) -> None:
        self.sitting.seconds_used += min(self._since.restart() / 1000, _LONGEST_TICK_SECONDS)
        self._show_clock()
        if not self.sitting.seconds_left:
            self._finish()
        elif self.sitting.seconds_used - self._saved_at >= _SAVE_CLOCK_SECONDS:
            self._save()

    def _show_clock(self) -> None:
        minutes, seconds = divmod(math.ceil(self.sitting.seconds_left), 60)
        self.clock.setText(f"{minutes}:{seconds:02} left")
        set_property(self.clock, "role", "bad" if self.sitting.seconds_left < _LAST_SECONDS else "")

    def _save(self) -> bool:
        self._save_soon.stop()
        self._saved_at = self.sitting.seconds_used
        try:
            self._file.write(self.sitting)
        except InputError as error:
            self._say(f"Your answers are not saved, so closing would lose them. {error}", "bad")
            return False
        return True

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Escape closes only the review, since it is easily pressed by accident."""
        if self.verdicts or event.key() != Qt.Key.Key_Escape:
            super().keyPressEvent(event)

    def done(self, result: int) -> None:
        if not self._save() and not self._may_lose_answers:
            self._may_lose_answers = True
            return
        self._ticker.stop()
        self._marker.close()
        if self.sheet:
            self.sheet.shut()
        super().done(result)

    # Marking.

    def _ask(self) -> None:
        empty = sum(not text.strip() for texts in self.sitting.answers for text in texts)
        if self._is_asked or not empty:
            self._finish()
        else:
            self._is_asked = True
            self._hand_in.setText("Hand in anyway")
            self._say(f"{counted(empty, 'part has', 'parts have')} no answer yet.", "gold")

    def _finish(self) -> None:
        self._ticker.stop()
        self.sitting.is_handed_in = True
        self._save()
        self._mark()

    def _mark(self) -> None:
        self._hand_in.hide()
        self.clock.setText("Marking…")
        set_property(self.clock, "role", "")
        if self.sheet:
            for index in range(len(self.sheet.boxes)):
                self.sheet.close_part(index)
        self._marker.submit(
            lambda: list(map(exam.mark, self.problems, self.sitting.answers)),
            self._review,
            lambda why: self._say(why, "bad"),
        )

    def _review(self, verdicts: list[list[Diagnosis]]) -> None:
        self.verdicts = verdicts
        got = sum(map(exam.marks_for, self.problems, verdicts))
        worth = sum(map(exam.worth, self.problems))
        self.clock.setText(f"{got} of {counted(worth, 'mark')}")
        self._say(self._summary(), "")
        self._practise.setVisible(got < worth)
        self._show_list()
        self._open(self._list.currentRow())
        if not self.sitting.is_recorded:
            self._add_to_record()

    def _summary(self) -> str:
        used = counted(max(1, round(self.sitting.seconds_used / 60)), "minute")
        words = [f"Handed in after {used}." if self.sitting.seconds_left else "Time ran out."]
        slips = Counter(name for each in self.verdicts for found in each for name in found.causes)
        if slips:
            named = (f"{name} ({n} times)" if n > 1 else name for name, n in slips.most_common(6))
            words.append(f"Your slips: {', '.join(named)}.")
        pairs = zip(self.problems, self.verdicts, strict=True)
        if unsure := sum(exam.marks_for(drawn, each, "undecided") for drawn, each in pairs):
            words.append(
                f"Answers worth {counted(unsure, 'mark')} could not be read or judged: compare "
                "them with their solutions."
            )
        return " ".join(words)

    def _add_to_record(self) -> None:
        outcomes = (
            outcome(drawn, f"{self.sitting.options.seed}/{number + 1}", index, found)
            for number, drawn in enumerate(self.problems)
            for index, found in enumerate(self.verdicts[number])
            if found.verdict != "undecided"
        )
        try:
            self._record.add(outcomes)
        except InputError as error:
            self._say(f"{self.message.text()} This is not in your record. {error}", "bad")
        else:
            self.sitting.is_recorded = True
            self._save()


def _topic_title(drawn: PracticeProblem) -> str:
    return topics.CATALOGUE[drawn.topic].title
