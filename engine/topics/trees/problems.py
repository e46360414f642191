"""Practice problems on decision trees."""

from dataclasses import replace

import numpy as np

from mlchalk.engine.core.arrays import Array, frozen
from mlchalk.engine.core.latex import tex
from mlchalk.engine.core.problems import (
    Boundary,
    Expression,
    Figure,
    Marks,
    Mistake,
    Numbers,
    Part,
    Problem,
    ProblemKind,
    Shape,
)
from mlchalk.engine.core.tables import Table
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.data.generators import whole_points
from mlchalk.engine.numerics.trees.features import class_table

from .algorithm import candidates, entropy, gain, gini, link_strength
from .slips import SLIPS

_GINI = r"A node whose classes have the shares $p_k$ has the Gini impurity $1 - \sum_k p_k^2$."
_GAIN = "A split's gain is the fall in impurity, with each branch weighted by its size."
_GAIN_HINTS = (
    "A branch with more examples counts for more.",
    "Multiply each branch's impurity by its share of the examples, and subtract from the node's.",
)
_NAMED = {slip.name: slip for slip in SLIPS}


def _gain_sum(before: float, table: Array, impurities: Array) -> str:
    """The gain, written out, of a split with this table (branches, k)."""
    sizes = table.sum(axis=1)
    terms = (
        rf"\frac{{{size}}}{{{sizes.sum()}}} \times {tex(value)}"
        for size, value in zip(sizes, impurities, strict=True)
    )
    value = before - sizes @ impurities / sizes.sum()
    return f"${tex(before)} - {' - '.join(terms)} = {tex(value)}$"


