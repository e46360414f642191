"""Predictions and practice problems on decision trees."""

from dataclasses import replace

import numpy as np

from mlchalk.engine.core.arrays import Array, frozen
from mlchalk.engine.core.exercises import Prediction, Problem, ProblemKind
from mlchalk.engine.core.numerals import show
from mlchalk.engine.core.tables import Table
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.numerics.trees.words import question

from . import algorithm
from .result import Result
from .state import State

PREDICTIONS = (
    Prediction(
        "Overfitting",
        "A tree is grown on noisy data, with a higher and higher depth limit. What happens to its "
        "errors?",
        "overfitting",
        options=(
            "The training error falls, and the test error falls and then rises",
            "Both keep falling",
            "Both fall and then rise",
        ),
        reasons=(
            "The last splits fence in single noisy points, which new data does not repeat",
            "Every split with a positive gain is a real pattern",
            "A split can make its own node's training errors grow",
        ),
        explanation="A split never adds training errors. But deep nodes hold only a few examples, "
        "so their splits follow the noise, and they cost errors on new data.",
    ),
    Prediction(
        "Greedy search",
        "Two classes fill opposite quadrants, in perfect mirror images. What is the gain of the "
        "best first split?",
        "xor",
        options=("0 bits", "1 bit", "½ bit"),
        reasons=(
            "Either side of any threshold holds both classes in equal numbers",
            "A tree of depth 2 can classify every point",
            "Each of the two levels gains half of the entropy",
        ),
        explanation="The gain looks only one split ahead. The two features matter only together, "
        "so no threshold looks better than another, and greedy growth misses the perfect tree.",
    ),
)


def _weighted(table: Array, impurities: Array) -> str:
    pairs = zip(table.sum(axis=1), impurities, strict=True)
    return " + ".join(f"{size}/{table.sum()} × {show(value)}" for size, value in pairs)


def information_gain(rng: np.random.Generator) -> Problem | None:
    """Draw the counts of two classes for the three values of a category."""
    table = rng.integers(0, 6, (3, 2))
    if table.sum(axis=1).min() < 2 or not table.sum(axis=0).all():
        return None
    colours, cells = ("red", "green", "blue"), np.repeat(np.arange(6), table.ravel())
    X, y = frozen(cells[:, None] // 2), frozen(cells % 2, int)
    points = Dataset(X, y, ("colour",), classes=("no", "yes"), categories=(colours,))
    before, after = algorithm.entropy(table.sum(axis=0)), algorithm.entropy(table)
    gain = algorithm.gain(table, algorithm.entropy)
    if gain < 0.1:
        return None
    rows = [(colour, *row) for colour, row in zip(colours, table.tolist(), strict=True)]
    return Problem(
        {"points": points, "max_depth": 1, "show": "features"},
        "root_gain",
        text="A node is split on colour, with one branch for each colour. The table counts its "
        "examples of the classes no and yes. Find the information gain in bits, to three decimals.",
        given=Table("Examples of each class", ("Colour", "no", "yes"), rows),
        hint="How uncertain is the class before you know the colour? And on average afterwards?",
        solution=(
            f"The node has the counts {show(table.sum(axis=0))}, so its entropy −Σ p log₂ p is "
            f"{show(before)}.",
            f"The three branches have the entropies {show(after)}.",
            f"Weighted by size, they average {_weighted(table, after)} = {show(before - gain)}.",
            f"The gain is {show(before)} − {show(before - gain)} = {show(gain)}.",
        ),
        traps=("natural-log", "branches-unweighted", "impurity-for-gain", "gain-ratio"),
    )


def best_threshold(rng: np.random.Generator) -> Problem | None:
    """Draw seven points on a line, whose labels change two or three times."""
    x, y = np.sort(rng.permutation(15)[:7] + 1), rng.integers(0, 2, 7)
    changes = np.flatnonzero(np.diff(y))
    if len(changes) not in (2, 3):
        return None
    thresholds, tables = (each[changes] for each in algorithm.candidates(x, y, 2))
    gains, before = algorithm.gain(tables, algorithm.gini), algorithm.gini(np.bincount(y))
    if np.sort(gains)[-2] > gains.max() - 0.005:
        return None
    steps = (
        f"At t = {show(t)}, the two sides average {_weighted(table, algorithm.gini(table))}, so "
        f"the gain is {show(gain)}."
        for t, table, gain in zip(thresholds, tables, gains, strict=True)
    )
    points = replace(Dataset.of(x[:, None], 2 * y - 1), feature_names=("x",))
    return Problem(
        {"points": points, "criterion": "gini", "max_depth": 1},
        "threshold_and_gain",
        text="These examples have one feature x and a label y. A split sends those with x ≤ t to "
        "the left, where t is midway between two neighbouring values. Which t lowers the Gini "
        "impurity most? Give t, and then that gain to three significant digits.",
        given=Table.of_columns("The examples", {"x": x.tolist(), "y": (2 * y - 1).tolist()}),
        hint="Only a threshold between two neighbours with different labels can be the best.",
        solution=(
            f"Before the split, the Gini impurity 1 − Σp² is {show(before)}.",
            *steps,
            f"The largest gain is {show(gains.max())}, at t = {show(thresholds[gains.argmax()])}.",
        ),
        traps=(
            "threshold-at-a-value",
            "half-gini",
            "other-criterion",
            "impurity-for-gain",
            "branches-unweighted",
        ),
    )


def weakest_link(rng: np.random.Generator) -> Problem | None:
    """Draw the counts in the four leaves of a tree of depth 2."""
    cells = np.repeat(np.arange(8), rng.integers(0, 13, 8))
    X = np.column_stack([cells // 4, cells // 2 % 2])
    points = Dataset.of(X, 2 * (cells % 2) - 1)
    settings = {"points": points, "max_depth": 2, "show": "pruning"}
    result = Result(State().changed(settings))
    if len(cells) < 20 or result.leaves != 4:
        return None
    tree, strengths = result.tree, [link[-1] for link in result.links]
    # The root is the one link with more than two leaves, so it should often be the weakest.
    if not min(strengths) or (strengths[0] == min(strengths)) != (len(cells) % 2 == 0):
        return None
    rows = [
        (node + 1, int(tree.parent[node]) + 1 or "none", *tree.counts[node].tolist())
        for node in range(len(tree))
    ]
    steps = (
        f"Node {node + 1} ({question(points, tree, node)}): as a leaf, errors = {errors}. Its "
        f"{leaves} leaves make {below}. Both cost the same at α = ({errors} − {below})/"
        f"({leaves} − 1) = {show(alpha)}."
        for node, errors, below, leaves, alpha in result.links
    )
    return Problem(
        settings,
        "weakest_link",
        text="The table gives each node of a tree, with its training examples of each class. A "
        "leaf predicts its commonest class. A tree costs its number of training errors, plus α "
        "for each leaf. What is the least α at which turning some node into a leaf does not raise "
        "the cost? Give three decimals.",
        given=Table("The tree", ("Node", "Parent", "Class −1", "Class +1"), rows),
        hint="Try each of the three nodes that have children. What is lost, and what is saved?",
        solution=(*steps, f"The weakest link has α = {show(min(strengths))}."),
        traps=("divided-by-all-leaves", "error-rates"),
    )


PROBLEMS = (
    ProblemKind("information-gain", "Information gain", information_gain),
    ProblemKind("best-threshold", "Best threshold by Gini", best_threshold),
    ProblemKind("weakest-link", "Pruning the weakest link", weakest_link),
)
