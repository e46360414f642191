"""Examples, from a prior that tames a wild fit to one small enough to check on paper."""

from dataclasses import replace

import numpy as np

from mlchalk.engine.core.topic import Example
from mlchalk.engine.data import generators
from mlchalk.engine.data.dataset import Dataset

_WOBBLY = Dataset.of_values(
    [0.38, -1, 0.76, -0.42, -0.03, -0.77, 0.56, -0.24, 1, -0.6, 0.22],
    [0.47, -0.49, 1, -0.47, -0.25, -0.8, 1.08, -0.66, 0.59, -1.05, 0.61],
)
_SLOPING = Dataset.of_values(
    [1.2, -0.6, 0.4, 1.8, -1.3, 0.9, -0.1, 1.5, -0.9, 0.2],
    [2.3, 0.6, 0.6, 2.1, -0.7, 1.1, 1.2, 2.7, -0.1, 1.3],
)
_YEAR = np.arange(1990, 2021, 2)
_YEARLY_Y = (3 * np.sin((_YEAR - 1990) / 6) + np.cos(2.0 * _YEAR) / 2).round(1)
_YEARLY = replace(Dataset.of_values(_YEAR, _YEARLY_Y), feature_names=("year",))

EXAMPLES = (
    Example(
        "tamed",
        "The prior tames a wild fit",
        "Least squares overfits, with huge coefficients. Raise τ² and the MAP fit approaches it.",
        {"points": _WOBBLY, "degree": 9, "sigma2": 0.05, "tau2": 1, "probe": 0.1, "pair": (1, 3)},
        course=("Midterm 2",),
    ),
    Example(
        "one-at-a-time",
        "Prior × likelihood, point by point",
        "Press Play. One point leaves a strip of likely θ, two make an ellipse, more shrink it.",
        {"points": _SLOPING, "sigma2": 0.5, "tau2": 0.25, "probe": -0.35, "show": "parameters"},
        course=("Midterm 2",),
    ),
    Example(
        "by-hand",
        "Three points, to check by hand",
        "XᵀX + λI is 2 × 2. The prior pulls the intercept towards 0 as well as the slope.",
        {
            "points": Dataset.of_values([0, 1, 2], [1, 3, 4]),
            "sigma2": 0.5,
            "tau2": 0.25,
            "probe": 1.5,
            "samples": 0,
            "show": "parameters",
        },
        course=("Midterm 2",),
    ),
    Example(
        "ridge",
        "It is ridge regression",
        "Only λ = σ²/τ² moves the fit. Drag λ along the path, from least squares to θ = 0.",
        {
            "points": generators.wave(24, 0.2, 3),
            "degree": 5,
            "sigma2": 0.05,
            "tau2": 0.2,
            "probe": 0.5,
            "samples": 0,
            "show": "path",
        },
    ),
    Example(
        "few-points",
        "Fewer points than parameters",
        "Four points cannot determine 13 coefficients, yet the MAP estimate is unique. "
        "The predictive variance is smallest near the points.",
        {
            "points": Dataset.of_values([-0.9, 0.2, 0.95, -0.55], [0.6, -0.6, 0.9, -0.4]),
            "degree": 12,
            "sigma2": 0.005,
            "tau2": 2,
            "probe": 0.65,
            "show": "fit",
        },
    ),
    Example(
        "years",
        "The prior depends on the units",
        "This curve needs θ₀ in the millions, which the prior makes very unlikely. Standardise x, "
        "or raise the degree.",
        {"points": _YEARLY, "degree": 3, "sigma2": 0.2, "tau2": 10, "probe": 2005, "show": "fit"},
    ),
)
