"""Reading a typed or pasted answer into entries: numbers with their precision, and words.

Numbers go through the formula language. Apart from a label such as `w =`, a unit, and a table's
headings, nothing is passed over: whatever cannot be read is refused, by name.
"""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from numbers import Integral
from typing import Any

from mlchalk.engine.core.arrays import flatten
from mlchalk.engine.core.comparison import TRUTH
from mlchalk.engine.core.errors import InputError, quoted
from mlchalk.engine.formula.arithmetic import ARITHMETIC, Quantity, quantities
from mlchalk.engine.formula.parser import parse_list
from mlchalk.engine.formula.spelling import BOUNDARY, FormulaError, Source, normalise

from .answers import CURVE_LENGTH, Entry, aligned

MAX_LENGTH = 400_000
MAX_POWERS = 200  # other than those of scientific notation, since a large one is slow to compute

_LITERAL = r"[-+]?(?:\d{1,99}\.?\d{0,99}|\.\d{1,99})(?:[eE][-+]?\d{1,2}|[eE][-+]?[0-3]\d\d)?"
_PLAIN_LIST = re.compile(rf"[\s\[(]*+(?:{_LITERAL}(?:[\s,;]++|(?=[\])])|$))++[\s\]),]*+", re.ASCII)
_PRINTED = (  # what numpy, PyTorch, pandas and MATLAB print around numbers
    r"\b(?:array|tensor|matrix|float(?:32|64)|int(?:32|64))(?=\()|,?\s*dtype[=:]\s*[\w.]+"
    rf"|{BOUNDARY}(?=float|int\d)|(?m:^\s*Columns? \d+(?: (?:through|to|and) \d+)?:?\s*$)"
)
_OPENING = (
    r"(?i)^\s*(?:(?:the|my)(?: [a-z]+){1,3} is|answer:?|it is|about|approximately|approx\.|[≈~])\s*"
)
_UNITS = (
    "bits?|toss(?:es)?|mistakes?|errors?|points?|steps?|updates?|emails?|functions?|labell?ings?"
)
_CLOSING = rf"(?i)(?:(?<=[\d)])\s+(?:{_UNITS}))?(?:(?<!\d)\.|(?<=\.\d)\.|(?<=\d\d)\.)?\s*$"
_NAME = (
    r"[^\W\d](?:[^\W_]|_?\{[^{}]*\}|[_'^*]|\([^()]*\)|\[\d+\]|" + BOUNDARY + r"| (?=[^\W\d]{2}))*+"
)
_NORM = rf"[‖|]+[\s{BOUNDARY}]*{_NAME}\s*[‖|]+(?:[_^]\{{?\d\}}?)*"
_LABEL = rf"(?<![^\s,;(\[{{{BOUNDARY}])(?:{_NAME}|{_NORM})\s*[=≈:]"
_NOT_LABELS = re.compile(
    r"(?i)(not|no|minus|negative|sqrt|ln|log|exp|e|pi|π)\b(?!-| odds| loss| like)"
)


def read_answer(text: str, like: Any, *, denominator_factors: int = 0) -> list[Entry]:
    """The entries of an answer to a question whose value is shaped `like` this.

    The caller deals with a wrong number of entries. `parser.parse` explains the last argument.
    """
    if len(text) > MAX_LENGTH:
        raise InputError(f"The answer is too long: the limit is {MAX_LENGTH:,} characters.")
    source = normalise(text)
    if not source.text.strip():
        raise InputError("Type an answer first.")
    if len(re.findall(r"(?<!10)\^|\^\W*\d{4}", source.text)) > MAX_POWERS:
        raise InputError(f"The answer has too many powers: the limit is {MAX_POWERS}.")
    wanted = flatten(like)
    if len(wanted) == 1 and isinstance(wanted[0], str):
        return [Entry(_phrase(source.text))]
    if any(isinstance(value, str | bool | None) for value in wanted):
        return _words_and_numbers(source, wanted)
    source = source.replaced(r",?\s+and\s+", ", ")
    if all(isinstance(value, Integral) and value in (0, 1) for value in wanted):
        truth = r"(?i)\b(true|false|yes|no)_?\b"
        source = source.replaced(truth, lambda match: str(int(TRUTH[match[1].lower()])))
    return _Reader(wanted, denominator_factors).read(source)


