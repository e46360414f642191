"""Points with whole coordinates for practice problems, and their table and figure."""

import numpy as np
from numpy.typing import ArrayLike

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.latex import tex
from mlchalk.engine.core.problems import Figure, Marks
from mlchalk.engine.core.tables import Table

_NORMALS = ((1, 1), (1, 2), (2, 1), (1, 3), (3, 1))


def slanted_normal(rng: np.random.Generator) -> Array:
    """The normal (2,) of a line that is parallel to no axis, and meets many grid points."""
    return np.asarray(rng.choice(_NORMALS) * rng.choice([-1, 1], 2))


def beyond(rng: np.random.Generator, grid: Array, normal: Array, level: float) -> Array:
    """The points of `grid` (m, 2) that are clearly past the line normal·x = level, shuffled."""
    return rng.permutation(grid[grid @ normal > level + 0.7 * np.hypot(*normal)])


def edge(
    rng: np.random.Generator, grid: Array, normal: Array, level: float, viewpoint: ArrayLike
) -> Array | None:
    """Two points (2, 2) of `grid` on the line normal·x = level, or None if it has no such pair.

    The place on the line that is nearest to `viewpoint` lies between them, nearer to the first.
    """
    on_line = rng.permutation(grid[grid @ normal == level])
    along = (on_line - np.asarray(viewpoint)) @ (normal[1], -normal[0])
    chosen = np.array([*np.flatnonzero(along < 0)[:1], *np.flatnonzero(along > 0)[:1]])
    if len(chosen) < 2 or not along[chosen].sum():
        return None
    return np.asarray(on_line[chosen[np.abs(along[chosen]).argsort()]])


def bisector(first: Array, second: Array) -> tuple[float, float, float]:
    """The line of the places that are equally far from two points (2,), as a `Boundary` has it."""
    a, b = first - second
    return a, b, (second @ second - first @ first) / 2


def positives_first(rng: np.random.Generator, X: Array, y: Array) -> Array:
    """A random order (n,) of the points, in which `class_figure` numbers them as they stand."""
    return np.lexsort((rng.random(len(X)), -y))


def numbers_of(is_chosen: ArrayLike) -> tuple[int, ...]:
    """The numbers, from 1, of the points for which `is_chosen` (n,) holds."""
    return tuple((1 + np.flatnonzero(is_chosen)).tolist())


def point_table(X: Array, y: Array | None = None) -> Table:
    """The points X (n, d), numbered from 1, with their labels y (n,) of ±1 if they have any."""
    columns = {"$i$": range(1, len(X) + 1), "$x_i$": [f"${tex(x.squeeze())}$" for x in X]}
    if y is not None:
        columns["$y_i$"] = [f"${int(label):+}$" for label in y]
    return Table("Training set", list(columns), list(zip(*columns.values(), strict=True)))


def class_figure(X: Array, y: Array, low: float, high: float) -> Figure:
    """The points X (n, 2), numbered from the positive ones on. Both axes run from low to high."""
    marks = Marks("y = +1", X[y > 0], 1), Marks("y = −1", X[y < 0], 0)
    return Figure("x₁", "x₂", (low, high), (low, high), marks, is_numbered=True)
