"""Opening the window on what the command line asks for, or else on the work that was left."""

from argparse import Namespace
from pathlib import Path

from PySide6.QtCore import QSize

from engine import saved, topics
from engine.cli.request import requested
from engine.data.source import Linked
from engine.errors import InputError

from . import faults
from .home import Home
from .recovery import Slot, digest, unclaimed
from .window import Window

_USUAL_SIZE = QSize(1440, 860)
_FRAME = QSize(20, 60)  # room for the window's border and title bar


def open_window(args: Namespace, home: Home | None = None) -> Window:
    window, problem = Window(home := home or Home()), ""
    document = (
        Path(args.source).resolve() if args.source and saved.is_saved_file(args.source) else None
    )
    if slot := _left_behind(args, home, document):
        try:
            window.documents.restore(slot, topics.load(args.topic).name if args.topic else None)
        except InputError as error:
            problem = f"The last work is kept in {slot.path.parent}, but not restored. {error}"
    if not window.workspace.pages:
        _start(window, args, document)
    size = [int(side) for side in home.get("size").split() if side.isdecimal()]
    wanted = QSize(*size) if len(size) == 2 else _USUAL_SIZE
    window.resize(wanted.boundedTo(window.screen().availableSize() - _FRAME))
    faults.watch(window)
    if window.size() == wanted:
        window.show()
    else:
        window.showMaximized()
    window.page.focus_picture()
    if problem:
        window.page.stage.refuse(problem)
    return window


def _left_behind(args: Namespace, home: Home, document: Path | None) -> Slot | None:
    """The latest work or, if a document is named, the latest unsaved changes to it."""
    left = unclaimed(home)
    for slot in left[1:]:
        if not slot.is_unsaved and slot.claim():
            slot.discard()
    if any((args.source and not document, args.preset, args.data, args.set, args.standardise)):
        return None
    if document:
        left = [slot for slot in unclaimed(home) if slot.is_unsaved and slot.document == document]
        return next((slot for slot in left if slot.digest == digest(document)), None)
    return next(iter(left), None)


def _start(window: Window, args: Namespace, document: Path | None) -> None:
    on_disk = saved.read(document) if document else None
    work = requested(args, on_disk)
    for value in vars(work.tabs[work.current].state).values():
        if args.data and isinstance(value, Linked):
            window.home.set(f"corpora/{value.fingerprint}", args.data.resolve())
    window.documents.start(work, document, on_disk)
