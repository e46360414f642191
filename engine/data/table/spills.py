"""Putting back together a message that an unquoted separator split over several cells."""

from collections import Counter
from dataclasses import replace

from mlchalk.engine.core.numerals import counted

from .cells import is_number, is_unnamed, used_width
from .delimited import Line, label_values
from .grid import Grid


def rejoined(grid: Grid) -> Grid:
    """A row's extra cells are part of its text, if that comes last or just before the label."""
    lines = [
        (number, ["" if is_unnamed(cell) else cell for cell in cells])
        for number, cells in grid.lines[:1]
    ] + grid.lines[1:]
    width = _true_width(lines)
    spilled = sum(used_width(cells) > width for _, cells in lines)
    text = _text_column(lines, width) if width and spilled else None
    if text is None:
        return grid
    joint = (grid.separator or ",").strip("\t ") + " "

    def mended(cells: list[str]) -> list[str]:
        if (extra := used_width(cells) - width) <= 0:
            return cells
        end = text + extra + 1
        return [*cells[:text], joint.join(cells[text:end]), *cells[end : width + extra]]

    note = f"text that spilled into further columns was rejoined in {counted(spilled, 'row')}"
    mended_lines = [(number, mended(cells)) for number, cells in lines]
    return replace(grid, lines=mended_lines, notes=[*grid.notes, note])


def _true_width(lines: list[Line]) -> int:
    """The width of the narrowest common row, or of the header if that is wider. It is 0 if none."""
    widths = Counter(used_width(cells) for _, cells in lines)
    common = [width for width, count in widths.items() if width > 1 and 20 * count >= len(lines)]
    if not common:
        return 0
    first = next(cells for _, cells in lines if used_width(cells) >= min(common))
    has_names = all(
        len(cell.split()) < 4 and not is_number(cell) for cell in first[: used_width(first)]
    ) and all(first[1 : used_width(first)])
    return used_width(first) if has_names else min(common)


def _text_column(lines: list[Line], width: int) -> int | None:
    rows = [cells[: used_width(cells)] for _, cells in lines if used_width(cells) >= width]
    ends_in_label = -1 in label_values(rows[:2000])
    candidates = (width - 2, width - 1) if ends_in_label else (width - 1,)
    return next(
        (j for j in candidates if 3 * sum(" " in row[j] for row in rows) >= len(rows)), None
    )
