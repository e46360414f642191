"""A typed answer as a whole: its left-hand side, its lines, and any constraints after them."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from mlchalk.engine.core.errors import InputError, quoted

from .spelling import BOUNDARY, FRACTION, GREEK, Source, normalise

MAX_LENGTH = 4000
MAX_LINES = 20

_GAP = rf"[ \t{BOUNDARY}]*"
_BRACES = r"\{(?:[^{}]|\{[^{}]*\})*\}"
_SCRIPTS = rf"(?:{_GAP}(?:[_^]{_GAP}(?:{_BRACES}|\([^()]*\)|[A-Za-z]+|\S)|[*']|\[[^\[\]]*\]))*"
_NAME = rf"(?:[A-Za-z]+|[{''.join(GREEK)}ŷ]){_SCRIPTS}"
_ARGUMENTS = rf"(?:{_GAP}\((?:[\w,;*^{{}}{BOUNDARY} ]|\(\w\))*\))?"
_LEFT_SIDE = re.compile(
    rf"{_GAP}((?:∇{_SCRIPTS}{_GAP})?\|?{_GAP}{_NAME}{_ARGUMENTS}{_GAP}\|?"
    rf"|[{FRACTION}∂][^=\n+]*∂[^=\n+(]*{_ARGUMENTS})"
    rf"{_GAP}([-+]?=|[≥>≤<])"
)
_OPTIMUM = re.compile(
    rf"[\s{BOUNDARY}]*(max|min)(?:imi[sz]e(?:{_GAP}over{_GAP}\w+)?:?"
    rf"|{_GAP}_{_GAP}({_BRACES}|[A-Za-z]+|\S)|(?= +[^\s(\[{{]))"
)
_SUBJECT_TO = re.compile(
    rf"[,;]?[\s{BOUNDARY}]*\b(?:s\.\s?t\b\.?|subject\s+to|such\s+that)[:{BOUNDARY}]*"
)
_FOR_ALL = (  # such as ", for all i = 1, …, n"
    r"(?:,\s*)?(?:∀|\bfor (?:all|every|each)\b|\bfor\b|(?=\b[ijn]\s*=\s*1\s*,))\s*[ijn]"
    r"(?:\s*[=∈]\s*\{?1\s*(?:,\s*2\s*)?,?\s*(?:…|\.\.+)\s*,?\s*\w\}?)?"
)
# ∂²/∂η² before a function, or ∂²a/∂η², with d for ∂ and with or without \frac.
_ORDER = r"(?:\^\{?(\d)\}?)?"
_VARIABLE = rf"[∂d]{_GAP}(?:η|eta)(?:_\{{?[a-z]\}}?|\^\{{?\([a-z]\)\}}?)?{_GAP}(?:\^\{{?\d\}}?)?"
_DERIVATIVE = (
    rf"(?:{FRACTION}{_GAP}\{{|\((?=[∂d][^()]*/[^()]*\){_GAP}a)|(?<![A-Za-z])){_GAP}[∂d]{_GAP}{_ORDER}{_GAP}"
    rf"(?:(a){_GAP}(\((?:[^()]|\([^()]*\))*\))?{_GAP})?(?:\}}{_GAP}\{{|/){_GAP}{_VARIABLE}"
    rf"(?:{_GAP}\}})?(?(2)|\)?{_GAP}a)"
)


class Line(NamedTuple):
    source: Source
    optimum: str = ""  # "max" or "min", if the line starts with one
    over: str = ""  # what is written under that


class Statement(NamedTuple):
    """`name relation line = line = … comparison, subject to constraints`."""

    lines: list[Line]
    name: str = ""  # the left-hand side
    relation: str = "="  # after the name; also -= and +=, as in Python
    comparison: tuple[str, Source] | None = None  # such as the "> 0" of a decision rule
    constraints: tuple[Source, ...] = ()


def read_statement(text: str) -> Statement:
    """Split an answer into its pieces. Each is parsed later, with the question's names."""
    if len(text) > MAX_LENGTH:
        raise InputError(f"The answer is too long: the limit is {MAX_LENGTH:,} characters.")
    source = normalise(text).replaced("&", " ").replaced(_DERIVATIVE, _with_primes)
    source = source.replaced(rf"^[\s{BOUNDARY}]+|[\s.,;{BOUNDARY}]+$", "")
    if not source.text:
        raise InputError("Type an answer first.")
    constraints: list[Source] = []
    if match := _SUBJECT_TO.search(source.text):
        rest = source[match.end() :].replaced(_FOR_ALL, " ").replaced(r"\band\b", ",")
        constraints = [
            piece for _, piece in split_outside_brackets(rest, ",;\n") if not is_blank(piece)
        ]
        source = source[: match.start()]
    source, name, relation = _without_left_sides(source)
    pieces = [(sign, piece) for sign, piece in split_outside_brackets(source, "=><≥≤")]
    comparison = pieces.pop() if pieces[-1][0] in tuple("><≥≤") else None
    for sign, piece in pieces:
        if sign not in ("", "="):
            raise piece.error(f"Lines are joined by =, and this one follows {sign}.", 0, 0)
    if len(pieces) > 1 and is_blank(pieces[0][1]):
        del pieces[0]
    if len(pieces) > MAX_LINES:
        raise InputError(f"A derivation may have {MAX_LINES} lines.")
    return Statement(
        [_line(piece) for _, piece in pieces], name, relation, comparison, tuple(constraints)
    )


