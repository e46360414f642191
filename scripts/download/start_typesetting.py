"""Runs first in each program. One that was started to typeset a document does that, and ends."""

import sys

from mlchalk.engine.output import typeset_process

if sys.argv[1:] == typeset_process.ARGUMENTS:
    typeset_process.main()
    sys.exit()
