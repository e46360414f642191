"""Build a wheel, see that nothing is left out of it, and use it from outside the checkout."""

import json
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

from scripts.environment import PYTHON_IN_FOLDER, ROOT

SHIPPED = ("main.py", "engine", "gui", "assets")
LIBRARY = """
import importlib.util, mlchalk.engine
assert not importlib.util.find_spec("engine") and not importlib.util.find_spec("gui")
assert mlchalk.engine.solve("naive-bayes").error_rate > 0
"""


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)

        def run(*command: object) -> str:
            return subprocess.check_output(list(map(str, command)), cwd=folder, encoding="utf-8")

        litter = shutil.ignore_patterns(".*", "__pycache__", "build", "*.egg-info")
        source = shutil.copytree(ROOT, folder / "source", ignore=litter)
        files = {path.relative_to(source) for path in source.rglob("*") if path.is_file()}
        run(sys.executable, "-m", "pip", "wheel", "--quiet", "--no-deps", source)
        wheel = next(folder.glob("*.whl"))
        with zipfile.ZipFile(wheel) as archive:
            wanted = {f"mlchalk/{path.as_posix()}" for path in files if path.parts[0] in SHIPPED}
            if missing := wanted - set(archive.namelist()):
                sys.exit(
                    f"The wheel lacks {sorted(missing)}: list their package in pyproject.toml."
                )
        run(sys.executable, "-m", "venv", ".venv")
        python = folder / ".venv" / PYTHON_IN_FOLDER
        run(python, "-m", "pip", "install", "--quiet", wheel)
        run(python, "-c", LIBRARY)
        mlchalk = python.with_stem("mlchalk")
        assert json.loads(run(mlchalk, "solve", "svm", "--json"))["objective"] > 0
        run(mlchalk, "export", "svm", "--out", "report.pdf")
        assert (folder / "report.pdf").read_bytes().startswith(b"%PDF")
    print("The wheel is complete, and works outside the checkout.")


if __name__ == "__main__":
    main()
