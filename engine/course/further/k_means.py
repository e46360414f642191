"""The symbols of the further questions on k-means."""

from dataclasses import replace

import numpy as np

from mlchalk.engine.course.notation import Drawn, over_examples, plain, quoted_examples
from mlchalk.engine.formula.evaluation import Instance
from mlchalk.engine.grading.symbols import Draw, Symbols


def _one_cluster(draw: Draw) -> Drawn:
    X, mu, r = draw.real(draw.n, draw.d), draw.real(draw.d), np.ones(draw.n)
    r[draw.rng.integers(draw.n)] = draw.n == 1
    instance = over_examples(X, {"r": r, "mu": mu})
    return replace(instance, listed=frozenset("xr")), quoted_examples(X) | {"r": r, "μ": plain(mu)}


def _distances(draw: Draw) -> Drawn:
    D, s = draw.positive(draw.n), int(draw.rng.integers(draw.n))
    instance = Instance({"D": D, "n": draw.n}, n=draw.n, indices={"s": s}, listed=frozenset("D"))
    return instance, {"D": D, "s": s + 1}


NOTATIONS = {
    "one-cluster": Symbols(
        {
            "x_i": "example i, a column",
            "r_i": "1 if example i is in the cluster, and otherwise 0",
            "mu": "the cluster's centre μ",
            "X": "all the examples, as rows",
            "n": "the number of examples",
        },
        _one_cluster,
    ),
    "distances": Symbols(
        {
            "D_i": "the distance from example i to its nearest centre",
            "s": "the example in question",
        },
        _distances,
    ),
}
