"""The columns that a preview opens on, for the user to confirm or change."""

from dataclasses import replace

import numpy as np

from mlchalk.engine.core.data_kind import Columns
from mlchalk.engine.core.errors import InputError

from .by_column import ByColumn
from .cells import is_missing, is_number, plain_numbers
from .columns import FEW, LABEL_NAMES, Chosen, Needs, choose, distinct_values, holds_numbers
from .sheet import Sheet

_SAMPLE = 500


def suggest(sheet: Sheet, needs: Needs) -> tuple[list[int], int | None]:
    """The features and the label. Unlike a default, this may guess, since the user sees it."""
    label = _label(sheet, needs)
    fewest, most = needs.feature_counts[0], needs.feature_counts[-1]
    usual = _default(sheet, Columns(), needs)
    if label is not None and usual.label != label:
        usual = _default(sheet, Columns(label=str(label + 1)), needs)
    suited = usual.features
    if fewest == most:
        suited.sort(key=lambda j: not holds_numbers(sheet, j))
    else:
        suited = [j for j in suited if not _is_unfit(sheet, j)] or suited
    everything = list(range(len(sheet.header)))
    spare = (
        [j for j in everything if j not in suited and j != label] if len(suited) < fewest else []
    )
    return [*suited, *spare, *everything, 0][: min(most, max(fewest, len(suited)))], label


def _default(sheet: Sheet, columns: Columns, needs: Needs) -> Chosen:
    try:
        return choose(sheet, columns, needs._replace(feature_counts=range(1, 10**6)))
    except InputError:
        return Chosen([], None, [])


def _is_unfit(sheet: Sheet, column: int) -> bool:
    """Whether a column is mostly gaps, which would cost most rows, or mixes numbers and codes."""
    held = sheet.held(column)
    if not isinstance(held, list):
        return bool(2 * np.isnan(held).sum() > len(held))
    sample = held[:: 1 + len(held) // _SAMPLE]
    if plain_numbers(sample) is None and holds_numbers(sheet, column):
        words = sum(not (is_missing(cell) or is_number(cell)) for cell in sample)
        if words > 2 + len(sample) / 10:
            return True
    return 2 * sample.count("") > len(sample)


def _label(sheet: Sheet, needs: Needs) -> int | None:
    if needs.label_kind is None or sheet.label is not None:
        return sheet.label if needs.label_kind else None
    everything = range(len(sheet.header))
    free = [j for j in everything[sheet.has_index :] if j not in sheet.ignored] or [0]
    step = 1 + len(sheet.rows) // _SAMPLE
    sample = replace(sheet, rows=ByColumn([sheet.held(j)[::step] for j in everything]))
    named = [j for j in free if sheet.header[j].casefold() in {*LABEL_NAMES, "y"}]
    values = {j: distinct_values(sample, j) for j in free}
    if needs.label_kind == "number":
        suited = [j for j in free if holds_numbers(sample, j) or len(values[j]) == 2]
        return ([j for j in named if j in suited] or suited or free)[-1]
    few = [j for j in free if 2 <= len(values[j]) <= FEW]
    # Among votes or pixels, the column whose values are unlike the others' is the label.
    is_like_last = [values[j] <= values[free[-1]] or values[j] >= values[free[-1]] for j in free]
    if not is_like_last[0] and all(is_like_last[1:]) and len(free) > 3 and free[0] in few:
        few = free[:1]
    if (usual := _default(sheet, Columns(), needs).label) is not None and usual in few:
        few = [usual]
    named = [j for j in named if 2 <= len(values[j]) <= FEW or sheet.header[j].casefold() != "y"]
    return (named or few or free)[-1]
