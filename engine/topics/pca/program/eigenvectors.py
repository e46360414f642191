"""Judging directions U (k, d), one in each row, against a covariance matrix S (d, d)."""

from collections.abc import Callable, Mapping

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.numerals import counted, show
from mlchalk.engine.runs.findings import Finding, right
from mlchalk.engine.runs.rounded_by_hand import is_rounding_of, rounding_unit
from mlchalk.engine.topics.pca import algorithm

_UNSORTED = "They are eigenvectors, but not those with the largest eigenvalues. Sort them first."
_ROWS = "You took rows of the matrix of eigenvectors. Each eigenvector is one of its columns."
_SHUFFLED = "You sorted the rows of the matrix of eigenvectors. Sort its columns."


class Eigenvectors:
    def __init__(self, S: Array) -> None:
        self.S = S
        self.values, self.vectors = algorithm.principal_directions(S)

    def unrounded(self, U: Array) -> Array:
        """The exact eigenvectors if U holds them rounded, and otherwise U."""
        if not rounding_unit(U):
            return U
        cosines = U @ self.vectors.T
        nearest = np.abs(cosines).argmax(axis=1)
        exact = self.vectors[nearest] * np.sign(cosines[np.arange(len(U)), nearest])[:, None]
        return exact if is_rounding_of(U, exact) else U

    def judge(
        self, U: Array, room: float, slips: Callable[[], Mapping[str, Array]], if_smallest: str
    ) -> Finding:
        """Judge U, whose entries can be out by the share `room`.

        slips: gives the covariance matrix under each known slip, by the slip's advice.
        if_smallest: the advice for directions that have the smallest eigenvalues.
        """
        k, is_whole = len(U), len(U) == len(self.S)
        along, near = _variances_along(self.S, U, room), 3 * room * np.trace(self.S)
        if along is not None and np.allclose(along, self.values[:k], 0, near):
            return right("They are the eigenvectors." if is_whole else f"They are the first {k}.")
        text = (
            f"Your {counted(k, 'direction keeps', 'directions keep')} a variance of "
            f"{show(((U @ self.S) * U).sum())}, and the best {show(self.values[:k].sum())}."
        )
        if along is not None:
            are_smallest = np.allclose(along, self.values[-k:], 0, near)
            return Finding("wrong", text, if_smallest if are_smallest else _UNSORTED)
        if is_whole:
            text = "They are not perpendicular eigenvectors of length 1."
        for advice, S in slips().items():
            if _variances_along(S, U, room) is not None:
                return Finding("wrong", text, advice)
        if not is_whole and _have_entries_of(U, self.vectors.T, room):
            return Finding("wrong", text, _ROWS)
        return Finding("wrong", text, _SHUFFLED if _have_entries_of(U, self.vectors, room) else "")


def _variances_along(S: Array, U: Array, room: float) -> Array | None:
    """The eigenvalue of each row of U, largest first, if all are orthonormal eigenvectors."""
    along = ((U @ S) * U).sum(axis=1)
    are_eigenvectors = np.allclose(U @ S, along[:, None] * U, 0, room * np.trace(S))
    are_orthonormal = np.allclose(U @ U.T, np.eye(len(U)), 0, 3 * room * U.shape[1] ** 0.5)
    return -np.sort(-along) if are_eigenvectors and are_orthonormal else None


def _have_entries_of(U: Array, rows: Array, room: float) -> bool:
    """Whether each row of U is one of `rows`, but for the order and signs of its entries."""
    sizes = np.sort(np.abs(rows))
    return all(np.isclose(sizes, np.sort(np.abs(u)), 0, 10 * room).all(axis=1).any() for u in U)
