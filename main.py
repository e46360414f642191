"""MLChalk's entry points: `python main.py` in a clone, and `mlchalk` once installed."""

import errno
import io
import os
import sys
import traceback
from collections.abc import Callable, Sequence
from pathlib import Path


def main(words: Sequence[str] | None = None) -> int:
    """Run a command, or open the window, from a terminal."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        return _run(words, lambda message: print(f"mlchalk: {message}", file=sys.stderr))
    finally:
        _print("", end="")  # the text of --help may still be in the buffer


def main_without_terminal(words: Sequence[str] | None = None) -> int:
    """Start from an icon or a double-clicked file. What stops the start is shown in a box."""
    from mlchalk.gui.app.start_failure import show_failure

    if Path.cwd() == Path("/"):  # where Finder starts an app, and where nothing can be saved
        os.chdir(Path.home())
    try:
        return _run(words, show_failure)
    except Exception:
        show_failure("MLChalk met a fault of its own.", traceback.format_exc())
        return 1


def _run(words: Sequence[str] | None, refuse: Callable[[str], object]) -> int:
    # The matrices are small, and BLAS threads would spin on the core that draws.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

    from mlchalk.engine.cli import arguments
    from mlchalk.engine.cli.imports import defer_numpy_tools
    from mlchalk.engine.core.errors import ChoiceError, InputError

    try:
        args = arguments.parse(sys.argv[1:] if words is None else words)
        if args.verb == "topics":
            from mlchalk.engine.cli.topics import list_topics

            _print(list_topics(args))
            return 0
        if args.verb in ("window", "export"):
            from mlchalk.gui.app.launch import launch

            return launch(args)
        defer_numpy_tools()
        if args.verb in ("questions", "solve", "check"):
            from mlchalk.engine.cli.commands import COMMANDS

            _print(COMMANDS[args.verb](args))
            return 0
        from mlchalk.engine.cli import worksheets

        _print(worksheets.COMMANDS[args.verb](args))
        return 0
    except InputError as error:
        refuse(error.on_command_line if isinstance(error, ChoiceError) else str(error))
        return 2


def _print(text: str, end: str = "\n") -> None:
    """Print to a reader that may have stopped reading, as `head` does."""
    try:
        print(text, end=end, flush=True)
    except OSError as error:
        if error.errno not in (errno.EPIPE, errno.EINVAL):  # Windows gives the second
            raise
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


if __name__ == "__main__":
    sys.exit(main())
