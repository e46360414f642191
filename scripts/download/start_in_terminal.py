"""The program `mlchalk`."""

import sys

from mlchalk.main import main

sys.exit(main())
