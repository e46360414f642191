"""The homework's table, what copying does to it, and the cases that it leaves out."""

import numpy as np

from mlchalk.engine.core.topic import Example
from mlchalk.engine.data.dataset import Dataset

from .binary_data import dataset_of
from .distribution import MISSING


def _patients(count: int) -> Dataset:
    """Make patients in whom fever, chills and sweats are nearly copies of one another."""
    rng = np.random.default_rng(3)
    flu = rng.random(count) < 0.4
    fever = rng.random(count) < np.where(flu, 0.65, 0.25)
    chills, sweats = (fever ^ (rng.random(count) < 0.05) for _ in range(2))
    cough = rng.random(count) < np.where(flu, 0.9, 0.15)
    cells = np.column_stack([fever, chills, sweats, cough, flu]).astype(int)
    cells[:, :-1][rng.random((count, 4)) < 0.02] = MISSING
    names = ("fever", "chills", "sweats", "cough", "flu")
    return dataset_of(cells, names, (("no", "yes"),) * 5, "synthetic")


EXAMPLES = (
    Example(
        "course",
        "The homework's table",
        "In each row the larger product wins, and the smaller one adds to the error rate. "
        "Now drag up the copies of X₂.",
        {"complement": True},
        course=("Homework 2a", "Homework 2b"),
    ),
    Example(
        "copied",
        "A copy of X₂",
        "The copy adds no information, but X₂'s factor counts twice. One prediction changes.",
        {"complement": True, "copies": (0, 1)},
        course=("Homework 2c(i)", "Homework 2c(ii)"),
    ),
    Example(
        "logistic",
        "Logistic regression, with the copy",
        "It fits its weights together, so X₂ and its copy share what X₂ had alone: w₂′ + w₃′ = w₂.",
        {"complement": True, "copies": (0, 1), "show": "plots"},
        course=("Homework 2c(iii)", "Homework 2c(iv)"),
    ),
    Example(
        "staircase",
        "A weak feature takes over",
        "X₃ is weak evidence. More copies flip more rows, until the prediction is X₃ alone.",
        {
            "given_one": ("0.85", "0.7", "0.6", "0.75"),
            "given_zero": ("0.2", "0.25", "0.4", "0.4"),
            "copies": (0, 0, 4, 0),
            "copied": 3,
        },
    ),
    Example(
        "edge-cases",
        "Zeros, ties and impossible rows",
        "One factor of 0 overrules all the other evidence. With a 0 in each product, the row "
        "never occurs.",
        {"prior": "1/3", "given_one": ("1/2", "0"), "given_zero": ("0", "3/4"), "copied": 1},
    ),
    Example(
        "symptoms",
        "Estimated from data",
        "In these synthetic patients fever, chills and sweats are not conditionally independent. "
        "So the error on the rows is higher than the table predicts.",
        {"data": _patients(400), "copies": (0, 0, 0, 0), "copied": 4},
    ),
)
