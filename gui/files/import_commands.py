"""Data into a tab: opened, dropped or pasted; and corpora found again by their fingerprints."""

import contextlib
from collections.abc import Callable, Sized
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QMimeData, QObject, Qt, Signal
from PySide6.QtGui import QCursor
from PySide6.QtWidgets import QApplication, QMenu, QPushButton

from mlchalk.engine import topics
from mlchalk.engine.core.data_kind import Columns, DataKind, Private
from mlchalk.engine.core.errors import InputError
from mlchalk.engine.data.loading import takes_test_set
from mlchalk.engine.data.table.kind import TableKind
from mlchalk.engine.output.writing import real_path
from mlchalk.gui.panels.page import Page
from mlchalk.gui.session.preferences import Preferences
from mlchalk.gui.session.tasks import Task, run_task
from mlchalk.gui.widgets.buttons import button, label
from mlchalk.gui.widgets.dialog import Dialog
from mlchalk.gui.widgets.drops import local_files

from . import file_dialogs

_PATTERNS = (
    "*.csv *.tsv *.tab *.txt *.data *.dat *.test *.arff *.libsvm *.svm *.xlsx *.xls *.ods "
    "*.mat *.npy *.npz *.zip *.gz *.tgz *.tar *.bz2 *.xz"
)
_ARRAYS = (".mat", ".npz", ".npy")


