"""The predicted class at each place of the plane that is drawn."""

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.data.plane import Plane

from .search import Search
from .votes import winners

MAX_FULL_K, _MAX_FULL_SLICE = 16, 500  # neighbours; and examples, if some are off the plane
_STRIDES = (8, 4, 2, 1)  # in cells of the grid, from the first pass to the last


class RegionMap:
    """Votes on a coarse grid, and then finely near a boundary or an example of another class.

    The neighbours of the latest grid's cells are kept, so that another k needs few new searches.
    """

    def __init__(self, plane: Plane, scales: Array, p: float, depth: int) -> None:
        """`scales` (d,) divide the plane's features, and `depth` is the largest k to be asked."""
        data, columns = plane.data, list(plane.columns)
        self.xy, self.y, self.classes = data.X[:, columns], np.asarray(data.target), data.k
        self.depth, X = depth, self.xy
        if plane.is_slice:  # the features that are off the plane act as one more
            offsets = np.delete((data.X - plane.anchor) / scales, columns, axis=1)
            X = np.column_stack([X, np.linalg.norm(offsets, p, axis=1)])
        self.search = Search(X, np.append(scales[columns], 1)[: X.shape[1]], p)
        self._is_cheap = depth <= MAX_FULL_K and (len(X) <= _MAX_FULL_SLICE or not plane.is_slice)
        self._grid: object = None
        self._labels: Array = np.empty(0)

    def classes_on(self, k: int, xs: Array, ys: Array, *, in_full: bool = False) -> Array:
        """The class indices (len(ys), len(xs)) that k neighbours vote for.

        in_full: whether there is time to vote in every cell, provided that a search is cheap.
        """
        if self.xy.shape[1] == 1:
            row = winners(self._search(xs[:, None])[:, :k], self.classes)
            return np.broadcast_to(row, (len(ys), len(xs)))
        grid, shape = (xs.tobytes(), ys.tobytes()), (len(ys), len(xs))
        if grid != self._grid:
            self._grid, self._labels = grid, np.full((*shape, self.depth), -1, np.int8)
        if (in_full and self._is_cheap) or self._labels[..., 0].min() >= 0:
            i, j = np.indices(shape).reshape(2, -1)
            return winners(self._at(i, j, xs, ys)[:, :k], self.classes).reshape(shape)
        is_hurried = self.depth > MAX_FULL_K and not in_full
        return self._refined(k, xs, ys, _STRIDES if is_hurried else _STRIDES[1:])

    def _refined(self, k: int, xs: Array, ys: Array, strides: tuple[int, ...]) -> Array:
        shape = len(ys), len(xs)
        row, column = np.searchsorted(ys, self.xy[:, 1]), np.searchsorted(xs, self.xy[:, 0])
        is_inside = (row > 0) & (row < len(ys)) & (column > 0) & (column < len(xs))
        row, column, own = row[is_inside] - 1, column[is_inside] - 1, self.y[is_inside]
        found = np.zeros([-(-length // strides[0]) for length in shape], np.int8)
        is_unsure = np.ones(found.shape, bool)
        for stride in strides:
            i, j = np.nonzero(is_unsure)
            found[i, j] = winners(self._at(i * stride, j * stride, xs, ys)[:, :k], self.classes)
            if stride == 1:
                break
            is_unsure = _is_mixed(found)
            if k <= 2:  # every example then has a region of its own, however small
                i, j = row // stride, column // stride
                is_other = found[i, j] != own
                is_unsure[i[is_other], j[is_other]] = True
            height, width = (-(-2 * length // stride) for length in shape)
            found, is_unsure = (
                each.repeat(2, 0).repeat(2, 1)[:height, :width] for each in (found, is_unsure)
            )
        return found

    def _at(self, i: Array, j: Array, xs: Array, ys: Array) -> Array:
        """The neighbours' classes (m, depth) for the cells in rows i and columns j."""
        is_new = self._labels[i, j, 0] < 0
        places = np.column_stack([xs[j[is_new]], ys[i[is_new]]])
        self._labels[i[is_new], j[is_new]] = self._search(places)
        return np.asarray(self._labels[i, j])

    def _search(self, places: Array) -> Array:
        Z = np.zeros((len(places), self.search.X.shape[1]))
        Z[:, : places.shape[1]] = places
        return np.asarray(self.y[self.search.nearest(Z, self.depth)])


def _is_mixed(found: Array) -> Array:
    """Whether the four corners of the square that starts at each entry differ."""
    after = np.pad(found, (0, 1), "edge")
    return np.asarray(
        (found != after[1:, :-1]) | (found != after[:-1, 1:]) | (found != after[1:, 1:])
    )
