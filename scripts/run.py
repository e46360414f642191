"""Open MLChalk, setting up its environment first if need be. Arguments are passed on."""

import subprocess
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from scripts.environment import ROOT, prepare

if __name__ == "__main__":
    sys.exit(subprocess.call([str(prepare()), str(ROOT / "main.py"), *sys.argv[1:]]))
