"""Questions to predict the answer to, before an example settles them."""

from mlchalk.engine.core.exercises import Prediction

PREDICTIONS = (
    Prediction(
        "Mixtures",
        "One component starts on a point that is far from all the others. What does EM do with it?",
        "collapse",
        options=(
            "It shrinks onto that point",
            "It moves to the nearest cluster",
            "It grows to cover all the points",
        ),
        reasons=(
            "Its density at that point grows without bound as its variance falls",
            "The likelihood is largest when the shares are equal",
            "The M step gives it the covariance of all the data",
        ),
        explanation="The likelihood of a mixture has no maximum. A component on one point can "
        "raise it for ever, while the other components explain the rest.",
    ),
    Prediction(
        "Mixtures",
        "Every covariance is fixed at σ²I, and σ shrinks towards 0. What becomes of EM?",
        "k-means",
        options=("It becomes k-means", "All the means meet", "The means stop moving at once"),
        reasons=(
            "The nearest mean takes all of each point's responsibility",
            "Every density becomes 0, so the responsibilities become equal",
            "The M step moves each mean by an amount proportional to σ²",
        ),
        explanation="The ratio of two densities is exp(−(d₁² − d₂²)/2σ²), which goes to 0 or to "
        "infinity. So the E step assigns, and the M step takes plain means.",
    ),
)
