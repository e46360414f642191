"""MLChalk's entry point: `python main.py` in a clone, and `mlchalk` once installed."""

import io
import os
import sys
from collections.abc import Sequence
from pathlib import Path


def main(words: Sequence[str] | None = None) -> int:
    # Installed, `engine` and `gui` lie inside the package; this lets them import as in a clone.
    folder = str(Path(__file__).resolve().parent)
    if folder not in sys.path:
        sys.path.insert(0, folder)
    # The matrices are small, and BLAS threads would spin on the core that draws.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")

    from engine.cli import arguments
    from engine.errors import InputError

    try:
        args = arguments.parse(sys.argv[1:] if words is None else words)
        if args.verb in ("topics", "solve", "check"):
            from engine.cli.commands import COMMANDS

            print(COMMANDS[args.verb](args), flush=True)
            return 0
        from gui.launch import launch

        return launch(args)
    except InputError as error:
        print(f"mlchalk: {error}", file=sys.stderr)
        return 2
    except BrokenPipeError:  # as when piped into `head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0


if __name__ == "__main__":
    sys.exit(main())
