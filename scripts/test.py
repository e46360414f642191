"""Run the tests, setting up their environment first if need be.

Arguments go to pytest. With none, the long sweeps are left out: `-m sweep` runs them.
"""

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
    chosen = sys.argv[1:] or ["-m", "not sweep"]
    pytest = [python, "-m", "pytest", "-q", "-n", "auto", "--maxprocesses", "4", *chosen]
    sys.exit(
        subprocess.call([python, "-c", CHECK_QT], cwd=ROOT) or subprocess.call(pytest, cwd=ROOT)
    )
