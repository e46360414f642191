"""Open, Save and the recovery file. Nothing asks "save changes?", because nothing is discarded:
unsaved work that is replaced stays under File ▸ Earlier work.
"""

import contextlib
import textwrap
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QMenu, QWidget

from mlchalk.engine.core.errors import InputError
from mlchalk.engine.output import chalk_file, lectures
from mlchalk.engine.output.session import Session, Snapshot
from mlchalk.engine.output.writing import refuse_to_overwrite, write_file
from mlchalk.engine.topics import CATALOGUE, load
from mlchalk.gui.panels.workspace import Workspace, first_view
from mlchalk.gui.session.preferences import Preferences
from mlchalk.gui.session.store import is_private
from mlchalk.gui.session.tasks import Task, run_task
from mlchalk.gui.session.worker import Worker
from mlchalk.gui.widgets.buttons import button, label
from mlchalk.gui.widgets.dialog import Dialog
from mlchalk.gui.widgets.keys import native

from . import file_dialogs
from .archive import Archive, Archived
from .recovery import RecoveryFile, digest, unclaimed

_AUTOSAVE_MS = 400


def same_work(first: Session, second: Session) -> bool:
    """Looking at a tab, or zooming in on it, is not a change."""
    states = (
        [(session.tabs.get(name) or first_view(name)).state for session in (first, second)]
        for name in {*first.tabs, *second.tabs}
        if first.tabs.get(name) is not second.tabs.get(name)
    )
    is_same_text = (first.scenes, first.questions) == (second.scenes, second.questions)
    return is_same_text and all(a == b for a, b in states)


