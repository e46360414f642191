"""Predictions to make before an example settles them."""

from mlchalk.engine.core.exercises import Prediction

PREDICTIONS = (
    Prediction(
        "Midterm 6e",
        "H is the class of all boolean functions of n bits. What are |H| and its VC dimension?",
        "boolean",
        options=(
            "|H| = 2^(2ⁿ), and the dimension is 2ⁿ",
            "|H| = 2ⁿ, and the dimension is n",
            "|H| = 2^(2ⁿ), and the dimension is n + 1",
            "|H| = 2^(2ⁿ), and the dimension is infinite",
        ),
        reasons=(
            "Every labelling of all the inputs is a function, and there are no more inputs",
            "Each of the n bits can be set in two ways",
            "A function of n bits has n weights and a bias",
            "A class that fits any labels can shatter sets of any size",
        ),
        explanation="There are 2ⁿ inputs, and each takes either label: 2^(2ⁿ) functions. They "
        "shatter the whole cube, and no larger set of distinct inputs exists.",
    ),
)