def _phrase(text: str) -> str:
    words = re.sub(f"[\"'.!{BOUNDARY}]", " ", text).casefold().split()
    return " ".join(words[1:] if words[1:] and words[0] in ("a", "an", "the") else words)


def _words_and_numbers(source: Source, wanted: list[Any]) -> list[Entry]:
    """Such as `{(offer: 12), (free: 7)}` or `[False True]`, perhaps under a row of headings."""
    text = source.replaced(_PRINTED, "").replaced(r"\b(True|False)_|\bstr_(?=\()", _unsuffixed).text
    if len(wanted) == 1:
        text = re.sub(rf"^\s*{_NAME}\s*=|\.\s*$", "", text)
    pieces = rf"(?:[^\s,;:=|&()\[\]{{}}\"{BOUNDARY}]|,(?=\d{{3}}\b)(?<=\d,))+"
    rows = [[p.strip("'") for p in re.findall(pieces, line)] for line in text.splitlines()]
    rows = [[piece for piece in row if piece.strip("-")] for row in rows]
    rows = [row for row in rows if row]
    words = [word for row in rows for word in row]
    if len(wanted) == len(rows) == 1 and isinstance(wanted[0], bool) and words[0].isalpha():
        return [Entry(" ".join(words))]  # the output's comparison knows its own words
    if len(words) != len(wanted) and len(rows) > 1:
        last_column = [row[-1] for row in rows]
        tables = [words[len(rows[0]) :], last_column, last_column[1:]]
        words = next((table for table in tables if len(table) == len(wanted)), words)
    if all(isinstance(value, bool) for value in wanted):
        for word in words:
            if word.casefold() not in TRUTH:
                raise InputError(f"{quoted(word)} is not yes or no. Write yes, no, 1 or 0.")
    return [
        Entry(word, Quantity.of_literal(bare))
        if re.fullmatch(_LITERAL, bare := word.replace(",", ""), re.ASCII)
        else Entry(word)
        for word in words
    ]


def _unsuffixed(match: re.Match[str]) -> str:
    return match[1] or ""


