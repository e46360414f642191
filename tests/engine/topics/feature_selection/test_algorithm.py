import math

import numpy as np
import pytest
from sklearn.metrics import mutual_info_score

from mlchalk.engine.topics.feature_selection import TOPIC, algorithm


@pytest.mark.parametrize("S", [(), (1,), (0, 2), (0, 1, 2, 3)])
def test_mutual_information_matches_scikit_learn(S):
    rng = np.random.default_rng(0)
    X = rng.integers(3, size=(80, 4))
    y = (X[:, 0] + rng.integers(2, size=80)) % 3
    expected = mutual_info_score(X[:, S] @ 3 ** np.arange(len(S)), y) / math.log(2)
    assert algorithm.mutual_information(X, y, frozenset(S)) == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize("seed", range(9))
def test_the_plain_estimate_leads_to_the_same_steps_as_the_fast_one(seed):
    target, rows = ("parity", "majority", "copies")[seed % 3], (5, 40, 300)[seed // 3]
    settings = {"target": target, "sampled": True, "rows": rows, "seed": seed}
    result = TOPIC.result(TOPIC.start().changed(settings))
    x, y = result.distribution.sample(rows, np.random.default_rng([seed, 0]))
    X = x[:, None] >> np.arange(8) & 1

    def MI(sets):
        return np.array([algorithm.mutual_information(X, y, S) for S in sets])

    methods = algorithm.forward_search, algorithm.backward_search, algorithm.filter_method
    for stream, (method, run) in enumerate(zip(methods, result.runs, strict=True), 1):
        steps = method(MI, 8, 4, np.random.default_rng([seed, stream]))
        for plain, fast in zip(steps, run.steps, strict=True):
            assert (plain.S, plain.tied) == (fast.S, fast.tied)
            assert plain.scores == pytest.approx(fast.scores, abs=1e-12)
