"""Turns a line into separate straight strokes, which Qt draws up to thirty times faster.

A line is an array of pixels (n, 2) with a gap at each NaN. The work is done on complex numbers,
x + iy, since their lengths and directions then take one numpy call each.
"""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QRectF

from mlchalk.engine.core.arrays import Array

_MAX_DEVIATION = 0.1  # pixels that a line may stray when vertices are dropped from it
_FEW_VERTICES = 60
_MARGIN = 20  # pixels around the plot in which a dashed line is still followed


def strokes(pixels: Array, dashes: Sequence[float], overlap: float, area: QRectF) -> Array:
    """Return the start and the end (2k, 2) of each stroke of a line.

    dashes: the lengths in pixels of a dash, a space, a dash and so on. It is empty for no dashes.
    overlap: how far a stroke runs on into the next, so that no seam shows between them.
    """
    line = np.ascontiguousarray(pixels).view(complex)[:, 0]
    if len(line) > _FEW_VERTICES:
        line = _simplified(line)
    starts, ends = line[:-1], line[1:]
    is_drawn = np.abs(ends - starts) > 0
    starts, ends = starts[is_drawn], ends[is_drawn]
    if dashes and len(starts):
        starts, ends = _dashed(*_clipped(starts, ends, area), dashes)
    found = np.empty((len(starts), 2), complex)
    found[:, 0], found[:, 1] = starts, ends
    if overlap and len(starts) > 1:
        is_joined = np.abs(ends[:-1] - starts[1:]) < 1e-5
        found[:-1, 1] += overlap * np.sign(ends - starts)[:-1] * is_joined
    return found.view(float).reshape(-1, 2)


def _simplified(line: Array) -> Array:
    """Drop the vertices that make no visible difference.

    A chord across an arc of length s that turns by the angle t strays from it by about s·t/8.
    """
    steps = line[1:] - line[:-1]
    lengths = np.abs(steps)
    turns = np.abs(np.angle(steps[1:] * steps[:-1].conj()))
    importance = np.sqrt(turns * np.maximum(lengths[1:], lengths[:-1]) / (8 * _MAX_DEVIATION))
    # Gaps, and the vertices beside them or beside a repeated point, are always kept.
    importance[~(lengths[1:] * lengths[:-1] > 0)] = 1
    passed = importance.cumsum().astype(int)
    is_kept = np.ones(len(line), bool)
    is_kept[1], is_kept[2:-1] = passed[0] > 0, passed[1:] > passed[:-1]
    # A long straight run must end where it does, however gently the line then turns.
    is_kept[2:-1] |= importance[1:] > 3 * importance[:-1] + 1e-3
    is_kept[1:-2] |= importance[:-1] > 3 * importance[1:] + 1e-3
    return np.asarray(line[is_kept])


def _clipped(starts: Array, ends: Array, area: QRectF) -> tuple[Array, Array]:
    """Keep the parts of the segments that are near `area`, by Liang and Barsky's method."""
    centre = complex(area.center().x(), area.center().y())
    reach = np.array([area.width(), area.height()]) / 2 + _MARGIN
    first, last = ((each - centre).view(float).reshape(-1, 2) for each in (starts, ends))
    if (np.maximum(np.abs(first), np.abs(last)) <= reach).all():
        return starts, ends
    with np.errstate(all="ignore"):
        low, high = (-reach - first) / (last - first), (reach - first) / (last - first)
    enters = np.minimum(low, high).max(axis=1, initial=0)
    leaves = np.maximum(low, high).min(axis=1, initial=1)
    seen = enters < leaves
    starts, ends, enters, leaves = starts[seen], ends[seen], enters[seen], leaves[seen]
    return starts + enters * (ends - starts), ends - (1 - leaves) * (ends - starts)


def _dashed(starts: Array, ends: Array, dashes: Sequence[float]) -> tuple[Array, Array]:
    """Cut segments into dashes. The pattern runs on round corners, and starts again after a gap."""
    if not len(starts):
        return starts, ends
    lengths, period = np.abs(ends - starts), sum(dashes)
    # Lay the segments end to end on one ruler, each piece of line from a multiple of the period.
    skipped = np.zeros(len(starts))
    gaps = np.flatnonzero(ends[:-1] != starts[1:]) + 1
    skipped[gaps] = -np.add.reduceat(lengths, np.concatenate([[0], gaps]))[:-1] % period
    stops = (skipped + lengths).cumsum()
    begins = stops - lengths
    cuts = (np.arange(0, stops[-1], period)[:, None] + np.cumsum([0, *dashes[:-1]])).ravel()
    marks = np.sort(np.concatenate([begins, stops, cuts[cuts < stops[-1]]]))
    low, high = marks[:-1], marks[1:]
    middle = (low + high) / 2
    segment = np.searchsorted(stops[:-1], middle)
    is_dash = (np.searchsorted(cuts, middle) % 2 == 1) & (middle > begins[segment])
    is_dash &= high - low > 1e-6
    low, high, segment = low[is_dash], high[is_dash], segment[is_dash]
    direction = ((ends - starts) / lengths)[segment]
    return (
        starts[segment] + (low - begins[segment]) * direction,
        ends[segment] - (stops[segment] - high) * direction,
    )
