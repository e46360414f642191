"""Comparing a student's features with ours: which rows differ, how, and in what pattern."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, vstack

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.errors import quoted
from mlchalk.engine.core.numerals import counted, show

from .examples import Examples
from .find_features import Matrix
from .findings import Finding, right
from .rows import (
    UNPAIRED,
    Sparse,
    column_order,
    keys,
    most_similar,
    pair_rows,
    similarity_in_place,
    sparse,
    unit_rows,
)


class Compared(NamedTuple):
    finding: Finding
    partners: Array  # for each of their rows, our row that it most likely stands for
    is_sure: Array  # whether that is known, and not a guess
    kinds: Array  # for each of our rows, a number that is equal for rows that cannot be told apart
    columns: Array  # for each of their columns, our column, or `UNPAIRED`


def compare_features(matrix: Matrix, ours: Examples) -> Compared:
    return _Comparison(matrix, ours).compare()


class _Comparison:
    def __init__(self, matrix: Matrix, ours: Examples) -> None:
        self.ours, self.rounding = ours, matrix.rounding
        self.n, self.width = matrix.X.shape
        self.columns = self._line_up_columns(matrix.X)
        kept = np.flatnonzero(self.columns != UNPAIRED)
        moves = csr_array((np.ones(len(kept)), (kept, self.columns[kept])), (self.width, ours.d))
        self.X = matrix.X @ moves  # with our columns, in our order
        self.surplus = int(np.count_nonzero(matrix.X[:, self.columns == UNPAIRED].data))

    def _line_up_columns(self, X: Sparse) -> Array:
        """Columns may be in another order, or a block of them may be missing or extra."""
        ours, same = self.ours, np.arange(self.width)
        if self.width == ours.d:
            if self.n != ours.n or self._pairs(X, ours.X) is not None:
                return same
            order = column_order(X, ours.X, *self.rounding)
            is_reordered = order is not None and self._pairs(X, ours.X[:, order]) is not None
            # Any order of the columns is as good as another, but a shift by one is a mistake.
            shifts = (X[:, np.roll(same, shift)] for shift in (1, -1) if ours.is_wide)
            is_shifted = is_reordered and any(self._pairs(S, ours.X) is not None for S in shifts)
            return order if order is not None and is_reordered and not is_shifted else same
        # The block is put where the other columns' totals then agree best.
        theirs, totals = (np.sqrt(abs(each).sum(axis=0)) for each in (X, ours.X))
        shared, extra = min(self.width, ours.d), self.width - ours.d
        before = np.append(0, np.cumsum(np.abs(theirs[:shared] - totals[:shared])))
        after = np.append(0, np.cumsum(np.abs(theirs[-shared:] - totals[-shared:])[::-1]))[::-1]
        place = int(np.nan_to_num(before + after).argmin())
        columns = np.where(same < place, same, same - extra)
        return np.where((same >= place) & (same < place + extra), UNPAIRED, columns)

    def _pairs(self, theirs: Sparse, ours: Sparse, looseness: float = 1) -> Array | None:
        """Each of their rows' partner, if the two have just the same rows."""
        if theirs.shape != ours.shape:
            return None
        partners = pair_rows(theirs, ours, *(looseness * each for each in self.rounding))
        return None if (partners == UNPAIRED).any() else partners

    def _compared(
        self, finding: Finding, partners: Array, is_sure: Array, ours: Sparse
    ) -> Compared:
        return Compared(finding, partners, is_sure, _kinds(ours), self.columns)

    def compare(self) -> Compared:
        ours, everywhere = self.ours, np.ones(self.n, bool)
        if (partners := self._pairs(self.X, ours.X)) is not None:
            return self._compared(self._judge_columns(partners), partners, everywhere, ours.X)
        for cause, theirs, changed in self._patterns():
            if (partners := self._pairs(theirs, changed, looseness=10)) is not None:
                # Rows that the cause has made alike could be paired either way.
                is_unique = np.bincount(kinds := _kinds(changed))[kinds[partners]] == 1
                example = self._example(partners, is_unique) or self._example(partners, everywhere)
                finding = Finding("wrong", example, cause)
                return self._compared(finding, partners, everywhere, changed)
        return self._compare_row_by_row()

    def _judge_columns(self, partners: Array) -> Finding:
        ours, extra = self.ours, self.width - self.ours.d
        if self.surplus:
            place = int((self.columns == UNPAIRED).argmax()) + 1
            return Finding(
                "wrong",
                f"You have {self.width:,} columns, and there are {ours.d:,} {ours.column_noun}s.",
                f"Your column {place:,} is extra. An empty line at the end of a list of "
                f"{ours.column_noun}s can do that.",
            )
        notes = []
        if (partners != np.arange(self.n)).any():
            notes.append(f"The {ours.noun}s are in another order.")
        if extra:
            notes.append(f"You have {self.width:,} columns, which differ only by columns of zeros.")
        elif (self.columns != np.arange(self.width)).any():
            notes.append(f"The {ours.column_noun}s are in another order.")
        return right(f"All {counted(ours.n, ours.noun)} match.", *notes)

    def _patterns(self) -> Iterator[tuple[str, Sparse, Sparse]]:
        """Each cause, with two matrices that have the same rows if it is the cause."""
        X, ours, noun = self.X, self.ours.X, self.ours.column_noun
        if self.n != self.ours.n:
            return
        dead = (abs(X).sum(axis=0) == 0) & (abs(ours).sum(axis=0) > 0)
        if dead.any():
            names = [quoted(self.ours.columns[j]) for j in np.flatnonzero(dead)[:3]]
            listed = ", ".join(names) + (", …" if dead.sum() > 3 else "")
            cause = f"{counted(int(dead.sum()), noun)} of {len(dead):,} ({listed}) never count"
            cause += "s." if dead.sum() == 1 else "."
            if dead.sum() == 1 and (dead[0] or dead[-1]):
                cause += (
                    f" It is the {'first' if dead[0] else 'last'} one, so look at the bounds of a "
                    "loop, at a header line that is skipped, or at a test that takes index 0 as "
                    "not found."
                )
            yield cause, X, sparse(ours.multiply(~dead))
        for advice, variant in self.ours.variants():
            yield advice, X, variant
        if self.ours.is_wide:
            shifted = f"Every value is in the column of the {{}} {noun}: an index is off by one."
            yield shifted.format("next"), X[:, 1:], ours[:, :-1]
            yield shifted.format("previous"), X[:, :-1], ours[:, 1:]
            yield "Each row is ours times a factor of its own.", unit_rows(X), unit_rows(ours)
        running = "Each row includes all the rows before it: the vector is never reset."
        yield running, vstack([X[:1], X[1:] - X[:-1]], format="csr"), ours
        if self.n * self.ours.d <= 2_000_000:
            rescaled = "Each column has been shifted or rescaled, as standardising does."
            yield rescaled, _standardised(X), _standardised(ours)

    def _compare_row_by_row(self) -> Compared:
        ours = self.ours
        partners = pair_rows(self.X, ours.X, *self.rounding)
        is_blank, is_sure = abs(self.X).sum(axis=1) == 0, partners != UNPAIRED
        odd, missed = np.flatnonzero(~is_sure), np.setdiff1d(np.arange(ours.n), partners)
        summary, cause = self._summarise(odd, missed, is_blank)
        if len(odd) and len(missed):
            example = self._guess_partners(partners, is_sure, odd, missed)
        elif len(missed):
            example = f"You have no row for {ours.name_of(int(missed[0]))}."
        else:
            alike = np.flatnonzero((kinds := _kinds(self.X)) == kinds[odd[0]]) + 1
            listed = ", ".join(f"{row:,}" for row in alike[:8]) + (", …" if len(alike) > 8 else "")
            example = f"Your row {listed} is extra."
            if len(alike) > 1:
                example = f"Your rows {listed} are alike, and are more than there should be."
            partners[odd] = most_similar(self.X[odd], ours.X)[0]
        finding = Finding("wrong", f"{summary} {example}", cause)
        # A blank row matches any blank row of ours, and a short one may match by chance.
        is_telling = ~is_blank if ours.is_wide else is_sure
        if 2 * len(odd) > self.n:
            is_telling = np.diff(self.X.indptr) >= 5
        return self._compared(finding, partners, is_sure & is_telling, ours.X)

    def _guess_partners(self, partners: Array, is_sure: Array, odd: Array, missed: Array) -> str:
        """Fill in `partners` for the `odd` rows, and describe the difference in the likeliest."""
        nearest, similarity = most_similar(self.X[odd], self.ours.X[missed])
        partners[odd] = missed[nearest]
        if self.n == self.ours.n:
            in_place = similarity_in_place(self.X, self.ours.X)
            if in_place.sum() >= 0.8 * (similarity.sum() + is_sure.sum()):
                partners[:] = np.arange(self.n)
                return self._example(partners, ~is_sure)
        if similarity.max() <= 0:
            return f"You have no row for {self.ours.name_of(int(missed[0]))}."
        return self._example(
            partners, np.arange(self.n) == odd[similarity.argmax()], "is nearest to"
        )

    def _summarise(self, odd: Array, missed: Array, is_blank: Array) -> tuple[str, str]:
        """Count the rows that differ, and say what they have in common if anything."""
        ours, noun = self.ours, self.ours.noun
        sizes = f"You have {counted(self.n, 'row')}, and there are {counted(ours.n, noun)}."
        if not len(odd):
            cause = f"The other rows are right, so {counted(len(missed), noun)} went unread."
            if ours.classes and len(missed) > 2 and len(set(ours.y[missed])) == 1:
                cause += f" All are of the class {ours.classes[int(ours.y[missed[0]])]}."
            return sizes, cause
        if not len(missed):
            return sizes, self._cause_of_extra_rows(odd, is_blank)
        summary = (
            f"{len(odd):,} of your {self.n:,} rows {'differs' if len(odd) == 1 else 'differ'}."
        )
        if self.width != ours.d:
            summary += f" You have {self.width:,} columns for {ours.d:,} {ours.column_noun}s."
        if self.n != ours.n:
            summary = f"{sizes} {summary}"
        if is_blank[odd].all():
            return summary, (
                "Each of those is blank. Look for a file that fails to open or to decode, and an "
                "error that is then ignored."
            )
        if ours.is_wide and self.n == ours.n:
            totals = self.X.sum(axis=0) - ours.X.sum(axis=0)
            summary += (
                f" Your entries add up to {show(self.X.sum())}, and ours to {show(ours.X.sum())}."
            )
            if 0 < np.count_nonzero(totals) <= 5:
                names = ", ".join(quoted(ours.columns[j]) for j in np.flatnonzero(totals).tolist())
                summary += f" The totals differ only for {names}."
        elif len(odd) == self.n:
            summary += " If you used other data, open it in this tab first."
        return summary, ""

    def _cause_of_extra_rows(self, odd: Array, is_blank: Array) -> str:
        def all_within(others: Sparse | None) -> bool:
            rows = self.X[odd]
            return others is not None and UNPAIRED not in pair_rows(rows, others, *self.rounding)

        if is_blank[odd].all():
            return (
                f"The {counted(len(odd), 'extra row')} {'is' if len(odd) == 1 else 'are'} blank. A "
                "listing of a folder can include “.”, “..” and hidden files, and a matrix can be "
                "made larger than it needs to be."
            )
        if all_within(self.ours.held_out):
            return f"The extra rows are test {self.ours.noun}s. Train on the training set alone."
        return "The extra rows repeat other rows." if all_within(self.ours.X) else ""

    def _example(self, partners: Array, among: Array, relation: str = "is") -> str:
        """Name the first entry, in the rows `among`, that differs from its partner's."""
        rows, ours = np.flatnonzero(among), self.ours
        if not len(rows):
            return ""
        theirs, wanted = self.X[rows], ours.X[partners[rows]]
        gaps = (theirs - wanted).tocoo()
        share, unit = self.rounding
        is_real = ~(np.abs(gaps.data) <= share * np.abs(theirs[gaps.row, gaps.col]) + unit)
        if not is_real.any():
            return ""
        i, j = min(zip(gaps.row[is_real].tolist(), gaps.col[is_real].tolist(), strict=True))
        return (
            f"Your row {rows[i] + 1:,} {relation} {ours.name_of(int(partners[rows[i]]))}: for "
            f"{quoted(ours.columns[j])} you have {show(theirs[i, j], 6)}, and it should be "
            f"{show(wanted[i, j], 6)}."
        )


def _kinds(X: Sparse) -> Array:
    return np.unique(keys(X).round(9), axis=0, return_inverse=True)[1]


def _standardised(X: Sparse) -> Sparse:
    values = X.toarray()
    spread = values.std(axis=0)
    return sparse((values - values.mean(axis=0)) / np.where(spread > 1e-12, spread, np.inf))
