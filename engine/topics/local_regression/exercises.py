"""Predictions to make before an example settles them."""

from mlchalk.engine.core.exercises import Prediction

PREDICTIONS = (
    Prediction(
        "Midterm 6g",
        "The mean of y is a curved function of x, and a 70/30 hold-out split picks the bandwidth. "
        "What happens to the chosen τ as the sample size m grows?",
        "more-data",
        options=("It gets smaller", "It gets larger", "It has no trend"),
        reasons=(
            "More points cut the variance at every τ, but only a narrower window cuts the bias",
            "A window must widen to take in the extra points",
            "The split stays at 70/30, so the errors keep their proportions",
            "The training error always falls as τ falls",
        ),
        explanation="At a fixed τ the fit tends to the best line over a window of that width, "
        "which misses a curve. More data removes the variance that made a narrow window costly.",
    ),
)
