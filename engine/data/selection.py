"""From a table's columns to features and labels. Nothing is dropped or retyped without a word."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from ..arrays import Array
from ..errors import InputError, quoted
from ..numerals import counted
from . import cells
from .points import LARGEST, Points
from .sheet import Sheet
from .source import Columns, TableKind

if TYPE_CHECKING:
    from .point_kind import PointData


_LABEL_NAMES = {"class", "label", "target", "y", "species", "outcome"}


class Chosen(NamedTuple):
    features: list[int]
    label: int | None
    notes: list[str]


class Classes(NamedTuple):
    labels: Array  # ±1, and 0 where the cell is missing
    names: tuple[str, str]  # negative, positive


def find_column(sheet: Sheet, wanted: str) -> int:
    """By its name, in any case, or by its number from 1."""
    text = wanted.strip()
    if text.isascii() and text.isdigit() and len(text) < 9 and 1 <= int(text) <= len(sheet.header):
        return int(text) - 1
    found = [j for j, name in enumerate(sheet.header) if name == text]
    found = found or [
        j for j, name in enumerate(sheet.header) if name.casefold() == text.casefold()
    ]
    if len(found) > 1:
        raise InputError(
            f"{sheet.name} has several columns called {quoted(text)}: give its number."
        )
    if not found:
        raise InputError(
            f"{sheet.name} has no column {quoted(text)}. It has {_listed(sheet.header)}."
        )
    return found[0]


def _listed(names: Sequence[str]) -> str:
    return ", ".join(quoted(name, 30) for name in names[:12]) + (", …" if len(names) > 12 else "")


def choose(sheet: Sheet, columns: Columns, kind: TableKind[Any]) -> Chosen:
    """By default the label is the last column, and the features are the others."""
    features = [find_column(sheet, name) for name in columns.features]
    label = None if columns.label is None else find_column(sheet, columns.label)
    free = [j for j in range(len(sheet.header)) if j not in features and j != label]
    notes, (fewest, most) = [], (kind.feature_counts[0], kind.feature_counts[-1])
    needs_label = label is None and kind.label_kind is not None
    if len(free) > (0 if features else most) + needs_label and _is_remarks(sheet, free[-1]):
        notes.append(f"{quoted(sheet.header[free.pop()])} is mostly empty, and not used")
    if needs_label and free:
        label = free.pop()
    if not features:
        is_spare = len(free) > fewest and sheet.has_index
        if free[:1] == [0] and (is_spare or (len(free) == most + 1 and _counts_rows(sheet))):
            notes.append(f"{quoted(sheet.header[free.pop(0)])} taken as an index")
        features = free
    if len(features) not in kind.feature_counts or (kind.label_kind and label is None):
        needs = counted(most, "feature") if fewest == most else f"{fewest} to {most} features"
        remedy = "Choose with --features" if len(features) > most else "It needs more"
        raise InputError(
            f"This topic takes {needs}{' and a label' * bool(kind.label_kind)}, and {sheet.name} "
            f"has {counted(len(sheet.header), 'column')}: {_listed(sheet.header)}. {remedy}."
        )
    if len({*features, label}) <= len(features):
        raise InputError("A column is chosen twice: the features and the label must all differ.")
    return Chosen(features, label if kind.label_kind else None, notes)


def _is_remarks(sheet: Sheet, column: int) -> bool:
    return 2 * sheet.column(column).count("") >= len(sheet.rows)


def _counts_rows(sheet: Sheet) -> bool:
    first = sheet.column(0)
    return any(first == [str(i + start) for i in range(len(first))] for start in (0, 1))


def numbers(sheet: Sheet, column: int) -> Array:
    """With NaN where a cell is missing."""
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
        if not abs(values[row]) <= LARGEST:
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


def categories(sheet: Sheet, column: int) -> dict[float | str, str]:
    """Each value in a column with its commonest spelling: numbers rising, then words."""
    spellings: dict[float | str, str] = {}
    for text, _ in Counter(sheet.column(column)).most_common():
        if not cells.is_missing(text):
            spellings.setdefault(cells.category(text), text)
    return dict(sorted(spellings.items(), key=lambda item: (isinstance(item[0], str), item[0])))


def two_classes(sheet: Sheet, column: int, positive: str | None = None) -> Classes:
    """The larger number or the later word is positive, unless `positive` names another."""
    found, texts = categories(sheet, column), sheet.column(column)
    keys = {text: cells.category(text) for text in set(texts) if not cells.is_missing(text)}
    where = f"{sheet.name}, {quoted(sheet.header[column])}"
    if positive is not None:
        wanted = cells.category(positive.strip())
        if wanted not in found:
            raise InputError(
                f"{where} has no value {quoted(positive)}. It has {_listed([*found.values()])}."
            )
    elif len(found) > 2:
        counts = Counter(keys[text] for text in texts if text in keys)
        rarest = next(
            i for i, text in enumerate(texts) if keys.get(text) == counts.most_common()[-1][0]
        )
        raise sheet.fault(
            rarest,
            column,
            f"is one of {len(found)} values in a column that should have two: "
            f"{_listed([*found.values()])}. Mend it, or pick a class with --positive.",
        )
    else:
        wanted = [1.0, *found][-1]
        if len(found) == 1 and isinstance(wanted, float) and wanted <= 0:
            wanted = 1.0
    others = [name for key, name in found.items() if key != wanted]
    name = found.get(wanted, "1")
    names = (others[0] if len(others) == 1 else f"not {name}", name)
    labels = np.array(
        [(1 if keys[text] == wanted else -1) if text in keys else 0 for text in texts]
    )
    return Classes(labels, Points.classes if set(found) <= {-1.0, 1.0} and wanted == 1 else names)


def provenance(sheet: Sheet, chosen: Chosen, left_out: int) -> str:
    """Where data came from, and all that was passed over on the way."""
    missing = [f"{counted(left_out, 'row')} left out for missing values"] * bool(left_out)
    return "; ".join([f"from {sheet.name}", *sheet.notes, *chosen.notes, *missing])


def select_points(sheet: Sheet, columns: Columns, kind: "PointData") -> Points:
    chosen = choose(sheet, columns, kind)
    used = [*chosen.features, *([] if chosen.label is None else [chosen.label])]
    complete = np.array([not any(cells.is_missing(row[j]) for j in used) for row in sheet.rows])
    if complete.sum() > kind.most:
        raise InputError(f"{sheet.name} has {complete.sum():,} points: the limit is {kind.most:,}.")
    if not complete.any():
        raise InputError(f"{sheet.name} is empty, once rows with missing values are left out.")
    xy = np.column_stack([numbers(sheet, j) for j in used[:2]])[complete]
    points = Points.of(xy, names=(sheet.header[used[0]], sheet.header[used[1]]))
    if kind.mode == "classes":
        labels, names = two_classes(sheet, used[2], columns.positive)
        points = replace(Points.of(xy, labels[complete], points.names), classes=names)
    return replace(points, origin=provenance(sheet, chosen, int((~complete).sum())))


def suggest(sheet: Sheet, kind: TableKind[Any]) -> tuple[list[int], int | None]:
    """Features and a label to open a preview on, for the user to confirm or change."""
    free = list(range(sheet.has_index and len(sheet.header) > 2, len(sheet.header)))
    sample = {
        j: {
            row[j]
            for row in sheet.rows[:: 1 + len(sheet.rows) // 500]
            if not cells.is_missing(row[j])
        }
        for j in free
    }
    kinds = {j: len(set(map(cells.category, sample[j]))) for j in free}
    numeric = [j for j in free if 2 * sum(map(cells.is_number, sample[j])) > len(sample[j])]
    label = None
    if kind.label_kind == "number":
        label = (numeric or free)[-1]
    elif kind.label_kind:
        named = [j for j in free if sheet.header[j].casefold() in _LABEL_NAMES]
        label = (named or [j for j in free if 2 <= kinds[j] <= 10] or free)[-1]
    fewest, most = kind.feature_counts[0], kind.feature_counts[-1]
    suited = [
        j for j in (numeric if fewest == most else [j for j in free if kinds[j] == 2]) if j != label
    ]
    others = [j for j in free if j not in suited and j != label]
    return (suited + others + free * fewest)[: min(most, max(fewest, len(suited)))], label
