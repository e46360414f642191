"""Sequences that meet the bound, beat it, or have none."""

from mlchalk.engine.core.topic import Example
from mlchalk.engine.data.dataset import Dataset


def _sequence(*rows: tuple[float, float, int]) -> Dataset:
    return Dataset.of([row[:2] for row in rows], [row[2] for row in rows])


_SLANTED = _sequence(
    (0, 0.8, 1),
    (1.4, 0.1, 1),
    (0.7, 1.2, 1),
    (0, -1.1, -1),
    (-0.8, -1.2, -1),
    (-1.6, 0.5, -1),
    (-1.9, -0.6, -1),
    (-1.2, -0.1, -1),
    (-1.3, 1.5, 1),
    (0.7, -1.4, -1),
)
# The first two are at right angles, of length D, and on the margin, so the bound is met.
_TIGHT = _sequence(
    (1.5, 1.5, 1), (1.5, -1.5, 1), (-1.6, 0.7, -1), (2, 0.2, 1), (-1.7, -0.9, -1), (-2.1, 0, -1)
)
_CROSSED = _sequence(
    (1.2, 1, 1),
    (-1, 1.2, -1),
    (-1.3, -0.8, 1),
    (0.9, -1.3, -1),
    (0.6, 1.6, 1),
    (-1.7, 0.6, -1),
    (-0.6, -1.4, 1),
    (1.6, -0.7, -1),
)
_SAME = {"points": _TIGHT, "show": "maps"}

EXAMPLES = (
    Example(
        "side-by-side",
        "Plain and kernel, side by side",
        "Press play. Each errs only so often, and each has its own D, γ and bound.",
        {"points": _SLANTED, "kernel": "gaussian"},
    ),
    Example(
        "tight",
        "The bound met exactly",
        "Points 1 and 2 are at right angles, of length D, and on the margin: there is no slack.",
        {"points": _TIGHT},
        course=("Midterm 6b",),
    ),
    Example(
        "fewer",
        "One sequence: fewer mistakes",
        "The plain perceptron meets its bound of 2. With a cubic kernel, one mistake is enough.",
        _SAME | {"kernel": "polynomial"},
        course=("Midterm 6b",),
    ),
    Example(
        "as-many",
        "One sequence: as many mistakes",
        "The same points in the same order. A Gaussian kernel also errs twice.",
        _SAME | {"kernel": "gaussian"},
        course=("Midterm 6b",),
    ),
    Example(
        "more",
        "One sequence: more mistakes",
        "The same again. Degree 2 errs more than the plain bound allows, but within its own.",
        _SAME | {"kernel": "polynomial", "degree": 2},
        course=("Midterm 6b",),
    ),
    Example(
        "order",
        "The order changes the mistakes",
        "Drag a point along the sequence, or shuffle. The mistakes change, but no bound does.",
        {"points": _SLANTED, "kernel": "gaussian", "show": "order"},
    ),
    Example(
        "inseparable",
        "No line separates these",
        "The plain perceptron errs in every pass, for ever. The quadratic kernel has a bound.",
        {"points": _CROSSED, "kernel": "quadratic"},
    ),
)
