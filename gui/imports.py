"""Data into a tab: opened, dropped or pasted; and corpora found again by their fingerprints."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QMimeData, QObject, Qt
from PySide6.QtGui import QCursor
from PySide6.QtWidgets import QApplication, QMenu

from engine.data.source import Columns, DataKind, Linked, TableKind

from . import pick
from .errands import Errand, run_on
from .home import Home
from .page import Page

_TABLES = "Tables (*.csv *.tsv *.txt *.data *.dat *.xlsx *.xls *.ods *.libsvm *.svm)"


class Imports(QObject):
    """One for each page."""

    def __init__(self, page: Page, home: Home) -> None:
        super().__init__(page)
        self._page, self._home = page, home
        self._sought: object = None
        page.stage.view.open_wanted.connect(self.ask)
        page.store.changed.connect(self._find_again, Qt.ConnectionType.QueuedConnection)
        self._find_again()

    @property
    def _kind(self) -> DataKind[Any] | None:
        data = self._page.topic.data
        if data is None:
            self._page.stage.refuse(
                "This tab takes no data: its examples are made from its settings."
            )
        return data[1] if data else None

    @property
    def _linked(self) -> Linked | None:
        data = self._page.topic.data
        value = data and getattr(self._page.store.state, data[0])
        return value if isinstance(value, Linked) else None

    @property
    def corpus_path(self) -> str | None:
        return (self._linked and self._home.get(f"corpora/{self._linked.fingerprint}")) or None

    def ask(self) -> None:
        page, kind = self._page, self._kind
        if isinstance(kind, TableKind):
            self.open(pick.existing_file(page, "Open a table", _TABLES))
        elif kind:
            menu = QMenu(page)
            menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            files = "Corpora (*.zip *.csv *.tsv *.txt *.xlsx)"
            menu.addAction(
                "A zip or a table…",
                lambda: self.open(pick.existing_file(page, "Open a corpus", files)),
            )
            menu.addAction(
                "A folder…", lambda: self.open(pick.existing_folder(page, "Open a corpus"))
            )
            menu.popup(QCursor.pos())

    def open(self, path: Path | None) -> None:
        from engine.data.sheet import read_sheet

        if path is None or (kind := self._kind) is None:
            return
        if isinstance(kind, TableKind):
            self._run(self._preview(partial(read_sheet, path), kind))
        else:
            self._run(self._load_corpus(path.resolve(), kind))

    def paste(self) -> None:
        self.take(QApplication.clipboard().mimeData())

    def take(self, content: QMimeData) -> None:
        """A dropped or copied file, or cells as text."""
        from engine.data.sheet import parse_sheet

        if files := local_files(content):
            self.open(files[0])
        elif isinstance(kind := self._kind, TableKind):
            text = content.text().encode(errors="replace")
            self._run(self._preview(partial(parse_sheet, text, "the pasted table"), kind))
        elif kind:
            self._page.stage.refuse(
                "A corpus is opened from a file or a folder, and cannot be pasted."
            )

    def _run(self, errand: Errand[None]) -> None:
        run_on(self._page.errands, errand, self._page.stage.refuse, "Reading")

    def _preview(self, read: Callable[[], object], kind: TableKind[Any]) -> Errand[None]:
        from .widgets.preview import Preview

        preview = Preview(self._page, (yield read), kind)
        preview.chosen.connect(self._page.stage.adopt)
        preview.reread.connect(lambda sheet: self._run(self._preview(lambda: sheet, kind)))
        preview.pop_up(self._page.look, 620, 520)

    def _load_corpus(self, path: Path, kind: DataKind[Any]) -> Errand[None]:
        corpus = yield partial(kind.load, path, Columns())
        self._home.set(f"corpora/{corpus.fingerprint}", path)
        if self._linked and self._linked.fingerprint == corpus.fingerprint:
            self._restore(corpus)
        else:
            self._page.stage.adopt(corpus)

    def _find_again(self) -> None:
        linked, path, page = self._linked, self.corpus_path, self._page
        if (
            linked is None
            or linked.has_texts
            or path is None
            or linked is self._sought
            or page.errands.running
        ):
            return
        assert page.topic.data
        self._sought, relink = linked, page.topic.data[1].relinked
        # If it has moved or changed, the tab goes on offering to locate it.
        page.errands.submit(
            partial(relink, linked, Path(path)), self._restore, lambda _: None, "Finding the corpus"
        )

    def _restore(self, corpus: Linked) -> None:
        page = self._page
        if page.topic.data and self._linked and self._linked.fingerprint == corpus.fingerprint:
            page.stage.refresh(replace(page.store.state, **{page.topic.data[0]: corpus}))


def local_files(content: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in content.urls() if url.isLocalFile()]
