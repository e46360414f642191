"""Questions to answer before looking."""

from mlchalk.engine.core.exercises import Prediction

PREDICTIONS = (
    Prediction(
        "Homework 2c(ii)",
        "Naive Bayes is given the true table, and then a third feature that is an exact copy of "
        "X₂. What can happen to its error rate?",
        "copied",
        options=("It can rise, but not fall", "It can fall, but not rise", "It cannot change"),
        reasons=(
            "It was already the best rule, and it wrongly treats the copy as new evidence",
            "A classifier can always ignore a feature that does not help",
            "The copy multiplies both classes' products by the same number",
        ),
        explanation="X₂ and its copy are not conditionally independent given Y, so X₂'s factor is "
        "counted twice. Any row that this flips now goes to the less probable class.",
    ),
    Prediction(
        "Homework 2c(iv)",
        "Logistic regression is trained again, with no penalty, after X₂ is copied as X₃. What "
        "happens to its predictions?",
        "logistic",
        options=("None of them changes", "They get worse, like Naive Bayes'", "They get better"),
        reasons=(
            "The weights are fitted together, and w₂′ + w₃′ equals the old w₂",
            "X₂ and X₃ each get the old weight w₂",
            "Three weights can express more functions of X₁ and X₂ than two",
        ),
        explanation="With x₃ = x₂ the score depends only on the sum w₂′ + w₃′. The model can "
        "express the same functions as before, so the same one is best.",
    ),
    Prediction(
        "Smoothing",
        "No training day is both sunny and spent indoors. With no smoothing, what is "
        "P(stay in | x) on a day that is sunny, but cold and windy?",
        "weather",
        options=("Exactly 0", "Small, but above 0", "Above 1/2"),
        reasons=(
            "One factor of the product is 0, whatever the others are",
            "Two features outvote one",
            "The prior keeps every class possible",
        ),
        explanation="P(sun | stay in) is estimated as 0, and so the whole product is 0. Laplace "
        "smoothing adds α to every count, so that an unseen value is unlikely and not impossible.",
    ),
)
