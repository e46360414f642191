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
from mlchalk.engine.core.progress import checkpoint

from .typeset_process import compile_in_process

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


def _including(template: str) -> str:
    """The source of a document that is a template in `assets/pages`."""
    return f'#include "/pages/{template}.typ"'


def typeset(template: str, inputs: Mapping[str, Any], form: Form, ppi: float = 72) -> bytes:
    """One document from a template in `assets/pages`, which reads `inputs` as `given`."""
    (made,) = _compile(_including(template), (template, inputs.get("lesson")), inputs, form, ppi)
    return made


def typeset_source(
    source: str, inputs: Mapping[str, Any], form: Form, ppi: float = 72
) -> list[bytes]:
    """Like `typeset`, from the text of a short document. A PNG is made of each page."""
    return _compile(source, ("source", None), inputs, form, ppi)


def typeset_long(
    source: str, inputs: Mapping[str, Any], form: Form, ppi: float = 72
) -> list[bytes]:
    """Like `typeset_source`, in another process. It can be cancelled, and holds up no other page.

    Here, one long document would leave Typst's tables at their largest size for good.
    """
    options = {"format": form, "ppi": ppi, "timestamp": 0}
    job = {"root": str(ASSETS), "files": _files(source, inputs), "options": options}
    return compile_in_process(job, checkpoint)


def typeset_pdf(template: str, inputs: Mapping[str, Any]) -> bytes:
    (made,) = typeset_long(_including(template), inputs, "pdf")
    return made


def _files(source: str, inputs: Mapping[str, Any]) -> dict[str, str]:
    # A change in `sys.inputs` would make Typst lay out everything again. A file's does not.
    return {"main.typ": source, "given.json": json.dumps(inputs)}


def _compile(
    source: str,
    document: tuple[str, object],
    inputs: Mapping[str, Any],
    form: Form,
    ppi: float,
) -> list[bytes]:
    files: Any = {name: text.encode() for name, text in _files(source, inputs).items()}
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
