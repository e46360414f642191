"""Make this system's download in `dist`, and smoke-test it. docs/downloads.md has the details."""

import subprocess
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from scripts.environment import ROOT, prepare

if __name__ == "__main__":
    # An environment of its own, so that no library's optional import draws in a test tool.
    python = prepare("build", ROOT / ".venv-build")
    sys.exit(subprocess.call([str(python), "-m", "scripts.download", *sys.argv[1:]], cwd=ROOT))
