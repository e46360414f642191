"""One example for each thing the homework asks for, and for each way that descent can go.

The emails are kept from one example to the next, so each point must hold for the course's
emails and for the synthetic ones.
"""

from dataclasses import replace

import numpy as np

from mlchalk.engine.core.topic import Example
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.data.generators import blobs, moons, rings


def _two_clouds(shift: tuple[float, float], mixing: list[list[float]], seed: int) -> Dataset:
    """Sixty points about ±`shift`, whose round noise is multiplied by `mixing`."""
    y = np.resize([1, -1], 60)
    noise = np.random.default_rng(seed).normal(size=(60, 2))
    return Dataset.of((y[:, None] * shift + noise @ mixing).round(2), y)


_OVERLAPPING = _two_clouds((0.8, 0.1), [[0.9, 0.6], [0, 0.6]], 4)
_STRETCHED = replace(
    _two_clouds((1.5, 0.45), [[5, 0], [0, 0.9]], 2), feature_names=("length", "width")
)
_STUDY = replace(
    Dataset.of(
        np.array([0.4, 0.8, 1.1, 1.5, 1.9, 2.2, 2.4, 2.8, 3.1, 3.4, 3.9, 4.3, 4.6])[:, None],
        [-1, -1, -1, -1, 1, -1, -1, 1, 1, -1, 1, 1, 1],
    ),
    feature_names=("hours",),
    classes=("fail", "pass"),
)

EXAMPLES = (
    Example(
        "learning",
        "A spam filter learns",
        "Drag η: small steps are slow and large ones overshoot. Press Play to watch the words gain "
        "weight and the errors fall.",
    ),
    Example(
        "top-words",
        "The three commonest words",
        "Each email becomes a bag of words: a vector of word counts. The commonest words need not "
        "have the largest weights.",
        {"show": "words"},
        course=("Homework 3.2",),
    ),
    Example(
        "one-update",
        "The update rule, worked out",
        "Each email adds its error p − y times its word counts to the gradient. Step back to "
        "the first update, where every p is 0.525.",
        {"show": "update", "eta": 0.001, "lam": 0.1, "iterations": 2},
        course=("Homework 3.4a",),
    ),
    Example(
        "step-sizes",
        "Five step sizes, no penalty",
        "With λ = 0 there is no regularisation: a larger step size gives a larger final ‖w‖.",
        {"show": "step-sizes"},
        course=("Homework 3.4b",),
    ),
    Example(
        "penalised",
        "Five step sizes, λ = 0.1",
        "The loss now includes λ‖w‖², so a long w raises it. With η = 0.5 the run does not "
        "converge.",
        {"show": "step-sizes", "lam": 0.1},
        course=("Homework 3.4c",),
    ),
    Example(
        "shrinkage",
        "The penalty shortens w",
        "Every update multiplies w by 1 − 2ηλ, so a larger λ ends with a shorter w.",
        {"show": "shrinkage", "lam": 0.2},
        course=("Homework 3.4c",),
    ),
    Example(
        "best-penalty",
        "The best λ on the test set",
        "Too small a λ overfits, and too large a λ underfits. The question does not say "
        "whether to add λ‖w‖², so both are drawn.",
        {"show": "test-loss", "eta": 0.05, "lam": 0.2},
        course=("Homework 3.4c",),
    ),
    Example(
        "inspector",
        "Inside one email",
        "Type a message, or choose an email. Each dictionary word adds its count times its weight "
        "to the score.",
        {"show": "inspector", "eta": 0.005},
    ),
    Example(
        "guaranteed",
        "A step that cannot overshoot",
        "Below the mark on the η slider, the loss cannot rise at any step. The pinned run takes "
        "steps of 0.1: it overshoots, yet ends lower.",
        {"eta": 0.0005, "course_curves": False, "pins": [(0.1, 0)]},
    ),
    Example(
        "overfitting",
        "Training for too long",
        "The training loss keeps falling, but the test loss stops falling and slowly rises. "
        "This is overfitting. Type 600 updates to see how far.",
        {"eta": 0.015, "iterations": 80, "course_curves": False, "test_curve": True},
    ),
    Example(
        "divergence",
        "A run that diverges",
        "With ηλ above 1, the factor 1 − 2ηλ is below −1, so w changes sign and grows. Lower η "
        "or λ and the run recovers.",
        {"eta": 1.5, "lam": 0.75, "course_curves": False, "pins": [(0.01, 0.75)]},
    ),
    Example(
        "by-hand",
        "Four emails, by hand",
        "Small enough to check on paper. Change the emails under More; your opened emails come "
        "back with the next example.",
        {
            "show": "update",
            "typed_emails": "spam: free free prize; spam: free lunch; ham: lunch today; "
            "ham: report today",
            "eta": 0.5,
            "lam": 0.1,
            "iterations": 2,
        },
    ),
    Example(
        "numbers",
        "Numbers: descending to the optimum",
        "Press Play: the boundary turns as w walks down the surface to Newton's optimum. Drag η, λ "
        "or any point.",
        {"points": _OVERLAPPING, "eta": 0.05, "iterations": 40, "probe": (1.8, 2.1)},
    ),
    Example(
        "numbers-step-sizes",
        "Numbers: five step sizes",
        "Every run heads for the same optimum. Small steps are slow, and steps that are too large "
        "never settle.",
        {"points": _OVERLAPPING, "plots": "five-steps", "iterations": 40, "probe": (1.8, 2.1)},
    ),
    Example(
        "zigzag",
        "Numbers: unequal scales make a zigzag",
        "Length varies far more than width, so steps bounce in w₁ while they creep in w₂. Press "
        "Standardise, and a much larger η is safe.",
        {"points": _STRETCHED, "eta": 0.0075, "iterations": 40, "probe": (4, -1.5)},
    ),
    Example(
        "separable",
        "Numbers: separable, with no optimum",
        "A longer w always fits better, so the path never ends. Raise λ, or drag a point deep "
        "into the other class, and an optimum appears.",
        {"points": blobs(40, 0.2, 1), "eta": 0.05, "probe": (1, -1)},
    ),
    Example(
        "polynomial",
        "Numbers: polynomial features",
        "With x₁², x₁x₂ and x₂² as features, the boundary can be an ellipse. Set the degree to "
        "1, and no line fits well.",
        {
            "points": rings(80, 0.28, 2),
            "degree": 2,
            "eta": 0.02,
            "plots": "weights",
            "probe": (1, 0),
        },
    ),
    Example(
        "polynomial-penalty",
        "Numbers: λ tames a high degree",
        "With a small λ the optimum bends around single points, and fails on the hollow test "
        "points. Drag λ to the bottom of the test curve.",
        {
            "points": moons(100, 0.3, 3),
            "hold_out": 0.5,
            "degree": 6,
            "lam": 0.001,
            "eta": 0.002,
            "plots": "penalty",
        },
    ),
    Example(
        "one-feature",
        "Numbers: one feature and its sigmoid",
        "Hours of study against passing. With only w and b, the surface is the whole loss and "
        "not a slice of it.",
        {"points": _STUDY, "eta": 0.05, "iterations": 100, "probe": (3,)},
    ),
)
