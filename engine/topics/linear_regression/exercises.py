"""Predictions to make before an example settles them."""

from mlchalk.engine.core.exercises import Prediction

PREDICTIONS = (
    Prediction(
        "Ridge and the lasso",
        "λ grows, but stays finite. Which penalty makes a useful feature's weight exactly 0?",
        "disc-and-diamond",
        options=("Only the lasso", "Only ridge", "Both", "Neither"),
        reasons=(
            "|w| keeps its slope all the way to 0, and w² does not",
            "w² is larger than |w|, so it pushes harder",
            "Any penalty on the size of w is least at 0",
            "The sum of squares always gains from a small weight",
        ),
        explanation="Near 0 the ridge penalty is flat, so a small weight costs almost nothing. "
        "The lasso charges λ for each unit, and a weight stays at 0 unless it gains more.",
    ),
    Prediction(
        "The normal equations",
        "A feature is entered twice, as two equal columns. What happens to least squares?",
        "collinear",
        options=(
            "The fitted values stay, but w is not unique",
            "The sum of squares falls",
            "There is no minimum",
        ),
        reasons=(
            "Only the sum of the two weights affects a prediction",
            "One more parameter always improves the fit",
            "XᵀX has no inverse, so the normal equations have no solution",
        ),
        explanation="XᵀX is singular, and the normal equations have a whole line of solutions, "
        "all with the same fit. Ridge chooses one of them.",
    ),
    Prediction(
        "Gradient descent",
        "J is convex. Does batch gradient descent reach its minimum for every step size η?",
        "diverges",
        options=("No: a large η diverges", "Yes", "No: it can stop at a local minimum"),
        reasons=(
            "A step can cross the valley and land higher than it started",
            "The negative gradient always points downhill",
            "A sum of many squares has many minima",
        ),
        explanation="Along the steepest direction each step multiplies the error by 1 − ηL, where "
        "L is the largest eigenvalue of the Hessian. Above η = 2/L that factor is below −1.",
    ),
)
