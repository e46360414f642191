"""Run the static checks: ruff on all the code, then mypy and import-linter on the source."""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from scripts.environment import ROOT

PACKAGE = ("engine", "gui")
TOOLS = ("scripts", "benchmarks")


def lay_out(folder: Path) -> None:
    """Copy the source as it is installed, since these tools name a package by its folder."""
    caches = shutil.ignore_patterns("__pycache__")
    for name in (*PACKAGE, *TOOLS):
        target = folder / "mlchalk" / name if name in PACKAGE else folder / name
        shutil.copytree(ROOT / name, target, ignore=caches)
    shutil.copy2(ROOT / "main.py", folder / "mlchalk")
    shutil.copy2(ROOT / "pyproject.toml", folder)
    (folder / "mlchalk" / "__init__.py").touch()


def main() -> int:
    programs = Path(sys.executable).parent
    with tempfile.TemporaryDirectory() as name:
        lay_out(Path(name))
        checks: list[tuple[Path | str, ...]] = [
            (ROOT, "ruff", "check", "--output-format=concise"),
            (ROOT, "ruff", "format", "--check"),
            (name, "mypy", "--cache-dir", ROOT / ".mypy_cache"),
            (name, "lint-imports", "--no-cache"),
        ]
        codes = [
            subprocess.call([programs / tool, *arguments], cwd=folder)
            for folder, tool, *arguments in checks
        ]
    return int(any(codes))


if __name__ == "__main__":
    sys.exit(main())
