"""From a table's chosen columns to a dataset. Every row that is left out is counted."""

from dataclasses import replace

import numpy as np

from mlchalk.engine.core.arrays import Array, frozen
from mlchalk.engine.core.data_kind import Columns
from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.numerals import counted
from mlchalk.engine.data.dataset import MAX_VALUE, Dataset

from . import cells
from .columns import Chosen, Needs, choose
from .labels import read_classes
from .sheet import Sheet


def numbers(sheet: Sheet, column: int) -> Array:
    """A column's values (n,), with NaN where a cell is missing."""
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
        if not abs(values[row]) <= MAX_VALUE:
            raise sheet.fault(row, column, "is past the limit of ±1e12.")
    return values


def _groups_thousands(sheet: Sheet, row: int, column: int, mark: str) -> bool:
    """Whether the mark in a number like 1,234 does, going by the column and then the file."""
    decimal, grouping = cells.evidence(sheet.column(column))
    if mark in decimal ^ grouping:
        return mark in grouping
    if not decimal:
        decimal, grouping = cells.evidence(cell for each in sheet.rows[:2000] for cell in each)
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


def provenance(sheet: Sheet, chosen: Chosen, left_out: int) -> str:
    """Where data came from, and all that was passed over on the way."""
    missing = [f"{counted(left_out, 'row')} left out for missing values"] * bool(left_out)
    return "; ".join([f"from {sheet.name}", *sheet.notes, *chosen.notes, *missing])


def select_dataset(sheet: Sheet, columns: Columns, needs: Needs) -> Dataset:
    """Numeric features and their target, from the rows in which none of them is missing."""
    chosen = choose(sheet, columns, needs)
    features = np.column_stack([numbers(sheet, j) for j in chosen.features])
    is_complete, target, classes = ~np.isnan(features).any(axis=1), None, tuple[str, ...]()
    if chosen.label is not None and needs.label_kind == "classes":
        target, classes = read_classes(sheet, chosen.label, columns.positive, needs.max_classes)
        is_complete &= target >= 0
    elif chosen.label is not None:
        target = numbers(sheet, chosen.label)
        is_complete &= ~np.isnan(target)
    if (count := is_complete.sum()) > needs.max_rows:
        raise InputError(f"{sheet.name} has {count:,} points: the limit is {needs.max_rows:,}.")
    if not count:
        raise InputError(f"{sheet.name} is empty, once rows with missing values are left out.")
    data = Dataset(
        frozen(features[is_complete]),
        None if target is None else frozen(target[is_complete], target.dtype),
        tuple(sheet.header[j] for j in chosen.features),
        classes=classes,
        origin=provenance(sheet, chosen, len(sheet.rows) - int(count)),
    )
    if chosen.label is not None and data.has_response:
        return replace(data, target_name=sheet.header[chosen.label])
    return data
