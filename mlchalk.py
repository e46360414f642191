"""Makes a clone importable as the package `mlchalk`, which is its name once it is installed.

A module that has a `__path__` is a package, so `mlchalk.engine` is the folder `engine` beside
this file. The program and a notebook therefore always share one copy of the engine.
"""

from pathlib import Path

__path__ = [str(Path(__file__).resolve().parent)]
