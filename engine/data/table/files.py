"""Reading a table from its files: the table itself, and any file of labels or of test examples."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from mlchalk.engine.core.data_kind import Columns
from mlchalk.engine.core.errors import InputError, listed, quoted
from mlchalk.engine.core.numerals import counted
from mlchalk.engine.data import archive, compression

from .by_column import ByColumn, Column, one_hot_classes
from .cells import plain_numbers
from .columns import holds_numbers
from .formats import sheet_of
from .sheet import Sheet


def read_sheet(path: Path, columns: Columns | None = None) -> Sheet:
    """The table in a file, with whatever other files `columns` names."""
    columns = columns or Columns()
    return completed(one_table(path, transposed=columns.transposed), columns)


def one_table(path: Path, *, transposed: bool = False) -> Sheet:
    with archive.listed(path) as files:
        return table_among(path.name, files, transposed=transposed)


def table_among(name: str, files: list[archive.File], *, transposed: bool) -> Sheet:
    """The only table among a folder's or an archive's files, or the one named for training."""
    if not (tables := archive.tables_among(files)):
        names = listed([file.name for file in files], 4)
        holds = f"holds {counted(len(files), 'file')}: {names}" if files else "is empty"
        raise InputError(f"{name} {holds}. Open one table, and unpack it first if need be.")
    if tables[0].size > compression.MAX_BYTES:
        raise compression.too_large(tables[0].name)
    sheet = sheet_of(tables[0].read(), tables[0].name, transposed=transposed)
    others = archive.passed_over([file for file in files if file is not tables[0]])
    return replace(sheet, notes=(*sheet.notes, *others))


def completed(sheet: Sheet, columns: Columns) -> Sheet:
    """With its first row taken as `columns` says, and with its labels and its test table."""
    if columns.header not in (None, sheet.has_header) and sheet.can_swap_header:
        sheet = sheet.with_header_swapped()
    if columns.label_file:
        sheet = with_labels(sheet, columns.label_file)
    if columns.test_label_file and not columns.test:
        raise InputError("A file of test labels needs the test file that it belongs to.")
    if columns.test:
        sheet = replace(sheet, test=read_test_sheet(columns, sheet.header))
    return sheet


def read_test_sheet(columns: Columns, names: tuple[str, ...]) -> Sheet:
    """The test table, with its labels. A sparse one gets a 0 for each of `names` that it lacks."""
    assert columns.test is not None
    sheet = one_table(columns.test, transposed=columns.transposed)
    if sheet.can_swap_header and not any(holds_numbers(sheet, j) for j in range(len(sheet.header))):
        # Among words, only the training set's names show whether the first row is a header.
        known, first = (
            {name.casefold() for name in names},
            sheet.header if sheet.has_header else sheet.rows[0],
        )
        if any(cell.casefold() in known for cell in first) != sheet.has_header:
            sheet = sheet.with_header_swapped()
    if columns.test_label_file:
        sheet = with_labels(sheet, columns.test_label_file)
    if sheet.is_sparse:
        known, zeros = set(sheet.header), np.zeros(len(sheet.rows))
        lacking = [name for name in names if name not in known and name.startswith("feature ")]
        sheet = _widened(sheet, dict.fromkeys(lacking, zeros))
    return replace(sheet, test=None)


def _widened(sheet: Sheet, more: dict[str, Column]) -> Sheet:
    held = [*map(sheet.held, range(len(sheet.header))), *more.values()]
    return replace(sheet, header=(*sheet.header, *more), rows=ByColumn(held))


def with_labels(sheet: Sheet, path: Path) -> Sheet:
    """With the file's labels as one more column. They go with the rows by their order."""
    labels, count = one_table(path), len(sheet.rows)
    if len(labels.rows) + (1 if labels.has_header else -1) == count and labels.can_swap_header:
        swapped = labels.with_header_swapped()
        # A first row of numbers is data, and so the counts really differ.
        labels = swapped if plain_numbers(labels.rows[0][-1:]) is None else labels
    name, column = _label_column(labels, sheet)
    if len(column) != count:
        raise InputError(
            f"{sheet.name} has {counted(count, 'row')}, but {labels.name} has "
            f"{counted(len(column), 'label')}. Each row needs one."
        )
    own = frozenset(() if sheet.label is None else (sheet.label,))
    return replace(
        _widened(sheet, {name: column}),
        notes=(*sheet.notes, f"labels from {labels.name}"),
        label=len(sheet.header),
        ignored=sheet.ignored | own,
        test=None,
    )


def _label_column(labels: Sheet, sheet: Sheet) -> tuple[str, Column]:
    """The labels are one row, one column, a column beside the rows' names, or one-hot rows."""
    width = len(labels.header)
    name = labels.header[-1] if labels.has_header else "label"
    if len(labels.rows) == 1 and width > 1:
        return "label", labels.rows[0]
    if width == 1 or labels.label is not None:
        return name, labels.held(labels.label or 0)
    held = [plain_numbers(h) if isinstance(h, list) else h for h in map(labels.held, range(width))]
    numeric = [column for column in held if column is not None]
    if len(numeric) == width and (classes := one_hot_classes(np.stack(numeric, 1))) is not None:
        return "label", classes
    if not numeric and labels.separator == " ":
        return "label", [" ".join(row).strip() for row in labels.rows]
    if width > 2 or len(set(labels.column(0))) < len(labels.rows):
        raise InputError(
            f"{labels.name} has {width:,} columns: {listed(labels.header)}. "
            "A file of labels has one."
        )
    is_keyed = labels.has_header and labels.header[0].lower() == sheet.header[0].lower()
    if is_keyed and len(labels.rows) == len(sheet.rows) and labels.column(0) != sheet.column(0):
        raise InputError(
            f"{labels.name} and {sheet.name} differ in {quoted(sheet.header[0])}. "
            "Put their rows in the same order."
        )
    return name, labels.held(1)
