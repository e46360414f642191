"""Sequences that meet the mistake bound, stay under it, or have none."""

from mlchalk.engine.core.topic import Example
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.data.wide_blobs import wide_blobs


def _sequence(x1: list[float], x2: list[float], y: list[int]) -> Dataset:
    return Dataset.of(list(zip(x1, x2, strict=True)), y)


_SLANTED = _sequence(
    x1=[0, 1.4, 0.7, 0, -0.8, -1.6, -1.9, -1.2, -1.3, 0.7],
    x2=[0.8, 0.1, 1.2, -1.1, -1.2, 0.5, -0.6, -0.1, 1.5, -1.4],
    y=[1, 1, 1, -1, -1, -1, -1, -1, 1, -1],
)
# The first two are orthogonal, of length D, and on the margin, so the bound is met.
_TIGHT = _sequence(
    x1=[1.5, 1.5, -1.6, 2, -1.7, -2.1], x2=[1.5, -1.5, 0.7, 0.2, -0.9, 0], y=[1, 1, -1, 1, -1, -1]
)
_CROSSED = _sequence(
    x1=[1.2, -1, -1.3, 0.9, 0.6, -1.7, -0.6, 1.6],
    x2=[1, 1.2, -0.8, -1.3, 1.6, 0.6, -1.4, -0.7],
    y=[1, -1, 1, -1, 1, -1, 1, -1],
)
_SAME = {"points": _TIGHT, "show": "maps"}

EXAMPLES = (
    Example(
        "side-by-side",
        "Plain and kernel, side by side",
        "Press play. Each perceptron has its own radius D, margin γ and mistake bound (D/γ)².",
        {"points": _SLANTED, "kernel": "gaussian"},
    ),
    Example(
        "tight",
        "The bound met exactly",
        "Points 1 and 2 are orthogonal, of length D, and on the margin, so the bound is tight.",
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
        "The same points in the same order. A Gaussian kernel also makes two mistakes.",
        _SAME | {"kernel": "gaussian"},
        course=("Midterm 6b",),
    ),
    Example(
        "more",
        "One sequence: more mistakes",
        "The same points again. Degree 2 exceeds the plain bound, but stays within its own bound.",
        _SAME | {"kernel": "polynomial", "degree": 2},
        course=("Midterm 6b",),
    ),
    Example(
        "order",
        "The order changes the mistakes",
        "Drag a point along the sequence, or shuffle. The mistakes change, but the bounds do not.",
        {"points": _SLANTED, "kernel": "gaussian", "show": "order"},
    ),
    Example(
        "inseparable",
        "No line separates these",
        "The plain perceptron makes a mistake in every pass. The quadratic kernel has a bound.",
        {"points": _CROSSED, "kernel": "quadratic"},
    ),
    Example(
        "many-features",
        "Thirty features: watch the scores",
        "Press play. The slice cannot show the classes part, but their scores do. Some hollow "
        "test points are left on the wrong side.",
        {
            "points": wide_blobs(120, 30, 1, distance=3),
            "hold_out": 0.35,
            "passes": 10,
            "show": "scores",
        },
    ),
)
