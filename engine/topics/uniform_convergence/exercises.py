"""Predictions to make before an example settles them."""

from mlchalk.engine.core.exercises import Prediction

PREDICTIONS = (
    Prediction(
        "Midterm 5",
        "With γ = 0.1 and δ = 0.05, Hoeffding's bound covers one fixed sample size n if n ≥ 185. "
        "What N does the union bound need, to cover every n ≥ N at once?",
        "fixed-n",
        options=(
            "About twice as large",
            "The same 185",
            "About a hundred times as large",
            "No N is large enough",
        ),
        reasons=(
            "The bounds shrink geometrically, so their sum costs only a logarithm",
            "A mean that is inside the band stays inside",
            "The tosses are independent, so the events are too",
            "Infinitely many chances to fail must add up to more than δ",
        ),
        explanation="The union bound multiplies Hoeffding's bound by 1/(1 − e^(−2γ²)), about 50. "
        "That factor goes inside a logarithm, so it gives N = 381. A sharper proof, by Hoeffding's "
        "maximal inequality, shows that 185 is already enough.",
    ),
)
