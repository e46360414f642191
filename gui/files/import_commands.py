"""Data into a tab: opened, dropped or pasted; and corpora found again by their fingerprints."""

import contextlib
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QMimeData, QObject, Qt, Signal
from PySide6.QtGui import QCursor
from PySide6.QtWidgets import QApplication, QMenu

from mlchalk.engine.core.data_kind import Columns, DataKind, Private
from mlchalk.engine.core.errors import InputError
from mlchalk.engine.data.table.kind import TableKind
from mlchalk.engine.output.writing import real_path
from mlchalk.gui.panels.page import Page
from mlchalk.gui.session.preferences import Preferences
from mlchalk.gui.session.tasks import Task, run_task
from mlchalk.gui.widgets.drops import local_files

from . import file_dialogs

_TABLES = "Tables (*.csv *.tsv *.txt *.data *.dat *.xlsx *.xls *.ods *.libsvm *.svm)"


class ImportCommands(QObject):
    """The commands that bring data into one page."""

    corpus_found = Signal(object)  # one that the session had only the fingerprint or counts of

    def __init__(self, page: Page, preferences: Preferences) -> None:
        super().__init__(page)
        self._page, self._preferences = page, preferences
        self._sought: object = None
        page.plot_area.view.open_wanted.connect(self.ask)
        page.store.changed.connect(self._find_again, Qt.ConnectionType.QueuedConnection)
        self._find_again()

    @property
    def _kind(self) -> DataKind[Any] | None:
        data = self._page.topic.data_in_use(self._page.store.state)
        if data is None:
            self._page.plot_area.refuse(
                "This tab takes no data: its examples are made from its settings."
            )
        return data[1] if data else None

    @property
    def _linked(self) -> Private | None:
        value = self._page.store.data_in(self._page.store.now)
        return value if isinstance(value, Private) else None

    @property
    def corpus_path(self) -> str | None:
        linked = self._linked
        return (
            None
            if linked is None
            else self._preferences.get(f"corpora/{linked.fingerprint}") or None
        )

    def ask(self) -> None:
        page, kind = self._page, self._kind
        if isinstance(kind, TableKind) and len(page.topic.data_kinds) == 1:
            self.open(file_dialogs.existing_file(page, "Open a table", _TABLES))
        elif kind:
            menu = QMenu(page)
            menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            files = "Data (*.zip " + _TABLES.partition("(")[2]
            menu.addAction(
                "A zip or a table…",
                lambda: self.open(file_dialogs.existing_file(page, "Open data", files)),
            )
            menu.addAction(
                "A folder…", lambda: self.open(file_dialogs.existing_folder(page, "Open a corpus"))
            )
            menu.popup(QCursor.pos())

    def open(self, path: Path | None) -> None:
        if path is None or (kind := self._kind) is None:
            return
        if len(self._page.topic.data_kinds) > 1:
            self._run(self._open_either(path))
        else:
            self._run(self._open_as(path, kind))

    def _open_either(self, path: Path) -> Task[None]:
        from mlchalk.engine.data.either import kind_for

        kind = yield partial(kind_for, self._page.topic, path, Columns())
        yield from self._open_as(path, kind)

    def _open_as(self, path: Path, kind: DataKind[Any]) -> Task[None]:
        from mlchalk.engine.data.table.files import read_sheet

        if isinstance(kind, TableKind):
            self._preferences.add_inputs([path])
            yield from self._preview(partial(read_sheet, path), kind)
        else:
            yield from self._load_corpus(real_path(path), kind)

    def paste(self) -> None:
        self.take(QApplication.clipboard().mimeData())

    def take(self, content: QMimeData) -> None:
        """A dropped or copied file, or cells as text."""
        from mlchalk.engine.data.table.sheet import parse_sheet

        kinds = self._page.topic.data_kinds.values()
        if files := local_files(content):
            self.open(files[0])
        elif kind := next((each for each in kinds if isinstance(each, TableKind)), None):
            text = content.text().encode(errors="replace")
            self._run(self._preview(partial(parse_sheet, text, "the pasted table"), kind))
        elif self._kind:
            self._page.plot_area.refuse(
                "A corpus is opened from a file or a folder, and cannot be pasted."
            )

    def _run(self, task: Task[None]) -> None:
        run_task(self._page.tasks, task, self._page.plot_area.refuse, "Reading")

    def _preview(self, read: Callable[[], object], kind: TableKind[Any]) -> Task[None]:
        from mlchalk.gui.panels.table_preview import TablePreview

        preview = TablePreview(self._page, (yield read), kind)
        preview.chosen.connect(self._page.plot_area.adopt)
        preview.reread.connect(lambda sheet: self._run(self._preview(lambda: sheet, kind)))
        preview.open_styled(self._page.theme, 620, 520)

    def _load_corpus(self, path: Path, kind: DataKind[Any]) -> Task[None]:
        from mlchalk.engine.data.corpus.reader import source_paths

        linked = self._linked

        def load() -> Any:
            """A corpus that is being located is read with the columns that it was saved with."""
            if linked is not None and not linked.has_texts:
                with contextlib.suppress(InputError):
                    return kind.relinked(linked, path)
            return kind.load(path, Columns())

        corpus, sources = yield lambda: (load(), source_paths(path))
        self._preferences.add_inputs(sources)
        self._preferences.set(f"corpora/{corpus.fingerprint}", path)
        if self._linked == corpus:
            self._restore(corpus)
        else:
            self._page.plot_area.adopt(corpus)

    def _find_again(self) -> None:
        linked, path, page = self._linked, self.corpus_path, self._page
        if (
            linked is None
            or linked.has_texts
            or path is None
            or linked is self._sought
            or page.tasks.running
        ):
            return
        from mlchalk.engine.data.corpus.reader import source_paths

        assert self._kind
        self._sought, relink = linked, self._kind.relinked

        def task() -> Task[None]:
            corpus, sources = yield lambda: (relink(linked, Path(path)), source_paths(Path(path)))
            self._preferences.add_inputs(sources)
            self._restore(corpus)

        # If it has moved or changed, the tab goes on offering to locate it.
        run_task(page.tasks, task(), lambda _: None, "Finding the corpus")

    def _restore(self, corpus: Private) -> None:
        page = self._page
        if own := page.store.set_aside:
            page.store.swap_set_aside(own.with_found(corpus))
        if page.topic.data and self._linked == corpus:
            page.plot_area.refresh(page.store.now.with_found(corpus))
        self.corpus_found.emit(corpus)
