"""Reading a table from its files: the table itself, and any file of labels or of test examples."""

from dataclasses import replace
from pathlib import Path

from mlchalk.engine.core.data_kind import Columns
from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.numerals import counted

from .by_column import ByColumn, Column
from .grid import MAX_BYTES
from .sheet import Sheet, parse_sheet


def read_sheet(path: Path, columns: Columns | None = None) -> Sheet:
    """The table in a file, with whatever other files `columns` names."""
    columns = columns or Columns()
    return with_other_files(_one_table(path), columns)


def with_other_files(sheet: Sheet, columns: Columns) -> Sheet:
    if columns.label_file:
        sheet = _with_labels(sheet, _one_table(columns.label_file))
    if columns.test_label_file and not columns.test:
        raise InputError("A file of test labels needs the test file that it belongs to.")
    if columns.test:
        labels = Columns(label_file=columns.test_label_file)
        sheet = replace(sheet, test=read_sheet(columns.test, labels))
    return sheet


def _one_table(path: Path) -> Sheet:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"Cannot read {path.name}: {error.strerror}.") from error
    return parse_sheet(data, path.name)


def _with_labels(sheet: Sheet, labels: Sheet) -> Sheet:
    """With one more column. Its rows and the file's labels go together by their order."""
    count = len(sheet.rows)
    if len(labels.rows) + (1 if labels.has_header else -1) == count:
        labels = labels.with_header_swapped()
    name = labels.header[-1] if labels.has_header else "label"
    column: Column = labels.held(len(labels.header) - 1)
    if len(labels.rows) == 1 and len(labels.header) == count:
        name, column = "label", labels.rows[0]
    if len(column) != count:
        raise InputError(
            f"{sheet.name} has {counted(count, 'row')}, but {labels.name} has "
            f"{counted(len(column), 'label')}. Each row needs one."
        )
    width = len(sheet.header)
    return replace(
        sheet,
        header=(*sheet.header, name),
        rows=ByColumn([*map(sheet.held, range(width)), column]),
        notes=(*sheet.notes, f"labels from {labels.name}"),
        label=width,
    )
