"""MLChalk's mathematics, with no window: usable from a notebook or a script.

>>> result = solve("gda", shared_covariance=True)
>>> result.probe_probability
"""

from os import PathLike
from pathlib import Path
from typing import Any

from mlchalk.engine.core.errors import InputError

__version__ = "1.0.0"
__all__ = ["InputError", "solve"]


def solve(
    topic: str,
    /,
    preset: str | None = None,
    data: str | PathLike[str] | dict[str, Any] | None = None,
    columns: dict[str, Any] | None = None,
    **settings: Any,
) -> Any:
    """A topic's finished result, from a preset, then a data file, then single settings.

    `columns` chooses from the file, with any of the keys `features`, `label` and `positive`.
    `data` may instead be the data itself, in the form that a `.chalk` file holds.
    """
    from . import topics
    from .core.data_kind import Columns
    from .data.loading import prepare

    found = topics.load(topic)
    state = found.start(preset)
    if isinstance(data, dict) and found.data:
        settings = {found.data[0]: data} | settings
    elif isinstance(data, str | PathLike):
        state = prepare(found, state, Path(data), Columns.of(**columns or {}))
    elif data is not None or columns:
        raise InputError("`data` is the path of a file, from which `columns` chooses.")
    return found.result(state.changed(settings)).compute_all()
