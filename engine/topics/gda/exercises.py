"""Questions to answer before looking."""

from mlchalk.engine.core.exercises import Prediction

PREDICTIONS = (
    Prediction(
        "Midterm 6a",
        "Each class gets a covariance matrix of its own. What shape is the boundary, in general?",
        "hyperbola",
        options=(
            "A quadratic curve",
            "Still a straight line",
            "Always a circle",
            "Any curve at all",
        ),
        reasons=(
            "The terms xᵀΣ⁻¹x of the two classes no longer cancel",
            "The boundary always bisects the segment between the means",
            "Each class's contours are closed curves",
            "The exponential in the density is not a polynomial",
        ),
        explanation="The log-odds is a difference of two quadratics in x. With unequal covariances "
        "a quadratic term is left, so the boundary is a conic.",
    ),
    Prediction(
        "Overfitting",
        "Two classes have 15 features and 20 training points each. In truth their covariances are "
        "equal. Which model makes fewer test errors?",
        "many-features",
        options=("One shared covariance", "A covariance for each class", "They make the same"),
        reasons=(
            "It estimates half as many covariance entries from the same points, so it varies less",
            "A more flexible model always predicts better",
            "Equal true covariances give equal estimates",
        ),
        explanation="Each covariance has 120 entries to estimate. From 20 points the two estimates "
        "differ by chance, and the quadratic boundary follows that noise.",
    ),
)
