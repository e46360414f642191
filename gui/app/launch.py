"""The commands that need Qt: the window and `export`."""

import gc
import sys
from argparse import Namespace

from mlchalk.engine.cli.imports import defer_numpy_tools
from mlchalk.engine.core.errors import InputError

from .system_libraries import obstacle


def launch(args: Namespace) -> int:
    if problem := obstacle(headless=args.verb != "window"):
        raise InputError(problem)
    gc.disable()  # see `worker.collect_garbage`; it also speeds the imports up
    defer_numpy_tools()
    return {"window": _window, "export": _export}[args.verb](args)


def _window(args: Namespace) -> int:
    from mlchalk.gui.session.application import application

    app = application()  # first, since it makes the other imports cheaper
    from .startup import open_window

    window = open_window(args)
    gc.freeze()  # what was made at start-up lasts, and need never be searched for cycles
    code = app.exec()
    window.close()
    return code


def _export(args: Namespace) -> int:
    from mlchalk.engine.cli.request import input_paths, requested
    from mlchalk.engine.output import chalk_file
    from mlchalk.engine.output.writing import refuse_to_overwrite
    from mlchalk.gui.files.export_tasks import Request, export, parse_size
    from mlchalk.gui.session.application import application
    from mlchalk.gui.session.tasks import run_task_now

    refuse_to_overwrite(args.out, input_paths(args))
    if args.include_corpus and not chalk_file.is_saved_file(args.out):
        raise InputError("--include-corpus applies only to a .chalk file.")
    if args.scenes and (args.plot or args.table):
        raise InputError("--scenes exports whole scenes, so it takes no --plot or --table.")
    session, size = requested(args), parse_size(args.size) if args.size else None
    application(headless=True)
    if args.scenes:
        from mlchalk.gui.files.lecture_export import export_lecture

        run_task_now(export_lecture(session.scenes, args.out, size))
        return 0
    corpus = str(args.data) if args.data else None
    request = Request(session, args.out, args.plot, args.table, size, corpus, args.include_corpus)
    run_task_now(export(request))
    if chalk_file.is_saved_file(args.out) and session.has_private_data:
        left_out = "The file holds only the corpus's fingerprint. --include-corpus puts it in."
        print(chalk_file.REVEALS if args.include_corpus else left_out, file=sys.stderr)
    return 0
