"""Turning a table whose examples are its columns into one whose examples are its rows."""

from dataclasses import replace

import numpy as np

from mlchalk.engine.core.errors import InputError

from .by_column import ByColumn, Column
from .cells import is_missing, is_number
from .limits import MAX_CELLS
from .sheet import Sheet

TRANSPOSED = "transposed"  # the note on such a table


def transposed(sheet: Sheet) -> Sheet:
    """A first column of names becomes the header, and a header becomes the first column."""
    start = int(_starts_with_names(sheet))
    held = [sheet.held(j) for j in range(start, len(sheet.header))]
    columns: list[Column]
    if not any(isinstance(column, list) for column in held):
        columns = list(np.stack(held, axis=1))
    elif len(held) * len(sheet.rows) <= MAX_CELLS:
        columns = [row[start:] for row in sheet.rows]
    else:
        raise InputError(f"To transpose it, {sheet.name} must have at most {MAX_CELLS:,} cells.")
    names = sheet.column(0) if start else [""] * len(columns)
    has_index = False
    if sheet.has_header:
        heading = list(sheet.header[start:])
        has_index = len(set(heading)) == len(heading)
        corner = sheet.header[0] if start and sheet.header[0] != "column 1" else ""
        columns, names = [heading, *columns], [corner, *names]
    return replace(
        sheet,
        header=tuple(
            name or f"{'column' if start else 'row'} {j}" for j, name in enumerate(names, 1)
        ),
        rows=ByColumn(columns),
        line_numbers=list(range(start + 1, len(sheet.header) + 1)),
        has_header=bool(start),
        has_index=has_index,
        notes=(*sheet.notes, TRANSPOSED),
        label=None,
        nominal=frozenset(),
        ignored=frozenset(),
        line_word="column",
    )


def _starts_with_names(sheet: Sheet) -> bool:
    """Whether each row starts with a word that does not come again in that row."""
    first = sheet.held(0)
    if not isinstance(first, list) or len(sheet.header) < 2:
        return False
    if any(is_number(cell) or is_missing(cell) for cell in first):
        return False
    others = [each for j in range(1, len(sheet.header)) if isinstance(each := sheet.held(j), list)]
    return not any(name in row for name, *row in zip(first, *others, strict=True))
