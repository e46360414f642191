"""What keeps the process's memory small, in Python and in the C library."""

import builtins
import ctypes
import linecache
import sys

_M_ARENA_MAX = -8  # from glibc's malloc.h


def stop_reading_sources() -> None:
    """Take away PySide's import hook, which serves only `from __feature__ import`.

    It reads the source of every module that is imported, and Python then keeps all of those lines.
    """
    builtins.__import__ = vars(builtins)["__orig_import__"]
    linecache.clearcache()


def share_one_heap() -> None:
    """Let any thread reuse what another has freed. glibc would give each worker its own heap."""
    if sys.platform == "linux":
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)


def return_free_pages() -> None:
    """Give freed memory back to the system. Unasked, glibc returns only the top of its heap."""
    if sys.platform == "linux":
        ctypes.CDLL(None).malloc_trim(0)
