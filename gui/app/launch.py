"""The commands that need Qt: the window, `export` and `worksheet`."""

import gc
from argparse import Namespace

from mlchalk.engine.core.errors import InputError

from .system_libraries import obstacle


def launch(args: Namespace) -> int:
    if problem := obstacle(headless=args.verb != "window"):
        raise InputError(problem)
    gc.disable()  # see `worker.collect_garbage`; it also speeds the imports up
    return {"window": _window, "export": _export, "worksheet": _worksheet}[args.verb](args)


def _window(args: Namespace) -> int:
    from mlchalk.gui.session.application import application

    from .startup import open_window

    app = application()
    window = open_window(args)
    gc.freeze()  # what was made at start-up lasts, and need never be searched for cycles
    code = app.exec()
    window.close()
    return code


def _export(args: Namespace) -> int:
    from mlchalk.engine import topics
    from mlchalk.engine.cli.request import requested
    from mlchalk.engine.data.table.kind import TableKind
    from mlchalk.gui.files.export_tasks import Request, export, parse_size
    from mlchalk.gui.session.application import application
    from mlchalk.gui.session.tasks import run_task_now

    session = requested(args)
    data = topics.load(session.current).data
    is_plain_corpus = (
        data
        and not isinstance(data[1], TableKind)
        and not (args.features or args.label or args.positive)
    )
    corpus = str(args.data) if args.data and is_plain_corpus else None
    application(headless=True)
    size = parse_size(args.size) if args.size else None
    run_task_now(export(Request(session, args.out, args.plot, args.table, size, corpus)))
    return 0


def _worksheet(args: Namespace) -> int:
    from mlchalk.engine import topics
    from mlchalk.engine.grading.practice import WorksheetOptions
    from mlchalk.gui.files.export_tasks import worksheet
    from mlchalk.gui.session.application import application
    from mlchalk.gui.session.tasks import run_task_now

    batch = WorksheetOptions().changed({"seed": args.seed, "variants": args.variants})
    names = list(topics.CATALOGUE) if args.topics == ["all"] else args.topics
    application(headless=True)
    run_task_now(worksheet(names, batch.seed, batch.variants, args.out, args.key))
    return 0
