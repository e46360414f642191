"""The table within a file: its header and rows, without the titles and comments around them."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from mlchalk.engine.core.errors import InputError, quoted
from mlchalk.engine.core.numerals import counted

from .bulk import repeated_header, too_long
from .by_column import ByColumn, Column, as_text, with_first
from .cells import category, is_missing, is_number, is_unnamed, starts_comment, unquoted, used_width
from .delimited import Line, has_label, label_values
from .grid import Grid, read_grid, read_large_grid
from .orange import orange_marks
from .spills import rejoined

_INDEX_NAMES = re.compile(
    r"|#|index|id|row|row ?names?|no\.?|nr\.?|unnamed: \d+|\.\.\.1", re.IGNORECASE
)
_TOTALS = re.compile(r"((grand )?totals?|sum|summe|gesamt|ergebnis|mean|average|all):?", re.I)
_SIZE = re.compile(r"\[\d+ rows x \d+ columns\]")  # pandas prints this under a frame
_TOP = 30  # the header is within this many rows of the top
_SAMPLE = 300


@dataclass(frozen=True)
class Sheet:
    name: str
    header: tuple[str, ...]  # "column 1" and so on, where the file names none
    rows: Sequence[list[str]]  # each as wide as the header
    line_numbers: list[int]  # of the rows, in the file
    has_header: bool = True
    has_index: bool = False  # the first column only numbers or names the rows
    separator: str = ""  # there is one only in delimited text
    notes: tuple[str, ...] = ()  # whatever was passed over
    label: int | None = None  # the column that the file itself marks as the label
    nominal: frozenset[int] = frozenset()  # the columns that it declares to hold categories
    ignored: frozenset[int] = frozenset()  # those that it marks as not for learning from
    test: "Sheet | None" = None  # a table of test examples that goes with this one
    guessed_header: bool = False  # whether `has_header` is only a guess
    is_sparse: bool = False  # a feature that it does not name is 0
    line_word: str = "row"  # what `line_numbers` count in the file

    def held(self, index: int) -> Column:
        """A column as it is held: as numbers if the file has nothing else there, or as text."""
        if isinstance(self.rows, ByColumn):
            return self.rows.columns[index]
        return [row[index] for row in self.rows]

    def column(self, index: int) -> list[str]:
        return as_text(self.held(index))

    def first_cells(self) -> Iterator[str]:
        """Enough of the cells that were written as text to show how the file writes numbers."""
        for j in range(len(self.header)):
            if isinstance(held := self.held(j), list):
                yield from held[:2000]

    @property
    def can_swap_header(self) -> bool:
        return self.guessed_header and (self.has_header or len(self.rows) > 1)

    def with_header_swapped(self) -> "Sheet":
        """For a first row that was misjudged: the header becomes data, or data the header."""
        held = [self.held(j) for j in range(len(self.header))]
        if self.has_header:
            names = tuple(f"column {j + 1}" for j in range(len(held)))
            held = [with_first(*pair) for pair in zip(self.header, held, strict=True)]
            numbers = [self.line_numbers[0] - 1, *self.line_numbers]
        else:
            names, held = tuple(self.rows[0]), [column[1:] for column in held]
            numbers = self.line_numbers[1:]
        rows = ByColumn(held)
        return replace(
            self, header=names, rows=rows, line_numbers=numbers, has_header=not self.has_header
        )

    def fault(self, row: int, column: int, problem: str) -> InputError:
        where = (
            f"{self.name}, {self.line_word} {self.line_numbers[row]}, {quoted(self.header[column])}"
        )
        return InputError(f"{where}: {quoted(self.rows[row][column])} {problem}")


def parse_sheet(data: bytes, name: str, *, holds_messages: bool = False) -> Sheet:
    """In a table of messages, text may start like a comment, or spill into further cells."""
    try:
        grid = rejoined(read_grid(data)) if holds_messages else read_large_grid(data)
        return _find_table(grid, name, holds_messages)
    except InputError as error:
        raise InputError(f"Cannot read {name}: {error}") from error


def _find_table(grid: Grid, name: str, holds_messages: bool) -> Sheet:
    lines = [line for line in grid.lines if not _is_comment(line[1])]
    if holds_messages and len(lines) < len(grid.lines):
        labels = label_values(cells for _, cells in (lines if lines[1:] else grid.lines)[:2000])
        lines = [n for n in grid.lines if not _is_comment(n[1]) or has_label(n[1], labels)]
    if not lines:
        raise InputError("it is empty, but for comments." if grid.lines else "it is empty.")
    width = Counter(used_width(cells) for _, cells in lines[-_SAMPLE:]).most_common()
    usual = max(count for count, times in width if 2 * times >= width[0][1])
    sample = [cells for _, cells in lines[-_SAMPLE:] if _filled(cells) > 1] or [lines[-1][1]]
    numeric = [j for j in range(usual) if _is_numeric([row[j] for row in sample if j < len(row)])]
    if not numeric and not holds_messages:
        # Among words, a full row that starts with # is a row.
        lines = [
            n
            for n in grid.lines
            if not _is_comment(n[1]) or (n[0] > lines[0][0] and used_width(n[1]) == usual)
        ]
    marks = orange_marks(lines)
    header, start = marks[:2] if marks else _header(lines, numeric, sample, usual)
    body = lines[start:]
    notes = (
        grid.notes + _drop_footer(body, numeric)
        if numeric and usual > 1 and not holds_messages
        else grid.notes
    )
    if not body:
        raise InputError(
            f"it is empty, but for a header: {quoted((grid.separator or ' ').join(header))}."
        )
    header = header or _commented_header(grid, body[0][0], usual)
    skipped = (
        len(grid.lines)
        - len(body)
        - (start if marks else bool(header))
        - len(notes)
        + len(grid.notes)
    )
    is_whole = all(cell.lstrip("-").isdigit() for _, cells in body for cell in cells)
    if (grid.separator, usual, header, start, is_whole) == (",", 2, [], 1, True):
        raise InputError("it could be one column with decimal commas, or two. Name both columns.")
    if 0 < len(header) == usual - 1 == used_width(body[0][1]) - 1:
        header = ["", *header]  # R and pandas leave the row names without a heading
    columns = max(usual, used_width(header))
    for number, cells in body:
        if cells == header and numeric:
            raise repeated_header(number)
        if used_width(cells) > columns:
            raise too_long((number, cells), columns, grid.separator)
    names = [*map(unquoted, header), *[""] * columns][:columns]
    held, numbers = _columns(grid, body, names)
    kept = [j for j, column in enumerate(held) if not isinstance(column, list) or any(column)]
    if not kept:
        raise InputError("it is empty, but for a header.")
    if empty := [names[j] for j in range(columns) if j not in kept and not is_unnamed(names[j])]:
        notes = [*notes, f"nothing under {quoted(', '.join(empty))}"]
    is_index_name = bool(header and _INDEX_NAMES.fullmatch(names[kept[0]]))
    if grid.whole:
        skipped += grid.whole.comment_count - sum(_is_comment(cells) for _, cells in grid.lines)
    if skipped > 0:
        notes = [*notes, f"{counted(skipped, 'title or comment line')} skipped"]
    sheet = Sheet(
        name,
        tuple(
            " ".join(names[j].split())[:200] or f"column {place}" for place, j in enumerate(kept, 1)
        ),
        ByColumn([held[j] for j in kept]),
        numbers,
        bool(header),
        is_index_name and len(set(held[kept[0]])) == len(numbers),
        grid.separator,
        tuple(notes),
        guessed_header=marks is None,
    )
    if marks is None:
        return sheet
    label = kept.index(marks.label) if marks.label in kept else None
    nominal, ignored = (
        frozenset(place for place, j in enumerate(kept) if j in marked)
        for marked in (marks.nominal, marks.ignored)
    )
    return replace(sheet, label=label, nominal=nominal, ignored=ignored)


def _columns(grid: Grid, body: list[Line], names: list[str]) -> tuple[list[Column], list[int]]:
    """A column for each name, and each row's line number."""
    width = len(names)
    padded = [
        (n, [*map(unquoted, cells[:width]), *[""] * (width - len(cells))]) for n, cells in body
    ]
    if grid.whole:
        return grid.whole.read(padded, names)
    columns = zip(*(cells for _, cells in padded), strict=True)
    return [list(column) for column in columns], [number for number, _ in body]


