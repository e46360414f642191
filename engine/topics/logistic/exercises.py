"""Questions to predict the answer to, before an example settles them."""

from mlchalk.engine.core.exercises import Prediction

PREDICTIONS = (
    Prediction(
        "Homework 3.4b",
        "With no penalty, η goes from 0.05 to 0.5. What happens to ‖w‖ after 50 updates?",
        "step-sizes",
        options=("It grows about tenfold", "It hardly changes", "It shrinks"),
        reasons=(
            "The first steps scale with η, and nothing pulls w back once the emails are separated",
            "The loss is convex, so every step size has reached the same minimiser",
            "Large steps overshoot, and cancel each other out",
        ),
        explanation="The training emails are almost linearly separable, so a longer w in a good "
        "direction costs nothing. A large first step makes w long, and then the gradient is small.",
    ),
    Prediction(
        "Homework 3.4c",
        "At η = 0.05, λ rises from 0 to 0.5. What does the test cross-entropy do?",
        "best-penalty",
        options=("It falls, and then rises", "It only rises", "It stays the same"),
        reasons=(
            "A shorter w makes wrong predictions less confident, but also the correct ones",
            "The penalty is added to the loss, and is never negative",
            "Scaling w does not move the decision boundary",
        ),
        explanation="With no penalty the model overfits: it is almost certain even when it is "
        "wrong, which costs a large loss. Some regularisation reduces that, but more underfits.",
    ),
    Prediction(
        "Logistic regression on numbers",
        "A line separates the two classes, and λ = 0. What does ‖w‖ do as descent goes on?",
        "separable",
        options=("It grows for ever", "It settles once no point is wrong", "It shrinks to 0"),
        reasons=(
            "Scaling up a separating w and b moves every p nearer to its label",
            "A point on the right side of the boundary adds nothing to the gradient",
            "The loss is convex, so it has a minimum",
        ),
        explanation="No p ever equals its label, so the gradient is never 0. The loss falls "
        "towards 0 and never gets there: it has no minimum. Any λ above 0 gives it one.",
    ),
)
