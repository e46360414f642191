"""Examples: one good bandwidth, two bad ones, the experiment, and the awkward queries."""

from mlchalk.engine.core.topic import Example
from mlchalk.engine.data import generators
from mlchalk.engine.data.dataset import Dataset

_WAVE = generators.wave(60, 0.25, 5)
_APART = _WAVE.taken([i for i, x in enumerate(_WAVE.x) if not -0.5 < x < 1.2])

EXAMPLES = (
    Example(
        "local-line",
        "A new line for every query",
        "Drag the query: the weights follow it, and the local line traces out the curve.",
        {"points": _WAVE, "tau": 0.25, "probe": -0.6},
        course=("Midterm 6g",),
    ),
    Example(
        "more-data",
        "More data, smaller τ",
        "With a larger sample size even a small τ has low variance, and it has less bias.",
        {"points": _WAVE, "tau": 0.25, "probe": -0.6, "show": "growth"},
        course=("Midterm 6g",),
    ),
    Example(
        "straight",
        "Unless the truth is a line",
        "A wide window has no bias on a straight line, so more data gives no reason to narrow it.",
        {"points": _WAVE, "tau": 0.25, "probe": -0.6, "show": "growth", "truth": "line"},
        course=("Midterm 6g",),
    ),
    Example(
        "narrow",
        "τ too small: it follows the noise",
        "Overfitting: the training error falls as τ shrinks, but the hold-out error rises.",
        {"points": _WAVE, "tau": 0.05, "probe": -0.85},
    ),
    Example(
        "wide",
        "τ too large: one straight line",
        "Underfitting: the weights are almost equal, so the line hardly depends on the query.",
        {"points": _WAVE, "tau": 8, "probe": 0.45},
    ),
    Example(
        "far",
        "A query far from all points",
        "Drag across the gap: the weight passes from one side to the other, and the line swings.",
        {"points": _APART, "tau": 0.12, "probe": 0.1},
    ),
    Example(
        "by-hand",
        "Five points, to check by hand",
        "Five weights, two weighted means and a slope: follow them in the working.",
        {"points": Dataset.of_values([0, 1, 2, 3, 4], [1, 3, 4, 3, 0]), "tau": 0.8, "probe": 1.5},
    ),
)
