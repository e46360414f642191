"""Each slip, worked from its advice alone."""

from itertools import combinations, product
from math import comb

import pytest

from mlchalk.engine.core.exercises import slipped
from mlchalk.engine.grading import checking, practice
from mlchalk.engine.topics.vc_dimension import TOPIC

SLIPS = {slip.name: slip for slip in TOPIC.slips}
VALUES = [0, 1, 1, 3, 7]
POINTS = [(0, 0), (1, 1), (2, 2), (0, 3), (3, 1)]  # the first three are collinear
BITS = {"bits": 4}
INTERVALS = {"hypotheses": "intervals", "points": [(x, 0) for x in VALUES]}
HALF_PLANES = {"hypotheses": "half-planes", "points": POINTS}

BY_INTERVALS = {tuple(a <= x <= b for x in VALUES) for a, b in product(range(8), repeat=2)}
BY_HALF_PLANES = {
    tuple(u * x + v * y > t + 0.5 for x, y in POINTS)
    for u, v, t in product(range(-6, 7), range(-6, 7), range(-30, 30))
}
ALL_0, ALL_1 = (False,) * 5, (True,) * 5


def flipped(labels):
    return tuple(not label for label in labels)


BY_HAND = [
    ("bits-for-inputs", BITS, "class_size", len(list(product("01", repeat=4)))),
    ("bits-for-inputs", BITS, "vc_dimension", 4),
    ("twice-the-bits", BITS, "class_size", (2**2) ** 4),
    ("twice-the-bits", BITS, "vc_dimension", 2 * 4),
    ("twice-the-inputs", BITS, "class_size", sum(2 for _ in product("01", repeat=4))),
    ("constants-left-out", INTERVALS, "realisable", len(BY_INTERVALS - {ALL_0, ALL_1})),
    ("constants-left-out", HALF_PLANES, "realisable", len(BY_HALF_PLANES - {ALL_0, ALL_1})),
    ("empty-left-out", INTERVALS, "realisable", len(BY_INTERVALS - {ALL_0})),
    ("either-side", INTERVALS, "realisable", len(BY_INTERVALS | set(map(flipped, BY_INTERVALS)))),
    (
        "one-side-only",
        HALF_PLANES,
        "realisable",
        len({frozenset([labels, flipped(labels)]) for labels in BY_HALF_PLANES}),
    ),
    # An interval has its ends in two of the six gaps around five distinct values, or is empty.
    ("general-position", INTERVALS, "realisable", len(list(combinations(range(6), 2))) + 1),
    # Cover's count for five points in general position.
    ("general-position", HALF_PLANES, "realisable", 2 * sum(comb(4, i) for i in range(3))),
    ("bound-for-count", HALF_PLANES, "realisable", sum(comb(5, i) for i in range(4))),
]


def test_every_slip_is_tested():
    assert {name for name, *_ in BY_HAND} == SLIPS.keys()


@pytest.mark.parametrize(("name", "settings", "output", "wrong"), BY_HAND)
def test_a_slip_does_what_its_advice_says(name, settings, output, wrong):
    state = TOPIC.state().changed(settings)
    assert getattr(slipped((SLIPS[name],), state), output) == wrong
    assert getattr(TOPIC.result(state), output) != wrong


def test_a_problem_that_says_which_side_is_1_does_not_blame_the_other_side():
    drawn = practice.draw(TOPIC, 0, kind="intervals")
    wrong = str(slipped((SLIPS["either-side"],), drawn.state).realisable)
    free, in_problem = (
        checking.check(TOPIC, drawn.state, "realisable", wrong, ruled_out).candidates
        for ruled_out in ((), drawn.problem.ruled_out)
    )
    assert ("either-side",) in free
    assert ("either-side",) not in in_problem
