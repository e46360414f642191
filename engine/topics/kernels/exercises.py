"""Predictions to make before an example settles them."""

from mlchalk.engine.core.exercises import Prediction

PREDICTIONS = (
    Prediction(
        "Midterm 6c",
        "Pick three different points x and any three vectors z. Is there a valid kernel whose "
        "value at each pair of the x is the inner product of the matching z?",
        "three",
        options=(
            "Yes, always",
            "Only if a linear map takes the x to the z",
            "Only if the x and the z have the same dimension",
            "No, never",
        ),
        reasons=(
            "Any function φ gives a kernel, and φ may send each x to its z",
            "A feature map has to be linear",
            "A feature map cannot change the dimension",
            "Three points cannot determine a kernel",
        ),
        explanation="Define φ to be z at each x, and anything at all elsewhere. φ(u)ᵀφ(v) is a "
        "kernel for every φ, and it has the wanted values.",
    ),
    Prediction(
        "Midterm 3a",
        "K is a valid kernel. Is exp(K) one too?",
        "taylor",
        options=("Yes, always", "Only if K is never negative", "No, never"),
        reasons=(
            "Each partial sum of the series is a kernel, and a limit keeps vᵀKv ≥ 0",
            "A matrix of positive entries is positive semidefinite",
            "The series has infinitely many terms, so φ would be infinite-dimensional",
        ),
        explanation="Powers, positive multiples and sums of kernels are kernels, so each partial "
        "sum has vᵀKv ≥ 0, and so has their limit. Positive entries alone would not be enough.",
    ),
    Prediction(
        "Midterm 3",
        "A formula's Gram matrix on your six points has no negative eigenvalue. Is it a kernel?",
        "cubed",
        options=("It may or may not be", "Yes", "No"),
        reasons=(
            "The condition must hold for every finite set of points",
            "One positive semidefinite Gram matrix is all that Mercer's theorem asks",
            "A kernel's Gram matrix always has a zero eigenvalue",
        ),
        explanation="One set of points can refute a kernel, but cannot prove one. Here the six "
        "points pass, and three others fail.",
    ),
)
