"""Where a function of the plane is 0."""

from typing import Any

import numpy as np

from mlchalk.engine.core.arrays import Array


def zero_contour(xs: Array, ys: Array, values: Array) -> tuple[Array, Array]:
    """The x and y of the curve on which `values` (len(ys), len(xs)) are 0, with NaN at each gap."""
    import contourpy

    tracer = contourpy.contour_generator(xs, ys, values, line_type="ChunkCombinedNan")
    line: Any = tracer.lines(0)[0][0]
    return (np.empty(0), np.empty(0)) if line is None else (line[:, 0], line[:, 1])
