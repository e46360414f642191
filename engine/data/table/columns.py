"""Choosing which of a table's columns are the features, and which is the label."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

import numpy as np

from mlchalk.engine.core.data_kind import Columns
from mlchalk.engine.core.errors import ChoiceError, InputError, listed, quoted
from mlchalk.engine.core.numerals import counted

from . import cells
from .limits import MAX_ROWS
from .sheet import Sheet

FEW = 20  # a column with more values than this is not taken to hold classes
MAX_VALUES = 50  # of a column of words that is made into features
LABEL_NAMES = {"class", "label", "target", "species", "outcome", "survived", "diagnosis"}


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


def holds_numbers(sheet: Sheet, column: int) -> bool:
    """Whether at least half of a column is numbers, so that anything else in it is a mistake.

    A word is no mistake if the file declares it, or if it is a common one of a few values, as in
    2, 3, 4 and “5more”.
    """
    held = sheet.held(column)
    if not isinstance(held, list) or cells.plain_numbers(held) is not None:
        return True
    counts = {text: n for text, n in Counter(held).items() if not cells.is_missing(text)}
    words = [n for text, n in counts.items() if not cells.is_number(text)]
    total = sum(counts.values())
    if words and (
        column in sheet.nominal or (len(counts) <= 10 and min(words) >= max(5, total / 10))
    ):
        return False
    return 2 * sum(words) <= total


def distinct_values(sheet: Sheet, column: int) -> set[float | str]:
    """The different values in a column, without those that are missing."""
    held = sheet.held(column)
    if not isinstance(held, list):
        return set(held[~np.isnan(held)].tolist())
    return {cells.category(text) for text in set(held) if not cells.is_missing(text)}


def choose(sheet: Sheet, columns: Columns, needs: Needs) -> Chosen:
    """By default the label is the last column, and the features are the others."""
    features = _found_columns(sheet, columns.features)
    label = None if columns.label is None else find_column(sheet, columns.label)
    taken = {*features, label}
    free = [j for j in range(len(sheet.header)) if j not in taken and j not in sheet.ignored]
    notes, (fewest, most) = [], (needs.feature_counts[0], needs.feature_counts[-1])
    usual = min(most, 1 if needs.label_kind == "number" else 2)
    if label is None and sheet.label in free:
        free.remove(label := sheet.label)
        if needs.label_kind is None:
            notes.append(f"the label {quoted(sheet.header[label])} is not used")
    needs_label = label is None and needs.label_kind is not None
    if len(free) > (0 if features else usual) + needs_label and _is_remarks(sheet, free[-1]):
        notes.append(f"{quoted(sheet.header[free.pop()])} is mostly empty, and not used")
    if not features and _starts_with_index(sheet, free[: len(free) - needs_label], fewest, usual):
        notes.append(f"{quoted(sheet.header[free.pop(0)])} taken as an index")
    if needs_label and free:
        place = _label_place(sheet, free, columns.positive) if needs.label_kind == "classes" else -1
        note = f"the label is {quoted(sheet.header[free[place]])}"
        if needs.label_kind == "classes" and (rival := likelier_label(sheet, free[place], free)):
            notes.append(f"{note}, not {quoted(rival)}")
        elif place >= 0 or len(free) > (1 if features else usual + 1):
            notes.append(note)
        if place >= 0:
            notes += [f"{quoted(sheet.header[j])} taken as an index" for j in free[:place]]
        label, free = free[place], free[place + 1 :] if place >= 0 else free[:-1]
    if not features:
        features = _usable(sheet, free, needs, notes) if len(free) > fewest else free
        if needs.label_kind is None and (rival := likelier_label(sheet, None, features)):
            notes.append(f"{quoted(rival)} is used as a feature")
        if ignored := [sheet.header[j] for j in sorted(sheet.ignored) if j != label]:
            notes.append(f"the file marks {listed(ignored, 4)} as not for learning from")
    if len(features) not in needs.feature_counts or (needs.label_kind and label is None):
        wanted = counted(most, "feature") if fewest == most else f"{fewest} to {most:,} features"
        if needs.label_kind:
            wanted += " and a label"
        problem = (
            f"This topic takes {wanted}, and {sheet.name} has "
            f"{counted(len(sheet.header), 'column')}: {listed(sheet.header)}."
        )
        if len(features) > most:
            raise ChoiceError(f"{problem} Choose the features", "--features")
        raise InputError(
            " ".join([problem, *(f"{n[0].upper()}{n[1:]}." for n in notes), "It needs more."])
        )
    if len({*features, label}) <= len(features):
        raise InputError("A column is chosen twice: the features and the label must all differ.")
    return Chosen(features, label if needs.label_kind else None, notes)


def likelier_label(sheet: Sheet, label: int | None, among: Iterable[int]) -> str | None:
    """The name of a column that is called “class” or the like, if the `label` itself is not."""
    if label is not None and sheet.header[label].casefold() in {*LABEL_NAMES, "y"}:
        return None
    return next((sheet.header[j] for j in among if sheet.header[j].casefold() in LABEL_NAMES), None)


def _found_columns(sheet: Sheet, wanted: Sequence[str]) -> list[int]:
    """Each is a name, a number, or a range of numbers such as 3-10."""
    found: list[int] = []
    for text in wanted:
        ends = re.fullmatch(r"([0-9]{1,6}) ?[-–:] ?([0-9]{1,6})", text.strip())
        if ends and text.strip() not in sheet.header and int(ends[1]) <= int(ends[2]):
            found += range(find_column(sheet, ends[1]), find_column(sheet, ends[2]) + 1)
        else:
            found.append(find_column(sheet, text))
    return found


def _starts_with_index(sheet: Sheet, free: list[int], fewest: int, usual: int) -> bool:
    if free[:1] != [0]:
        return False
    return (len(free) > fewest and sheet.has_index) or (len(free) > usual and _counts_rows(sheet))


def _label_place(sheet: Sheet, free: list[int], positive: str | None) -> int:
    """Where in `free` the classes are. It is −1 for the last column, unless that cannot hold any.

    Then it is 0 for the first, or 1 if the first only identifies the rows.
    """
    last = distinct_values(sheet, free[-1])
    has_too_many = positive is None and len(last) > FEW
    is_blank_pixel = len(last) == 1 and len(free) > FEW
    if len(free) < 2 or not (has_fractions(last) or has_too_many or is_blank_pixel):
        return -1
    if not holds_numbers(sheet, free[-1]):
        return -1
    first = distinct_values(sheet, free[0])
    if has_fractions(first) or len(last) == 2 < len(first):  # two labels can be 0.5 and 1.5
        return -1
    if len(first) == len(sheet.rows) > FEW and len(free) > 2:
        second = distinct_values(sheet, free[1])
        return 1 if len(second) <= FEW and not has_fractions(second) else -1
    return 0 if has_fractions(last) or len(first) <= FEW else -1


def has_fractions(values: Iterable[float | str]) -> bool:
    return any(isinstance(value, float) and not value.is_integer() for value in values)


def _usable(sheet: Sheet, free: list[int], needs: Needs, notes: list[str]) -> list[int]:
    """Without the columns of words that cannot be features, of which it makes a note.

    Those are names and free text. For a topic without labels they are also categories, such as a
    species, which would give away what is to be found.
    """
    words = {j: distinct_values(sheet, j) for j in free if not holds_numbers(sheet, j)}
    unused: dict[str, list[int]] = {}
    most = min(MAX_VALUES, max(4, len(sheet.rows) - 1))
    for j, values in words.items():
        is_number_wanted = not (needs.takes_categories or values <= cells.TRUTH.keys())
        if is_number_wanted and needs.label_kind is None:
            unused.setdefault("words", []).append(j)
        elif len(values) > most:
            unused.setdefault("names or text", []).append(j)
        elif is_number_wanted and len(values) == 1:
            unused.setdefault("only one word", []).append(j)
    for reason, columns in unused.items():
        names = listed([sheet.header[j] for j in columns], 4)
        notes.append(f"not used, for holding {reason}: {names}")
    return sorted(set(free).difference(*unused.values()))


def _is_remarks(sheet: Sheet, column: int) -> bool:
    held = sheet.held(column)
    return isinstance(held, list) and 2 * held.count("") >= len(held)


def _counts_rows(sheet: Sheet) -> bool:
    held = sheet.held(0)
    values = cells.plain_numbers(held) if isinstance(held, list) else held
    return values is not None and values[0] in (0, 1) and bool((np.diff(values) == 1).all())
