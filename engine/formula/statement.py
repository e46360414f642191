"""A typed answer as a whole: its left-hand side, its lines, its definitions and its constraints."""

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from mlchalk.engine.core.errors import InputError, quoted

from .left_side import LeftSide, split_left_side
from .rewriting import BRACES, GAP, rewritten
from .spelling import BOUNDARY, LETTERS, Source, normalise

MAX_LENGTH = 4000
MAX_LINES = 20
MAX_CLAUSES = 30
MAX_DEFINITIONS = 8

_OPTIMUM = re.compile(
    rf"[\s{BOUNDARY}]*((?:arg)?(?:max|min))(?:imi[sz]e(?:{GAP}over{GAP}\w+)?:?"
    rf"|{GAP}_{GAP}({BRACES}|[A-Za-z]+|\S)|(?= +[^\s(\[{{])|(?<=argm..))"
)
# Each of these words is replaced by one character, so that it splits the text as a comma does.
_SUBJECT_TO, _WHERE = "\N{START OF TEXT}", "\N{END OF TEXT}"
_JOINING_WORDS = {
    r"\b(?:for (?:any|some|each|every|an?)\W*s\W*(?:with|where|such that)|s\.\s?t\b\.?"
    r"|subject\s+to|such\s+that):?": _SUBJECT_TO,
    r"\b(?:[Ww]here|with)\b:?": _WHERE,
    r"\b(?:and|[Ll]et|[Tt]hen|[Ss]o)\b": ";",
}


class Optimum(NamedTuple):
    kind: str  # max, min, argmax or argmin
    over: Source  # what is written under it, which may be nothing


class Line(NamedTuple):
    source: Source
    optima: tuple[Optimum, ...] = ()  # in front of it, the outermost first


class Clause(NamedTuple):
    left: LeftSide | None
    right: Source
    follows_where: bool = False


class Statement(NamedTuple):
    """`left = line = line … comparison, where definitions, subject to constraints`."""

    lines: list[Line]
    left: LeftSide | None = None
    comparison: tuple[str, Source] | None = None  # such as the "> 0" of a decision rule
    constraints: tuple[Source, ...] = ()
    definitions: tuple[tuple[LeftSide, Source], ...] = ()

    @property
    def relation(self) -> str:
        return self.left.relation if self.left else "="


def read_statement(text: str, subjects: Collection[str] = ()) -> Statement:
    """Split an answer into its pieces. Each is parsed later, with the question's names.

    Of several equations, the answer is the one for a name in `subjects`. The others define names.
    """
    if len(text) > MAX_LENGTH:
        raise InputError(f"The answer is too long: the limit is {MAX_LENGTH:,} characters.")
    clauses, constraints = _clauses(rewritten(normalise(text).replaced(r"[ \t]{2,}", " ")))
    if not clauses:
        raise InputError("Type an answer first.")
    left = _main_clause(clauses, subjects).left
    pieces: list[tuple[str, Source]] = []
    definitions = []
    for clause in clauses:
        if _continues(clause, left) and not (pieces and left is None):
            pieces += split_outside_brackets(clause.right, "=><≥≤")
        elif clause.left and clause.left.relation == "=":
            definitions.append((clause.left, clause.right))
        else:
            problem = (
                "Give one formula here. After a “,” or “where” comes a definition, as in p = …"
            )
            raise clause.right.error(problem, 0, len(clause.right.text))
    comparison = pieces.pop() if pieces[-1][0] in tuple("><≥≤") else None
    for sign, piece in pieces:
        if sign not in ("", "="):
            raise piece.error(f"Lines are joined by =, and this one follows {sign}.", 0, 0)
    if len(pieces) > 1 and is_blank(pieces[0][1]):
        del pieces[0]
    if len(pieces) > MAX_LINES:
        raise InputError(f"A derivation may have {MAX_LINES} lines.")
    if len(definitions) > MAX_DEFINITIONS:
        raise InputError(f"An answer may have {MAX_DEFINITIONS} definitions.")
    lines = [_line(piece) for _, piece in pieces]
    return Statement(lines, left, comparison, tuple(constraints), tuple(definitions))


def is_blank(source: Source) -> bool:
    return not source.text.strip(f" \t\n.{BOUNDARY}")


def _trimmed(source: Source) -> Source:
    return source[: len(source.text.rstrip(f" \t\n,.{BOUNDARY}"))]


