"""The commands that need Qt."""

from argparse import Namespace

from engine.cli.request import requested

from .process import application
from .style import Style
from .window import Window


def launch(args: Namespace) -> int:
    work = requested(args)
    app = application()
    window = Window(work.current, Style())
    window.page.store.load(work.tabs[work.current])
    window.show()
    return app.exec()
