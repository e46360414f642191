"""MLChalk's mathematics, with no window: usable from a notebook or a script.

>>> result = solve("gda", shared_covariance=True)
>>> result.probe_probability
"""

from pathlib import Path
from typing import Any

from mlchalk.engine.core.errors import InputError

__version__ = "1.0.0"
__all__ = ["InputError", "solve"]


def solve(
    topic: str, /, preset: str | None = None, data: str | Path | None = None, **settings: Any
) -> Any:
    """A topic's finished result, from a preset, then a data file, then single settings."""
    from mlchalk.engine.data.loading import prepare

    from . import topics

    found = topics.load(topic)
    state = prepare(found, found.start(preset), data=None if data is None else Path(data))
    return found.result(state.changed(settings)).compute_all()
