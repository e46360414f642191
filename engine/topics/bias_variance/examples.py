"""Each example makes one point."""

from mlchalk.engine.core.topic import Example
from mlchalk.engine.data.generators import wave

_WAVE = {"truth": "wave", "count": 16, "noise": 0.35, "seed": 1, "basis": "legendre"}

EXAMPLES = (
    Example(
        "variance",
        "Too flexible: the fits scatter",
        "Each thin curve is fitted to new noise. Their average is right, but each one is far from "
        "it. Drag the degree down to 3, and then to 1.",
        {**_WAVE, "degree": 10, "probe": (0.5,)},
    ),
    Example(
        "bias",
        "Too stiff: all wrong alike",
        "The lines agree with each other, and all miss the wave. That error is bias, and more "
        "points do not remove it.",
        {**_WAVE, "degree": 1, "probe": (0.5,)},
    ),
    Example(
        "balance",
        "The best trade",
        "Degree 3 has the least total error here. Lower the noise, or add points, and the best "
        "degree rises.",
        {**_WAVE, "degree": 3, "probe": (0.5,)},
    ),
    Example(
        "folds",
        "Cross-validation, fold by fold",
        "Press Play. Each fold is predicted by a fit that never saw it, which needs no truth.",
        {**_WAVE, "count": 30, "degree": 3, "show": "folds", "folds": 5, "log_scale": True},
    ),
    Example(
        "more-data",
        "More data cures variance",
        "As the training set grows, the two errors meet at the noise.",
        {**_WAVE, "count": 100, "degree": 7, "show": "learning"},
    ),
    Example(
        "more-data-bias",
        "More data cannot cure bias",
        "The two errors of a line soon meet, far above the noise. Only a richer model helps.",
        {**_WAVE, "count": 100, "degree": 1, "show": "learning"},
    ),
    Example(
        "double-descent",
        "Double descent",
        "The error peaks where the polynomial can only just pass through every point. Past that, "
        "it falls again.",
        {**_WAVE, "count": 14, "degree": 30, "highest": 40, "log_scale": True, "sets": 10},
    ),
    Example(
        "unknown",
        "When the truth is unknown",
        "Real data comes with no f. The bootstrap shows the variance, and cross-validation the "
        "total error. Neither can separate bias from noise.",
        {"points": wave(60, 0.35, 3), "degree": 5, "log_scale": True},
    ),
)
