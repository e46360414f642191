"""MLChalk's mathematics, with no window: usable from a notebook or a script.

>>> result = solve("gda", shared_covariance=True)
>>> result.probe_probability
>>> check("gda", globals(), shared_covariance=True)
"""

from collections.abc import Mapping
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from mlchalk.engine.core.errors import InputError

if TYPE_CHECKING:
    from mlchalk.engine.core.data_kind import Columns
    from mlchalk.engine.output.notebook import Report

__version__ = "1.0.0"
__all__ = ["InputError", "check", "solve"]
File = str | PathLike[str]


def solve(
    topic: str,
    /,
    preset: str | None = None,
    data: File | dict[str, Any] | None = None,
    columns: dict[str, Any] | None = None,
    *,
    transpose: bool = False,
    label_file: File | None = None,
    test: File | None = None,
    test_label_file: File | None = None,
    **settings: Any,
) -> Any:
    """A topic's finished result, from a preset, then a data file, then single settings.

    `columns` chooses from the file, with any of the keys `features`, `label` and `positive`.
    `data` may instead be the data itself, in the form that a `.chalk` file holds.
    `label_file` has the labels if the data lacks them, and `test` is a file of test examples.
    With `transpose`, each column of a file is an example.
    """
    reading = _reading(columns, transpose, label_file, test, test_label_file)
    found, state = _prepared(topic, preset, data, reading, settings)
    return found.result(state).compute_all()


def check(
    topic: str,
    /,
    run: Mapping[str, Any] | File | None = None,
    answer: Any = None,
    take: Mapping[str, str] | None = None,
    preset: str | None = None,
    data: File | dict[str, Any] | None = None,
    columns: dict[str, Any] | None = None,
    *,
    transpose: bool = False,
    label_file: File | None = None,
    test: File | None = None,
    test_label_file: File | None = None,
    **settings: Any,
) -> "Report":
    """Judge a program's arrays, or an answer. A notebook displays the report that comes back.

    run: `globals()`, any other mapping from names to arrays, or the path of a saved run.
    answer: {result's name: value}; or, if `topic` names a course question, the answer's text.
    take: which array of the run is which, such as {"weights": "theta"}.
    The other arguments are those of `solve`.
    """
    from .core.data_kind import Columns
    from .course import questions
    from .output import notebook

    if (run is None) == (answer is None):
        raise InputError("Give either `run` or `answer`.")
    reading = _reading(columns, transpose, label_file, test, test_label_file)
    if questions.is_name(topic):
        if run is not None or preset or reading != Columns() or settings:
            raise InputError(f"{topic} has its own settings, and takes only an answer and data.")
        return notebook.question_report(topic, answer, data)
    found, state = _prepared(topic, preset, data, reading, settings)
    if run is None:
        return notebook.answer_report(found, state, answer)
    return notebook.run_report(found, state, run, take)


def _reading(columns: dict[str, Any] | None, transpose: bool, *files: File | None) -> "Columns":
    from .core.data_kind import Columns

    labels, test, test_labels = (None if file is None else Path(file) for file in files)
    chosen = Columns.of(**columns or {})
    return replace(
        chosen, transposed=transpose, label_file=labels, test=test, test_label_file=test_labels
    )


def _prepared(
    topic: str, preset: str | None, data: object, columns: "Columns", settings: dict[str, Any]
) -> tuple[Any, Any]:
    """The topic, and its state from a preset, then a data file, then single settings."""
    from . import topics
    from .core.data_kind import Columns
    from .data.loading import prepare

    found = topics.load(topic)
    state = found.start(preset)
    if isinstance(data, dict) and found.data and columns == Columns():
        tables = (name for name, kind in found.data_kinds.items() if not kind.holds_messages)
        settings = {
            next(tables, found.data[0]) if "rows" in data else found.data[0]: data
        } | settings
    elif isinstance(data, str | PathLike) or data is None:
        state = prepare(found, state, None if data is None else Path(data), columns)
    else:
        raise InputError("`data` is the path of a file, from which `columns` chooses.")
    return found, state.changed(settings)