class _Reader:
    """Reads numbers. Where the text has several readings, the count that is wanted decides."""

    def __init__(self, wanted: list[Any], denominator_factors: int) -> None:
        self.wanted, self.denominator_factors = wanted, denominator_factors

    def fits(self, entries: list[Entry]) -> bool:
        return aligned(self.wanted, len(entries)) is not None

    def read(self, source: Source) -> list[Entry]:
        source = source.replaced(_PRINTED, "").replaced(_OPENING, "")
        source = source.replaced(r"(?<=\d) ?per ?cent\b", "%")
        source = source.replaced(r"(?<![^\s,;{])(\(\d, ?\d\)) ?(?::|->|→)", lambda m: f"f{m[1]}=")
        ending = re.search(_CLOSING, source.text[-40:])
        source = source[: len(source.text) - len(ending[0])] if ending else source
        source, scale = _without_scale(source.replaced(r"^\s*\w+\s*=\s*\n", ""))
        first: list[Entry] | InputError | None = None
        for spelling in self.comma_readings(source):
            for spaces_separate in (len(self.wanted) > 1, len(self.wanted) == 1):
                try:
                    entries = self.table(spelling, spaces_separate)
                except InputError as error:
                    first = first or error
                    continue
                if scale != 1:
                    entries = [
                        Entry(e.text, e.quantity and e.quantity.scaled(scale)) for e in entries
                    ]
                if self.fits(entries):
                    return entries
                first = first if isinstance(first, list) else entries
        if isinstance(first, InputError):
            raise first
        if not first:
            raise InputError(f"{quoted(source.original)} holds no number.")
        return first

    def comma_readings(self, source: Source) -> Iterator[Source]:
        """A comma between digits may separate entries, mark the decimals, or group thousands."""
        if not re.search(r"\d,\d", source.text):
            yield source
            return
        grouped = r"(?<![\d.,])[1-9]\d{0,2}(?:,\d{3})+(?![\d]|,\d)"
        ungrouped = source.replaced(grouped, lambda match: match[0].replace(",", ""))
        has_points = "." in source.text
        is_count = all(isinstance(value, Integral) for value in self.wanted)
        if len(self.wanted) > 1:
            yield source
        if ungrouped is not source and (
            is_count or has_points or re.search(r",\d{3},", source.text)
        ):
            yield ungrouped
        elif not has_points:
            commas = re.findall(r"[\d,]*\d,\d+", source.text)
            if all(re.fullmatch(grouped, number) for number in commas):
                whole, decimal = commas[0].replace(",", ""), commas[0].replace(",", ".")
                raise InputError(f"{quoted(commas[0])} is ambiguous: write {whole} or {decimal}.")
            yield source.replaced(r"(?<=\d),(?=\d)", ".")
        yield source

    def table(self, source: Source, spaces_separate: bool) -> list[Entry]:
        """All the entries or, of a table with headings, its last row or column."""
        if self.wanted[1:] or "\n" in source.text.strip():
            source = source.replaced(r"\|\|", "‖").replaced(r"(?m)^[-|:+= ]*[-=]{3}[-|:+= ]*$", "")
            source = source.replaced(r"(?<![^\s\d])\||\|(?![^\s\d-])", "\t")
        lines = _lines(source.replaced(r"&|\t", " ; "))
        if len(self.wanted) == 1 and len(lines) == 1:
            return self.equal_sides(lines[0], spaces_separate)
        rows: list[list[Entry]] = []
        labels: list[str] = []
        for line in lines:
            labels += [label.strip(" =≈:") for label in re.findall(_LABEL, line.text)]
            is_table = len(lines) > 1 or ";" in line.text
            if row := self.row(line, spaces_separate, is_table, may_be_header=not rows):
                rows.append(row)
        whole = [entry for row in rows for entry in row]
        if self.fits(whole) or len(self.wanted) == 1 or not rows:
            return _by_number_in_label(whole, labels)
        return self.without_headings(rows, labels, source) or whole

    def without_headings(
        self, rows: list[list[Entry]], labels: list[str], source: Source
    ) -> list[Entry] | None:
        whole = [entry for row in rows for entry in row]
        candidates = []
        if len(whole) == 4 and len(rows) == 2 and not re.search(r"[^\W\de]", source.text):
            return None  # a bare 2 × 2 block is a matrix, or a table of either orientation
        has_row_for_each = len(set(labels)) == 2 and len(labels) == len(whole)
        if len(rows) == 2 and len(rows[0]) == len(rows[1]) and not has_row_for_each:
            candidates.append((rows[1], rows[0]))
        if len(rows) > 1 and len({len(row) for row in rows}) == 1:
            if all(entry.exact in (0, 1) for row in rows for entry in row[:-1]):
                rows = sorted(rows, key=lambda row: [e.exact for e in row[:-1]])  # a truth table
            candidates.append(([row[-1] for row in rows], [row[0] for row in rows]))
        if re.search(r"\d\s*:", source.text) and not len(whole) % 2:
            candidates.append((whole[1::2], whole[::2]))
        for entries, headings in candidates:
            if self.fits(entries) or len(entries) >= CURVE_LENGTH:
                return _by_heading(entries, headings)
        return None

    def row(
        self, line: Source, spaces_separate: bool, is_table: bool, may_be_header: bool
    ) -> list[Entry]:
        try:
            return self.entries(line, spaces_separate)
        except FormulaError:
            # In a table a row may start with a heading in words, and the first may be only that.
            words = re.match(
                r"[\s;]*(?=[^\W\d]|[‖|])(?:\([^()]*\)|[^\s;(]|[\s;]++(?![-+.(\[]*\d))*+", line.text
            )
            if not is_table or words is None or _NOT_LABELS.match(words[0].strip()):
                raise
            rest = line[words.end() :]
            if not rest.text.strip(" ;") and not may_be_header:
                raise
            return self.entries(rest, spaces_separate)

    def equal_sides(self, line: Source, spaces_separate: bool) -> list[Entry]:
        """One number, perhaps with working, as in `p = 47/200 = 0.235`. The last side counts."""
        line = _without_labels(line)
        ends = [match.start() for match in re.finditer("[=≈]|$", line.text)]
        starts = [0, *(end + 1 for end in ends)]
        sides = [
            self.entries(line[a:b], spaces_separate) for a, b in zip(starts, ends, strict=False)
        ]
        *working, last = [side for side in sides if side] or [[]]
        for side in working:
            if len(side) != 1 or len(last) != 1 or not last[0].is_rounding_of(side[0]):
                raise InputError(
                    f"The sides of {quoted(line.original)} are not equal. Type only your answer."
                )
        return last

    def entries(self, line: Source, spaces_separate: bool) -> list[Entry]:
        if spaces_separate and _PLAIN_LIST.fullmatch(line.text):  # quick, for a long curve
            literals = re.findall(_LITERAL, line.text)
            return [Entry(literal, Quantity.of_literal(literal)) for literal in literals]
        line = _without_labels(line).replaced(r"(?<=\d)\s*:|(?:\s*;)+", ";")
        line = line.replaced(r"^[\s;]+|(?<=[(\[{])\s*;|[\s;]+$", "").replaced(r"(?<=,)\s*;", "")
        if not line.text.strip(BOUNDARY + " "):
            return []
        trees = parse_list(
            line,
            ARITHMETIC,
            spaces_separate=spaces_separate,
            denominator_factors=self.denominator_factors,
        )
        return [Entry("", quantity) for tree in trees for quantity in quantities(tree, line)]


