"""Questions to predict the answer to, before an example settles them."""

from mlchalk.engine.core.exercises import Prediction

PREDICTIONS = (
    Prediction(
        "k-means",
        "The points lie in five clear clumps, and k = 5. Does k-means find the clumps?",
        "bad-start",
        options=("Only from some starts", "Always", "Never", "Always, if it runs for long enough"),
        reasons=(
            "It stops when neither step helps, which can be at a local minimum",
            "The inertia falls at every step",
            "The inertia is a convex function of the centres",
            "It has no labels to learn from",
        ),
        explanation="Two centres can share one clump while another covers two. No single "
        "assignment or move then lowers the inertia, so the run ends there.",
    ),
    Prediction(
        "k-means",
        "One ring of points lies inside another, and k = 2. What does k-means find?",
        "rings",
        options=("Two halves, split by a line", "The two rings", "It never stops"),
        reasons=(
            "The places that are nearest to each of two centres meet along a straight line",
            "Points on one ring are close to each other",
            "Both rings have the same mean",
        ),
        explanation=(
            "A k-means cluster is a convex cell. A ring with another inside it is not convex."
        ),
    ),
)