def _filled(cells: list[str]) -> int:
    return sum(map(bool, cells))


def _is_comment(cells: list[str]) -> bool:
    return starts_comment(cells[0])


def _drop_footer(body: list[Line], numeric: list[int]) -> list[str]:
    """Remove closing remarks and rows of totals, and return a note on each of the latter."""
    notes = []
    while len(body) > 1:
        number, cells = body[-1]
        words = [cell for cell in cells if cell and not is_number(cell)]
        is_remark = _filled(cells) == 1 and words and (cells[0] or cells.index(words[0]) in numeric)
        is_total = len(words) == 1 and _TOTALS.fullmatch(words[0])
        if is_total and not any(words[0] in other for _, other in body[:-1]):
            notes.append(f"row {number}, {quoted(words[0])}, left out")
        elif not (is_remark and re.search(r"[^\W\d_]{3}|=", words[0])) and not _SIZE.match(
            " ".join(cells)
        ):
            break
        body.pop()
    return notes


def _is_numeric(cells: list[str]) -> bool:
    present = [cell for cell in cells if not is_missing(cell)]
    return bool(present) and 2 * sum(is_number(unquoted(cell)) for cell in present) >= len(present)


def _header(
    lines: list[Line], numeric: list[int], sample: list[list[str]], width: int
) -> tuple[list[str], int]:
    """The header, which may be none, and the index of the first row of data."""
    filled = Counter(map(_filled, sample)).most_common(1)[0][0]
    header: list[str] = []
    start = 0
    if len(numeric) == width and _gives_size(lines[0][1], width):
        return header, 1
    for index, (_, cells) in enumerate(lines[:_TOP]):
        is_full = _filled(cells) >= max(filled - 1, min(2, filled))
        if _is_heading(cells, numeric, sample, is_first=not header) and is_full:
            # Under a row of names, a second row is units or types; under a title, it is the names.
            is_named = used_width(header) >= width and not any(" " in cell for cell in header)
            is_units = is_named or (
                header and any(re.fullmatch(r"[\[(<].*[\])>]", c) for c in cells)
            )
            header, start = header if is_units else cells, index + 1
        elif (
            header
            or (is_full and used_width(cells) >= width)
            or (is_number(cells[0]) and _filled(cells) > 1)
        ):
            return header, start if header else index
    return header, start


