"""Run the tests, setting up their environment first if need be. Arguments go to pytest."""

import subprocess
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from scripts.environment import PYTHON, ROOT, prepare

CHECK_QT = (
    "from mlchalk.gui.app.system_libraries import *; raise SystemExit(obstacle(headless=True))"
)

if __name__ == "__main__":
    prepare(tools=True)
    pytest = [str(PYTHON), "-m", "pytest", "-q", "-n", "auto", "--maxprocesses", "4", *sys.argv[1:]]
    sys.exit(
        subprocess.call([str(PYTHON), "-c", CHECK_QT], cwd=ROOT)
        or subprocess.call(pytest, cwd=ROOT)
    )
