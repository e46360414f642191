import itertools
import math

import numpy as np
import pytest

from mlchalk.engine.topics.uniform_convergence import TOPIC, algorithm


@pytest.mark.parametrize("seed", range(20))
def test_the_plain_formulas_agree_with_the_exact_ones(seed):
    rng = np.random.default_rng(seed)
    phi, gamma, delta = rng.uniform((0.05, 0.02, 0.001), (0.95, 0.2, 0.5)).tolist()
    start, horizon = int(rng.integers(1, 200)), int(rng.integers(200, 1500))
    settings = {"phi": phi, "gamma": gamma, "delta": delta, "start": start, "horizon": horizon}
    result = TOPIC.result(TOPIC.start().changed(settings))
    assert result.fixed_bound == pytest.approx(algorithm.hoeffding(gamma, start))
    assert result.union_bound == pytest.approx(algorithm.union_bound(gamma, start))
    assert result.tosses_needed == math.ceil(algorithm.union_sample_size(gamma, delta))
    assert result.fixed_tosses_needed == math.ceil(algorithm.fixed_sample_size(gamma, delta))
    plain = algorithm.exact_probability(phi, gamma, start, horizon)
    assert result.exact_probability == pytest.approx(plain, abs=1e-11)


@pytest.mark.parametrize("start", [1, 4, 10])
def test_the_recursion_matches_a_list_of_every_sequence_of_tosses(start):
    tosses = np.array(list(itertools.product((0, 1), repeat=10)))
    means = tosses.cumsum(axis=1) / np.arange(1, 11)
    leaves = (np.abs(means - 0.37) > 0.21)[:, start - 1 :].any(axis=1)
    expected = np.where(tosses, 0.37, 0.63).prod(axis=1)[leaves].sum()
    assert algorithm.exact_probability(0.37, 0.21, start, 10) == pytest.approx(expected)


def test_each_sample_size_brings_its_bound_to_delta():
    gamma = np.array([1e-7, 0.01, 0.3])
    n, N = algorithm.fixed_sample_size(gamma, 0.05), algorithm.union_sample_size(gamma, 0.05)
    assert algorithm.hoeffding(gamma, n) == pytest.approx([0.05] * 3)
    assert algorithm.union_bound(gamma, N) == pytest.approx([0.05] * 3)
