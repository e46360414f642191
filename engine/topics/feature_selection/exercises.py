"""Predictions to make before an example settles them."""

from mlchalk.engine.core.exercises import Prediction

PREDICTIONS = (
    Prediction(
        "Midterm 6h",
        "Half of the features together determine y, but every smaller set has zero mutual "
        "information with y. Which method is most likely to find that half?",
        "parity",
        options=(
            "Backward search",
            "Forward search",
            "Filtering by each feature's information",
            "All three do about as well",
        ),
        reasons=(
            "It starts with a set that determines y, and a wrong removal lowers the score",
            "It builds on the most informative feature first",
            "The relevant features must each score higher than the others",
            "The same score guides every method to the same set",
        ),
        explanation="Forward search and the filter begin with small sets, which all score zero, "
        "so they must guess. Backward search only has to choose between scores of 1 and 0.",
    ),
)
