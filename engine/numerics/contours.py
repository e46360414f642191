"""The curves on which a function of the plane has a given value."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any

import numpy as np

from mlchalk.engine.core.arrays import Array

_GAP = np.full((1, 2), np.nan)


def level_curves(
    xs: Array, ys: Array, values: Array, levels: Iterable[float] = (0,)
) -> tuple[Array, Array]:
    """The x and y of the curves on which `values` (len(ys), len(xs)) equal each of `levels`.

    There is a NaN at each gap.
    """
    from contourpy import FillType, LineType, SerialContourGenerator, ZInterp

    is_finite = np.isfinite(values)
    # `contourpy.contour_generator` would spend longer on its arguments than on the tracing.
    tracer = SerialContourGenerator(
        *_indices(*values.shape),
        values,
        None if is_finite.all() else ~is_finite,  # type: ignore[arg-type]
        corner_mask=True,
        line_type=LineType.ChunkCombinedNan,
        fill_type=FillType.OuterOffset,
        quad_as_tri=False,
        z_interp=ZInterp.Linear,
    )
    curves: list[Any] = [tracer.lines(level)[0][0] for level in levels]
    pieces = [piece for curve in curves if curve is not None for piece in (_GAP, curve)]
    columns, rows = np.concatenate([_GAP, *pieces])[2:].T
    x, y = np.interp(columns, np.arange(len(xs)), xs), np.interp(rows, np.arange(len(ys)), ys)
    return np.asarray(x), np.asarray(y)


@lru_cache(maxsize=4)
def _indices(rows: int, columns: int) -> tuple[Array, Array]:
    across, down = np.meshgrid(np.arange(float(columns)), np.arange(float(rows)))
    return across, down
