"""Where Newton's method shines, and each way in which it fails."""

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
        "The steep direction caps η, so descent crawls along the gentle one. Newton does not "
        "notice.",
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
        "Just above 2/λ₂ each step overshoots by more than the last. Slide η back to the marks.",
        {"A": "8 0; 0 0.5", "b": "-8 0", "start": "1.35 5", "eta": 0.26, "iterations": 20},
    ),
    Example(
        "saddle",
        "An indefinite A: a saddle",
        "Newton seeks a zero gradient, not a minimum. It lands on the saddle that descent slides "
        "off.",
        {"A": "2 0; 0 -1", "b": "-2 1", "start": "-0.5 1.3", "eta": 0.15, "iterations": 16},
    ),
    Example(
        "singular",
        "A singular A: a level valley",
        "A whole line of minima, and no A⁻¹. Change b to 1, 0 and the valley tilts: no minimum is "
        "left.",
        {"A": "1 2; 2 4", "b": "-2 -4", "start": "-1 -1", "eta": 0.1, "iterations": 20},
    ),
    Example(
        "doubling",
        "Not quadratic: the digits double",
        "Each step jumps to the bottom of the local quadratic model. Press Play to watch it refit.",
        {"function": "exponentials", "eta": 0.3, "iterations": 12, "start": "1.6 -0.45"},
    ),
    Example(
        "overshoot",
        "Convex, yet Newton diverges",
        "Far out the model is too flat. Drag the start inside |x₁| < 1, or halve the steps.",
        {"function": "roots", "eta": 0.5, "iterations": 12, "start": "1.1 0.8"},
    ),
    Example(
        "banana",
        "A curved valley",
        "Newton cuts across the bend in a few steps, while descent follows the valley floor.",
        {"function": "banana", "eta": 0.08, "iterations": 40, "start": "-1 0.5"},
    ),
)
