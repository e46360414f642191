"""An example for each verdict, and for each construction."""

from mlchalk.engine.core.topic import Example
from mlchalk.engine.data.dataset import Dataset

from .formulas import LIBRARY

# Listed cluster by cluster, so that the Gram matrix shows blocks.
_CLUSTERS = Dataset.of(
    [
        *[(-1.4, 0.6), (-1.1, 1.2), (-0.9, 0.4), (-0.5, 1.0)],
        *[(0.7, 1.3), (1.3, 1.0), (0.8, 0.3), (1.4, 0.3)],
        *[(0.4, -1.0), (0.0, -1.5), (-0.3, -0.7), (-0.7, -1.3)],
    ]
)
_APART = Dataset.of([(-1.5, 1.5), (0.2, 1.4), (1.6, 0.6), (1.2, -1.2), (-0.2, -0.3), (-1.5, -1.3)])
_AROUND = Dataset.of([(1.5, 0), (1, 1), (0, 1.5), (-1, 1), (0.5, -1.5)])

EXAMPLES = (
    Example(
        "built",
        "A kernel built from the rules",
        "Drag the points: no eigenvalue goes below zero, and the proof says that none ever can. "
        "Then turn the + into a −.",
        {
            "points": _CLUSTERS,
            "formula": "(dot(x, z) + 0.5) * exp(-norm(x - z)^2 / sigma^2)",
            "sigma": 2,
            "probe": (1.1, 0.7),
        },
        course=("Midterm 3",),
    ),
    Example(
        "taylor",
        "exp(K), term by term",
        "Add terms: more eigenvalues turn positive, none turns negative, and Kᵢ tends to exp(K).",
        {
            "points": _CLUSTERS,
            "show": "taylor",
            "formula": LIBRARY["Linear"],
            "order": 2,
            "probe": (1.1, 0.7),
            "partner": (1.5, -0.5),
            "log_spectrum": True,
        },
        course=("Midterm 3a",),
    ),
    Example(
        "gaussian",
        "The Gaussian's three factors",
        "Drag x. The bump f stays at the origin, and the third factor moves its peak to x.",
        {
            "points": _CLUSTERS,
            "show": "gaussian",
            "formula": LIBRARY["Gaussian"],
            "sigma": 1.5,
            "probe": (1, 0.5),
            "partner": (0.4, 1.4),
        },
        course=("Midterm 3b",),
    ),
    Example(
        "three",
        "Three x and three z",
        "Drag any x or z, or the probe. At radius 0, φ is zero except at the three x.",
        {"points": _CLUSTERS, "show": "three", "probe": (-0.5, 0.8)},
        course=("Midterm 6c",),
    ),
    Example(
        "exp-of-any",
        "exp(K), for every valid K",
        "The proof uses only that K is valid. The pictures need one concrete K, so they use xᵀz.",
        {"points": _CLUSTERS, "formula": LIBRARY["exp(K)"], "probe": (0.8, 0.5)},
        course=("Midterm 3a",),
    ),
    Example(
        "difference",
        "K₁ − K₂ is not always a kernel",
        "One pair of valid kernels that fails is enough to refute it. Then turn the − into a +.",
        {"points": _AROUND, "formula": LIBRARY["K₁ − K₂"], "probe": (0.5, 0.3)},
        course=("Midterm 3",),
    ),
    Example(
        "quadratic",
        "The quadratic kernel's spectrum",
        "φ(x) has three entries, so at most three eigenvalues are positive, on any set of points.",
        {
            "points": _CLUSTERS,
            "formula": LIBRARY["Quadratic"],
            "probe": (1.1, 0.7),
            "log_spectrum": True,
        },
    ),
    Example(
        "sigmoid",
        "The sigmoid “kernel”",
        "Libraries offer it as a kernel, but its Gram matrix here is not positive semidefinite.",
        {"points": _AROUND, "formula": "tanh(dot(x, z))", "probe": (0.5, 0.3)},
        course=("Midterm 3",),
    ),
    Example(
        "lopsided",
        "A term in x alone",
        "Every kernel is symmetric: K(x, z) = K(z, x). This formula is not.",
        {"points": _AROUND, "formula": "dot(x, z) + 2 * x1", "probe": (0.5, 0.3)},
    ),
    Example(
        "cubed",
        "A Gaussian with the distance cubed",
        "Your points pass, which proves nothing. The search finds some that fail: add them.",
        {"points": _APART, "formula": "exp(-norm(x - z)^3 / 2)", "probe": (0.6, 0.3)},
    ),
    Example(
        "laplacian",
        "A Gaussian with the distance unsquared",
        "This one is in fact a kernel, but the proof needs Fourier analysis, not closure rules.",
        {"points": _CLUSTERS, "formula": LIBRARY["Laplacian"], "sigma": 1.5, "probe": (1.1, 0.7)},
    ),
)
