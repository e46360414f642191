"""Opening the window on what the command line asks for, or else on the work that was left."""

import re
from argparse import Namespace
from pathlib import Path

from PySide6.QtCore import QSize

from mlchalk.engine import topics
from mlchalk.engine.cli.request import data_paths, requested
from mlchalk.engine.core.data_kind import Private
from mlchalk.engine.core.errors import InputError
from mlchalk.engine.output import chalk_file
from mlchalk.gui.files.recovery import RecoveryFile, digest, unclaimed
from mlchalk.gui.session.application import Application, application
from mlchalk.gui.session.preferences import Preferences

from . import error_log, menus
from .window import Window

_USUAL_SIZE = QSize(1440, 860)
_FRAME = QSize(20, 60)  # room for the window's border and title bar


def make_window(preferences: Preferences) -> Window:
    """An empty window with its menus."""
    window = Window(preferences)
    menus.install(window)
    return window


def open_window(args: Namespace, preferences: Preferences | None = None) -> Window:
    window, problem = make_window(preferences := preferences or Preferences()), ""
    document = (
        Path(args.source).resolve()
        if args.source and chalk_file.is_saved_file(args.source)
        else None
    )
    if recovery := _left_behind(args, preferences, document):
        try:
            window.documents.restore(recovery, topics.load(args.topic).name if args.topic else None)
        except InputError as error:
            problem = f"The last work is kept in {recovery.path.parent}, but not restored. {error}"
    if not window.workspace.pages:
        _start(window, args, document)
    size = re.fullmatch(r"([1-9][0-9]{2,4}) ([1-9][0-9]{2,4})", preferences.get("size"))
    wanted = QSize(int(size[1]), int(size[2])) if size else _USUAL_SIZE
    window.resize(wanted.boundedTo(window.screen().availableSize() - _FRAME))
    error_log.watch(window)
    if isinstance(app := application(), Application):
        app.file_requested.connect(window.open_requested)
    if window.size() == wanted:
        window.show()
    else:
        window.showMaximized()
    window.page.focus_picture()
    if problem:
        window.page.plot_area.refuse(problem)
    return window


def _left_behind(
    args: Namespace, preferences: Preferences, document: Path | None
) -> RecoveryFile | None:
    """The latest work or, if a document is named, the latest unsaved changes to it."""
    left = unclaimed(preferences)
    for recovery in left[1:]:
        if not recovery.is_unsaved and recovery.claim():
            recovery.discard()
    inputs = args.preset, args.data, args.test, args.label_file, args.set, args.standardise
    if (args.source and not document) or any(inputs):
        return None
    if document:
        left = [
            recovery
            for recovery in unclaimed(preferences)
            if recovery.is_unsaved and recovery.document == document
        ]
        return next((recovery for recovery in left if recovery.digest == digest(document)), None)
    return next(iter(left), None)


def _start(window: Window, args: Namespace, document: Path | None) -> None:
    on_disk = chalk_file.read(document, window.preferences.private_store) if document else None
    session = requested(args, on_disk)
    for value in vars(session.tabs[session.current].state).values():
        if args.data and isinstance(value, Private):
            window.preferences.set(f"corpora/{value.fingerprint}", args.data.resolve())
    if args.data:
        window.preferences.add_inputs(data_paths(args))
    window.documents.start(session, document, on_disk)
