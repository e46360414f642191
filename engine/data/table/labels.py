"""From a column of labels to classes: which values are the same, and which class is positive."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.errors import ChoiceError, InputError, listed, quoted
from mlchalk.engine.data.dataset import SIGNS

from . import cells
from .columns import FEW, distinct_values, has_fractions, likelier_label
from .sheet import Sheet

HEADING_WITH_POSITIVE = re.compile(r"(.*) \(positive: (.+)\)", re.DOTALL)
# + has the lower code point, so it changes places with every kind of dash.
_MINUS_FIRST = str.maketrans("+-\N{HYPHEN}\N{FIGURE DASH}\N{EM DASH}", "-++++")


class Classes(NamedTuple):
    indices: Array  # (n,) the index of each row's class in `names`, or −1 where it is missing
    names: tuple[str, ...]  # of two, the second is the positive class


def _rank(key: float | str) -> tuple[bool, float | str]:
    """Numbers come first, rising, then words in alphabetical order, with − before + anywhere."""
    return (True, key.translate(_MINUS_FIRST)) if isinstance(key, str) else (False, key)


def categories(
    sheet: Sheet, column: int, positive: str | None = None, *, is_label: bool = True
) -> dict[float | str, str]:
    """Each value in a column, in the order of the classes, with its commonest spelling.

    A word such as NA means a missing value, unless it is the `positive` class, the only other
    class of a label, or one of several two-letter codes.
    """
    spellings: dict[float | str, str] = {}
    doubtful: dict[float | str, str] = {}
    for text, _ in Counter(sheet.column(column)).most_common():
        if not cells.is_missing(text):
            key = cells.category(text)
            is_as_numpy_writes = isinstance(key, float) and "e" in text
            spellings.setdefault(key, f"{key:.15g}" if is_as_numpy_writes else text)
        elif text:
            doubtful.setdefault(cells.category(text), text)
    are_words = bool(spellings) and all(isinstance(key, str) for key in spellings)
    are_codes = are_words and all(re.fullmatch("[A-Z]{2,4}", text) for text in spellings.values())
    for key, text in doubtful.items():
        is_named = positive is not None and key == cells.category(positive.strip())
        if (
            is_named
            or (text == "NA" and are_codes and any(len(t) == 2 for t in spellings.values()))
            or (is_label and are_words and len(spellings) == 1 and text.isalpha() and key != "nan")
        ):
            spellings[key] = text
    return {key: spellings[key] for key in sorted(spellings, key=_rank)}


def label_heading(name: str, classes: Sequence[str]) -> str:
    """The heading of an exported label column. It names the positive class, for reading back."""
    if len(classes) != 2 or tuple(classes) == ("-1", "+1"):
        return name
    return f"{name} (positive: {classes[1]})"


def named_positive(sheet: Sheet, column: int) -> str | None:
    """The class that a heading from `label_heading` names, as the column spells it."""
    match = HEADING_WITH_POSITIVE.fullmatch(sheet.header[column])
    found = categories(sheet, column, match[2]) if match else {}
    return found.get(cells.category(match[2])) if match and len(found) <= 2 else None


def read_classes(
    sheet: Sheet, column: int, positive: str | None = None, max_classes: int = 2
) -> Classes:
    """Of two classes the later is positive, unless `positive` or the heading names another.

    With `positive`, all the other values make one negative class.
    """
    if positive is None:
        positive = named_positive(sheet, column)
    found, texts = categories(sheet, column, positive), sheet.column(column)
    keys = {text: key for text in set(texts) if (key := cells.category(text)) in found}
    _refuse_merged_labels(sheet, column)
    if positive is None and len(found) > max_classes:
        raise _too_many_classes(sheet, column, found, max_classes)
    if positive is None and len(found) > 2:
        index_of, names = {key: index for index, key in enumerate(found)}, tuple(found.values())
    else:
        wanted = _positive_class(sheet, column, found, positive)
        index_of = {key: int(key == wanted) for key in found}
        others, name = (
            [name for key, name in found.items() if key != wanted],
            found.get(wanted, "1"),
        )
        names = (others[0] if len(others) == 1 else f"not {name}", name)
        if set(found) <= {-1.0, 1.0} and wanted == 1:
            names = SIGNS
    return Classes(np.array([index_of[keys[t]] if t in keys else -1 for t in texts]), names)


def _refuse_merged_labels(sheet: Sheet, column: int) -> None:
    """Merged cells, saved as text, leave a label only where it differs from the one before."""
    texts = sheet.column(column)
    filled = [text for text in texts if text]
    if texts[0] and 1 < len(filled) <= len(texts) / 2 and all(a != b for a, b in pairwise(filled)):
        raise sheet.fault(
            texts.index("") - 1,
            column,
            "is followed by empty cells, as if they had been merged. Give every row its label.",
        )


def _positive_class(
    sheet: Sheet, column: int, found: dict[float | str, str], positive: str | None
) -> float | str:
    if positive is None:
        last = [1.0, *found][-1]
        is_only_negative = len(found) == 1 and (
            last == "-" or (isinstance(last, float) and last <= 0)
        )
        return 1.0 if is_only_negative else last
    return find_value(sheet, column, found, positive)


def find_value(
    sheet: Sheet, column: int, found: dict[float | str, str], positive: str
) -> float | str:
    if (wanted := cells.category(positive.strip())) not in found:
        raise InputError(
            f"{sheet.name}, {quoted(sheet.header[column])} has no value {quoted(positive)}. "
            f"It has {listed([*found.values()])}."
        )
    return wanted


def _too_many_classes(
    sheet: Sheet, column: int, found: dict[float | str, str], max_classes: int
) -> InputError:
    """The error points at the rarest value, which is the likeliest to be a typing mistake."""
    if len(found) > FEW and has_fractions(found):
        where = f"{sheet.name}, {quoted(sheet.header[column])}"
        problem = f"holds {len(found):,} different numbers, and this topic needs classes"
        return ChoiceError(f"{where} {problem}. Choose the label", "--label")
    keys = [cells.category(text) for text in sheet.column(column)]
    rarest = min(found, key=Counter(keys).__getitem__)
    allowed = "two" if max_classes == 2 else f"at most {max_classes}"
    rival = likelier_label(sheet, column, range(len(sheet.header)))
    if not rival and 2 <= len(distinct_values(sheet, 0)) <= max_classes:
        rival = sheet.header[0]
    other = f"choose {quoted(rival)} as the label, " if rival else ""
    fault = sheet.fault(
        keys.index(rarest),
        column,
        f"is one of {len(found)} values in a column that should have {allowed}: "
        f"{listed([*found.values()])}. Mend it, {other}or pick a positive class",
    )
    return ChoiceError(str(fault), "--positive")
