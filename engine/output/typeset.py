"""Lessons, typeset by Typst. Values go in as JSON, so a user's text is never read as markup."""

import json
import math
import threading
from collections.abc import Iterable, Mapping
from fractions import Fraction
from functools import cache, lru_cache
from numbers import Integral
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from mlchalk.engine.core import numerals
from mlchalk.engine.core.paths import ASSETS

if TYPE_CHECKING:
    import typst

Form = Literal["png", "pdf", "html"]
_ONE_AT_A_TIME = threading.Lock()


def for_lesson(value: object) -> Any:
    """JSON for a lesson: whole numbers stay numbers; the rest become text for its `num`."""
    match value:
        case None | str() | bool():
            return value
        case np.ndarray() | np.generic():
            return for_lesson(value.tolist())
        case Integral():
            return int(value) if abs(int(value)) < 2**53 else str(value)
        case Fraction() if value.denominator < 10**7 and abs(value.numerator) < 10**12:
            return str(value)
        case float() | Fraction():
            return None if math.isnan(value) else numerals.plain(float(value))
        case Mapping():
            return {key: for_lesson(entry) for key, entry in value.items()}
        case Iterable():
            return [for_lesson(entry) for entry in value]
    raise TypeError(f"a lesson cannot show a {type(value).__name__}")


@cache
def _compiler() -> "typst.Compiler":
    import typst

    return typst.Compiler(root=ASSETS)


def _age_cache(compilations: int) -> None:
    """Typst keeps its work until ten compilations have not used it, so make some empty ones.

    Ten versions of one lesson come to 90 MiB, and its tables never shrink from their largest size.
    """
    for _ in range(compilations):
        _compiler().compile(b"#set page(width: 1pt, height: 1pt)", format="svg")


@lru_cache(maxsize=1)
def _make_room_for(document: tuple[str, object]) -> None:
    """Another document has no use for the last one's work."""
    _age_cache(2)


def typeset(template: str, inputs: Mapping[str, Any], form: Form, ppi: float = 72) -> bytes:
    """One document from a template in `assets/pages`, which reads `inputs` as `given`."""
    source = f'#include "/pages/{template}.typ"'
    (made,) = _compile(source, (template, inputs.get("lesson")), inputs, form, ppi)
    return made


def typeset_source(
    source: str, inputs: Mapping[str, Any], form: Form, ppi: float = 72
) -> list[bytes]:
    """Like `typeset`, from the text of a short document. A PNG is made of each page."""
    return _compile(source, ("source", None), inputs, form, ppi)


def _compile(
    source: str,
    document: tuple[str, object],
    inputs: Mapping[str, Any],
    form: Form,
    ppi: float,
) -> list[bytes]:
    # A change in `sys.inputs` would make Typst lay out everything again. A file's does not.
    files: Any = {"main.typ": source.encode(), "given.json": json.dumps(inputs).encode()}
    with _ONE_AT_A_TIME:
        _age_cache(9)  # which leaves only the last compilation's work, to be reused
        _make_room_for(document)
        made = _compiler().compile(files, format=form, ppi=ppi, timestamp=0)
    assert made is not None
    return [made] if isinstance(made, bytes) else list(made)


def lesson_inputs(
    topic: str, values: Mapping[str, Any] | None, *, concealed: bool = False
) -> dict[str, Any]:
    return {"lesson": topic, "values": for_lesson(values), "concealed": concealed}
