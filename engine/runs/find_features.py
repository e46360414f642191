"""Finding the matrix of features among a run's arrays."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from scipy.sparse import vstack

from mlchalk.engine.core.progress import checkpoint

from .examples import MISSING, Examples
from .rows import UNPAIRED, Sparse, pair_rows, sparse
from .run import Role, Run
from .stored import Stored

FEATURES = Role("features", "the features", r"(train)?(x|feat(ure)?s?|data|points)(train|tr)?")
End = Literal["first", "last"]


@dataclass(frozen=True)
class Matrix:
    """One way to read an array as features."""

    stored: Stored
    X: Sparse  # an example in each row, without the columns that are not features
    ones: End | None = None  # where a column of ones was
    notes: tuple[str, ...] = ()
    spare: Stored | None = None  # a column that was set aside, which may hold the labels

    @property
    def rounding(self) -> tuple[float, float]:
        """The share and the unit by which its entries can have been rounded."""
        return 4 * (self.stored.epsilon + self.stored.share), self.stored.unit

    def count_in(self, ours: Sparse | None) -> int:
        """How many of its rows are rows of `ours`."""
        if ours is None or ours.shape[1] != self.X.shape[1]:
            return 0
        return int((pair_rows(self.X, ours, *self.rounding) != UNPAIRED).sum())


def find_features(run: Run, ours: Examples) -> Matrix | None:
    scored = []
    for stored in run.candidates(FEATURES, sparse=True):
        readings = list(_readings(stored, ours, is_named=run.is_named(FEATURES, stored)))
        if FEATURES.name in run.chosen or not any(_is_test_set(each, ours) for each in readings):
            scored += [(_score(run, matrix, ours), matrix) for matrix in readings]
    scored = sorted((pair for pair in scored if pair[0] > 0), key=lambda pair: -pair[0])
    if not scored:
        return None
    best = _joined([matrix for _, matrix in scored[:6]], ours)
    run.take(FEATURES, best.stored, ", ".join(best.notes))
    return best


def _joined(matrices: list[Matrix], ours: Examples) -> Matrix:
    """The best matrix, or it and another if the classes are kept in two."""
    best, *others = matrices
    for other in others if best.X.shape[0] < ours.n - 4 else ():
        has_the_rest = abs(best.X.shape[0] + other.X.shape[0] - ours.n) <= 4
        if has_the_rest and other.X.shape[1] == best.X.shape[1] and other.stored is not best.stored:
            notes = (*best.notes, f"followed by {other.stored.name}")
            both = replace(best, X=vstack([best.X, other.X], format="csr"), notes=notes)
            if both.count_in(ours.X) >= best.count_in(ours.X) + other.count_in(ours.X):
                return both
    return best


def _readings(stored: Stored, ours: Examples, *, is_named: bool) -> Iterator[Matrix]:
    """Each orientation of a plausible size, with and without the columns at its edges."""
    values = stored.values
    if len(stored.shape) == 1 and ours.d == 1:
        values = values[:, None]
    if values.ndim != 2:
        return
    for table, notes in ((values, ()), (values.T, (f"one {ours.noun} in each column",))):
        rows, width = table.shape
        is_wide_enough = ours.d / 2 <= width <= 2 * ours.d if ours.is_wide else False
        has_width = is_wide_enough or ours.d <= width <= ours.d + 2 or (is_named and ours.is_wide)
        if has_width and (is_named or ours.n / 10 <= rows <= 3 * ours.n + 4):
            checkpoint()
            X = sparse(table)
            if MISSING in ours.X.data:
                X.data = np.nan_to_num(X.data, nan=MISSING)
            yield from _without_edges(Matrix(stored, X, None, notes), ours)


def _without_edges(matrix: Matrix, ours: Examples) -> Iterator[Matrix]:
    X = matrix.X
    if X.shape[1] == ours.d or ours.is_wide:
        yield matrix
    ends: tuple[tuple[End, int, slice], ...] = (("first", 0, np.s_[1:]), ("last", -1, np.s_[:-1]))
    for end, place, rest in ends if X.shape[1] > ours.d or ours.is_wide else ():
        column = X[:, [place]].toarray().ravel()
        if (column == 1).all() and not matrix.ones:
            notes = (*matrix.notes, f"its {end} column all ones")
            yield from _without_edges(replace(matrix, X=X[:, rest], ones=end, notes=notes), ours)
        elif X.shape[1] > ours.d and not matrix.spare and _may_be_labels(column, ours):
            spare = replace(matrix.stored, name=f"the {end} column of {matrix.stored.name}")
            notes = (*matrix.notes, f"without its {end} column")
            less = replace(matrix, X=X[:, rest], notes=notes, spare=replace(spare, values=column))
            yield from _without_edges(less, ours)


def _may_be_labels(column: np.ndarray, ours: Examples) -> bool:
    sizes = np.unique(column, return_counts=True)[1]
    if not ours.is_wide:
        return not ours.classes or len(sizes) == 2
    return (
        len(sizes) == 2
        and abs(sizes.min() / len(column) - min(ours.y.mean(), 1 - ours.y.mean())) < 0.02
    )


def _is_test_set(matrix: Matrix, ours: Examples) -> bool:
    if ours.held_out is None:
        return False
    has_its_size = matrix.X.shape[0] == ours.held_out.shape[0] != ours.n
    return has_its_size or matrix.count_in(ours.held_out) > 3 * matrix.count_in(ours.X) + 4


def _score(run: Run, matrix: Matrix, ours: Examples) -> float:
    """How much a matrix is like our training set. It is 0 if there is no reason to take it."""
    (rows, width), is_named = matrix.X.shape, run.is_named(FEATURES, matrix.stored)
    matched = matrix.count_in(ours.X)
    likeness = _likeness_of_columns(matrix.X, ours.X)
    has_our_size = rows == ours.n and (ours.is_wide or width == ours.d > 1)
    is_plausible = has_our_size or (ours.is_wide and likeness > 0.8 and 3 * rows > ours.n)
    if not (is_named or 2 * matched > rows or (is_plausible and not _is_a_path(matrix.X))):
        return 0
    sizes = min(rows, ours.n) / max(rows, ours.n) + min(width, ours.d) / max(width, ours.d)
    extras = 0.3 * is_named + 0.1 * likeness + 0.05 * bool(matrix.ones)
    return float(matched / max(rows, ours.n) + sizes + extras)


def _likeness_of_columns(theirs: Sparse, ours: Sparse) -> float:
    """The cosine between the columns' totals, in order of size."""
    width = min(theirs.shape[1], ours.shape[1])
    a, b = (np.sort(np.nan_to_num(X.sum(axis=0)))[-width:] for X in (theirs, ours))
    return float(np.nan_to_num(a @ b / np.linalg.norm(a) / np.linalg.norm(b)))


def _is_a_path(X: Sparse) -> bool:
    """Whether each row is near the one before, as weights are from one update to the next."""
    rows = X[-200:].toarray()
    if (rows >= 0).all() and (rows == np.round(rows)).all():
        return False
    steps = np.linalg.norm(np.diff(rows, axis=0), axis=1)
    return bool(len(steps) and np.median(steps) <= 0.1 * np.linalg.norm(rows.std(axis=0)))
