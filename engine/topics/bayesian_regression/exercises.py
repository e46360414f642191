"""Predictions to make before an example settles them."""

from mlchalk.engine.core.exercises import Prediction

PREDICTIONS = (
    Prediction(
        "Midterm 2",
        "The prior variance τ² grows without bound, at a fixed σ². Where does the MAP θ go?",
        "ridge",
        options=("To the least-squares fit", "To zero", "Off to infinity", "It does not move"),
        reasons=(
            "The term (σ²/τ²)I that is added to XᵀX vanishes",
            "The prior's mean is zero, whatever its variance",
            "A wide prior makes large coefficients the most probable",
            "The mode of a Gaussian does not depend on its variance",
        ),
        explanation="It is (XᵀX + (σ²/τ²)I)⁻¹XᵀY. As τ² grows the added term goes to 0, and the "
        "normal equations are left.",
    ),
)
