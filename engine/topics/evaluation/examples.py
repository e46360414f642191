"""Examples of evaluation."""

import numpy as np

from mlchalk.engine.core.topic import Example

from .scores import bells, calibrated, scored

_BALANCED = bells(200, 1.6, 0.5, 0.13)
_TEN = scored([0.95, 0.85, 0.8, 0.7, 0.6, 0.6, 0.45, 0.3, 0.2, 0.1], [1, 1, 0, 1, 1, 0, 0, 1, 0, 0])
_RANDOM = scored(np.random.default_rng(6).random(300).round(3), np.arange(300) % 4 == 0)
_SHIFTED = bells(200, 3, 0.25, 0.05)

EXAMPLES = (
    Example(
        "threshold",
        "One threshold, two kinds of mistake",
        "Drag the threshold: fewer false alarms mean more misses. For a classifier's own scores, "
        "press ROC on its tab.",
        {"points": _BALANCED, "threshold": 0.54},
    ),
    Example(
        "by-hand",
        "A ROC curve by hand",
        "Press play. Each positive moves the curve up, each negative moves it right, and a tie "
        "moves it both ways at once.",
        {"points": _TEN, "threshold": 0.5},
    ),
    Example(
        "imbalance",
        "Rare positives ruin precision",
        "Drag the number of negatives. The ROC curve does not move, but precision does.",
        {"points": _BALANCED, "threshold": 0.54, "negative_copies": 10},
    ),
    Example(
        "accuracy",
        "High accuracy, and nothing found",
        "With 4% positives, always saying no is 96% accurate. Lower the threshold to find some.",
        {"points": calibrated(480, 20, 1.1), "threshold": 0.5},
    ),
    Example(
        "costs",
        "A miss costs five false alarms",
        "The cheapest threshold is where the line of equal cost touches the ROC curve. Drag the "
        "threshold there.",
        {"points": calibrated(200, 200, 1.3), "show_cost": True, "false_negative_cost": 5},
    ),
    Example(
        "random",
        "Scores that know nothing",
        "Guessing follows the diagonal of the ROC plot, and its precision is the share of "
        "positives.",
        {"points": _RANDOM, "threshold": 0.5},
    ),
    Example(
        "ranking",
        "A good ranking, badly cut",
        "The AUC sees only the order of the scores. It is high here, although 0.5 calls every "
        "example negative.",
        {"points": _SHIFTED, "threshold": 0.5},
    ),
)
