"""Telling a program's saved run from a file of data, since both are MATLAB or numpy files."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, Literal

from mlchalk.engine.core.errors import InputError
from mlchalk.engine.data.table.from_arrays import sheet_and_unused

from .files import files_of, variables_of

_RUN = re.compile(r"(?<![a-z])(run|results?|workspace)(?![a-z])", re.IGNORECASE)
_RESULT = r"w|weights?|bias|theta|alphas?|loss(es)?|costs?|grad(ient)?s?|pred(ictions?)?"


def purpose(
    paths: Sequence[Path], run_names: Sequence[str], could_be_own: Callable[[int], bool]
) -> Literal["run", "data", "either"]:
    """What these files hold.

    run_names: the variables that this topic suggests saving.
    could_be_own: whether that many examples could be a program's copy of the tab's own data.
    """
    if any(_RUN.search(path.stem) for path in paths):
        return "run"
    variables: dict[str, Any] = {}
    try:
        for path in files_of(paths):
            variables |= variables_of(path)
    except (InputError, OSError):
        return "data"  # opening it as data says what is wrong, and its limits are higher
    names = [_RESULT, *(re.escape(name) for name in run_names if name.lower() not in ("x", "y"))]
    result = re.compile(rf"({'|'.join(names)})(\d*|_.*)", re.IGNORECASE)
    if any(result.fullmatch(name) for name in variables):
        return "run"
    try:
        sheet, unused = sheet_and_unused(variables, "the file")
    except InputError:
        return "either"
    is_doubtful = unused or sheet.ignored or len(sheet.header) < 2
    return "either" if is_doubtful or could_be_own(len(sheet.rows)) else "data"
