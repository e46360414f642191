"""Predictions to make before an example settles them."""

from mlchalk.engine.core.exercises import Prediction

PREDICTIONS = (
    Prediction(
        "Learning curves",
        "A line is fitted to a wave. With far more points, where does its test error go?",
        "more-data-bias",
        options=("It levels off above the noise", "It falls to the noise", "It falls to 0"),
        reasons=(
            "More points remove variance, but the best line still misses the wave",
            "With enough points, any model finds the truth",
            "The noise averages out",
        ),
        explanation="The variance shrinks like 1/n. The bias² of the best line stays, and so does "
        "the noise in each new response.",
    ),
    Prediction(
        "Double descent",
        "A polynomial already passes through all 14 points. The degree is raised further, and the "
        "shortest Legendre coefficients are taken. What does the test error do?",
        "double-descent",
        options=("It falls", "It keeps rising", "It stays the same"),
        reasons=(
            "With more exact fits to choose from, the shortest swings less",
            "More coefficients always mean more variance",
            "The training error is 0, and cannot change",
        ),
        explanation="At degree 13 only one polynomial fits, however wild it is. Each further "
        "coefficient gives more choice, and the shortest fit can only get shorter.",
    ),
)
