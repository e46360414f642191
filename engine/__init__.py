"""MLChalk's mathematics, with no window: usable from a notebook or a script.

>>> result = solve("gda", shared_covariance=True)
>>> result.probe_probability
>>> check("gda", globals(), shared_covariance=True)
"""

from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from mlchalk.engine.core.errors import InputError

if TYPE_CHECKING:
    from mlchalk.engine.output.notebook import Report

__version__ = "1.0.0"
__all__ = ["InputError", "check", "solve"]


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
    found, state = _prepared(topic, preset, data, columns, settings)
    return found.result(state).compute_all()


def check(
    topic: str,
    /,
    run: Mapping[str, Any] | str | PathLike[str] | None = None,
    answer: Any = None,
    take: Mapping[str, str] | None = None,
    preset: str | None = None,
    data: str | PathLike[str] | dict[str, Any] | None = None,
    columns: dict[str, Any] | None = None,
    **settings: Any,
) -> "Report":
    """Judge a program's arrays, or an answer. A notebook displays the report that comes back.

    run: `globals()`, any other mapping from names to arrays, or the path of a saved run.
    answer: {result's name: value}; or, if `topic` names a course question, the answer's text.
    take: which array of the run is which, such as {"weights": "theta"}.
    The other arguments are those of `solve`.
    """
    from .course import questions
    from .output import notebook

    if (run is None) == (answer is None):
        raise InputError("Give either `run` or `answer`.")
    if questions.is_name(topic):
        if run is not None or preset or columns or settings:
            raise InputError(f"{topic} has its own settings, and takes only an answer and data.")
        return notebook.question_report(topic, answer, data)
    found, state = _prepared(topic, preset, data, columns, settings)
    if run is None:
        return notebook.answer_report(found, state, answer)
    return notebook.run_report(found, state, run, take)


def _prepared(
    topic: str, preset: str | None, data: object, columns: Any, settings: dict[str, Any]
) -> tuple[Any, Any]:
    """The topic, and its state from a preset, then a data file, then single settings."""
    from . import topics
    from .core.data_kind import Columns
    from .data.loading import prepare

    found = topics.load(topic)
    state = found.start(preset)
    if isinstance(data, dict) and found.data:
        tables = (name for name, kind in found.data_kinds.items() if not kind.holds_messages)
        settings = {
            next(tables, found.data[0]) if "rows" in data else found.data[0]: data
        } | settings
    elif isinstance(data, str | PathLike):
        state = prepare(found, state, Path(data), Columns.of(**columns or {}))
    elif data is not None or columns:
        raise InputError("`data` is the path of a file, from which `columns` chooses.")
    return found, state.changed(settings)
