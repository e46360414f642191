"""Questions to answer before looking."""

from mlchalk.engine.core.exercises import Prediction

PREDICTIONS = (
    Prediction(
        "Homework 4",
        "A point is classified correctly, with sgn(0) = −1. What can its hinge loss be?",
        "boundary",
        options=(
            "Anything from 0 to 1, and 1 only for a negative point on the boundary",
            "Only 0",
            "Anything from 0 upwards",
            "Anything from 1 upwards",
        ),
        reasons=(
            "A correct point has y·wᵀx ≥ 0, so 1 − y·wᵀx is at most 1",
            "Only a wrong prediction has a loss",
            "The score wᵀx can be as large as we like",
            "A correct point has y·wᵀx ≥ 1",
        ),
        explanation="Beyond the margin the loss is 0. It rises to 1 as the point nears the "
        "boundary, and on the boundary only a negative point is still correct.",
    ),
)
