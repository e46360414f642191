"""Predictions to make before an example settles them."""

from mlchalk.engine.core.exercises import Prediction

PREDICTIONS = (
    Prediction(
        "Midterm 6d",
        "Newton's method starts at 0 on ½xᵀAx + bᵀx + c, with A symmetric and positive definite. "
        "How many steps does it need to reach the minimum?",
        "one-step",
        options=(
            "Exactly one, unless it starts there",
            "One for each dimension",
            "More, the larger A's condition number",
            "It approaches the minimum but never reaches it",
        ),
        reasons=(
            "The quadratic model that Newton minimises is f itself",
            "Each step removes the error along one eigenvector",
            "The steepest direction limits the size of a step",
            "Each step squares the error",
        ),
        explanation="With ∇f = Ax + b and H = A, the update is x − A⁻¹(Ax + b) = −A⁻¹b, which is "
        "the minimiser. The start cancels, so any start will do.",
    ),
    Prediction(
        "Midterm 6d",
        "Now A has one positive and one negative eigenvalue. Where does Newton's method go?",
        "saddle",
        options=(
            "To the saddle point, in one step",
            "Downhill, without end",
            "Nowhere: its step does not exist",
        ),
        reasons=(
            "It solves ∇f = 0, whatever kind of point that is",
            "Every step lowers f",
            "Only a positive definite matrix has an inverse",
        ),
        explanation="A is still invertible, so the step still lands on −A⁻¹b. Positive "
        "definiteness is what makes that point a minimum.",
    ),
)
