"""One example for each thing that a mixture shows."""

from mlchalk.engine.core.topic import Example
from mlchalk.engine.data.generators import gaussians

_OVERLAPPING = gaussians(
    [
        ((-1.1, 0.9), [[0.85, 0.5], [-0.15, 0.25]], 70),
        ((0.9, 0.1), [[0.3, -0.85], [0.28, 0.1]], 60),
        ((-0.9, -1.2), [[0.55, 0], [0, 0.45]], 50),
    ],
    3,
)
_START = ((-2.6, 1.5), (1.8, 1.8), (1.9, -1.9))
_LONG = [[1.25, 0.4], [0, 0.17]]
_STRETCHED = gaussians([((0, 0.65), _LONG, 70), ((0, -0.65), _LONG, 70)], 2)
_ROUND = [[0.55, 0], [0, 0.55]]
_WITH_OUTLIER = gaussians(
    [((-1.2, 0.6), _ROUND, 40), ((0.9, -1.0), _ROUND, 40), ((2.3, 2.2), [[0, 0]], 1)], 5
)

EXAMPLES = (
    Example(
        "steps",
        "E step, then M step",
        "A point between two components has a blend of their colours. Press play, or drag the "
        "probe to see its responsibilities.",
        {"points": _OVERLAPPING, "start": _START, "iterations": 9, "probe": (0.3, 1.0)},
    ),
    Example(
        "stretched",
        "Long clusters",
        "Full covariances learn the shape that k-means cannot. Choose diagonal or spherical ones, "
        "and the fit is lost.",
        {
            "points": _STRETCHED,
            "start": ((-0.3, 1.8), (0.3, -1.8)),
            "iterations": 30,
            "probe": (1.5, 0.5),
        },
    ),
    Example(
        "diagonal",
        "Diagonal covariances",
        "A diagonal covariance keeps an ellipse along the axes. It has fewer parameters, and "
        "here a lower likelihood.",
        {
            "points": _OVERLAPPING,
            "start": _START,
            "iterations": 9,
            "covariance": "diagonal",
            "probe": (0.3, 1.0),
        },
    ),
    Example(
        "k-means",
        "k-means as the limit",
        "Drag σ down. The blends vanish, each point goes wholly to its nearest mean, and EM "
        "becomes k-means.",
        {
            "points": _OVERLAPPING,
            "start": _START,
            "iterations": 6,
            "covariance": "fixed",
            "sigma": 0.7,
            "probe": (0.1, 0.7),
        },
    ),
    Example(
        "collapse",
        "A component collapses",
        "One component shrinks onto a single point, and the likelihood has no upper limit. Play "
        "it, or drag that start away.",
        {
            "points": _WITH_OUTLIER,
            "start": ((-2.2, 1.9), (0.0, -2.2), (2.8, 1.4)),
            "covariance": "spherical",
            "probe": (0.0, 0.0),
        },
    ),
    Example(
        "line",
        "One feature",
        "The mixture's density is the sum of its components' densities, each times its share.",
        {
            "points": gaussians([((-1.2,), [[0.5]], 45), ((1.1,), [[0.95]], 75)], 6),
            "start": ((-3.0,), (-1.8,)),
            "iterations": 14,
            "probe": -0.4,
        },
    ),
)
