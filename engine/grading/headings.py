"""A typed table's own headings, such as step sizes other than the homework's."""

import re

from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.settings import Settings

from .answers import Entry
from .reading import read_answer

MAX_HEADINGS = 12


def read_with_headings(text: str, state: Settings, setting: str) -> dict[float, Entry] | None:
    """Each entry under its heading, a value of `setting`. None if there are no headings."""
    numbers = len(re.findall(r"\d+(?:[.,]\d+)?", text[:2000]))
    for count in range(min(numbers // 2, MAX_HEADINGS), 1, -1):
        try:
            entries = read_answer(text, [0.5] * count)
        except InputError:
            continue
        headings = [entry.heading for entry in entries if entry.heading]
        # Results typed in two rows are not a table. Headings are round, or have a name.
        are_round = all(float(f"{h.plain:.2g}") == h.plain for h in headings if h.quantity)
        if len(headings) == count and (are_round or re.search(r"[^\W\de]", text)):
            values = [getattr(state.changed({setting: h.plain}), setting) for h in headings]
            if len(set(values)) < count:
                raise InputError("Two entries of the table have the same heading.")
            return dict(zip(values, entries, strict=True))
    return None
