"""Examples in which Newton's method does well, and one for each way in which it fails."""

from mlchalk.engine.core.topic import Example

EXAMPLES = (
    Example(
        "one-step",
        "One step against a zigzag",
        "Drag the start anywhere: Newton still needs one step. Drag an axis of the ellipse to "
        "change A.",
        course=("Midterm 6d",),
    ),
    Example(
        "narrow",
        "A narrow valley",
        "The large eigenvalue limits η, so gradient descent is slow along the other eigenvector. "
        "Newton's method still needs one step.",
        {
            "A": "12.5 -7.5; -7.5 5",
            "b": "-5 2.5",
            "start": "-2.2 -2.4",
            "eta": 0.11,
            "iterations": 80,
        },
    ),
    Example(
        "unstable",
        "A step size past the limit",
        "With η above 2/λ₂, each step overshoots by more than the last. Slide η back to “best”.",
        {"A": "8 0; 0 0.5", "b": "-8 0", "start": "1.35 5", "eta": 0.26, "iterations": 20},
    ),
    Example(
        "saddle",
        "An indefinite A: a saddle",
        "Newton's method looks for a zero gradient, not a minimum. It goes to the saddle point, "
        "while gradient descent moves away from it.",
        {"A": "2 0; 0 -1", "b": "-2 1", "start": "-0.5 1.3", "eta": 0.15, "iterations": 16},
    ),
    Example(
        "singular",
        "A singular A: a level valley",
        "A is only positive semidefinite: there is a line of minima, and A⁻¹ does not exist. "
        "Change b to 1, 0 and there is no minimum at all.",
        {"A": "1 2; 2 4", "b": "-2 -4", "start": "-1 -1", "eta": 0.1, "iterations": 20},
    ),
    Example(
        "doubling",
        "Not quadratic: the digits double",
        "Each step goes to the minimum of the local quadratic model. Press Play to see each model.",
        {"function": "exponentials", "eta": 0.3, "iterations": 12, "start": "1.6 -0.45"},
    ),
    Example(
        "overshoot",
        "Convex, yet Newton diverges",
        "Far from the minimum the Hessian is small, so the step is too long. Drag the start to "
        "|x₁| < 1, or switch on step halving.",
        {"function": "roots", "eta": 0.5, "iterations": 12, "start": "1.1 0.8"},
    ),
    Example(
        "banana",
        "A curved valley",
        "Newton's method needs a few steps, while gradient descent slowly follows the valley.",
        {"function": "banana", "eta": 0.08, "iterations": 40, "start": "-1 0.5"},
    ),
)
