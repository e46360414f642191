"""The project's own virtual environment, in `.venv`. Only the standard library is used here."""

import compileall
import hashlib
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
FOLDER = ROOT / ".venv"
PYTHON = FOLDER / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")


def prepare(*, tools: bool = False) -> None:
    """Make the environment, or bring it up to date, with the tools for testing if wanted."""
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("MLChalk needs Python 3.11 or newer.")
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)).hexdigest()
    stamps = [FOLDER / f"ready-{name}" for name in ("app", "tools")[: 1 + tools]]
    works = _has_working_python()
    if works and all(stamp.exists() and stamp.read_text() == wanted for stamp in stamps):
        return
    print(f"Setting up {FOLDER}. This takes a minute or two, once.", flush=True)
    _run(
        [sys.executable, "-m", "venv", *([] if works else ["--clear"]), str(FOLDER)],
        "No environment could be made. On Debian or Ubuntu: sudo apt-get install python3-venv",
    )
    _run(
        [str(PYTHON), "-m", "pip", "install", "--quiet", "--editable", ".[dev]" if tools else "."],
        "The packages could not be installed. Check the connection, and try again.",
    )
    compile_sources()
    for stamp in stamps:
        stamp.write_text(wanted)


def _has_working_python() -> bool:
    """An environment stops working when the Python that made it is upgraded or removed."""
    try:
        return subprocess.run([PYTHON, "-c", ""], capture_output=True).returncode == 0
    except OSError:
        return False


def compile_sources() -> None:
    """So that the first launch is as quick as later ones."""
    for folder in ("engine", "gui"):
        compileall.compile_dir(ROOT / folder, quiet=1)


def _run(command: list[str], advice: str) -> None:
    if subprocess.call(command, cwd=ROOT):
        sys.exit(advice)
