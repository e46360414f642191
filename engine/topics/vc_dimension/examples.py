"""Examples on the cube, as in the midterm, and then examples of points in the plane."""

from mlchalk.engine.core.topic import Example
from mlchalk.engine.data.dataset import Dataset

_SQUARE = Dataset.of([(-1, -0.9), (1.1, -1), (0.9, 1), (-1.1, 0.8)])
_DIAMOND = [(-1.3, 0.2), (0.2, 1.1), (1.3, -0.2), (-0.2, -1.1)]
_RING = [
    *((1.5, 0), (1.2, 0.9), (0.5, 1.4), (-0.5, 1.4), (-1.2, 0.9)),
    *((-1.5, 0), (-1.2, -0.9), (-0.5, -1.4), (0.5, -1.4), (1.2, -0.9)),
]

EXAMPLES = (
    Example(
        "boolean",
        "All boolean functions of two bits",
        "Click the labels in the truth table. Whatever you choose is one of these functions, so "
        "all four inputs are shattered.",
        course=("Midterm 6e",),
    ),
    Example(
        "three-bits",
        "Three bits: 256 functions",
        "One more bit squares the count: 16 ways to label x₁ = 0 (the rows) times 16 for x₁ = 1. "
        "Click a cell.",
        {"truth_table": "00010111"},
        course=("Midterm 6e",),
    ),
    Example(
        "xor",
        "Linear thresholds miss XOR",
        "The two diagonals cross, so no line has both 1s on one side and both 0s on the other.",
        {"hypotheses": "threshold"},
    ),
    Example(
        "growth",
        "How the counts grow with n",
        "log₂|H| doubles with each bit for all boolean functions. For thresholds it grows like n².",
        {"bits": 6, "truth_table": "".join(str(int(x.bit_count() > 3)) for x in range(64))},
        course=("Midterm 6e",),
    ),
    Example(
        "triangle",
        "Half-planes shatter three points",
        "All eight labellings have a line. Click in the plane to add a fourth point, and look for "
        "a place where all sixteen do.",
        {"hypotheses": "half-planes"},
    ),
    Example(
        "square",
        "Half-planes cannot shatter four points",
        "Drag the points as you like: either two segments cross, or one point is in the "
        "convex hull of the others.",
        {"hypotheses": "half-planes", "points": _SQUARE, "labelling": "1010"},
    ),
    Example(
        "collinear",
        "Three points in a line",
        "These three are not shattered, yet the VC dimension is 3: it is enough that some set "
        "of three is shattered.",
        {"hypotheses": "half-planes", "points": Dataset.of([(0.1, 0.1), (0.4, 0.3), (0.7, 0.5)])},
    ),
    Example(
        "intervals",
        "Intervals shatter only two points",
        "An interval cannot skip a point. Intervals meet Sauer's bound exactly, for any number of "
        "distinct points.",
        {
            "hypotheses": "intervals",
            "points": Dataset.of([(-1.5, 0), (-0.5, 0), (0.5, 0), (1.5, 0)]),
            "labelling": "0110",
        },
    ),
    Example(
        "rectangles",
        "Rectangles shatter a diamond",
        "Each point is the furthest in one direction. Of any five points, one is in the smallest "
        "rectangle around the other four.",
        {"hypotheses": "rectangles", "points": Dataset.of(_DIAMOND), "labelling": "1010"},
    ),
    Example(
        "ten",
        "Ten points: Sauer's bound is far below 2ᵐ",
        "Above the VC dimension, the count grows like a polynomial in m, and not like 2ᵐ. Click "
        "the map of all labellings to see another page of them.",
        {"hypotheses": "half-planes", "points": Dataset.of(_RING), "labelling": "0000001110"},
    ),
)
