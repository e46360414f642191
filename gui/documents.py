"""Open, Save and the recovery file. Nothing asks "save changes?", because nothing is discarded:
unsaved work that is replaced stays under File ▸ Earlier work.
"""

import contextlib
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QMenu, QWidget

from engine import saved
from engine.errors import InputError
from engine.saved import Work
from engine.topics import CONTENTS, load

from . import pick
from .errands import Errand, run_on
from .home import Home
from .recovery import Slot, digest, unclaimed
from .storage import write_file
from .worker import Lane
from .workspace import Workspace, first_view

_AUTOSAVE_MS = 400


def same_work(first: Work, second: Work) -> bool:
    """Looking at a tab, or zooming in on it, is not a change."""
    states = (
        [(work.tabs.get(name) or first_view(name)).state for work in (first, second)]
        for name in {*first.tabs, *second.tabs}
        if first.tabs.get(name) is not second.tabs.get(name)
    )
    return first.scenes == second.scenes and all(a == b for a, b in states)


class Documents(QObject):
    def __init__(
        self, window: QWidget, workspace: Workspace, home: Home, refuse: Callable[[str], object]
    ) -> None:
        super().__init__(window)
        self._window, self._workspace, self._home, self._refuse = window, workspace, home, refuse
        self.slot = Slot(home)
        self._on_disk = Work("")  # what the document holds
        self.lane = Lane(self)
        self._timer = QTimer(self, singleShot=True, interval=_AUTOSAVE_MS)
        self._timer.timeout.connect(self._autosave)
        workspace.changed.connect(self._changed)

    @property
    def is_modified(self) -> bool:
        return not same_work(self._workspace.work(), self._on_disk)

    @property
    def busy(self) -> bool:
        return self._timer.isActive() or bool(self.lane.running)

    def start(
        self,
        work: Work,
        path: Path | None = None,
        on_disk: Work | None = None,
        slot: Slot | None = None,
    ) -> bool:
        """Put `work` in place of the present work, unless that is unsaved and cannot be kept."""
        if self._workspace.pages and not self._leave():
            self._refuse("No recovery copy of this work could be kept. Save it first.")
            if slot:
                slot.release()
            return False
        self.slot, self._on_disk = slot or Slot(self._home), on_disk or Work("")
        self.slot.claim()
        if slot is None or not slot.is_unsaved:
            self.slot.note(document=path, digest=digest(path))
        self._workspace.load(work)
        self._take_stock()
        if path:
            self._home.add_recent(path)
        if path and any(
            each.is_unsaved and each.document == path for each in unclaimed(self._home)
        ):
            self._workspace.page.announce(
                "Unsaved changes to this file are under File ▸ Earlier work."
            )
        return True

    def restore(self, slot: Slot, current: str | None = None) -> None:
        """Raises InputError if the recovery file cannot be read, and leaves it where it is."""
        if not slot.claim():
            raise InputError("That work is open in another window.")
        try:
            work, on_disk = saved.read(slot.path), None
        except InputError:
            slot.release()
            raise
        with contextlib.suppress(InputError):  # if the document has gone, all is unsaved
            on_disk = saved.read(slot.document) if slot.document else None
        if slot.document and on_disk is None:
            slot.note(saved=False)
        if on_disk and not slot.is_unsaved:  # the document may since have been changed elsewhere
            work = on_disk
        self.start(replace(work, current=current or work.current), slot.document, on_disk, slot)

    def new(self) -> None:
        """Every tab starts again, but a corpus that has been opened stays open."""
        old = self._workspace.work()
        tabs = {
            name: replace(first_view(name), state=load(name).start(None, tab.state))
            for name, tab in old.tabs.items()
        }
        self.start(work := Work(old.current, tabs), on_disk=work)

    def open(self, path: Path | None = None) -> None:
        def errand(path: Path) -> Errand[None]:
            work = yield partial(saved.read, path)
            self.start(work, path, work)

        if path := path or pick.existing_file(self._window, "Open", "MLChalk files (*.chalk)"):
            run_on(self._workspace.page.errands, errand(path.resolve()), self._refuse, "Opening")

    def save(self) -> None:
        path = self.slot.document
        if path and digest(path) not in ("", self.slot.digest):
            self._refuse(
                f"{path.name} has been changed elsewhere, so it was not overwritten. Use Save As."
            )
        else:
            self.save_as(path)

    def save_as(self, path: Path | None = None) -> None:
        name = str(self.slot.document or "untitled.chalk")
        if not (
            path := path or pick.new_file(self._window, "Save", name, {".chalk": "MLChalk files"})
        ):
            return
        # Not on a worker: closing the window a moment later must not cancel a save.
        work = self._workspace.work()
        try:
            write_file(path, saved.dumps(work))
        except InputError as error:
            self._refuse(f"{error} Your work is still here: use Save As to put it elsewhere.")
            return
        self.slot.note(document=path.resolve(), digest=digest(path))
        self._on_disk = work
        self._home.add_recent(path.resolve())
        self._take_stock()

    def fill_recent(self, menu: QMenu) -> None:
        for path in self._home.recent:
            menu.addAction(path.name.replace("&", "&&"), partial(self.open, path))

    def fill_earlier(self, menu: QMenu) -> None:
        for slot in unclaimed(self._home):
            if slot.is_unsaved:
                menu.addAction(
                    slot.title.replace("&", "&&"), partial(self._restore_or_refuse, slot)
                )

    def _restore_or_refuse(self, slot: Slot) -> None:
        try:
            self.restore(slot)
        except InputError as error:
            self._refuse(str(error))

    def _take_stock(self) -> None:
        document = self.slot.document
        self._window.setWindowTitle(f"{document.name if document else 'Untitled'}[*] — MLChalk")
        self._window.setWindowModified(is_modified := self.is_modified)
        self.slot.note(saved=not is_modified, topic=CONTENTS[self._workspace.page.topic.name].title)

    def _changed(self) -> None:
        if not self._timer.isActive():
            self._timer.start()

    def _autosave(self) -> None:
        if self._workspace.page.store.in_gesture:
            self._timer.start()
            return
        self._take_stock()
        write = partial(self._write, self.slot.path, self._workspace.work())
        self.lane.submit(
            write,
            lambda _: None,
            lambda why: self._refuse(f"No recovery copy could be kept. {why}"),
        )

    @staticmethod
    def _write(path: Path, work: Work) -> None:
        # Tabs that are as they start are left out, so the next launch need not import them.
        changed = {name: tab for name, tab in work.tabs.items() if tab != first_view(name)}
        write_file(path, saved.dumps(replace(work, tabs=changed)))

    def keep(self) -> bool:
        """Write the recovery file now, and say whether that worked."""
        self._timer.stop()
        self.lane.close()
        self._take_stock()
        try:
            self._write(self.slot.path, self._workspace.work())
        except InputError:
            return False
        return True

    def _leave(self) -> bool:
        if not self.is_modified:
            self._timer.stop()
            self.lane.close()
            self.slot.discard()
        elif self.keep():
            self.slot.release()
        else:
            return False
        return True
