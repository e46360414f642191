"""How the fit changes with C."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.numerics.kernels import Kernel
from mlchalk.engine.numerics.svm_dual.solver import solve

RANGE = (0.01, 1000.0)
MAX_GAUSSIAN_POINTS = 1000
_FITS = 51


class Path(NamedTuple):
    """Each has an entry for each C so far. A fit that is not exact leaves NaN."""

    C: Array
    w: Array  # a row for each fit, as `summary` gives it
    slack: Array


def is_quick(kernel: Kernel, points: Dataset) -> bool:
    return kernel.is_finite or len(points) <= MAX_GAUSSIAN_POINTS


def summary(w: Array | None, norm2: float) -> Array:
    """w itself if it is short enough to draw, and otherwise just ‖w‖."""
    return w if w is not None and len(w) <= 3 else np.sqrt([norm2])


def stages(kernel: Kernel, points: Dataset) -> Iterator[tuple[float, Path]]:
    rows, fit = [], None
    for C in np.geomspace(*RANGE, _FITS):
        fit = solve(kernel, points.X, points.y, C, warm=fit)
        slack = np.maximum(0, 1 - fit.y * fit.scores).sum()
        found = np.array([slack, *summary(fit.w, fit.norm2)])
        rows.append([C, *(found if fit.exact else found * np.nan)])
        table = np.array(rows)
        yield len(rows) / _FITS, Path(table[:, 0], table[:, 2:], table[:, 1])
