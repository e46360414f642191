"""Finding a run's labels, and comparing them with ours on the rows that match."""

import re
from typing import NamedTuple

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.numerals import counted, show
from mlchalk.engine.data.dataset import MAX_VALUE

from .compare_features import Compared
from .examples import Examples
from .findings import Finding, right
from .rows import UNPAIRED, bounded, pair_keys
from .run import Role, Run
from .stored import Stored

LABELS = Role("labels", "the labels", r"(train)?(y|labels?|targets?|class(es)?)(train|tr)?")
_OTHER_NAMES = re.compile("pred|hat|guess|correct|wrong|err|test|mask", re.IGNORECASE)


class Labels(NamedTuple):
    stored: Stored
    y: Array  # class indices if there are classes, whichever values the student used
    disagreeing: Array  # the rows whose label is surely not ours
    compared: int  # how many rows could be compared


def find_labels(run: Run, ours: Examples, rows: Compared) -> Labels | None:
    """The vector that agrees best with our labels, or that has a usual name."""
    ranked = possible_labels(run, ours, rows)
    if ranked:
        run.take(LABELS, ranked[0].stored)
    return ranked[0] if ranked else None


def possible_labels(run: Run, ours: Examples, rows: Compared) -> list[Labels]:
    """Every vector that may be the labels, the likeliest first."""
    scored = []
    for stored in run.vectors(LABELS, len(rows.partners)):
        is_named, values = run.is_named(LABELS, stored), stored.values
        is_other = not is_named and _OTHER_NAMES.search(stored.name)
        kinds = np.unique(values)
        k = len(ours.classes)
        are_classes = stored.is_whole and (len(kinds) == k or (is_named and len(kinds) < k))
        if not (are_classes if ours.classes else (np.abs(values) <= MAX_VALUE).all()):
            continue
        if is_other:
            continue
        y = 1.0 * (values > (kinds[0] if len(kinds) == 2 else 0)) if ours.classes else values
        if k > 2:
            y = _matched_classes(kinds.searchsorted(values), ours, rows)
        found = _compared(stored, y, ours, rows)
        agreement = 1 - len(found.disagreeing) / max(found.compared, 1)
        score = max(agreement, 0.99 - agreement) if k == 2 else agreement - 0.5
        if (score := score + 0.6 * is_named) > 0:
            scored.append((score, found))
    return [found for _, found in sorted(scored, key=lambda pair: -pair[0])]


def _matched_classes(indices: Array, ours: Examples, rows: Compared) -> Array:
    """Their classes (n,) as ours. Of more than two, none is positive, so any order will do."""
    from scipy.optimize import linear_sum_assignment

    k, sure = len(ours.classes), np.flatnonzero(rows.is_sure)
    shared = np.eye(k) / (2 * k)  # with no evidence, the order stays
    np.add.at(shared, (indices[sure], ours.y[rows.partners[sure]].astype(int)), 1)
    return np.asarray(1.0 * linear_sum_assignment(shared, maximize=True)[1][indices])


def judge_unusable(run: Run, ours: Examples, rows: Compared) -> Finding | None:
    """A vector that is named as the labels, but holds values that cannot be labels."""
    for stored in run.vectors(LABELS, len(rows.partners)):
        if run.is_named(LABELS, stored) and "[" not in stored.name:
            run.take(LABELS, stored)
            kinds = np.unique(stored.values)
            count = "two" if len(ours.classes) == 2 else len(ours.classes)
            wanted = f"{count} whole numbers" if ours.classes else "finite numbers"
            shown = ", ".join(map(show, kinds if len(kinds) < 5 else kinds[[0, 1, -1]]))
            return Finding("wrong", f"Your labels include {shown}, and they should be {wanted}.")
    return None


def _compared(stored: Stored, y: Array, ours: Examples, rows: Compared) -> Labels:
    """Equal rows can have different labels, so each kind of row is compared as a multiset."""
    sure = np.flatnonzero(rows.is_sure)
    errors = 2 * stored.error(y[sure]) if not ours.classes else np.zeros(len(sure))
    spacing = 10 * (np.abs(ours.y).max() + errors.max(initial=0) + 1)
    theirs = np.column_stack([spacing * rows.kinds[rows.partners[sure]], y[sure]])
    partners = pair_keys(
        bounded(theirs),
        np.column_stack([spacing * rows.kinds, ours.y]),
        np.nan_to_num(errors, posinf=0) + 1e-12,
    )
    return Labels(stored, y, sure[partners == UNPAIRED], len(sure))


def judge_labels(found: Labels, ours: Examples, rows: Compared) -> Finding:
    wrong, y = found.disagreeing, found.y
    if len(wrong):
        row = int(wrong[0])
        partner = int(rows.partners[row])
        wanted = ours.classes[int(ours.y[partner])] if ours.classes else show(ours.y[partner], 6)
        text = (
            f"{len(wrong):,} of the {found.compared:,} labels that can be compared "
            f"{'differs' if len(wrong) == 1 else 'differ'}. Your row {row + 1:,} is "
            f"{ours.name_of(partner)}, which is {wanted}, and you have "
            f"{show(found.stored.values[row], 6)}."
        )
        return Finding("wrong", text, _cause(found, ours, rows))
    if len(ours.classes) > 2 and len(y) == ours.n and (np.sort(y) != np.sort(ours.y)).any():
        return Finding("unsure", "Your classes differ from ours in size, or in their order.")
    if len(ours.classes) == 2 and len(y) == ours.n and y.sum() != ours.y.sum():
        theirs, wanted = (f"{int(each.sum()):,}" for each in (y, ours.y))
        text = f"You have {theirs} of the class {ours.classes[1]}, and there are {wanted}."
        return Finding("wrong", text, _swapped(ours) if y.sum() == (1 - ours.y).sum() else "")
    if found.compared == len(y):
        return right(f"All {counted(len(y), 'label')} match.")
    if found.compared:
        return right(f"They match on the {counted(found.compared, 'row')} that can be compared.")
    if ours.classes and len(y) == ours.n:
        return right("Each class has the right size. The rows themselves cannot be compared.")
    if len(y) == ours.n and np.allclose(np.sort(y), np.sort(ours.y), 1e-6, 2 * found.stored.unit):
        return right("They are the right values. Their rows cannot be compared.")
    return Finding("unsure", "None of your rows is known to be ours, so they cannot be compared.")


def _swapped(ours: Examples) -> str:
    return (
        f"The classes are swapped. MLChalk takes {ours.classes[1]} as the positive class, so its "
        "numbers will differ from yours."
    )


def _cause(found: Labels, ours: Examples, rows: Compared) -> str:
    is_binary = len(ours.classes) == 2
    if is_binary and not len(_compared(found.stored, 1 - found.y, ours, rows).disagreeing):
        return _swapped(ours)
    if len(found.y) == ours.n and np.allclose(np.sort(found.y), np.sort(ours.y)):
        return "They are the right labels in another order, which no longer follows the rows."
    return ""
