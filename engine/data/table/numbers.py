"""A column as numbers, whichever way its locale writes them."""

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.data.dataset import MAX_VALUE

from . import cells
from .sheet import Sheet


def numbers(sheet: Sheet, column: int) -> Array:
    """A column's values (n,), with NaN where a cell is missing."""
    held = sheet.held(column)
    values = cells.plain_numbers(held) if isinstance(held, list) else held
    if values is None:
        values = _cell_by_cell(sheet, column)
    if (is_large := np.abs(values) > MAX_VALUE).any():
        raise sheet.fault(int(is_large.argmax()), column, "is past the limit of ±1e12.")
    return values


def _cell_by_cell(sheet: Sheet, column: int) -> Array:
    texts = sheet.column(column)
    values = np.full(len(texts), np.nan)
    grouping: dict[str, bool] = {}
    for row, text in enumerate(texts):
        if cells.is_missing(text):
            continue
        if not cells.is_number(text):
            raise sheet.fault(row, column, "is not a number. Mend it, or choose another column.")
        mark = cells.doubtful_mark(text) or ""
        if mark and mark not in grouping:
            grouping[mark] = _groups_thousands(sheet, row, column, mark)
        values[row] = cells.number(text, grouped=grouping.get(mark, False))
    return values


def _groups_thousands(sheet: Sheet, row: int, column: int, mark: str) -> bool:
    """Whether the mark in a number like 1,234 does, going by the column and then the file."""
    decimal, grouping = cells.evidence(sheet.column(column))
    if mark in decimal ^ grouping:
        return mark in grouping
    if not decimal:
        decimal, grouping = cells.evidence(sheet.first_cells())
        if decimal or mark in grouping:
            return mark not in decimal
        # Among 1.200 and 950, or between semicolons, a full stop may well group thousands.
        has_hundreds = any(cell.isdigit() and len(cell) == 3 for cell in sheet.column(column))
        is_suspect = sheet.separator == ";" or (sheet.separator == "\t" and has_hundreds)
        if (not is_suspect) if mark == "." else sheet.separator == ";":
            return False
    raise sheet.fault(
        row, column, "is ambiguous: its mark could be a decimal one, or group thousands."
    )
