"""The window's export commands, for one page."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QApplication

from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.kinds import Choice, Text
from mlchalk.engine.core.settings import Settings, setting
from mlchalk.engine.core.tables import Table
from mlchalk.engine.output import chalk_file
from mlchalk.engine.output.python_script import python_script
from mlchalk.engine.output.session import OwnQuestion, Scene, Session
from mlchalk.engine.output.table_formats import table_file
from mlchalk.engine.output.writing import refuse_to_overwrite, write_file
from mlchalk.gui.panels.page import EXPORTING, Page
from mlchalk.gui.session.preferences import Preferences
from mlchalk.gui.session.tasks import Task, run_task
from mlchalk.gui.widgets.dialog import FormDialog
from mlchalk.gui.widgets.keys import native

from . import export_tasks, file_dialogs
from .import_commands import ImportCommands
from .worksheet_dialogs import MarkDialog, WorksheetDialog

_PICTURES = {
    ".png": "PNG picture",
    ".svg": "SVG drawing",
    ".pdf": "PDF drawing",
    ".gif": "GIF animation",
}
_TABLES = {".csv": "CSV", ".md": "Markdown", ".tex": "LaTeX"}
_ALL = "all"


class ExportCommands:
    def __init__(self, page: Page, imports: ImportCommands, preferences: Preferences) -> None:
        self._page, self._imports, self._preferences = page, imports, preferences

    def _request(self, path: Path = Path()) -> export_tasks.Request:
        plot_area = self._page.plot_area
        session = Session(plot_area.topic.name, {plot_area.topic.name: plot_area.snapshot()})
        corpus = self._imports.corpus_path
        return export_tasks.Request(session, path, corpus=corpus, concealed=plot_area.concealed)

    def _run(self, task: Task[None], done: str) -> None:
        def announced() -> Task[None]:
            yield from task
            self._page.announce(done)

        run_task(self._page.tasks, announced(), self._page.plot_area.refuse, EXPORTING)

    def _ask_path(self, title: str, name: str, kinds: dict[str, str]) -> Path | None:
        """Where to write. A file that data was opened from, or a saved document, is refused."""
        path = file_dialogs.new_file(self._page, title, name, kinds)
        try:
            if path and chalk_file.is_saved_file(path):
                raise InputError(
                    f"{path.name} is the name of a document. Use File ▸ Save for that."
                )
            if path:
                refuse_to_overwrite(path, self._preferences.inputs)
        except InputError as error:
            self._page.plot_area.refuse(str(error))
            return None
        return path

    def _save(self, request: export_tasks.Request, what: str, kinds: dict[str, str]) -> None:
        if path := self._ask_path(f"Export the {what}", f"{self._page.topic.name}-{what}", kinds):
            self._run(export_tasks.export(replace(request, path=path)), f"Saved {path.name}.")

    def picture(self, plot: str | None = None, suffix: str = ".png") -> None:
        plots = {name: each.title for name, each in self._page.plot_area.view.shown_plots().items()}
        plots[_ALL] = "All the plots together"
        width, height = export_tasks.SIZES[suffix]

        @dataclass(frozen=True)
        class Options(Settings):
            shown: str = setting(plot or _ALL, Choice(plots), "Plot", "Which plot to export")
            form: str = setting(suffix, Choice(_PICTURES), "Format", "The kind of file")
            size: str = setting(
                f"{width}x{height}",
                Text(20, export_tasks.parse_size),
                "Size",
                "Width and height in pixels",
            )

        def save() -> None:
            options = dialog.values
            chosen = None if options.shown == _ALL else options.shown
            request = replace(
                self._request(),
                plot=chosen,
                size=export_tasks.parse_size(options.size),
                is_picture=True,
            )
            dialog.accept()
            self._save(request, chosen or "plots", {options.form: _PICTURES[options.form]})

        dialog = FormDialog(self._page, "Export a picture", Options())
        dialog.set_form_content(action=("save", "Save…", "Choose where to save it", save))
        dialog.open_styled(self._page.theme, 400)

    def animation(self) -> None:
        self.picture(suffix=".gif")

    def copy_picture(self, plot: str | None = None) -> None:
        def task() -> Task[None]:
            size = (1400, 1050) if plot else export_tasks.SIZES[".png"]
            QApplication.clipboard().setImage(
                (yield from export_tasks.picture(replace(self._request(), plot=plot), size))
            )

        self._run(task(), "The picture is on the clipboard.")

    def report(self) -> None:
        if self._page.plot_area.concealed:
            self._page.plot_area.refuse(
                "A report would give the answer away. Finish the question first."
            )
        else:
            self._save(self._request(), "report", {".pdf": "PDF"})

    def lecture(self, scenes: Sequence[Scene]) -> None:
        from .lecture_export import KINDS, export_lecture

        if not scenes:
            self._page.plot_area.refuse(
                native("There are no scenes yet. Ctrl+K captures this tab as one.")
            )
        elif path := self._ask_path("Export the lecture", "lecture", KINDS):
            self._run(export_lecture(scenes, path), f"Saved {path.name}.")

    def data(self) -> None:
        if self._page.topic.data:
            self._save(replace(self._request(), table="data"), "data", _TABLES)
        else:
            self._page.plot_area.refuse("This tab has no data to export.")

    def table(self, table: Table | None = None) -> None:
        def task(table: Table, path: Path) -> Task[None]:
            yield lambda: write_file(path, table_file(table, path.suffix.lower()))

        if path := self._ask_path("Export the table", f"{self._page.topic.name}-table", _TABLES):
            self._run(
                task(table or self._page.numbers.current_table(), path), f"Saved {path.name}."
            )

    def copy_python(self) -> None:
        def task() -> Task[None]:
            code = yield partial(
                python_script, self._page.plot_area.snapshot(), self._imports.corpus_path
            )
            QApplication.clipboard().setText(code)

        self._run(task(), "The Python is on the clipboard.")

    def worksheet(self, own: Sequence[OwnQuestion]) -> None:
        WorksheetDialog(self._page, self._preferences, self._ask_path, own)

    def mark(self, own: Sequence[OwnQuestion]) -> None:
        MarkDialog(self._page, self._preferences, self._ask_path, own)