def is_blank(source: Source) -> bool:
    return not source.text.strip(f" \t\n.{BOUNDARY}")


def _with_primes(match: re.Match[str]) -> str:
    order, function, argument = match.groups()
    return f" a{chr(39) * int(order or 1)}{(argument or '(η)') if function else ''}"


def _without_left_sides(source: Source) -> tuple[Source, str, str]:
    """The first line's left-hand side is dropped, and so is the same one on a later line."""
    first = _LEFT_SIDE.match(source.text)
    if first is None or re.match(r"\W*(max|min|sum)", first[1]):
        return source, "", "="
    if first[2] in "><≥≤" and not re.fullmatch(r"\W*[Nn]\W*", first[1]):
        return source, "", "="  # a decision rule such as b > 0
    source = source[first.end() :]

    def letters(side: str) -> str:
        return re.sub(rf"[\s{BOUNDARY}]", "", side).partition("^")[0].partition("_")[0]

    def joined(match: re.Match[str]) -> str:
        later = _LEFT_SIDE.fullmatch(match[1])
        assert later is not None
        if letters(later[1]) != letters(first[1]):
            raise InputError(f"Give one formula here. This goes on to {quoted(letters(later[1]))}.")
        return "=" if later[2] == first[2] else match[0]

    return source.replaced(rf"\n({_LEFT_SIDE.pattern})", joined), letters(first[1]), first[2]


def split_outside_brackets(source: Source, signs: str) -> Iterator[tuple[str, Source]]:
    """Each piece, with the sign before it. Signs in subscripts and in <a, b> do not count."""
    inner_products = r"<[^<>=,]*(?:\([^()]*\)[^<>=,]*)?,[^<>=]*>"
    scripts = r"(?<=_)[a-z][=<>≤≥](?:\d+|[a-z])(?=[\s^(])"
    start, depth, before = 0, 0, ""
    for match in re.finditer(
        rf"{inner_products}|{scripts}|[()\[\]{{}}{re.escape(signs)}]", source.text
    ):
        if match[0] in tuple("([{"):
            depth += 1
        elif match[0] in tuple(")]}"):
            depth -= 1
        elif depth <= 0 and len(match[0]) == 1:
            yield before, source[start : match.start()]
            start, before = match.end(), match[0]
    yield before, source[start:]


def _line(source: Source) -> Line:
    source = source.replaced(rf"[\s,.{BOUNDARY}]+$", "")
    match = _OPTIMUM.match(source.text)
    if match is None:
        return Line(source)
    over = re.sub(rf"[\s{{}}{BOUNDARY}]", "", match[2] or "")
    return Line(source[match.end() :], match[1], over)
