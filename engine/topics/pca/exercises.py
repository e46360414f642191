"""Questions to predict the answer to, before an example settles them."""

from mlchalk.engine.core.exercises import Prediction

PREDICTIONS = (
    Prediction(
        "PCA",
        "You turn a direction so that it keeps more variance. What happens to the mean squared "
        "distance from the points to its line?",
        "turn",
        options=(
            "It falls by the same amount",
            "It rises",
            "It stays the same",
            "It can do either",
        ),
        reasons=(
            "By Pythagoras the two add up to the total variance",
            "Points that are more spread out are further from the line",
            "Distances do not depend on the direction",
            "It depends on whether the points are Gaussian",
        ),
        explanation="Each point's squared distance from the mean is its squared score plus its "
        "squared distance from the line. So the most variance and the least error are the same "
        "aim.",
    ),
    Prediction(
        "PCA",
        "One feature is changed from metres to centimetres. What happens to the first direction?",
        "units",
        options=(
            "It turns towards that feature's axis",
            "Nothing",
            "It turns away from that feature's axis",
        ),
        reasons=(
            "That feature's variance becomes 10,000 times as large",
            "The correlations do not change",
            "A feature in larger numbers needs a smaller weight",
        ),
        explanation="PCA follows variance, and variance depends on units. Standardise features "
        "whose units cannot be compared.",
    ),
)
