"""The window's export commands, for one page."""

from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QApplication, QCheckBox, QGridLayout

from engine import topics
from engine.errors import InputError
from engine.kinds import Choice, Text
from engine.practice import Batch
from engine.saved import Work
from engine.settings import Settings, setting
from engine.snippet import snippet
from engine.tables import Table

from . import export, pick
from .errands import Errand, run_on
from .imports import Imports
from .page import Page
from .storage import write_file
from .widgets.buttons import label, named
from .widgets.dialog import FormDialog

_PICTURES = {
    ".png": "PNG picture",
    ".svg": "SVG drawing",
    ".pdf": "PDF drawing",
    ".gif": "GIF animation",
}
_TABLES = {".csv": "CSV", ".md": "Markdown", ".tex": "LaTeX"}
_ALL = "all"


class Exports:
    def __init__(self, page: Page, imports: Imports) -> None:
        self._page, self._imports = page, imports

    def _request(self, path: Path = Path()) -> export.Request:
        stage = self._page.stage
        work = Work(stage.topic.name, {stage.topic.name: stage.snapshot()})
        return export.Request(work, path, concealed=stage.concealed)

    def _run(self, errand: Errand[None], done: str) -> None:
        def announced() -> Errand[None]:
            yield from errand
            self._page.announce(done)

        run_on(self._page.errands, announced(), self._page.stage.refuse, "Exporting")

    def _save(self, request: export.Request, what: str, kinds: dict[str, str]) -> None:
        if path := pick.new_file(
            self._page, f"Export the {what}", f"{self._page.topic.name}-{what}", kinds
        ):
            self._run(export.export(replace(request, path=path)), f"Saved {path.name}.")

    def picture(self, plot: str | None = None, suffix: str = ".png") -> None:
        plots = {name: each.title for name, each in self._page.stage.view.shown_plots().items()}
        plots[_ALL] = "All the plots together"
        width, height = export.SIZES[suffix]

        @dataclass(frozen=True)
        class Options(Settings):
            shown: str = setting(plot or _ALL, Choice(plots), "Plot", "Which plot to export")
            form: str = setting(suffix, Choice(_PICTURES), "Format", "The kind of file")
            size: str = setting(
                f"{width}x{height}",
                Text(20, export.parse_size),
                "Size",
                "Width and height in pixels",
            )

        def save() -> None:
            options = dialog.values
            chosen = None if options.shown == _ALL else options.shown
            request = replace(
                self._request(), plot=chosen, size=export.parse_size(options.size), is_picture=True
            )
            dialog.accept()
            self._save(request, chosen or "plots", {options.form: _PICTURES[options.form]})

        dialog = FormDialog(self._page, "Export a picture", Options())
        dialog.fill_form(action=("save", "Save…", "Choose where to save it", save))
        dialog.pop_up(self._page.look, 400)

    def animation(self) -> None:
        self.picture(suffix=".gif")

    def copy_picture(self, plot: str | None = None) -> None:
        def errand() -> Errand[None]:
            size = (1400, 1050) if plot else export.SIZES[".png"]
            QApplication.clipboard().setImage(
                (yield from export.picture(replace(self._request(), plot=plot), size))
            )

        self._run(errand(), "The picture is on the clipboard.")

    def report(self) -> None:
        if self._page.stage.concealed:
            self._page.stage.refuse(
                "A report would give the answer away. Finish the question first."
            )
        else:
            self._save(self._request(), "report", {".pdf": "PDF"})

    def data(self) -> None:
        if self._page.topic.data:
            self._save(replace(self._request(), table="data"), "data", _TABLES)
        else:
            self._page.stage.refuse("This tab has no data to export.")

    def table(self, table: Table | None = None) -> None:
        def errand(table: Table, path: Path) -> Errand[None]:
            yield lambda: write_file(path, export.table_file(table, path.suffix.lower()))

        if path := pick.new_file(
            self._page, "Export the table", f"{self._page.topic.name}-table", _TABLES
        ):
            self._run(
                errand(table or self._page.numbers.current_table(), path), f"Saved {path.name}."
            )

    def copy_python(self) -> None:
        def errand() -> Errand[None]:
            code = yield partial(snippet, self._page.stage.snapshot(), self._imports.corpus_path)
            QApplication.clipboard().setText(code)

        self._run(errand(), "The Python is on the clipboard.")

    def worksheet(self) -> None:
        boxes, grid = (
            {name: QCheckBox(entry.title) for name, entry in topics.CONTENTS.items()},
            QGridLayout(),
        )
        for index, (name, box) in enumerate(boxes.items()):
            named(box, name, box.text(), "Set a problem on this topic")
            box.setChecked(name == self._page.topic.name)
            grid.addWidget(box, index % 8, index // 8)

        def save() -> None:
            names, batch = [name for name, box in boxes.items() if box.isChecked()], dialog.values
            if not names:
                raise InputError("Tick at least one topic.")
            sheet = pick.new_file(dialog, "Save the problem sheet", "sheet", {".pdf": "PDF"})
            key = sheet and pick.new_file(
                dialog, "Save its key", str(sheet.with_stem(f"{sheet.stem}-key")), {".pdf": "PDF"}
            )
            if sheet and key:
                dialog.accept()
                self._run(
                    export.worksheet(names, batch.seed, batch.variants, sheet, key),
                    f"Saved {sheet.name} and {key.name}.",
                )

        dialog = FormDialog(self._page, "Make a worksheet", Batch())
        dialog.fill_form(
            label("One problem for each topic", "heading"),
            grid,
            action=("save", "Save…", "Write the sheet and its key", save),
        )
        dialog.pop_up(self._page.look, 480)
