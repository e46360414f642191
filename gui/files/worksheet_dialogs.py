"""The dialogs that make a worksheet, and mark a class's answers to one."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QGridLayout, QPlainTextEdit, QTabWidget, QWidget
from shiboken6 import isValid

from mlchalk.engine import topics
from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.kinds import Integer, Switch, Text
from mlchalk.engine.core.numerals import counted
from mlchalk.engine.core.settings import Settings, setting
from mlchalk.engine.grading.practice import MAX_SEED, WorksheetOptions, unguessable_seed
from mlchalk.engine.output.own_questions import OWN
from mlchalk.engine.output.session import OwnQuestion
from mlchalk.engine.output.worksheets import files, marking
from mlchalk.engine.output.worksheets.variants import ALL, Worksheet
from mlchalk.gui.panels.page import EXPORTING, Page
from mlchalk.gui.session.preferences import Preferences
from mlchalk.gui.session.tasks import Task, run_task
from mlchalk.gui.widgets.buttons import button, label, row, set_names
from mlchalk.gui.widgets.controls import combo_box
from mlchalk.gui.widgets.dialog import Dialog, FormDialog
from mlchalk.gui.widgets.keys import native
from mlchalk.gui.widgets.table import TableView

from . import file_dialogs

AskPath = Callable[[str, str, dict[str, str]], Path | None]  # by title, name and suffixes
_REMEMBERED = 200
_ROWS = 9  # of topics


@dataclass(frozen=True)
class _SheetOptions(WorksheetOptions):
    grid: bool = setting(
        False, Switch(), "An answer grid too", "Also save the answers as CSV, for marking"
    )


@dataclass(frozen=True)
class _MarkOptions(Settings):
    problems: str = setting("", Text(5000), "Topics", "In order, as they are printed on the key")
    seed: int = setting(0, Integer(0, MAX_SEED), "Seed", "As it is printed on the key")


def _titles(formats: dict[str, files.Format]) -> dict[str, str]:
    return {suffix: each.title for suffix, each in formats.items()}


class WorksheetDialog(FormDialog[_SheetOptions]):
    def __init__(
        self, page: Page, preferences: Preferences, ask_path: AskPath, own: Sequence[OwnQuestion]
    ) -> None:
        kept = {name: preferences.get(f"worksheet-{name}") for name in ("title", "paper")}
        options = _SheetOptions(seed=unguessable_seed())
        super().__init__(
            page,
            "Make a worksheet",
            options.changed({k: v for k, v in kept.items() if v}),
            across=3,
        )
        self._page, self._preferences, self._ask_path = page, preferences, ask_path
        self._boxes = {name: QCheckBox(entry.title) for name, entry in topics.CATALOGUE.items()}
        self._kinds = {name: combo_box() for name in self._boxes}
        grid = QGridLayout()
        for index, (name, box) in enumerate(self._boxes.items()):
            kinds = self._kinds[name]
            set_names(box, name, box.text(), "Set a problem on this topic")
            set_names(kinds, f"{name}-kind", f"Kind for {box.text()}", "Which kind of problem")
            kinds.addItem("Any kind", name)
            kinds.setEnabled(False)
            box.toggled.connect(partial(self._show_kinds, name))
            box.setChecked(name == page.topic.name and not own)
            grid.addWidget(box, index % _ROWS, 2 * (index // _ROWS))
            grid.addWidget(kinds, index % _ROWS, 2 * (index // _ROWS) + 1)
            grid.setColumnStretch(2 * (index // _ROWS) + 1, 1)
        self._own, self._own_box = own, QCheckBox(f"Own questions ({len(own)})")
        set_names(self._own_box, "own", "Own questions", "Add this document's own questions")
        self._own_box.setChecked(bool(own))
        if own:
            grid.addWidget(self._own_box, len(self._boxes) % _ROWS, 2 * (len(self._boxes) // _ROWS))
        everything = button("all-topics", "Tick all", "Tick every topic, or none", self._tick_all)
        self.set_form_content(
            row(label("Topics, and their kinds of problem", "heading"), None, everything),
            grid,
            *self._earlier_worksheets(),
            action=("save", "Save…", "Write the sheet or quiz, and its key", self._save),
        )
        self.open_styled(page.theme, 1100)

    def _show_kinds(self, name: str, is_ticked: bool) -> None:
        """A topic is loaded only when it is ticked, so that the dialog opens at once."""
        kinds = self._kinds[name]
        kinds.setEnabled(is_ticked)
        if kinds.count() == 1:
            for kind in topics.load(name).problems:
                kinds.addItem(kind.title, f"{name}:{kind.name}")
            kinds.addItem("One of each kind", f"{name}:{ALL}")
            kinds.view().setMinimumWidth(self._page.theme.px(240))

    def _tick_all(self) -> None:
        is_wanted = not all(box.isChecked() for box in self._boxes.values())
        for box in self._boxes.values():
            box.setChecked(is_wanted)

    def _save(self) -> None:
        words = [self._kinds[n].currentData() for n, box in self._boxes.items() if box.isChecked()]
        if self._own_box.isChecked():
            words.append(OWN)
        if not words:
            raise InputError("Tick at least one topic.")
        options, page = self.values, self._page
        sheet = self._ask_path("Save the sheet or quiz", "sheet", _titles(files.SHEETS))
        if sheet is None:
            return
        name, keys = str(sheet.with_name(f"{sheet.stem}-key")), []
        wanted = {"Save its key": _titles(files.KEYS)}
        if options.grid:
            wanted["Save its answer grid"] = {".csv": "CSV"}
        for title, kinds in wanted.items():
            if (key := self._ask_path(title, name, kinds)) is None:
                return
            keys.append(key)
        files.formats_of(sheet, keys)
        self._remember(sheet, words)
        self.accept()

        def task() -> Task[None]:
            yield lambda: files.write_worksheet(
                Worksheet(words, options.seed, self._own), options, sheet, keys
            )
            page.announce(f"Saved {sheet.name} and {' and '.join(key.name for key in keys)}.")

        run_task(page.tasks, task(), page.plot_area.refuse, EXPORTING)

    def _remember(self, sheet: Path, words: list[str]) -> None:
        options, preferences = self.values, self._preferences
        line = (
            f"{date.today():%d %b %Y}, {sheet.name}: seed {options.seed}; "
            f"{counted(options.variants, 'variant')} of {', '.join(words)}"
        )
        lines = [line, *preferences.get("worksheets").splitlines()]
        preferences.set("worksheets", "\n".join(lines[:_REMEMBERED]))
        preferences.set("worksheet-title", options.title)
        preferences.set("worksheet-paper", options.paper)

    def _earlier_worksheets(self) -> list[QWidget]:
        note = "Keep the seed secret: it reproduces the key. The key and this box both record it."
        widgets: list[QWidget] = [label(note, "muted", wrap=True)]
        if earlier := self._preferences.get("worksheets"):
            listing = QPlainTextEdit(earlier, readOnly=True)
            set_names(
                listing, "earlier-worksheets", "Earlier worksheets", "Select a seed to copy it"
            )
            listing.setFixedHeight(self._page.theme.px(50))
            widgets.append(listing)
        return widgets


class MarkDialog(FormDialog[_MarkOptions]):
    def __init__(
        self, page: Page, preferences: Preferences, ask_path: AskPath, own: Sequence[OwnQuestion]
    ) -> None:
        super().__init__(page, "Mark a class", _MarkOptions())
        self._page, self._ask_path, self._own = page, ask_path, own
        self._earlier = combo_box()
        set_names(self._earlier, "worksheet", "Worksheet", "A worksheet that was made here")
        for line in preferences.get("worksheets").splitlines():
            if match := re.fullmatch(r"(.*): seed (\d+); \d+ variants? of (.*)", line):
                self._earlier.addItem(
                    match[1], {"seed": match[2], "problems": match[3].replace(",", "")}
                )
        self._earlier.activated.connect(self._take_earlier)
        note = "The answers are a table with the answer grid's columns, and one called “student”."
        self.set_form_content(
            label(note, "muted", wrap=True),
            self._earlier,
            action=("mark", "Mark…", "Choose the answers, and where to save the marks", self._mark),
        )
        self._earlier.setVisible(self._earlier.count() > 0)
        self._take_earlier()
        self.open_styled(page.theme, 520)

    def _take_earlier(self) -> None:
        self.edit(self._earlier.currentData() or {})

    def _mark(self) -> None:
        worksheet = Worksheet(
            self.values.problems.replace(",", " ").split(), self.values.seed, self._own
        )
        kinds = "Tables (*.csv *.tsv *.txt *.xlsx *.xls *.ods)"
        answers = file_dialogs.existing_file(self, "Open the class's answers", kinds)
        out = answers and self._ask_path(
            "Save the marks", str(answers.with_name("marks")), {".csv": "CSV"}
        )
        if not answers or not out:
            return
        page = self._page

        def task() -> Task[None]:
            marked = yield partial(marking.mark_file, worksheet, answers, out)
            _show_marks(page, marked, out)

        def refuse(message: str) -> None:
            (self.message.setText if isValid(self) else page.plot_area.refuse)(message)

        self.message.clear()
        run_task(page.tasks, task(), refuse, "Marking")


def _show_marks(page: Page, marked: marking.MarkedClass, path: Path) -> None:
    dialog, tabs = Dialog(page, f"Marks, saved as {path.name}"), QTabWidget()
    set_names(tabs, "marked", "The marked class", "The marks, the slips, and what to check")
    tables = {
        "Marks": marked.table(),
        "Commonest slips": marked.slips(),
        "To check": marked.to_check(),
    }
    for title, table in tables.items():
        view = TableView(table.title, title, native("Ctrl+C copies the selected rows"))
        view.has_prose = True
        view.set_table(table)
        tabs.addTab(view, title)
    dialog.fill(label(marked.summary(), wrap=True), tabs)
    dialog.open_styled(page.theme, 900, 540)
