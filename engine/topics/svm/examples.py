"""One example for each part of the homework, and for each thing that a kernel or C can do."""

from mlchalk.engine.core.topic import Example
from mlchalk.engine.data import generators
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.data.wide_blobs import wide_blobs

_RINGS = {"points": generators.rings(80, 0.11, 3), "kernel": "quadratic", "probe": (-0.75, 1.3)}
_MOONS = generators.moons(100, 0.17, 4)
_FIVE = Dataset.of([(1, 0), (0, 1), (2, 0), (-1, 2), (-2, -2)], [1, 1, -1, -1, -1])
_RIGHT = [(1, 1), (1.5, 0), (2, 1.5), (1, -1.5), (2.5, 0.5), (2, -1), (2.5, -2), (1.5, 2.5)]
_LEFT = [(-1.5, 1), (-1, -0.5), (-2, 0), (-1.5, -1.5), (-2.5, 1.5), (-2.5, -1), (-1, -2.5)]
_OUTLIER = Dataset.of([*_RIGHT, (-1.5, 2.5), *_LEFT, (-2, -2)], [1] * 9 + [-1] * 8)

EXAMPLES = (
    Example(
        "rings",
        "Rings come apart in feature space",
        "No line separates the rings, but after φ a plane does. Play the lift, and drag the "
        "cone to turn it.",
        _RINGS | {"C": 1},
        course=("Homework 1c(2)",),
    ),
    Example(
        "by-hand",
        "From α to w and b, by hand",
        "Five points, few enough to follow on paper. The working builds w and b from their α.",
        {"points": _FIVE, "kernel": "quadratic", "C": 10, "probe": (1, -1)},
        course=("Homework 1a",),
    ),
    Example(
        "moons",
        "Only K is needed: a Gaussian kernel",
        "This φ is infinite-dimensional, so w cannot be listed. The dual and score need only K.",
        {"points": _MOONS, "kernel": "gaussian", "sigma": 0.8, "C": 3, "probe": (1.3, 0.9)},
        course=("Homework 1b",),
    ),
    Example(
        "xor",
        "The label rule, on XOR",
        "Drag the probe across the boundary: its label is +1 only when its score is above 0.",
        {"points": generators.xor(48, 0.12, 2), "kernel": "quadratic", "probe": (0.4, 1.6)},
        course=("Homework 1c(1)",),
    ),
    Example(
        "cost",
        "The cost of φ against the cost of K",
        "Both ways give the same score. Through φ the work grows as p², and through K as p.",
        _RINGS | {"C": 10, "show": "cost", "dimensions": 100},
        course=("Homework 1c(2)", "Homework 1c(3)"),
    ),
    Example(
        "outlier",
        "Separable data, yet C changes w",
        "A line can separate these points, but at a small C the SVM prefers to misclassify the "
        "outlier. Raise C.",
        {"points": _OUTLIER, "C": 0.2, "probe": (0, -2.5), "show": "sweep"},
        course=("Midterm 6f",),
    ),
    Example(
        "smo",
        "SMO, two multipliers at a time",
        "Go to the start and step. Each step moves one pair of α, and the dual value only rises.",
        {
            "points": generators.moons(24, 0.12, 1),
            "kernel": "gaussian",
            "C": 3,
            "probe": (1.3, 0.9),
            "show": "smo",
        },
    ),
    Example(
        "cubic",
        "A cubic bends round the moons",
        "Degree 3 has ten features. Lower the degree, and the moons are no longer separated.",
        {"points": _MOONS, "kernel": "polynomial", "C": 0.5, "probe": (1.4, 0.9)},
    ),
    Example(
        "narrow",
        "A narrow Gaussian memorises",
        "This is overfitting: every training point is classified correctly, some in a small "
        "region of their own. Increase σ for a simpler boundary.",
        {
            "points": generators.blobs(40, 0.75, 5),
            "kernel": "gaussian",
            "sigma": 0.4,
            "C": 100,
            "probe": (1.5, -1.8),
        },
    ),
    Example(
        "overfitting",
        "Training error falls, test error rises",
        "Drag σ down: the training error falls to 0, but more and more of the hollow test points "
        "are misclassified.",
        {
            "points": generators.moons(240, 0.33, 2),
            "hold_out": 0.6,
            "kernel": "gaussian",
            "sigma": 0.18,
            "C": 10,
            "probe": (1.9, 1.3),
            "show": "errors",
            "swept": "sigma",
        },
    ),
    Example(
        "many-features",
        "Twenty features: a slice misleads",
        "The classes overlap on the two features drawn. The scores use all 20, and show which "
        "side of the boundary each point is really on.",
        {"points": wide_blobs(160, 20, 1), "hold_out": 0.25, "C": 0.1, "show": "scores"},
    ),
)
