"""Orange's headers: rows of names, types and flags, or one row with flags as in `cD#iris`."""

import re
from typing import NamedTuple

from .delimited import Line

_TYPE = re.compile(r"c|continuous|numeric|d|discrete|s|string|text|t|time|basket|", re.IGNORECASE)
_FLAG = re.compile(r"c|class|m|meta|i|ignore|w|weight|\S+=\S*", re.IGNORECASE)
_PREFIX = re.compile(r"([cmiw]?)([CDST]?)(?<=\w)#(.+)")
_FULL, _MAX_TITLES = 3, 6  # rows


class Marks(NamedTuple):
    """What a header says of the columns, each of which is given by its index from 0."""

    names: list[str]
    rows: int  # how many the header takes
    label: int | None
    nominal: frozenset[int]
    ignored: frozenset[int]


def orange_marks(lines: list[Line]) -> Marks | None:
    """The header is at the top, or under a few titles if its flags name the class."""
    for titles in range(min(len(lines), _MAX_TITLES)):
        marks = _marks_at_top(lines[titles : titles + _FULL])
        if marks and (not titles or (marks.label is not None and marks.rows == _FULL)):
            return marks._replace(rows=titles + marks.rows)
    return None


def _marks_at_top(lines: list[Line]) -> Marks | None:
    names = lines[0][1]
    matches = [_PREFIX.fullmatch(name) for name in names]
    if any(match and (match[2] or match[1] == "c") for match in matches):
        parts = [
            match.groups() if match else ("", "", name)
            for match, name in zip(matches, names, strict=True)
        ]
        flags, types, names = (list(each) for each in zip(*parts, strict=True))
        return _marks(names, 1, types, flags)
    if len(lines) < _FULL:
        return None
    types, flags = lines[1][1], lines[2][1]
    has_flags = all(_FLAG.fullmatch(flag) for cell in flags for flag in cell.split())
    has_blank_flags = lines[2][0] > lines[1][0] + 1
    named = [cell for cell in types if cell and _TYPE.fullmatch(cell)]
    is_typed = all(_TYPE.fullmatch(cell) or " " in cell for cell in types)  # or lists its values
    # Rows of single letters could be data, but then a row of flags would have no gaps.
    is_sure = any(len(cell) > 1 for cell in [*named, *flags]) or "" in flags
    if has_flags and ((is_typed and is_sure and named) or ("class" in flags and "" in flags)):
        return _marks(names, _FULL, types, flags)
    return _marks(names, 2, types, []) if is_typed and named and has_blank_flags else None


def _marks(names: list[str], rows: int, types: list[str], flags: list[str]) -> Marks:
    roles = [{flag[0].lower() for flag in cell.split() if "=" not in flag} for cell in flags]
    labels = [j for j, role in enumerate(roles) if "c" in role]
    nominal = {
        j for j, kind in enumerate(types) if kind.lower() in ("d", "discrete") or " " in kind
    }
    ignored = {j for j, role in enumerate(roles) if role} - set(labels[:1])
    ignored |= {j for j, kind in enumerate(types) if kind.lower() in ("s", "string", "text")}
    return Marks(names, rows, next(iter(labels), None), frozenset(nominal), frozenset(ignored))