class ImportCommands(QObject):
    """The commands that bring data into one page."""

    corpus_found = Signal(object)  # one that the session had only the fingerprint or counts of

    def __init__(self, page: Page, preferences: Preferences) -> None:
        super().__init__(page)
        self._page, self._preferences = page, preferences
        self._sought: object = None
        page.plot_area.view.open_wanted.connect(self.ask)
        page.plot_area.view.test_file_wanted.connect(self.ask_test)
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

    @property
    def file_patterns(self) -> str:
        kinds = self._page.topic.data_kinds.values()
        return " ".join([_PATTERNS, *(f"*{suffix}" for kind in kinds for suffix in kind.suffixes)])

    def _ask_file(self, title: str) -> Path | None:
        return file_dialogs.existing_file(self._page, title, f"Data ({self.file_patterns})")

    def ask(self) -> None:
        if self._kind is None:
            return
        page = self._page
        if not any(kind.holds_messages for kind in page.topic.data_kinds.values()):
            self.open(self._ask_file("Open data"))
            return
        menu = QMenu(page)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addAction("A table or an archive…", lambda: self.open(self._ask_file("Open data")))
        menu.addAction(
            "A folder…", lambda: self.open(file_dialogs.existing_folder(page, "Open a corpus"))
        )
        menu.popup(QCursor.pos())

    def open(self, path: Path | None, options: Columns | None = None) -> None:
        if path is not None and self._kind is not None:
            self._run(self._read(path, options or Columns()))

    def paste(self) -> None:
        self.take(QApplication.clipboard().mimeData())

    def take(self, content: QMimeData) -> None:
        """Dropped or copied files, or cells as text."""
        files, page = local_files(content), self._page
        can_check = topics.has_program(page.topic.name) and not page.plot_area.concealed
        # A table is data, unless it is dropped on Check.
        if files and files[0].suffix.lower() in _ARRAYS and can_check:
            self._run(self._take_arrays(files))
        elif self._kind is not None:
            self._run(
                self._read_together(files) if files else self._read(content.text(), Columns())
            )

    def _run(self, task: Task[None]) -> None:
        run_task(self._page.tasks, task, self._page.plot_area.refuse, "Reading")

    def _take_arrays(self, files: list[Path]) -> Task[None]:
        from mlchalk.engine.runs.run_or_data import purpose

        page, linked = self._page, self._linked
        data = page.store.data_in(page.store.now)
        sizes = {len(data) if isinstance(data, Sized) else 0, getattr(data, "train_count", 0)}
        is_own_corpus = linked is not None and linked.is_private
        names = topics.load_program(page.topic.name).variables
        found = yield lambda: purpose(files, names, lambda count: is_own_corpus or count in sizes)
        if found == "either":
            self._ask_purpose(files)
        elif (found == "data" or not page.open_run(files)) and self._kind is not None:
            yield from self._read_together(files)

    def _ask_purpose(self, files: list[Path]) -> None:
        page = self._page
        dialog = Dialog(page, f"Open {files[0].name}")
        question = f"Is {files[0].name} new data for this tab, or a run of your program to check?"

        def choice(name: str, text: str, tip: str, action: Callable[[], object]) -> QPushButton:
            made = button(name, text, tip, action)
            made.clicked.connect(dialog.accept)
            return made

        as_data = choice(
            "as-data",
            "Use as data",
            "Preview it, and put it in the tab",
            lambda: self._run(self._read_together(files)),
        )
        as_run = choice(
            "as-run", "Check as a run", "Compare it with this tab", lambda: page.open_run(files)
        )
        dialog.fill(label(question, wrap=True), buttons=(as_data, as_run), close="Cancel")
        dialog.open_styled(page.theme, 440)

    def _read_together(self, files: list[Path]) -> Task[None]:
        from mlchalk.engine.data.source import roles

        yield from self._read(*roles(files))

    def _read(self, origin: Path | str, options: Columns) -> Task[None]:
        """Show the preview, unless there are only messages and nothing to choose."""
        from mlchalk.engine.data.source import Source
        from mlchalk.gui.panels.table_preview import TablePreview

        page, linked, in_use = self._page, self._linked, self._kind
        path = origin if isinstance(origin, Path) else None
        if path:
            yield from self._remember_inputs([path, *options.files])
        # A corpus that is being located is read with the columns that it was saved with.
        if path and in_use and linked is not None and not linked.has_texts:
            found = yield partial(_relinked, in_use, linked, path)
            if found is not None:
                self._use(found, path)
                return
        source, kinds = Source(origin), list(page.topic.data_kinds.values())
        kind = yield partial(source.kind_among, kinds, options)
        reading = yield partial(source.read, kind, options)
        if reading is None or (reading.is_plain and path):
            self._use((yield partial(source.load, kind, None, options)), path)
            return
        kinds = [kind, *(each for each in kinds if each is not kind and not each.suffixes)]
        takes_test = kind.holds_messages or takes_test_set(page.topic)
        preview = TablePreview(
            page, source, kinds, options, reading, self._ask_file, takes_test=takes_test
        )
        preview.chosen.connect(lambda _, columns: self._preferences.add_inputs(columns.files))
        preview.chosen.connect(lambda data, _: self._use(data, path))
        preview.open_styled(page.theme, 680, 620)

    def _remember_inputs(self, paths: list[Path]) -> Task[None]:
        """Nothing is ever saved over them."""
        from mlchalk.engine.data.corpus.reader import source_paths

        self._preferences.add_inputs(
            (yield lambda: [each for path in paths for each in source_paths(path)])
        )

    def _use(self, data: object, path: Path | None) -> None:
        if isinstance(data, Private) and path:
            self._preferences.set(f"corpora/{data.fingerprint}", real_path(path))
        if isinstance(data, Private) and self._linked == data:
            self._restore(data)
        else:
            self._page.plot_area.adopt(data)

    def ask_test(self) -> None:
        """Open a file of test examples for the data that is in the tab."""
        page, kind = self._page, self._kind
        if kind is None:
            return
        data = page.store.data_in(page.store.now)
        if self._linked is not None and self.corpus_path is None:
            page.plot_area.refuse(
                "Open a file of training messages first, and then their test set."
            )
        elif self._linked is None and not (takes_test_set(page.topic) and data is not None):
            page.plot_area.refuse("There is no model fitted to data here for a test set to score.")
        elif path := self._ask_file("Open a test file"):
            self._run(self._read_test(kind, data, path))

    def _read_test(self, kind: DataKind[Any], data: Any, path: Path) -> Task[None]:
        from mlchalk.engine.data.table.matching import MissingLabelsError

        yield from self._remember_inputs([path])
        if corpus := self.corpus_path:
            load = partial(kind.load, Path(corpus), replace(data.columns, test=path))
            self._use((yield load), Path(corpus))
            return
        assert isinstance(kind, TableKind)

        def with_test() -> object:
            with contextlib.suppress(MissingLabelsError):
                return kind.with_test_file(data, path)
            return None

        if (tested := (yield with_test)) is None:
            labels = self._ask_file(f"{path.name} has no labels: open the file that has them")
            self._preferences.add_inputs([labels] if labels else [])
            tested = yield partial(kind.with_test_file, data, path, labels)
        store = self._page.store
        if store.data_in(store.now) is not data:
            raise InputError("The data changed while the test file was being read. Open it again.")
        name = next(name for name, each in self._page.topic.data_kinds.items() if each is kind)
        self._page.plot_area.edit({name: tested})

    def _find_again(self) -> None:
        linked, page = self._linked, self._page
        if (
            linked is None
            or linked.has_texts
            or (path := self.corpus_path) is None
            or linked is self._sought
            or page.tasks.running
        ):
            return
        assert self._kind
        self._sought, relink = linked, self._kind.relinked

        def task() -> Task[None]:
            corpus = yield partial(relink, linked, Path(path))
            yield from self._remember_inputs([Path(path)])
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


def _relinked(kind: DataKind[Any], linked: Private, path: Path) -> Private | None:
    with contextlib.suppress(InputError):
        found: Private = kind.relinked(linked, path)
        return found
    return None
