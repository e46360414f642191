"""Putting back together a message that an unquoted separator split over several cells."""

from collections import Counter
from dataclasses import replace

from mlchalk.engine.core.numerals import counted

from .cells import is_number, used_width
from .grid import Grid


def rejoined(grid: Grid) -> Grid:
    """If the last column holds text, the cells that lie beyond it are part of that text.

    The table is taken to be as wide as its narrowest common row, or as its header if that is wider.
    """
    widths = Counter(used_width(cells) for _, cells in grid.lines)
    common = [
        width for width, count in widths.items() if width > 1 and 20 * count >= len(grid.lines)
    ]
    if not common:
        return grid
    first = next(cells for _, cells in grid.lines if used_width(cells) >= min(common))
    has_names = all(
        0 < len(cell.split()) < 4 and not is_number(cell) for cell in first[1 : used_width(first)]
    )
    width = used_width(first) if has_names else min(common)
    last = [cells[width - 1] for _, cells in grid.lines if used_width(cells) >= width]
    spilled = sum(count for each, count in widths.items() if each > width)
    if not spilled or 3 * sum(" " in cell for cell in last) < len(last):
        return grid
    joint = (grid.separator or ",").strip("\t ") + " "
    lines = [
        (number, [*cells[: width - 1], joint.join(cells[width - 1 : used_width(cells)])])
        if used_width(cells) > width
        else (number, cells)
        for number, cells in grid.lines
    ]
    note = f"text that spilled into further columns was rejoined in {counted(spilled, 'row')}"
    return replace(grid, lines=lines, notes=[*grid.notes, note])
