"""Examples of what the hinge loss charges for."""

from mlchalk.engine.core.topic import Example
from mlchalk.engine.data.dataset import Dataset


def _classes(positive: list[tuple[float, float]], negative: list[tuple[float, float]]) -> Dataset:
    return Dataset.of(positive + negative, [1] * len(positive) + [-1] * len(negative))


_POSITIVE = [(2, 0.6), (1.4, 1.8), (0.4, 1.4), (1.8, -0.6), (-0.4, 1.9), (0.7, -0.2), (2.2, 1.5)]
_NEGATIVE = [(-1.8, -0.4), (-1.2, -1.6), (-0.3, -1.2), (-1.6, 0.8), (0.6, -1.8), (-2.1, -1.3)]
_APART = _classes(_POSITIVE, _NEGATIVE)
_MIXED = _classes([*_POSITIVE, (-0.9, 0.2)], [*_NEGATIVE, (-0.5, -0.4)])
_EDGES = _classes(
    [(0.6, 1.2), (1.1, 0.2), (0.8, 0.8), (1.6, -0.4)],
    [(-0.7, -1.4), (-0.3, -0.6), (-0.6, 0.8), (-1.1, -1), (-1.5, 0.5)],
)
_OUTLIER = _classes(_POSITIVE, [*_NEGATIVE, (2.8, 2.6)])

EXAMPLES = (
    Example(
        "three-kinds",
        "Safe, margin mistake or mistake",
        "Drag the tip of w. A correct point inside the margin still pays, but less than 1.",
        {"points": _MIXED, "w": (1.2, 0.3), "lam": 0.05},
        course=("Homework 4",),
    ),
    Example(
        "boundary",
        "On the boundary, and on the margin",
        "Three points score 0 and lose exactly 1. As sgn(0) = −1, the two negatives are right.",
        {"points": _EDGES, "w": (1, -0.5), "lam": 0.05},
        course=("Homework 4",),
    ),
    Example(
        "bound",
        "The loss bounds the mistakes",
        "Turn w any way you like: the summed loss never dips under the number of mistakes.",
        {"points": _MIXED, "w": (-0.3, 0.8), "lam": 0.05, "show": "bound"},
        course=("Homework 4",),
    ),
    Example(
        "by-hand",
        "Find the best w by hand",
        "Every better w is inside the dashed contour. Get J as low as you can, then reveal.",
        {"points": _MIXED, "w": (-0.6, 1.2), "lam": 0.1},
    ),
    Example(
        "penalty",
        "λ trades loss for a wider margin",
        "Slide λ up: the best w shortens, its margin widens, and more points fall inside.",
        {"points": _APART, "w": (1.3, 0.1), "lam": 0.2, "show_best": True},
    ),
    Example(
        "no-penalty",
        "λ = 0: many w are equally good",
        "These classes can be separated, so every long enough w that does so has no loss at all.",
        {"points": _APART, "w": (2.2, 2), "lam": 0, "show_best": True},
    ),
    Example(
        "outlier",
        "One far mistake loosens the bound",
        "The 0-1 loss charges the stray point 1. The hinge charges it by its distance.",
        {"points": _OUTLIER, "w": (1, 0.7), "lam": 0.05, "show": "bound"},
    ),
)
