"""MLChalk's entry point: `python main.py` in a clone, and `mlchalk` once installed."""

import io
import os
import sys
from collections.abc import Sequence


def main(words: Sequence[str] | None = None) -> int:
    # The matrices are small, and BLAS threads would spin on the core that draws.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")

    from mlchalk.engine.cli import arguments
    from mlchalk.engine.core.errors import ChoiceError, InputError

    try:
        args = arguments.parse(sys.argv[1:] if words is None else words)
        if args.verb == "topics":
            from mlchalk.engine.cli.topics import list_topics

            print(list_topics(args), flush=True)
            return 0
        if args.verb in ("questions", "solve", "check"):
            from mlchalk.engine.cli.commands import COMMANDS

            print(COMMANDS[args.verb](args), flush=True)
            return 0
        if args.verb in ("worksheet", "mark"):
            from mlchalk.engine.cli import worksheets

            print(worksheets.COMMANDS[args.verb](args), flush=True)
            return 0
        from mlchalk.gui.app.launch import launch

        return launch(args)
    except InputError as error:
        message = error.on_command_line if isinstance(error, ChoiceError) else error
        print(f"mlchalk: {message}", file=sys.stderr)
        return 2
    except BrokenPipeError:  # as when piped into `head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0


if __name__ == "__main__":
    sys.exit(main())
