"""The program `mlchalk-window`."""

import sys

from mlchalk.main import main_without_terminal

sys.exit(main_without_terminal())