def _gives_size(cells: list[str], width: int) -> bool:
    """scikit-learn's own files start with the numbers of rows and features, then the classes."""
    names = cells[2 : used_width(cells)]
    are_names = len(names) > 1 and not any(is_number(name) or is_missing(name) for name in names)
    return are_names and cells[0].isdigit() and cells[1] == str(width - 1)


def _is_heading(
    cells: list[str], numeric: list[int], sample: list[list[str]], *, is_first: bool
) -> bool:
    others = [row for row in sample if row is not cells]
    if not numeric:
        seen = [
            Counter(category(row[j]) for row in others if j < len(row)) for j in range(len(cells))
        ]
        labels = [
            (cell, counts)
            for cell, counts in zip(cells, seen, strict=True)
            if cell and (len(counts) <= 2 or 2 * len(counts) <= len(others))
        ]
        return is_first and not any(category(cell) in counts for cell, counts in labels)
    if _is_numbered_heading(cells, others):
        return is_first
    above = [cells[j] for j in numeric if j < len(cells)]
    has_number = any(
        is_number(unquoted(cell)) or re.fullmatch(r"[-+.,\d]+", cell) for cell in above
    )
    return not has_number and not all(map(is_missing, above))


def _is_numbered_heading(cells: list[str], others: list[list[str]]) -> bool:
    """pandas heads unnamed columns 0, 1, 2, which could also be a row of data."""
    names = cells[not cells[0] : used_width(cells)]
    if len(names) < 2 or names != [str(j) for j in range(len(names))]:
        return False
    if len(names) > 2 or not cells[0]:
        return not cells[0] or all(names[-1] not in row[used_width(cells) - 1 :] for row in others)
    if len(others) > 5 and not any(cell.lstrip("-").isdigit() for row in others for cell in row):
        raise InputError("its first row, 0 and 1, could be a header or a point. Name the columns.")
    return False


def _commented_header(grid: Grid, first: int, width: int) -> list[str]:
    """numpy writes its header as a comment."""
    above = [cells for number, cells in grid.lines if number < first]
    if not above or not _is_comment(above[-1]):
        return []
    cells = [above[-1][0].lstrip("#%/ "), *above[-1][1:]]
    return cells if used_width(cells) == width and not any(map(is_number, cells)) else []