def _without_scale(source: Source) -> tuple[Source, Fraction]:
    """MATLAB prints a common factor, such as `1.0e+02 *`, on a line above the numbers."""
    match = re.match(r"\s*(1\.0+e[-+]\d{1,3})\s*\*\s+(?=[-\d])", source.text)
    return (source[match.end() :], Fraction(match[1])) if match else (source, Fraction(1))


def _lines(source: Source) -> list[Source]:
    """The lines that are not blank. A line break inside brackets does not end a line."""
    lines, start, depth = [], 0, 0
    for match in re.finditer(r"[()\[\]{}\n]|\Z", source.text):
        if match[0] and match[0] != "\n":
            depth += 1 if match[0] in "([{" else -1
        elif depth <= 0 or not match[0]:
            lines.append(source[start : match.start()])
            start = match.end()
    return [line for line in lines if line.text.strip(BOUNDARY + " ;\n")]


def _without_labels(line: Source) -> Source:
    """Without each `name =`. What comes after an operator, as in `1 - p =`, is not a label."""

    def dropped(match: re.Match[str]) -> str:
        before = line.text[max(0, match.start() - 20) : match.start()].rstrip()
        is_operand = before.endswith(("+", "-", "*", "/", "^")) or _NOT_LABELS.match(match[0])
        return match[0] if is_operand else ";" if before else ""

    return line.replaced(_LABEL, dropped)


def _by_heading(entries: list[Entry], headings: list[Entry]) -> list[Entry]:
    """In rising order of the headings, as every table of results is."""
    keys = [heading.quantity.value if heading.quantity else 0 for heading in headings]
    order = sorted(range(len(keys)), key=keys.__getitem__)
    return [replace(entries[index], heading=headings[index]) for index in order]


def _by_number_in_label(entries: list[Entry], labels: list[str]) -> list[Entry]:
    """`x2 = 5, x1 = 3` is (3, 5), and `f(1, 0) = 5, f(0, 1) = 3` is too."""
    number = r"\d{1,9}(?:\.\d{1,9})?"
    forms = {re.sub(rf"{number}|[\W_]", "", label) for label in labels}
    if len(labels) != len(entries) or len(forms) != 1 or any("-" in label for label in labels):
        return entries
    keys = [[float(each) for each in re.findall(number, label)] for label in labels]
    if 1 < len(counts := Counter(labels)) < len(labels):
        raise InputError(f"{quoted(counts.most_common(1)[0][0])} is given twice.")
    return [entries[index] for index in sorted(range(len(keys)), key=keys.__getitem__)]
