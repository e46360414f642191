"""Questions to answer before looking."""

from mlchalk.engine.core.exercises import Prediction

PREDICTIONS = (
    Prediction(
        "Class imbalance",
        "The same classifier meets 10 times as many negatives, with scores like those before. "
        "What happens to its ROC curve and its precision?",
        "imbalance",
        options=(
            "The ROC curve stays, and precision falls",
            "Both stay",
            "Both get worse",
            "The ROC curve gets worse, and precision stays",
        ),
        reasons=(
            "Each ROC rate is a share of one class, but precision mixes the two classes",
            "The classifier has not changed",
            "There are more false positives, and both count them",
        ),
        explanation="FP and TN both grow 10 times, so FP/(FP + TN) stays. In TP/(TP + FP), only FP "
        "grows.",
    ),
    Prediction(
        "Costs",
        "The scores are true probabilities of the positive class. A miss costs five times as "
        "much as a false alarm. Where is the cheapest threshold?",
        "costs",
        options=("Near 1/6", "Near 1/2", "Near 5/6"),
        reasons=(
            "At probability p, saying no costs 5p on average, and saying yes costs 1 − p",
            "The likelier class is always the best prediction",
            "When mistakes cost more, a positive needs more evidence",
        ),
        explanation="Saying yes is cheaper once 5p ≥ 1 − p, which is p ≥ 1/6. Costly misses lower "
        "the threshold.",
    ),
    Prediction(
        "Accuracy",
        "4% of the examples are positive, and a classifier is 96% accurate. How many of the "
        "positives does it find?",
        "accuracy",
        options=("Possibly none", "96% of them", "At least half"),
        reasons=(
            "Always predicting negative is already 96% accurate",
            "Accuracy is the share of positives that are found",
            "It is far better than a coin",
        ),
        explanation="Accuracy is decided by the large class. Recall and precision describe the "
        "rare one.",
    ),
)
