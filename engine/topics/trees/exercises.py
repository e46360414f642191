"""Questions to predict the answer to, before an example settles them."""

from mlchalk.engine.core.exercises import Prediction

PREDICTIONS = (
    Prediction(
        "Overfitting",
        "A tree is grown on noisy data, with a higher and higher depth limit. What happens to its "
        "errors?",
        "overfitting",
        options=(
            "The training error falls, and the test error falls and then rises",
            "Both keep falling",
            "Both fall and then rise",
        ),
        reasons=(
            "The last splits fence in single noisy points, which new data does not repeat",
            "Every split with a positive gain is a real pattern",
            "A split can make its own node's training errors grow",
        ),
        explanation="A split never adds training errors. But deep nodes hold only a few examples, "
        "so their splits follow the noise, and they cost errors on new data.",
    ),
    Prediction(
        "Greedy search",
        "Two classes fill opposite quadrants, in perfect mirror images. What is the gain of the "
        "best first split?",
        "xor",
        options=("0 bits", "1 bit", "½ bit"),
        reasons=(
            "Either side of any threshold holds both classes in equal numbers",
            "A tree of depth 2 can classify every point",
            "Each of the two levels gains half of the entropy",
        ),
        explanation="The gain looks only one split ahead. The two features matter only together, "
        "so no threshold looks better than another, and greedy growth misses the perfect tree.",
    ),
)
