"""Each slip against a program that is written from its advice alone."""

import math
from collections import Counter

import pytest
from sklearn.tree import DecisionTreeClassifier

from mlchalk.engine.core.exercises import slipped
from mlchalk.engine.data.generators import moons
from mlchalk.engine.topics.trees import TOPIC

POINTS = moons(40, 0.5, 5)
SLIPS = {slip.name: slip for slip in TOPIC.slips}


def ours(name, **settings):
    return slipped((SLIPS[name],), TOPIC.state().changed({"points": POINTS, **settings}))


def entropy(labels, log=math.log2):
    return -sum(c / len(labels) * log(c / len(labels)) for c in Counter(labels).values())


def gini(labels):
    return 1 - sum((c / len(labels)) ** 2 for c in Counter(labels).values())


def splits():
    """The largest value that goes left, and the labels on each side."""
    for x in POINTS.X.T:
        for value in sorted(set(x))[:-1]:
            yield value, list(POINTS.y[x <= value]), list(POINTS.y[x > value])


def after(left, right, impurity):
    return (len(left) * impurity(left) + len(right) * impurity(right)) / 40


def gain(left, right, impurity=entropy):
    return impurity(left + right) - after(left, right, impurity)


def p_times_rest(labels):
    return labels.count(1) * labels.count(-1) / len(labels) ** 2


@pytest.mark.parametrize(
    ("name", "criterion", "score"),
    [
        ("natural-log", "entropy", lambda a, b: gain(a, b, lambda y: entropy(y, math.log))),
        ("log-base-ten", "entropy", lambda a, b: gain(a, b, lambda y: entropy(y, math.log10))),
        ("half-gini", "gini", lambda a, b: gain(a, b, p_times_rest)),
        ("branches-unweighted", "gini", lambda a, b: gini(a + b) - (gini(a) + gini(b)) / 2),
        ("gain-ratio", "entropy", lambda a, b: gain(a, b) / entropy([0] * len(a) + [1] * len(b))),
        ("other-criterion", "entropy", lambda a, b: gain(a, b, gini)),
        ("other-criterion", "gini", gain),
    ],
)
def test_a_wrong_gain(name, criterion, score):
    wanted = max(score(left, right) for _, left, right in splits())
    assert ours(name, criterion=criterion).root_gain == pytest.approx(wanted)


def test_the_impurity_left_is_given_for_the_gain():
    least = min(after(left, right, entropy) for _, left, right in splits())
    assert ours("impurity-for-gain").root_gain == pytest.approx(least)


def test_the_threshold_is_on_a_value():
    value, *_ = max(splits(), key=lambda split: gain(*split[1:]))
    assert ours("threshold-at-a-value").root_threshold == value


def test_the_tree_stops_a_level_early():
    fit = DecisionTreeClassifier(criterion="entropy", max_depth=1).fit(POINTS.X, POINTS.y)
    found = ours("root-at-depth-one", max_depth=2)
    assert (found.leaves, found.training_errors) == (2, (fit.predict(POINTS.X) != POINTS.y).sum())


@pytest.mark.parametrize(("name", "divisor"), [("divided-by-all-leaves", 2), ("error-rates", 40)])
def test_a_wrong_link(name, divisor):
    _, left, right = max(splits(), key=lambda split: gain(*split[1:]))
    errors = [min(side.count(1), side.count(-1)) for side in (left + right, left, right)]
    saved = errors[0] - errors[1] - errors[2]
    assert ours(name, max_depth=1).weakest_link == pytest.approx(saved / divisor)