def _information_gain(rng: np.random.Generator) -> Problem | None:
    """The counts of two classes for three colours. One colour is pure, and no count is a tie."""
    table = rng.integers(1, 7, (3, 2))
    table[rng.integers(3), rng.integers(2)] = 0
    totals, sizes = table.sum(axis=0), table.sum(axis=1)
    if not np.diff([*table, totals]).all() or sizes.min() < 2 or gain(table, entropy) < 0.1:
        return None
    before, after = float(entropy(totals)), entropy(table)
    node = Part(
        "Find the entropy of the node.",
        Numbers("root_impurity", traps=("natural-log", "log-base-ten")),
        ("Before the split, the colours do not matter.", "Add up each column to find the shares."),
        (f"The node has the counts ${tex(totals)}$, so its entropy is ${tex(before)}$.",),
    )
    branches = Part(
        "Find the entropy of each branch, in the table's order.",
        Numbers(lambda result: result.impurity(table), traps=("natural-log",)),
        ("Each branch has shares of its own.", "Divide each row by its sum."),
        (f"The branches have the sizes ${tex(sizes)}$, and the entropies ${tex(after)}$.",),
    )
    total = Part(
        "Find the information gain of the split.",
        Numbers(
            "root_gain",
            traps=("branches-unweighted", "impurity-for-gain", "gain-ratio"),
            follows=lambda before, after: before - sizes @ after / sizes.sum(),
        ),
        _GAIN_HINTS,
        (f"The gain is {_gain_sum(before, table, after)}.",),
    )
    colours, cells = ("red", "green", "blue"), np.repeat(np.arange(6), table.ravel())
    X, y = frozen(cells[:, None] // 2), frozen(cells % 2, int)
    points = Dataset(X, y, ("colour",), classes=("no", "yes"), categories=(colours,))
    rows = [(colour, *row) for colour, row in zip(colours, table.tolist(), strict=True)]
    return Problem(
        {"points": points, "max_depth": 1, "show": "features"},
        "A node of a decision tree is split on colour, with one branch for each colour. The table "
        "counts its examples of the classes no and yes. Classes with the shares $p_k$ have the "
        r"entropy $-\sum_k p_k \log_2 p_k$, where $0 \log_2 0 = 0$. The information gain is the "
        "expected fall in entropy.",
        (node, branches, total),
        given=Table("Examples of each class", ("Colour", "no", "yes"), rows),
        ruled_out=("root-at-depth-one",),
    )


def _best(gains: Array) -> int | None:
    """The index of the largest gain, if it leads clearly."""
    return int(gains.argmax()) if np.sort(gains)[-2] < gains.max() - 0.005 else None


def _gini_gain(is_left: Array, y: Array) -> float | None:
    """The gain of a student's own split, or None if it leaves a branch empty."""
    is_split = 0 < is_left.sum() < len(y)
    return float(gain(class_table(1 * is_left, y, 2), gini)) if is_split else None


def _best_threshold(rng: np.random.Generator) -> Problem | None:
    """Seven even x, so that the thresholds are whole, with labels that change three times."""
    x, changes = 2 * np.sort(rng.permutation(12)[:7] + 1), np.sort(rng.permutation(6)[:3])
    y = (changes.searchsorted(np.arange(7)) + rng.integers(2)) % 2
    thresholds, tables = (each[changes] for each in candidates(x, y, 2))
    if (best := _best(gain(tables, gini))) is None:
        return None
    before = float(gini(np.bincount(y)))
    sums = [_gain_sum(before, table, gini(table)) for table in tables]

    def own_gain(own_before: float, t: float) -> float | None:
        found = _gini_gain(x <= t, y)
        return None if found is None else found + own_before - before

    node = Part(
        "Find the Gini impurity before any split.",
        Numbers("root_impurity", traps=("half-gini", "other-criterion")),
        ("The feature does not matter yet.", "Count the examples with each label."),
        (f"The labels have the counts ${tex(np.bincount(y))}$, which give ${tex(before)}$.",),
    )
    threshold = Part(
        "Which $t$ has the largest gain?",
        Numbers("root_threshold", decimals=None, traps=("threshold-at-a-value",)),
        ("Only a threshold between two different labels can be the best.", _GAIN_HINTS[1]),
        (
            *(f"At $t = {tex(t)}$ the gain is {s}." for t, s in zip(thresholds, sums, strict=True)),
            f"The best is $t = {tex(thresholds[best])}$.",
        ),
        marks=2,
    )
    total = Part(
        "Find that gain.",
        Numbers("root_gain", traps=("impurity-for-gain", "branches-unweighted"), follows=own_gain),
        _GAIN_HINTS,
        (f"It is {sums[best]}.",),
    )
    points = replace(Dataset.of(x[:, None], 2 * y - 1), feature_names=("x",))
    return Problem(
        {"points": points, "criterion": "gini", "max_depth": 1},
        r"These examples have one feature $x$ and a label $y$. A split sends those with $x \le t$ "
        f"to the left, where $t$ is midway between two neighbouring values. {_GINI} {_GAIN}",
        (node, threshold, total),
        given=Table.of_columns("The examples", {"$x$": x.tolist(), "$y$": (2 * y - 1).tolist()}),
        ruled_out=("root-at-depth-one",),
    )


def _first_split(rng: np.random.Generator) -> Problem | None:
    """Nine points in four rows and four columns, so that there are six splits to try."""
    values = np.array([np.sort(2 * rng.permutation(6)[:4] + 1) for _ in range(2)])
    X = values[(0, 1), rng.permutation(whole_points(0, 3))[:9].astype(int)]
    y, thresholds = 1 * (np.arange(9) >= rng.integers(3, 7)), (values[:, 1:] + values[:, :-1]) // 2
    tables = np.vstack([candidates(x, y, 2)[1] for x in X.T])
    if len(tables) < 6:
        return None
    gains, lines = gain(tables, gini), [(1 - j, j, -t) for j in (0, 1) for t in thresholds[j]]
    best, unweighted = _best(gains), _best(-gini(tables).mean(axis=1))
    if best is None or unweighted in (None, best) or gains[best] < 0.1:
        return None
    line = Part(
        "Which split has the largest gain? It is a line across the figure.",
        Boundary(
            lines[best],
            mistakes=(_NAMED["branches-unweighted"].giving(lines[unweighted or 0]),),
        ),
        ("There are three thresholds to try for each feature.", _GAIN_HINTS[1]),
        (
            *(
                f"For $x_{j + 1}$, the thresholds ${tex(thresholds[j])}$ have the gains "
                f"${tex(gains.reshape(2, 3)[j], 3)}$."
                for j in (0, 1)
            ),
            f"The best split is at $x_{1 + best // 3} = {-lines[best][2]}$.",
        ),
        marks=2,
    )
    total = Part(
        "Find the gain of that split.",
        Numbers(
            "root_gain",
            traps=("half-gini", "impurity-for-gain"),
            follows=lambda line: _gini_gain(X @ line[:2] + line[2] > 0, y),
        ),
        _GAIN_HINTS,
        (f"It is {_gain_sum(float(gini(np.bincount(y))), tables[best], gini(tables[best]))}.",),
    )
    marks = [Marks(name, X[y == k], k) for k, name in enumerate(("class −1", "class +1"))]
    return Problem(
        {"points": Dataset.of(X, 2 * y - 1), "criterion": "gini", "max_depth": 1},
        "The figure shows the examples in a node of a decision tree. Their coordinates are odd "
        "whole numbers. A split compares one feature with a threshold, which is midway between two "
        f"neighbouring values of that feature. {_GINI} {_GAIN}",
        (line, total),
        figure=Figure("x₁", "x₂", (0, 12), (0, 12), marks),
        ruled_out=("root-at-depth-one",),
    )


def _weakest_link(rng: np.random.Generator) -> Problem | None:
    """A full tree of depth 2, in which each pair of leaves predicts both classes."""
    leaves = np.column_stack([rng.integers(5, 15, 4), rng.integers(1, 5, 4)])
    is_flipped = np.concatenate([rng.permutation(2), rng.permutation(2)]) == 1
    leaves[is_flipped] = leaves[is_flipped, ::-1]
    under = np.array([(1, 1, 1, 1), (1, 1, 0, 0), (0, 0, 1, 1)])  # the leaves of nodes 1, 2 and 3
    counts, below, sizes = under @ leaves, under @ leaves.min(axis=1), under.sum(axis=1)

    def strengths(errors: Array) -> list[float]:
        return list(map(link_strength, errors, below, sizes))

    errors = counts.min(axis=1)
    if len(set(alphas := strengths(errors))) < 3:
        return None
    correct = Mistake(
        "correct-for-errors",
        "You counted the commonest class, which the leaf gets right. Its errors are the others.",
        counts.max(axis=1),
    )
    as_leaves = Part(
        "How many errors would each of the nodes 1, 2 and 3 make if it were a leaf?",
        Numbers(lambda result: result.grown.errors[:3], decimals=None, mistakes=(correct,)),
        ("A node holds all the examples of the leaves below it.", "Add their counts by class."),
        (
            f"The nodes have the counts {', '.join(f'${tex(each)}$' for each in counts)}.",
            f"Each is wrong on its smaller class: ${tex(errors)}$.",
        ),
    )
    steps = (
        rf"Node {node}'s {size} leaves make {made} errors. Cutting them costs nothing at $\alpha = "
        f"({error} - {made})/({size} - 1) = {tex(alpha)}$."
        for node, size, made, error, alpha in zip("123", sizes, below, errors, alphas, strict=True)
    )
    weakest = Part(
        r"What is the least $\alpha$ at which turning one of them into a leaf does not raise the "
        "cost?",
        Numbers(
            "weakest_link",
            traps=("divided-by-all-leaves", "error-rates"),
            follows=lambda errors: min(strengths(errors)),
        ),
        (
            "Try each of the three nodes. What is lost, and what is saved?",
            "Divide the errors that a cut adds by the number of leaves that it saves.",
        ),
        (*steps, f"The least of these is ${tex(min(alphas))}$."),
        marks=2,
    )
    cells = np.repeat(np.arange(8), leaves.ravel())
    points = Dataset.of(np.column_stack([cells // 4, cells // 2 % 2]), 2 * (cells % 2) - 1)
    splits = (1, 1, 0.5), (2, 2, 0.5), (3, 2, 0.5)
    rows = [(leaf, leaf // 2, *row) for leaf, row in enumerate(leaves.tolist(), 4)]
    return Problem(
        {"points": points, "max_depth": 2, "own_splits": splits, "show": "pruning"},
        "A tree's root, node 1, has the children 2 and 3. Each of those has two leaves. The table "
        "counts each leaf's training examples by class. A leaf predicts its commonest class. A "
        r"tree costs its number of training errors, plus $\alpha$ for each leaf.",
        (as_leaves, weakest),
        given=Table("The leaves", ("Leaf", "Parent", "Class −1", "Class +1"), rows),
        ruled_out=("root-at-depth-one",),
    )


def _gain_formula(rng: np.random.Generator) -> Problem:
    apart, rest = rng.integers(2, 10, 2).tolist()
    count = apart + rest
    symbols: dict[str, tuple[Shape, str]] = {"m": ("count", "the number of positive examples")}
    before, right = f"{2 * count} m / (m + {count})^2", f"{2 * rest} m / (m + {rest})^2"
    after = f"{2 * rest} m / ((m + {count}) (m + {rest}))"
    written = rf"\frac{{{2 * count} m}}{{(m + {count})^2}}"
    node = Part(
        "Write the node's Gini impurity, in terms of $m$.",
        Expression(before, symbols, (_NAMED["half-gini"].giving(f"{count} m / (m + {count})^2"),)),
        ("Start with the share of each class.", f"The positive share is $m/(m + {count})$."),
        (f"With two classes it is twice the product of the shares: ${written}$.",),
    )
    mistakes = (
        _NAMED["branches-unweighted"].giving(f"{before} - ({right}) / 2"),
        _NAMED["impurity-for-gain"].giving(after),
    )
    total = Part(
        f"A split sends {apart} negative examples to the left, and all the other examples to the "
        "right. Write its gain, in terms of $m$.",
        Expression(f"{before} - {after}", symbols, mistakes),
        ("One of the two branches is pure.", _GAIN_HINTS[1]),
        (
            "The left branch has no impurity.",
            rf"The right has $\frac{{{2 * rest} m}}{{(m + {rest})^2}}$"
            rf", and the weight $\frac{{m + {rest}}}{{m + {count}}}$.",
            rf"The gain is ${written} - \frac{{{2 * rest} m}}{{(m + {count})(m + {rest})}}$.",
        ),
        marks=2,
    )
    X, y = np.repeat([(0, -1), (1, -1), (1, 1)], (apart, rest, 5), axis=0).T
    return Problem(
        {"points": Dataset.of(X[:, None], y), "criterion": "gini", "max_depth": 1},
        f"A node of a decision tree has $m$ positive examples and {count} negative ones. {_GINI} "
        f"{_GAIN}",
        (node, total),
    )


PROBLEMS = (
    ProblemKind("information-gain", "Information gain", _information_gain),
    ProblemKind("best-threshold", "Best threshold by Gini", _best_threshold),
    ProblemKind("first-split", "Draw the best split", _first_split),
    ProblemKind("weakest-link", "Pruning the weakest link", _weakest_link),
    ProblemKind("gain-formula", "A formula for the gain", _gain_formula),
)
