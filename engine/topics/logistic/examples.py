"""One example for each thing the homework asks for, and for each way that descent can go.

The emails are kept from one example to the next, so each point must hold for the course's
emails and for the synthetic ones.
"""

from mlchalk.engine.core.topic import Example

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
)
