"""Questions to predict the answer to, before an example settles them."""

from mlchalk.engine.core.exercises import Prediction

PREDICTIONS = (
    Prediction(
        "Bagging",
        "Each deep tree overfits its own bootstrap sample. What happens to the test error of their "
        "vote as more and more trees are added?",
        "bagging",
        options=("It levels off", "It keeps rising", "It falls to 0"),
        reasons=(
            "The vote is an average, which settles as it takes in more terms",
            "More trees mean more parameters, and so more overfitting",
            "The trees' errors are independent, so they all cancel",
        ),
        explanation="More trees only estimate the same average more precisely. That removes the "
        "variance that the trees do not share, but not their bias, nor the noise in the labels.",
    ),
    Prediction(
        "AdaBoost",
        "With two classes, a stump has the weighted error ε = 0.2. AdaBoost then updates the "
        "weights. What is that same stump's weighted error under the new weights?",
        "adaboost",
        options=("Exactly ½", "Still 0.2", "0.8", "It depends on the data"),
        reasons=(
            "α is just what makes the mistakes weigh as much as all the rest",
            "Dividing by Z undoes the change",
            "The mistakes and the rest swap their weights",
            "Each example is multiplied by a factor of its own",
        ),
        explanation="The mistakes weigh ε exp(α) = √(ε(1 − ε)), and the rest weigh "
        "(1 − ε) exp(−α), which is the same. So the next stump must find something new.",
    ),
)
