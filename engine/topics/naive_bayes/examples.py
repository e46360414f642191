"""The homework's table, what copying does to it, the cases that it leaves out, and text."""

import numpy as np

from mlchalk.engine.core.topic import Example
from mlchalk.engine.data.corpus.synthetic import BUILT_IN_SEED
from mlchalk.engine.data.dataset import Dataset

from .inputs.reading import dataset_of


def _patients(count: int) -> Dataset:
    """Make patients in whom fever, chills and sweats are nearly copies of one another."""
    rng = np.random.default_rng(3)
    flu = rng.random(count) < 0.4
    fever = rng.random(count) < np.where(flu, 0.65, 0.25)
    chills, sweats = (fever ^ (rng.random(count) < 0.05) for _ in range(2))
    cough = rng.random(count) < np.where(flu, 0.9, 0.15)
    cells = np.column_stack([fever, chills, sweats, cough, flu]).astype(int)
    cells[:, :-1][rng.random((count, 4)) < 0.02] = -1
    names = ("fever", "chills", "sweats", "cough", "flu")
    return dataset_of(cells, names, (("no", "yes"),) * 5, "synthetic")


def _walks() -> Dataset:
    """Sixteen made-up days. Nobody stays in on a sunny one, so one count is zero."""
    values = [
        ("sun", "cloud", "rain"),
        ("cold", "mild", "warm"),
        ("calm", "windy"),
        ("stay in", "walk"),
    ]
    days = """
        sun cold windy walk, rain cold windy stay, cloud mild calm walk, sun warm calm walk,
        rain mild windy stay, cloud cold windy stay, sun mild calm walk, rain warm calm walk,
        cloud warm calm walk, rain cold calm stay, sun mild windy walk, cloud cold calm stay,
        cloud mild windy walk, rain mild calm stay, sun cold calm walk, rain mild calm walk
    """
    indices = {word.split()[0]: v for words in values for v, word in enumerate(words)}
    cells = np.array([[indices[word] for word in day.split()] for day in days.split(",")])
    return dataset_of(cells, ("sky", "air", "wind", "plan"), values, "made up")


def _survey(count: int = 240, d: int = 30) -> Dataset:
    """Make answers to d questions from four groups, each with its own leanings."""
    rng = np.random.default_rng(1)
    y, leanings = rng.integers(4, size=count), rng.dirichlet([3] * 3, (4, d)).cumsum(axis=2)
    answers = (rng.random((count, d, 1)) > leanings[y, :, :2]).sum(axis=2)
    answers[rng.random((count, d)) < 0.03] = -1
    names = [*(f"Q{j + 1}" for j in range(d)), "faculty"]
    values = [*[("no", "maybe", "yes")] * d, ("arts", "law", "medicine", "science")]
    return dataset_of(np.column_stack([answers, y]), names, values, "synthetic")


_FRUIT = {
    "priors": {"apple": "0.5", "banana": "0.3", "lime": "0.2"},
    "features": {
        "colour": {
            "green": ("0.3", "0.2", "0.9"),
            "red": ("0.5", "0", "0"),
            "yellow": ("0.2", "0.8", "0.1"),
        },
        "size": {
            "small": ("0.2", "0.1", "0.7"),
            "medium": ("0.6", "0.4", "0.25"),
            "large": ("0.2", "0.5", "0.05"),
        },
    },
}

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
    Example(
        "weather",
        "Three-valued weather",
        "Nobody stayed in on a sunny day. Take α to 0, and that one count overrules the cold and "
        "the wind. Click other values to change x.",
        {"data": _walks(), "query": ("sun", "cold", "windy")},
    ),
    Example(
        "three-classes",
        "A typed table with three classes",
        "Each class has its own product, and the largest wins. Click a value to change x, or type "
        "over a probability.",
        {"probabilities": _FRUIT, "query": ("green", "medium")},
    ),
    Example(
        "survey",
        "Thirty features, with a test set",
        "There are 3³⁰ possible rows, too many to list or ever to see. Naive Bayes needs only 90 "
        "counts for each class.",
        {"data": _survey(), "hold_out": 0.33},
    ),
    Example(
        "emails",
        "Spam: the multinomial model",
        "Each token adds its word's log ratio to the log-odds. Edit the message, or take α to 0.",
        {"corpus": BUILT_IN_SEED},
    ),
    Example(
        "emails-bernoulli",
        "Spam: the Bernoulli model",
        "A word counts once however often it occurs, and the words that are absent count too.",
        {"corpus": BUILT_IN_SEED, "event_model": "bernoulli"},
    ),
)
