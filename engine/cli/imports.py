"""Keeps the program from importing what it never uses. The library leaves numpy as it is."""

from functools import partial
from importlib import import_module
from types import ModuleType


def defer_numpy_tools() -> None:
    """Import numpy's Fortran tools, masked arrays and the like only if they are used.

    SciPy looks at every name in numpy, and these take longer to load than `scipy.sparse`.
    """
    import numpy

    for name in ("f2py", "testing", "ma", "ctypeslib"):
        stand_in = ModuleType(f"numpy.{name}")
        vars(stand_in)["__getattr__"] = partial(_real_attribute, stand_in.__name__)
        vars(numpy).setdefault(name, stand_in)


def _real_attribute(module: str, name: str) -> object:
    return getattr(import_module(module), name)
