"""Typesets one document in a process of its own, so that all of its memory is given back.

That process runs this file, which therefore imports nothing else of MLChalk's.
"""

import base64
import json
import subprocess
import sys
import tempfile
from collections.abc import Callable
from contextlib import suppress
from typing import Any

# A download has no interpreter. Its programs look for these arguments, and call `main` instead.
ARGUMENTS = ["-P", __file__]


def compile_in_process(job: dict[str, Any], checkpoint: Callable[[], None]) -> list[bytes]:
    """The files that Typst makes of `job`. The process is killed if `checkpoint` raises."""
    with tempfile.TemporaryFile() as given:  # `communicate` cannot resume sending after a timeout
        given.write(json.dumps(job).encode())
        given.seek(0)
        command, pipe = [sys.executable, *ARGUMENTS], subprocess.PIPE
        with subprocess.Popen(command, stdin=given, stdout=pipe, stderr=pipe) as process:
            try:
                made, complaint = _output(process, checkpoint)
            finally:
                process.kill()
    if process.returncode:
        raise RuntimeError(f"Typst ended with {process.returncode}: {complaint.decode('latin-1')}")
    return [base64.b64decode(line) for line in made.split()]


def _output(
    process: "subprocess.Popen[bytes]", checkpoint: Callable[[], None]
) -> tuple[bytes, bytes]:
    while True:
        checkpoint()
        with suppress(subprocess.TimeoutExpired):
            return process.communicate(timeout=0.05)


def main() -> None:
    """Read a job from standard input, and write each file that it makes as a line of base64."""
    import typst

    job = json.load(sys.stdin.buffer)
    files: Any = {name: text.encode() for name, text in job["files"].items()}
    made: Any = typst.Compiler(root=job["root"]).compile(files, **job["options"])
    for file in made if isinstance(made, list) else [made]:
        sys.stdout.buffer.write(base64.b64encode(file) + b"\n")


if __name__ == "__main__":
    main()