class DocumentManager(QObject):
    lecture_opened = Signal()
    questions_opened = Signal()  # a document that has nothing but questions to answer

    def __init__(
        self,
        window: QWidget,
        workspace: Workspace,
        preferences: Preferences,
        refuse: Callable[[str], object],
    ) -> None:
        super().__init__(window)
        self._window, self._workspace, self._preferences, self._refuse = (
            window,
            workspace,
            preferences,
            refuse,
        )
        self._store, self._archive = preferences.private_store, Archive(preferences.folder)
        self.recovery = RecoveryFile(preferences)
        self._on_disk = Session("")  # what the document holds
        self.worker = Worker(self)
        self._timer = QTimer(self, singleShot=True, interval=_AUTOSAVE_MS)
        self._timer.timeout.connect(self._autosave)
        workspace.changed.connect(self._changed)
        workspace.displaced.connect(self._keep_displaced)

    @property
    def is_modified(self) -> bool:
        return not same_work(self._workspace.session(), self._on_disk)

    @property
    def busy(self) -> bool:
        return self._timer.isActive() or bool(self.worker.running)

    def start(
        self,
        session: Session,
        path: Path | None = None,
        on_disk: Session | None = None,
        recovery: RecoveryFile | None = None,
    ) -> bool:
        """Put `work` in place of the present work, unless that is unsaved and cannot be kept."""
        if self._workspace.pages and not self._leave():
            self._refuse("No recovery copy of this work could be kept. Save it first.")
            if recovery:
                recovery.release()
            return False
        self.recovery, self._on_disk = (
            recovery or RecoveryFile(self._preferences),
            on_disk or Session(""),
        )
        self.recovery.claim()
        if recovery is None or not recovery.is_unsaved:
            self.recovery.note(document=path, digest=digest(path))
        self._workspace.load(session)
        self._update_title()
        if path:
            self._preferences.add_recent(path)
        if path and any(
            each.is_unsaved and each.document == path for each in unclaimed(self._preferences)
        ):
            self._workspace.page.announce(
                "Unsaved changes to this file are under File ▸ Earlier work."
            )
        if on_disk and on_disk.questions and not (on_disk.tabs or on_disk.scenes):
            self.questions_opened.emit()
        return True

    def restore(self, recovery: RecoveryFile, current: str | None = None) -> None:
        """Raises InputError if the recovery file cannot be read, and leaves it where it is."""
        if not recovery.claim():
            raise InputError("That work is open in another window.")
        try:
            session, on_disk = chalk_file.read(recovery.path, self._store), None
        except InputError:
            recovery.release()
            raise
        with contextlib.suppress(InputError):  # if the document has gone, all is unsaved
            on_disk = chalk_file.read(recovery.document, self._store) if recovery.document else None
        if recovery.document and on_disk is None:
            recovery.note(saved=False)
        if (
            on_disk and not recovery.is_unsaved
        ):  # the document may since have been changed elsewhere
            session = on_disk
        self.start(
            replace(session, current=current or session.current),
            recovery.document,
            on_disk,
            recovery,
        )

    def open_lecture(self, name: str) -> None:
        """Replace the scenes by a ready lecture's. Own data stays until a scene takes its tab."""
        old = self._workspace.session()
        lecture = lectures.build(name, old)
        is_unsaved = self.is_modified
        own = {name: tab for name, tab in old.tabs.items() if tab.example is None}
        kept = replace(lecture, tabs={**old.tabs, **lecture.tabs, **own})
        if self.start(kept, on_disk=kept):
            self.lecture_opened.emit()
            earlier = " Your earlier work is under File ▸ Earlier work." if is_unsaved else ""
            self._workspace.page.announce(
                f"{len(lecture.scenes)} scenes are ready. {native('F5')} presents, "
                f"and Space goes on.{earlier}"
            )

    def new(self) -> None:
        """Every tab starts again, but a corpus that has been opened stays open."""
        old = self._workspace.session()
        tabs = {
            name: replace(first_view(name), state=load(name).start(None, tab.state))
            for name, tab in old.tabs.items()
        }
        self.start(session := Session(old.current, tabs), on_disk=session)

    def open(self, path: Path) -> None:
        def task(path: Path) -> Task[None]:
            session = yield partial(chalk_file.read, path, self._store)
            self.start(session, path, session)

        run_task(self._workspace.page.tasks, task(path.resolve()), self._refuse, "Opening")

    def save(self) -> None:
        path = self.recovery.document
        if path and digest(path) not in ("", self.recovery.digest):
            self._refuse(
                f"{path.name} has been changed elsewhere, so it was not overwritten. Use Save As."
            )
        else:
            self.save_as(path)

    def save_as(self, path: Path | None = None) -> None:
        name = str(self.recovery.document or "untitled.chalk")
        if not (
            path := path
            or file_dialogs.new_file(self._window, "Save", name, {".chalk": "MLChalk files"})
        ):
            return
        # Not on a worker: closing the window a moment later must not cancel a save.
        session = self._workspace.session()
        try:
            self._write_document(path, session)
        except InputError as error:
            self._refuse(f"{error} Your work is still here: use Save As to put it elsewhere.")
            return
        self.recovery.note(document=path.resolve(), digest=digest(path))
        self._on_disk = session
        self._preferences.add_recent(path.resolve())
        self._update_title()
        if session.has_private_data:
            self._workspace.page.announce(
                f"Saved {path.name}, with only the corpus's fingerprint. "
                "Its word counts are kept on this computer."
            )

    def save_copy_with_corpus(self) -> None:
        """Say what such a file reveals, and write it only if the user then goes on."""

        def save() -> None:
            dialog.accept()
            kinds = {".chalk": "MLChalk files"}
            if path := file_dialogs.new_file(
                self._window, "Save a copy", "with-corpus.chalk", kinds
            ):
                try:
                    self._write_document(path, self._workspace.session(), include_corpus=True)
                except InputError as error:
                    self._refuse(str(error))
                    return
                if path.resolve() == self.recovery.document:
                    self.recovery.note(digest=digest(path))
                self._workspace.page.announce(f"Saved {path.name}, with the corpus's word counts.")

        if not self._workspace.session().has_private_data:
            self._refuse("No corpus of your own is open, so an ordinary save holds everything.")
            return
        dialog = Dialog(self._window, "Save a copy with the corpus")
        warning = label(f"{chalk_file.REVEALS} Share it only where the messages may go.", wrap=True)
        go_on = button("include-corpus", "Include the corpus…", "Choose where to save", save)
        dialog.fill(warning, buttons=(go_on,), close="Cancel")
        dialog.open_styled(self._workspace.theme, 440)

    def _write_document(
        self, path: Path, session: Session, *, include_corpus: bool = False
    ) -> None:
        refuse_to_overwrite(path, self._preferences.inputs)
        data = chalk_file.dumps(session, self._store, include_corpus=include_corpus)
        if path.resolve() != self.recovery.document or digest(path) != self.recovery.digest:
            self._archive.keep_file(path)
        write_file(path, data)

    def fill_recent(self, menu: QMenu) -> None:
        for path in self._preferences.recent:
            menu.addAction(path.name.replace("&", "&&"), partial(self.open, path))

    def fill_earlier(self, menu: QMenu) -> None:
        for recovery in unclaimed(self._preferences):
            if recovery.is_unsaved:
                menu.addAction(
                    recovery.title.replace("&", "&&"), partial(self._restore_or_refuse, recovery)
                )
        for entry in self._archive.entries():
            menu.addAction(entry.label.replace("&", "&&"), partial(self._bring_back, entry))

    def _keep_displaced(self, snapshot: Snapshot) -> None:
        """Archive a tab's work, unless a scene holds the very same."""
        if any(
            s.state == snapshot.state for each in self._workspace.scenes for s in each.snapshots
        ):
            return
        topic, page = load(snapshot.topic), self._workspace.page_for(snapshot.topic)
        data = page.store.data_in(snapshot)
        is_gone = data != page.store.data_in(page.store.now)
        in_use = topic.data_in_use(snapshot.state)
        if in_use and (snapshot.example is None or (is_gone and is_private(data))):
            kind, what = "data", in_use[1].text(data)
        else:
            kind, what = "example", f"“{topic.example(snapshot.example).title}” as you changed it"
        session = Session(topic.name, {topic.name: snapshot})
        title = f"{CATALOGUE[topic.name].title}: {textwrap.shorten(what, 80, placeholder='…')}"
        try:
            self._archive.add(chalk_file.dumps(session, self._store), kind, title)
        except InputError as error:
            self._refuse(
                f"No copy of what was on this tab could be kept: Undo brings it back. {error}"
            )
        else:
            if kind == "data" and is_gone:
                page.announce("Your own data is kept under File ▸ Earlier work.")

    def _bring_back(self, entry: Archived) -> None:
        """A whole file replaces the session. One tab's work goes back into its tab."""
        try:
            session = chalk_file.read(entry.path, self._store)
        except InputError as error:
            self._refuse(f"{error} It is kept in {entry.path.parent}.")
            return
        if entry.kind == "file":
            self.start(session)
        else:
            self._workspace.open_tab(session.current).store.replace_work(
                session.tabs[session.current]
            )

    def _restore_or_refuse(self, recovery: RecoveryFile) -> None:
        try:
            self.restore(recovery)
        except InputError as error:
            self._refuse(str(error))

    def _update_title(self) -> None:
        document = self.recovery.document
        self._window.setWindowTitle(f"{document.name if document else 'Untitled'}[*] — MLChalk")
        self._window.setWindowModified(is_modified := self.is_modified)
        self.recovery.note(
            saved=not is_modified, topic=CATALOGUE[self._workspace.page.topic.name].title
        )

    def _changed(self) -> None:
        if not self._timer.isActive():
            self._timer.start()

    def _autosave(self) -> None:
        if self._workspace.page.store.in_gesture:
            self._timer.start()
            return
        self._update_title()
        write = partial(self._write, self.recovery.path, self._workspace.session())
        self.worker.submit(
            write,
            lambda _: None,
            lambda why: self._refuse(f"No recovery copy could be kept. {why}"),
        )

    def _write(self, path: Path, session: Session) -> None:
        # Tabs that are as they start are left out, so the next launch need not import them.
        changed = {name: tab for name, tab in session.tabs.items() if tab != first_view(name)}
        write_file(path, chalk_file.dumps(replace(session, tabs=changed), self._store))

    def keep(self) -> bool:
        """Write the recovery file now, and say whether that worked."""
        self._timer.stop()
        self.worker.close()
        self._update_title()
        try:
            self._write(self.recovery.path, self._workspace.session())
        except InputError:
            return False
        return True

    def _leave(self) -> bool:
        if not self.is_modified:
            self._timer.stop()
            self.worker.close()
            self.recovery.discard()
        elif self.keep():
            self.recovery.release()
        else:
            return False
        return True
