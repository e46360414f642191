"""The student's record: what was missed and through which slip, with a way to erase it."""

import html

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QTextBrowser, QWidget

from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.numerals import counted
from mlchalk.engine.output.exam_file import ExamFile
from mlchalk.engine.output.practice_record import Record, Standing
from mlchalk.gui.theme.style import Style
from mlchalk.gui.widgets.buttons import button, label, set_names
from mlchalk.gui.widgets.dialog import Dialog

from .problem_view import title_of

_PRIVATE = "This is kept only on this computer, and is never put in a .chalk file."


class RecordDialog(Dialog):
    practice_wanted = Signal()

    def __init__(self, parent: QWidget, record: Record, exam: ExamFile, style: Style) -> None:
        super().__init__(parent, "My record")
        self._record, self._exam, self._style = record, exam, style
        self._is_asked = False
        self.text, self.message = QTextBrowser(), label(_PRIVATE, "muted", wrap=True)
        set_names(
            self.text, "record-text", "Your record", "What you most need to practise is first"
        )
        self.text.document().setDocumentMargin(style.px(10))
        self._practise = button(
            "record-practise",
            "Practise what I missed",
            "Set a problem from this record",
            self.practice_wanted.emit,
            primary=True,
        )
        self._erase = button("erase-record", "Erase…", "Erase the whole record", self._ask)
        self.fill((self.text, 1), self.message, buttons=(self._practise, self._erase))
        self.refresh()

    def refresh(self) -> None:
        standings = self._record.standings()
        entries = "".join(map(self._entry, standings))
        self.text.setHtml(entries or "Your record is empty. Problems and mock exams add to it.")
        self._practise.setEnabled(any(each.due for each in standings))
        self._erase.setEnabled(self._record.path.exists())

    def _entry(self, standing: Standing) -> str:
        colours, title = self._style.palette, title_of(standing.topic, standing.kind)
        role, status = (
            ("bad", f"get {counted(standing.due, 'more problem')} right")
            if standing.due
            else ("good", "✓ nothing to practise")
        )
        facts = (
            f"Missed {standing.missed} of {counted(standing.tried, 'part')} at the first try. "
            f"Last tried on {standing.day}."
        )
        slips = (
            f"<br><i>{html.escape(name)}</i> ({counted(count, 'time')}): "
            f"{html.escape(str(standing.advice[name]))}"
            for name, count in standing.slips.most_common()
        )
        return (
            f'<p><b>{html.escape(title)}</b> &nbsp; <span style="color:{colours[role]}">{status}'
            f'</span><br><span style="color:{colours["muted"]}">{html.escape(facts)}</span>'
            f"{''.join(slips)}</p>"
        )

    def _ask(self) -> None:
        """An exam that is still being sat is not part of the record, and stays."""
        self._is_asked = not self._is_asked
        self._erase.setText("Erase it for good" if self._is_asked else "Erase…")
        if self._is_asked:
            self.message.setText("This erases the record, and your last marked exam.")
            return
        try:
            self._record.erase()
            if (last := self._exam.read()) and last.is_handed_in:
                self._exam.erase()
            self.message.setText("Your record is erased.")
        except InputError as error:
            self.message.setText(str(error))
        self.refresh()
