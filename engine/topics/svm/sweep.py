"""How the fit changes with C."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.numerics.kernels import SHORT_TERMS, Kernel
from mlchalk.engine.numerics.svm_dual.solver import solve

C_RANGE = (0.01, 1000.0)
MAX_KERNEL_POINTS = 1000  # where the fit goes through K, and not through a short φ
_FIT_COUNT = 51


class Path(NamedTuple):
    """The fits at the m values of C so far. A fit that is not exact is NaN."""

    C: Array  # (m,)
    w: Array  # (m, up to 3), as `plotted_weights` gives it
    slack: Array  # (m,), the total


def is_quick(kernel: Kernel, points: Dataset) -> bool:
    return kernel.is_listed(points.d, SHORT_TERMS) or len(points) <= MAX_KERNEL_POINTS


def plotted_weights(w: Array | None, norm2: float) -> Array:
    """Give w itself if it is short enough to draw, and otherwise [‖w‖]."""
    return w if w is not None and len(w) <= 3 else np.sqrt([norm2])


def stages(kernel: Kernel, points: Dataset) -> Iterator[tuple[float, Path]]:
    """Fit at each C in turn, yielding the fraction done and the path so far."""
    rows, fit = [], None
    for C in np.geomspace(*C_RANGE, _FIT_COUNT):
        fit = solve(kernel, points.X, points.y, C, warm=fit)
        slack = np.maximum(0, 1 - fit.y * fit.scores).sum()
        found = np.array([slack, *plotted_weights(fit.w, fit.norm2)])
        rows.append([C, *(found if fit.exact else found * np.nan)])
        table = np.array(rows)
        yield len(rows) / _FIT_COUNT, Path(table[:, 0], table[:, 2:], table[:, 1])
