"""Each kind of problem, solved from its page alone."""

from functools import partial

import numpy as np
from pytest import approx
from scipy.stats import entropy
from sklearn.metrics import mutual_info_score
from sklearn.tree import DecisionTreeClassifier

from tests.problem_pages import after, columns, formula_at, is_same_line, two_draws

draws = partial(two_draws, "trees")


def stump(X, y):
    """The best split by Gini impurity: its feature, its threshold, the impurity and the gain."""
    tree = DecisionTreeClassifier(max_depth=1).fit(X, y).tree_
    gain = tree.impurity[0] - tree.impurity[1:] @ tree.n_node_samples[1:] / len(y)
    return tree.feature[0], tree.threshold[0], tree.impurity[0], gain


def test_information_gain():
    for problem, (node, branches, gain), _ in draws("information-gain"):
        table = np.transpose(columns(problem)[1:])
        assert node == approx(entropy(table.sum(axis=0), base=2))
        assert branches == approx(entropy(table, base=2, axis=1))
        assert gain == approx(mutual_info_score(None, None, contingency=table) / np.log(2))


def test_best_threshold():
    for problem, (node, threshold, gain), _ in draws("best-threshold"):
        x, y = columns(problem)
        assert (threshold, node, gain) == approx(stump(x[:, None], y)[1:])


def test_first_split():
    for problem, (line, gain), _ in draws("first-split"):
        y = [marks.name for marks in problem.figure.marks for _ in marks.xy]
        feature, threshold, _, wanted = stump(problem.figure.points, y)
        assert is_same_line(line, [*np.eye(2)[feature], -threshold]) and gain == approx(wanted)


def test_weakest_link():
    for problem, (errors, alpha), _ in draws("weakest-link"):
        leaves = np.transpose(columns(problem)[2:])
        nodes = [leaves.sum(axis=0), leaves[:2].sum(axis=0), leaves[2:].sum(axis=0)]
        assert list(errors) == [min(node) for node in nodes]
        trees = leaves, nodes[:1], [nodes[1], *leaves[2:]], [*leaves[:2], nodes[2]]
        whole, *cut = (sum(min(leaf) + alpha for leaf in tree) for tree in trees)
        assert min(cut) == approx(whole)


def test_gain_formula():
    for problem, _, (node, gain) in draws("gain-formula"):
        (count,), (apart,) = (
            after("examples and", problem.text),
            after("sends", problem.parts[1].asks),
        )
        order = np.arange(count + 7)
        wanted = stump((order >= apart)[:, None], order >= count)[2:]
        assert (formula_at(node, m=7), formula_at(gain, m=7)) == approx(wanted)
