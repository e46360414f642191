"""Questions to answer before looking."""

from mlchalk.engine.core.exercises import Prediction

PREDICTIONS = (
    Prediction(
        "Midterm 6f",
        "A line separates these points. Does the soft-margin SVM find the same w at every C > 0?",
        "outlier",
        options=("No: w changes with C", "Yes: w is the same at every C", "Only ‖w‖ changes"),
        reasons=(
            "Some slack can cost less than the longer w that would avoid it",
            "On separable data every slack is zero at the optimum",
            "C multiplies the whole objective, which leaves its minimiser alone",
            "The support vectors are the closest points, whatever C is",
        ),
        explanation="Zero slack is feasible, but it need not be optimal. At a small C the SVM "
        "misclassifies the outlier to get a wider margin, and w both turns and shrinks.",
    ),
    Prediction(
        "Homework 1c(3)",
        "x gets ten times as many coordinates. How much more work is one value of (uᵀv)²?",
        "cost",
        options=("About 10 times", "About 100 times", "No more at all"),
        reasons=(
            "It is one inner product of length p, and then one square",
            "It equals φ(u)·φ(v), so all p(p + 1)/2 terms must be formed",
            "A kernel value is a single number, whatever p is",
        ),
        explanation="K costs O(p) for each support vector. Through φ the same number costs O(p²).",
    ),
)
