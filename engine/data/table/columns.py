"""Choosing which of a table's columns are the features, and which is the label."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from mlchalk.engine.core.data_kind import Columns
from mlchalk.engine.core.errors import InputError, quoted
from mlchalk.engine.core.numerals import counted

from . import cells
from .grid import MAX_ROWS
from .sheet import Sheet

_LABEL_NAMES = {"class", "label", "target", "y", "species", "outcome"}


class Needs(NamedTuple):
    """What a topic needs from a table."""

    feature_counts: range
    label_kind: Literal["classes", "number"] | None
    max_classes: int = 2
    max_rows: int = MAX_ROWS
    takes_categories: bool = False  # whether a feature can be a word


class Chosen(NamedTuple):
    """Columns by their index from 0, with notes on any that were passed over."""

    features: list[int]
    label: int | None
    notes: list[str]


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
            f"{sheet.name} has no column {quoted(text)}. It has {listed(sheet.header)}."
        )
    return found[0]


def listed(names: Sequence[str]) -> str:
    return ", ".join(quoted(name, 30) for name in names[:12]) + (", …" if len(names) > 12 else "")


def choose(sheet: Sheet, columns: Columns, needs: Needs) -> Chosen:
    """By default the label is the last column, and the features are the others."""
    features = [find_column(sheet, name) for name in columns.features]
    label = None if columns.label is None else find_column(sheet, columns.label)
    free = [j for j in range(len(sheet.header)) if j not in features and j != label]
    notes, (fewest, most) = [], (needs.feature_counts[0], needs.feature_counts[-1])
    needs_label = label is None and needs.label_kind is not None
    if len(free) > (0 if features else most) + needs_label and _is_remarks(sheet, free[-1]):
        notes.append(f"{quoted(sheet.header[free.pop()])} is mostly empty, and not used")
    if needs_label and free:
        label = free.pop()
    if not features:
        is_spare = len(free) > fewest and sheet.has_index
        if free[:1] == [0] and (is_spare or (len(free) == most + 1 and _counts_rows(sheet))):
            notes.append(f"{quoted(sheet.header[free.pop(0)])} taken as an index")
        features = free
    if len(features) not in needs.feature_counts or (needs.label_kind and label is None):
        wanted = counted(most, "feature") if fewest == most else f"{fewest} to {most} features"
        remedy = "Choose with --features" if len(features) > most else "It needs more"
        raise InputError(
            f"This topic takes {wanted}{' and a label' * bool(needs.label_kind)}, and {sheet.name} "
            f"has {counted(len(sheet.header), 'column')}: {listed(sheet.header)}. {remedy}."
        )
    if len({*features, label}) <= len(features):
        raise InputError("A column is chosen twice: the features and the label must all differ.")
    return Chosen(features, label if needs.label_kind else None, notes)


def _is_remarks(sheet: Sheet, column: int) -> bool:
    return 2 * sheet.column(column).count("") >= len(sheet.rows)


def _counts_rows(sheet: Sheet) -> bool:
    first = sheet.column(0)
    return any(first == [str(i + start) for i in range(len(first))] for start in (0, 1))


def suggest(sheet: Sheet, needs: Needs) -> tuple[list[int], int | None]:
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
    if needs.label_kind == "number":
        label = (numeric or free)[-1]
    elif needs.label_kind:
        named = [j for j in free if sheet.header[j].casefold() in _LABEL_NAMES]
        label = (named or [j for j in free if 2 <= kinds[j] <= 10] or free)[-1]
    fewest, most = needs.feature_counts[0], needs.feature_counts[-1]
    suited = [
        j for j in (numeric if fewest == most else [j for j in free if kinds[j] == 2]) if j != label
    ]
    others = [j for j in free if j not in suited and j != label]
    return (suited + others + free * fewest)[: min(most, max(fewest, len(suited)))], label
