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
from .recovery import unclaimed
from .window import Window


def open_window(args: Namespace, home: Home | None = None) -> Window:
    is_specific = any((args.source, args.preset, args.data, args.set, args.standardise))
    current = topics.load(args.topic).name if args.topic else None
    window = Window(home := home or Home())
    left, problem = [] if is_specific else unclaimed(home), ""
    if left:
        try:
            window.documents.restore(left[0], current)
        except InputError as error:
            problem = f"The last work is kept in {left[0].path.parent}, but not restored. {error}"
    if not window.workspace.pages:
        _start(window, args)
    size = [int(side) for side in home.get("size").split() if side.isdecimal()]
    wanted = QSize(*size) if len(size) == 2 else QSize(1440, 860)
    window.resize(wanted.boundedTo(window.screen().availableSize()))
    faults.watch(window)
    window.show()
    window.page.focus_picture()
    if problem:
        window.page.stage.refuse(problem)
    return window


def _start(window: Window, args: Namespace) -> None:
    work = requested(args)
    path = (
        Path(args.source).resolve()
        if args.source and args.source.lower().endswith(".chalk")
        else None
    )
    for value in vars(work.tabs[work.current].state).values():
        if args.data and isinstance(value, Linked):
            window.home.set(f"corpora/{value.fingerprint}", args.data.resolve())
    window.documents.start(work, path, saved.read(path) if path else None)
    if path:
        window.home.add_recent(path)
