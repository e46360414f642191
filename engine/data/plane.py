"""The plane on which data with any number of features is drawn.

Its axes are two of the features, or one feature and the response. The examples are projected onto
it: their other features are ignored. A model is sliced: the other features are held at an anchor.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from mlchalk.engine.core.arrays import Array

from .dataset import Dataset

_BLOCK_ENTRIES = 1_000_000  # of a grid's points, held at once


@dataclass(frozen=True)
class Plane:
    data: Dataset
    columns: tuple[int, ...]  # the one or two features on the axes, as indices from 0
    anchor: tuple[float, ...]  # (d,), a point that the slice passes through
    anchor_name: str = "the mean"

    @classmethod
    def of(cls, data: Dataset) -> Self:
        """Along the first features, through the mean."""
        return cls(data, tuple(range(data.axis_count)), data.typical)

    @property
    def is_slice(self) -> bool:
        """Whether some features are not on the axes."""
        return self.data.d > len(self.columns)

    @property
    def is_line(self) -> bool:
        """Whether the data has one feature and no response, so that only x has a meaning."""
        return self.data.d == 1 and not self.data.has_response

    @property
    def axes(self) -> tuple[str, str]:
        """The names of the two axes. On a line, each class has a row of its own."""
        names = self.data.axes
        if len(self.columns) == 2:
            return names[self.columns[0]], names[self.columns[1]]
        second = "class" if self.data.classes else "no second feature"
        return names[self.columns[0]], names[-1] if self.data.has_response else second

    @property
    def caption(self) -> str:
        if not self.is_slice:
            return ""
        shown = f"{len(self.columns)} of {self.data.d:,} features"
        return f"Points: projected on {shown}. Model: a slice through {self.anchor_name}."

    def project(self, X: ArrayLike) -> Array:
        """Where points X (m, d) are drawn (m, 2). With one feature, they are halfway up."""
        shown = np.asarray(X, dtype=float).reshape(-1, self.data.d)[:, self.columns]
        if len(self.columns) == 2:
            return shown
        return np.column_stack([shown, np.full(len(shown), max(0, self.data.k - 1) / 2)])

    def places(self, data: Dataset) -> Array:
        """Where the examples of the training or the test part are drawn (n, 2)."""
        if len(self.columns) == 2 or data.target is None:
            return self.project(data.X)
        return np.column_stack([data.X[:, self.columns[0]], data.target])

    def lift(self, xy: ArrayLike, base: ArrayLike | None = None) -> Array:
        """The points (m, d) drawn at `xy` (m, 2), with other features from `base` or the anchor."""
        places = np.reshape(xy, (-1, 2))
        X = np.tile(np.asarray(self.anchor if base is None else base, float), (len(places), 1))
        X[:, self.columns] = places[:, : len(self.columns)]
        return X

    def on_grid(self, function: Callable[[Array], Array], xs: Array, ys: Array) -> Array:
        """The values (len(ys), len(xs)) on the slice of a function of points (m, d).

        This costs d for each point. `restrict` and `squared_offsets` are quicker where they apply.
        """
        rows = ys if len(self.columns) == 2 else ys[:1]
        xy = np.stack(np.meshgrid(xs, rows), axis=-1).reshape(-1, 2)
        blocks = np.array_split(xy, 1 + len(xy) * self.data.d // _BLOCK_ENTRIES)
        values = np.concatenate([function(self.lift(block)) for block in blocks])
        return np.broadcast_to(values.reshape(len(rows), len(xs)), (len(ys), len(xs)))

    def restrict(self, w: ArrayLike, b: float = 0) -> tuple[Array, float]:
        """The weights (2,) and the bias of w·x + b on the slice, as a function of its two axes."""
        weights, along = np.asarray(w, dtype=float), np.zeros(2)
        along[: len(self.columns)] = weights[list(self.columns)]
        return along, float(b + self.lift((0, 0))[0] @ weights)

    def squared_offsets(self, X: Array) -> Array:
        """The squared distance (m,) from each point of X (m, d) to the slice."""
        offsets = np.delete(X - self.anchor, self.columns, axis=1)
        return np.asarray(np.einsum("ij,ij->i", offsets, offsets))

    def added(self, xy: ArrayLike, class_index: int) -> Dataset:
        """The data with new examples on the slice, drawn at `xy` (m, 2)."""
        return self.data.added(self._with_response(self.lift(xy), xy), class_index)

    def moved(self, index: int, to: ArrayLike) -> Dataset:
        """The data with one example drawn at `to`. Its other features stay as they are."""
        return self.data.moved(index, self._with_response(self.lift(to, self.data.X[index]), to))

    def _with_response(self, X: Array, xy: ArrayLike) -> Array:
        return np.column_stack([X, np.reshape(xy, (-1, 2))[:, 1]]) if self.data.has_response else X
