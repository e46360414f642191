"""Run the tests, setting up their environment first if need be. Arguments go to pytest."""

import subprocess
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from scripts.environment import ROOT, prepare

CHECK_QT = (
    "from mlchalk.gui.app.system_libraries import *; raise SystemExit(obstacle(headless=True))"
)

if __name__ == "__main__":
    python = str(prepare("dev"))
    pytest = [python, "-m", "pytest", "-q", "-n", "auto", "--maxprocesses", "4", *sys.argv[1:]]
    sys.exit(
        subprocess.call([python, "-c", CHECK_QT], cwd=ROOT) or subprocess.call(pytest, cwd=ROOT)
    )
