import re
from itertools import combinations, product

import numpy as np
from scipy.stats import entropy

from tests.problem_pages import assert_answers, draws

NAME = "feature-selection"


def information(joint):
    """In bits, from a table of counts or probabilities."""
    return sum(entropy(joint.sum(axis), base=2) for axis in (0, 1)) - entropy(joint.ravel(), base=2)


def features(text):
    return np.array(re.findall(r"x_\{(\d+)\}", text), int) - 1


def test_mutual_information():
    for drawn in draws(NAME, "mutual-information"):
        (last, *relevant), S = features(drawn.problem.text), features(drawn.problem.parts[1].asks)
        X = np.array(list(product((0, 1), repeat=last + 1)))
        y, joint = X[:, relevant].mean(axis=1) > 0.5, np.zeros((2 ** len(S), 2))
        np.add.at(joint, (X[:, S] @ 2 ** np.arange(len(S)), y.astype(int)), 1)
        missed, added = drawn.read("y = 1) = #$ and $P(z = 1 | y = 0) = #")
        joint = joint @ [[1 - added, added], [missed, 1 - missed]]
        assert_answers(drawn, entropy(joint.sum(0), base=2), information(joint))


def test_forward_success():
    for drawn in draws(NAME, "forward-success"):
        last, *relevant = features(drawn.problem.text)
        blind = (combinations(range(last + 1), len(relevant) - seen) for seen in (0, 1))
        assert_answers(drawn, *(np.mean([set(S) <= set(relevant) for S in sets]) for sets in blind))


def test_filter():
    for drawn in draws(NAME, "filter"):
        bits = np.array(
            [information(np.array([p, 1 - p]) / 2) for p in drawn.problem.figure.points]
        )
        assert_answers(drawn, set(1 + np.flatnonzero(bits < 1e-9)), bits.max())


def test_cost():
    for drawn in draws(NAME, "cost"):
        k, folds = int(drawn.read("keeps #")), drawn.read("#-fold")
        forward, backward = sum(k + 7 - held for held in range(k)), sum(range(k + 7, k, -1))
        assert_answers(drawn, folds * forward, folds * backward, m=7)
