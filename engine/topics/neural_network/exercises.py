"""Questions to predict the answer to, before an example settles them."""

from mlchalk.engine.core.exercises import Prediction

PREDICTIONS = (
    Prediction(
        "Initialisation",
        "Four sigmoid hidden units start with every weight at 0. What does training make of them?",
        "zero-start",
        options=(
            "Four copies of one unit",
            "Four different units, as usual",
            "Nothing: no weight ever moves",
        ),
        reasons=(
            "Equal units get equal gradients, so they stay equal",
            "Shuffled batches break the tie",
            "Every gradient is multiplied by a weight of 0",
        ),
        explanation="Each unit gives σ(0) = ½, so the output weights move, and then the hidden "
        "ones. But the four units see the same examples and get the same δ at every update.",
    ),
    Prediction(
        "Backpropagation",
        "A network has six sigmoid hidden layers. At the start, which layer has the smallest "
        "gradient?",
        "vanishing",
        options=(
            "The first, thousands of times smaller than the last",
            "The last",
            "They are all about equal",
        ),
        reasons=(
            "Each layer on the way back multiplies δ by σ′, which is at most ¼",
            "The last layer has the fewest weights",
            "Every layer shares the same loss",
        ),
        explanation="δ starts at the output. With weights of the usual size, each sigmoid layer "
        "makes it about four times smaller, so the first layers hardly learn.",
    ),
    Prediction(
        "Activations",
        "A network has two hidden layers, with the linear activation g(z) = z. What boundary can "
        "it draw?",
        "linear",
        options=("Only a straight line", "A polygon", "Any smooth curve"),
        reasons=(
            "A linear function of a linear function is linear",
            "Each unit adds one side",
            "Two hidden layers can approximate any function",
        ),
        explanation="The layers' matrices multiply into one, so this is logistic regression.",
    ),
)