def _clauses(source: Source) -> tuple[list[Clause], list[Source]]:
    """The equations and expressions of an answer, and its constraints."""
    source = source.replaced(r"(?<=\s)\((?=[^\s=()]+ ?=[^=]*\)[\s.]*$)(.*)\)", lambda m: f";{m[1]}")
    for words, mark in _JOINING_WORDS.items():
        source = source.replaced(words, mark)
    clauses: list[Clause] = []
    constraints: list[Source] = []
    section, is_wrapped = "", True
    for sign, piece in split_outside_brackets(source, f",;\n{_SUBJECT_TO}{_WHERE}"):
        section = sign if sign in (_SUBJECT_TO, _WHERE) else section
        is_wrapped = is_wrapped and sign == "\n"  # only line breaks since the last piece
        if is_blank(piece):
            continue
        left, right = split_left_side(piece)
        has_relation = len(list(split_outside_brackets(piece, "=<>≤≥∈"))) > 1
        starts_with_equals = piece.text.lstrip(f" \t{BOUNDARY}").startswith("=")
        is_complete = bool(clauses) and not _is_unfinished(clauses[-1])
        if is_complete and left is None and not section and _is_inequality(piece):
            section = _SUBJECT_TO
        if section == _SUBJECT_TO:
            constraints.append(_trimmed(piece))
        elif clauses and (starts_with_equals or (is_wrapped and not (left and is_complete))):
            clauses[-1] = clauses[-1]._replace(right=clauses[-1].right.joined("\n", piece))
        elif clauses and left is None and has_relation:
            constraints.append(_trimmed(piece))
        else:
            clauses.append(Clause(left, right, section == _WHERE))
        is_wrapped = True
        if len(clauses) + len(constraints) > MAX_CLAUSES:
            raise InputError(f"A derivation may have {MAX_LINES} lines.")
    return [clause._replace(right=_trimmed(clause.right)) for clause in clauses], constraints


def _is_inequality(piece: Source) -> bool:
    """Whether it is one like 0 ≤ α ≤ C, and not the end of a longer line, like + b > 0."""
    signs = [sign for sign, _ in split_outside_brackets(piece, "=<>≤≥")]
    starts_afresh = piece.text.lstrip(f" \t{BOUNDARY}")[0] not in "-+<>≤≥"
    return starts_afresh and len(signs) > 1 and "=" not in signs


def _is_unfinished(clause: Clause) -> bool:
    """Whether it stops at a sign, so that the next line of text must carry on with it."""
    return clause.right.text.rstrip(f" \t{BOUNDARY}")[-1:] in "=+-*/"


def _main_clause(clauses: list[Clause], subjects: Collection[str]) -> Clause:
    """The first with no left-hand side, or else with a subject there, or that no other one uses."""

    def rank(clause: Clause) -> tuple[bool, ...]:
        if clause.left is None:
            return clause.follows_where, False
        name = f"(?<![a-z])(?:{re.escape(clause.left.name)}|{LETTERS.get(clause.left.name, '∎')})"
        is_used = any(
            re.search(name + "(?![a-z])", other.right.text)
            for other in clauses
            if other is not clause
        )
        return clause.follows_where, True, clause.left.name not in subjects, is_used

    return min(clauses, key=rank)


def _continues(clause: Clause, left: LeftSide | None) -> bool:
    """Whether `clause` is a further line of the derivation whose left-hand side is `left`."""
    if clause.left is None or left is None or clause.left is left:
        return clause.left is left
    if clause.left.name != left.name:
        return False
    if clause.left.relation != left.relation or left.relation in ("-=", "+="):
        raise InputError(f"Give one formula here. This gives {quoted(left.name)} twice.")
    return True


def split_outside_brackets(source: Source, signs: str) -> Iterator[tuple[str, Source]]:
    """Each piece, with the sign before it. Signs in subscripts and in <a, b> do not count."""
    inner_products = r"<[^<>=,]*(?:\([^()]*\)[^<>=,]*)?,[^<>=]*>"
    scripts = r"(?<=_)[a-z][=<>≤≥](?:\d+|[a-z])(?=[\s^(])"
    start, depth, before = 0, 0, ""
    for match in re.finditer(
        rf"{inner_products}|{scripts}|[()\[\]{{}}⟨⟩{re.escape(signs)}]", source.text
    ):
        if match[0] in tuple("([{⟨"):
            depth += 1
        elif match[0] in tuple(")]}⟩"):
            depth -= 1
        elif depth <= 0 and len(match[0]) == 1:
            yield before, source[start : match.start()]
            start, before = match.end(), match[0]
    yield before, source[start:]


def _line(source: Source) -> Line:
    source, optima = _trimmed(source), []
    while match := _OPTIMUM.match(source.text):
        under = source[slice(*match.span(2))] if match[2] else source[:0]
        optima.append(Optimum(match[1], under[1:-1] if under.text[:1] == "{" else under))
        source = source[match.end() :]
    return Line(source, tuple(optima))
