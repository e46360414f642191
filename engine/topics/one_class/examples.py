"""Regions that each kernel can accept, and sets for which there is none."""

import numpy as np

from mlchalk.engine.core.topic import Example
from mlchalk.engine.data.dataset import Dataset


def _arc(start: float, end: float, count: int, seed: int) -> Dataset:
    angles = np.radians(np.linspace(start, end, count))
    radii = 1.9 + np.random.default_rng(seed).uniform(-0.35, 0.35, count)
    return Dataset.of((radii * [np.cos(angles), np.sin(angles)]).T.round(2))


_CRESCENT = _arc(-70, 160, 26, 3)
_AROUND = _arc(0, 340, 22, 8)
_CLOUD = Dataset.of(
    [(0.6, 1.8), (1.9, 0.4), (1.4, 1.6), (2.4, 1.1), (1.2, 2.5), (2.1, 2), (2.8, 1.8), (2, 2.7)]
)
_THREE = Dataset.of([(2, 1), (1, 0), (-0.5, 1)])
_WINGS = Dataset.of(
    [(1.5, 0.6), (2, 1.5), (0.8, 1.4), (2.3, 0.5), (-1.2, -1), (-2, -0.4), (-1.8, -1.6), (-1, -2)]
)
_WIDE = Dataset.of(np.random.default_rng(1).normal(size=(150, 10)).round(2)).held_out(0.3, 0)
_FAR = (2.5, -2.5, *[0] * 8)

EXAMPLES = (
    Example(
        "gaussian",
        "A region that hugs the data",
        "Drag the probe in and out. Its score needs only kernel values with the support vectors.",
        {"points": _CRESCENT, "kernel": "gaussian", "probe": (-0.7, 0.6), "updates": 80},
        course=("Midterm 4b",),
    ),
    Example(
        "linear",
        "The dual rises to meet the primal",
        "The optimal line touches the convex hull at its nearest point to the origin. Press play.",
        {"points": _CLOUD, "probe": (0.7, 0.15)},
        course=("Midterm 4a",),
    ),
    Example(
        "by-hand",
        "One α at a time, by hand",
        "Step through from the start. α₁ becomes positive, and is later clipped back to 0.",
        {"points": _THREE, "probe": (1.6, -0.2), "order": "cyclic", "updates": 24},
        course=("Midterm 4c",),
    ),
    Example(
        "infeasible",
        "Infeasible: the origin is inside",
        "No line separates these points from the origin, so the dual is unbounded.",
        {"points": _AROUND, "probe": (0.7, 0.4)},
    ),
    Example(
        "quadratic",
        "A quadratic kernel ignores the sign",
        "Here φ(x) = φ(−x), so both groups are accepted, though the origin is between them.",
        {"points": _WINGS, "kernel": "quadratic", "probe": (-1, 1)},
    ),
    Example(
        "narrow",
        "Too narrow a Gaussian",
        "Every point is a support vector, and the region breaks into pieces. Increase σ.",
        {"points": _CRESCENT, "kernel": "gaussian", "sigma": 0.35, "probe": (-0.7, 0.6)},
    ),
    Example(
        "origin",
        "A point at the origin",
        "Its Kᵢᵢ is 0, so the update would divide by zero, and no w can score it 1.",
        {"points": _CLOUD.added((0, 0)), "probe": (0.3, 2.4), "order": "cyclic"},
    ),
    Example(
        "many-features",
        "Ten features, and new points to test",
        "No training point scores below 1. Hollow test points that do are called anomalous, though "
        "they come from the same source. Widen σ.",
        {"points": _WIDE, "kernel": "gaussian", "sigma": 4, "show": "scores", "probe": _FAR},
    ),
)
