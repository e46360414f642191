"""The project's own virtual environments. Only the standard library is used here."""

import compileall
import hashlib
import platform
import re
import subprocess
import sys
import sysconfig
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PYTHON_IN_FOLDER = "Scripts/python.exe" if sys.platform == "win32" else "bin/python"


def prepare(extra: str = "", folder: Path = ROOT / ".venv") -> Path:
    """Make the environment or bring it up to date, and return its Python.

    `extra` names a group of optional dependencies in pyproject.toml.
    """
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("MLChalk needs Python 3.11 or newer.")
    python = folder / PYTHON_IN_FOLDER
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)).hexdigest()
    stamps = [folder / f"ready-{name}" for name in ("app", extra) if name]
    works = _is_working(python)
    if works and all(stamp.exists() and stamp.read_text() == wanted for stamp in stamps):
        return python
    print(f"Setting up {folder}. This takes a minute or two, once.", flush=True)
    _run(
        [sys.executable, "-m", "venv", *([] if works else ["--clear"]), str(folder)],
        "No environment could be made. On Debian or Ubuntu: sudo apt-get install python3-venv",
    )
    install = [str(python), "-m", "pip", "install", "--quiet", "--only-binary=:all:", "--editable"]
    _run(
        [*install, f".[{extra}]" if extra else "."],
        why_no_wheels()
        or "The packages could not be installed, for the reason above. If pip could not reach "
        "its index, check the connection and try again.",
    )
    compile_sources()
    for stamp in stamps:
        stamp.write_text(wanted)
    return python


def why_no_wheels() -> str | None:
    """What to tell a user whose system or Python has no wheels of Qt or Typst."""
    kind = sysconfig.get_platform()
    if kind in ("win32", "win-arm64"):
        return (
            "MLChalk's libraries have no wheels for a 32-bit or Arm Python on Windows. "
            "Use the 64-bit Intel (x64) Python, which Windows 11 on Arm can run too."
        )
    if kind.startswith("macosx") and _numbers(version := platform.mac_ver()[0]) < (14,):
        return f"MLChalk needs macOS 14 or newer: Qt has no wheel for macOS {version}."
    if kind.startswith("linux"):
        library, version = platform.libc_ver()
        oldest = {"linux-x86_64": "2.34", "linux-aarch64": "2.39"}.get(kind)
        if not oldest:
            return f"Qt has no wheel for {kind}. MLChalk needs a 64-bit Intel or Arm system."
        if library != "glibc" or _numbers(version) < _numbers(oldest):
            found = f"glibc {version}" if library == "glibc" else "another C library"
            return f"Qt's wheel needs a Linux with glibc {oldest} or newer, and this has {found}."
    if sys.version_info >= (3, 16) or sysconfig.get_config_var("Py_GIL_DISABLED"):
        return "Qt has no wheel for this Python. Use a standard build of Python 3.11 to 3.15."
    return None


def _numbers(version: str) -> tuple[int, ...]:
    return tuple(map(int, re.findall("[0-9]+", version)))


def _is_working(python: Path) -> bool:
    """An environment stops working when the Python that made it is upgraded or removed."""
    try:
        return subprocess.run([python, "-c", ""], capture_output=True).returncode == 0
    except OSError:
        return False


def compile_sources() -> None:
    """So that the first launch is as quick as later ones."""
    for folder in ("engine", "gui"):
        compileall.compile_dir(ROOT / folder, quiet=1)


def _run(command: list[str], advice: str) -> None:
    if subprocess.call(command, cwd=ROOT):
        sys.exit(advice)
