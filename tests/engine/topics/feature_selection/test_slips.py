"""Each slip against a student's computation, written from the slip's advice alone."""

import itertools
import math
from collections import Counter
from fractions import Fraction

import pytest

from mlchalk.engine.core.exercises import slipped
from mlchalk.engine.topics.feature_selection import TOPIC


def information(slip=None):
    """MI({x₁, x₂}, y), where y is 1 when more than half of four bits are 1."""
    rows = [(x[:2], sum(x) > 2) for x in itertools.product((0, 1), repeat=4)]
    joint = {pair: count / 16 for pair, count in Counter(rows).items()}
    P_S, P_y = 1 / 4, {True: 5 / 16, False: 11 / 16}
    log = {"nats-for-bits": math.log, "base-ten": math.log10}.get(slip, math.log2)
    conditional_entropy = -sum(p * log(p / P_S) for p in joint.values())
    if slip == "entropy-for-information":
        return conditional_entropy
    if slip == "fair-label":
        return 1 - conditional_entropy
    if slip == "prior-on-top":
        return sum(p * log(p / P_S * P_y[y]) for (_, y), p in joint.items())
    return sum(p * log(p / (P_S * P_y[y])) for (_, y), p in joint.items())


def forward_chance(slip=None):
    """The probability that forward search finds a parity of k = 4 among n = 9 features."""
    picks = range(4 if slip == "last-pick-blind" else 3)
    if slip == "drawn-with-replacement":
        return math.prod(Fraction(4, 9) for _ in picks)
    if slip == "one-order-only":
        ways = len(list(itertools.combinations(range(4), 3)))
        return Fraction(ways, 9 * 8 * 7)
    return math.prod(Fraction(4 - i, 9 - i) for i in picks)


MAJORITY = {"target": "majority", "features": 4, "relevant": [1, 2, 3, 4], "subset": [1, 2]}
INFORMATION = information, "subset_information", MAJORITY
CHANCE = forward_chance, "forward_chance", {"features": 9, "relevant": [1, 2, 3, 4]}
CASES = {
    "nats-for-bits": INFORMATION,
    "base-ten": INFORMATION,
    "entropy-for-information": INFORMATION,
    "fair-label": INFORMATION,
    "prior-on-top": INFORMATION,
    "last-pick-blind": CHANCE,
    "drawn-with-replacement": CHANCE,
    "one-order-only": CHANCE,
}


def test_every_slip_is_tested():
    assert set(CASES) == {slip.name for slip in TOPIC.slips}


@pytest.mark.parametrize("slip", TOPIC.slips, ids=lambda slip: slip.name)
def test_a_slip_does_what_its_advice_says(slip):
    student, output, settings = CASES[slip.name]
    state = TOPIC.start().changed(settings)
    assert getattr(TOPIC.result(state), output) == pytest.approx(student())
    assert getattr(slipped((slip,), state), output) == pytest.approx(student(slip.name))
    assert student(slip.name) != pytest.approx(student())
