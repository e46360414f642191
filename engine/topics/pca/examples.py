"""One example for each thing that PCA shows."""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.topic import Example
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.data.generators import gaussians

FACE_WIDTH = 14


def _cloud(axes: ArrayLike, count: int, seed: int, mean: ArrayLike = 0) -> Dataset:
    """Gaussian points, with one standard deviation along each row of `axes`."""
    return gaussians([(mean, axes, count)], seed)


def _faces(count: int) -> Dataset:
    """Small drawn faces that differ in width, eyes and smile, as grey levels from 0 to 99."""
    y, x = np.meshgrid(*[np.linspace(-1, 1, FACE_WIDTH)] * 2, indexing="ij")

    def stroke(distance: Array, width: float) -> Array:
        return np.asarray(np.exp(-((distance / width) ** 2)))

    def face(width: float, apart: float, brow: float, smile: float) -> Array:
        outline = stroke(np.hypot(x / (0.86 + 0.12 * width), y / 0.94) - 1, 0.11)
        eyes = stroke(np.hypot(abs(x) - 0.32 - 0.09 * apart, y + 0.26 + 0.1 * brow), 0.15)
        mouth = stroke(y - 0.38 + 1.5 * smile * (x**2 - 0.07), 0.11) * stroke(x**2, 0.2)
        return np.asarray(np.maximum.reduce([0.6 * outline, eyes, mouth]).ravel())

    traits = np.random.default_rng(3).uniform(-1, 1, (count, 4))
    traits[0] = 0.8, 0.9, 0.7, 0.95
    return Dataset.of((99 * np.array([face(*each) for each in traits])).round())


_PEOPLE = replace(
    _cloud([[9, 0.062], [0, 0.045]], 60, 5, (70, 1.7)), feature_names=("weight, kg", "height, m")
)
_ANGLES = np.arange(12) * np.pi / 6

EXAMPLES = (
    Example(
        "turn",
        "Turn a direction by hand",
        "Drag the pink handle. The variance kept and the error left always add up to the same "
        "total. Then reveal the best direction.",
        {"points": _cloud([[1.15, 0.85], [-0.3, 0.4]], 36, 8), "direction": (1, -0.2)},
    ),
    Example(
        "cloud",
        "A flat cloud in three dimensions",
        "Two directions hold nearly all the variance, so little is lost on their plane. Drag the "
        "cloud to turn it, and play the projection.",
        {
            "points": _cloud([[1.0, 1.1, 0.35], [-0.85, 0.65, 0.4], [0.05, -0.14, 0.32]], 70, 6),
            "show": "cloud",
            "components": 2,
        },
    ),
    Example(
        "faces",
        "Faces from a few components",
        "Each row is an image of 196 pixels. Play to add one component at a time, or click "
        "another face among the scores.",
        {"points": _faces(80), "show": "rebuild", "components": 6, "image_width": FACE_WIDTH},
    ),
    Example(
        "units",
        "The units decide",
        "Weight has the larger numbers, so the first direction is almost all weight. After "
        "standardising, both features count.",
        {"points": _PEOPLE, "show": "preparation"},
    ),
    Example(
        "uncentred",
        "Without centring",
        "If the mean is not subtracted, the first direction points from the origin to the data, "
        "and misses how the data varies.",
        {"points": _cloud([[0.7, -0.6], [0.15, 0.15]], 50, 4, (2.6, 2.2)), "show": "preparation"},
    ),
    Example(
        "round",
        "Equal eigenvalues",
        "Every direction keeps the same variance, so every direction is a first principal "
        "direction. Drag one point, and the tie is broken.",
        {
            "points": Dataset.of(2 * np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)]).round(12)),
            "direction": (1, 0.45),
            "show_best": True,
        },
    ),
)
