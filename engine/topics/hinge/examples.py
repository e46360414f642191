"""Examples of the hinge loss, of its bound on the mistakes, and of the objective."""

from mlchalk.engine.core.topic import Example
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.data.wide_blobs import wide_blobs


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
        "Drag the tip of w. A margin mistake is a correct point whose loss is above 0. That loss "
        "is at most 1.",
        {"points": _MIXED, "w": (1.2, 0.3), "lam": 0.05},
        course=("Homework 4",),
    ),
    Example(
        "boundary",
        "On the boundary, and on the margin",
        "Three points score 0, so their loss is 1. As sgn(0) = −1, the positive one is a mistake "
        "and the two negative ones are margin mistakes.",
        {"points": _EDGES, "w": (1, -0.5), "lam": 0.05},
        course=("Homework 4",),
    ),
    Example(
        "bound",
        "The loss bounds the mistakes",
        "Turn w in any direction: the summed loss is never below the number of mistakes.",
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
        "The classes are linearly separable. Any w that separates them has no loss once it is "
        "long enough.",
        {"points": _APART, "w": (2.2, 2), "lam": 0, "show_best": True},
    ),
    Example(
        "outlier",
        "One far mistake loosens the bound",
        "The outlier's 0-1 loss is 1. Its hinge loss grows with its distance from the boundary.",
        {"points": _OUTLIER, "w": (1, 0.7), "lam": 0.05, "show": "bound"},
    ),
    Example(
        "many-features",
        "Eight features: w has eight entries",
        "This w uses only one feature. Move it to the optimum, and watch the two classes' scores "
        "part.",
        {
            "points": wide_blobs(80, 8, 1),
            "hold_out": 0.25,
            "w": (1, 0, 0, 0, 0, 0, 0, 0),
            "show": "scores",
            "show_best": True,
        },
    ),
)
