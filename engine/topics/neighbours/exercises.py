"""Questions to answer before looking."""

from mlchalk.engine.core.exercises import Prediction

PREDICTIONS = (
    Prediction(
        "Choosing k",
        "The classes overlap, and no two points are at the same place. What is the training error "
        "of the 1-nearest-neighbour classifier?",
        "one",
        options=("0", "About the leave-one-out error", "About one half"),
        reasons=(
            "Each training point is its own nearest neighbour",
            "Overlapping classes cannot be separated by any boundary",
            "One vote is no better than a guess",
        ),
        explanation="A point is at distance 0 from itself, so it gets its own label. That is why "
        "the training error cannot choose k, and leave-one-out is used.",
    ),
    Prediction(
        "Feature scaling",
        "One feature is a mass in grams, and the other a length in centimetres. Only the length "
        "differs between the classes. How well do 5 neighbours do, with no scaling?",
        "scaling",
        options=("Little better than guessing", "Almost perfectly", "Every point is wrong"),
        reasons=(
            "Differences in mass are far larger numbers, so they choose the neighbours",
            "The method learns to ignore a useless feature",
            "Units do not change which point is nearest",
        ),
        explanation="The distance adds the features' differences as bare numbers. Hundreds of "
        "grams hide one centimetre, until each feature is divided by its spread.",
    ),
    Prediction(
        "The curse of dimensionality",
        "500 points are uniform in a cube. As the dimension grows, what happens to the nearest "
        "distance from a new point, divided by the farthest?",
        "dimensions",
        options=("It approaches 1", "It approaches 0", "It stays about the same"),
        reasons=(
            "A squared distance sums many independent terms, so it stays near its mean",
            "The corners of the cube move away, and the nearest point does not",
            "The number of points has not changed",
        ),
        explanation="The mean of the squared distance grows as d, but its standard deviation "
        "only as √d. Relative to their size, all the distances become alike.",
    ),
)
