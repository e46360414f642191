"""The multiplications that one decision takes, through φ and through K, in p dimensions."""

from bisect import bisect_left
from typing import NamedTuple

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.numerics.kernels import Kernel

MAX_PLOTTED_DIMENSIONS = 1000


def through_phi(kernel: Kernel, terms: int | None) -> int | None:
    """Count one multiplication to form each term, unless φ(x) = x, and one for its weight."""
    return terms and terms * (1 if kernel.name == "linear" else 2)


def through_kernel(kernel: Kernel, p: int, support_count: int) -> int:
    """Count, for each support vector, p for the inner product, some for K, and one for αᵢyᵢ."""
    to_finish = {"linear": 0, "quadratic": 1, "polynomial": kernel.degree - 1, "gaussian": 2}
    return support_count * (p + to_finish[kernel.name] + 1)


class Costs(NamedTuple):
    """The multiplications at each plotted dimension p. The arrays have equal lengths."""

    p: Array
    phi: Array  # NaN if φ is infinite-dimensional
    kernel: Array
    one_kernel: Array
    crossover: int | None  # the least p at which K is the cheaper


def costs(kernel: Kernel, support_count: int) -> Costs:
    def by_phi(p: int) -> float:
        return through_phi(kernel, kernel.term_count(p)) or np.nan

    def is_kernel_cheaper(p: int) -> bool:
        return through_kernel(kernel, p, support_count) < by_phi(p)

    ps = np.unique(np.geomspace(1, MAX_PLOTTED_DIMENSIONS, 60).round().astype(int)).tolist()
    one = np.array([through_kernel(kernel, p, 1) for p in ps])
    # Past p = support_count + 2, a φ of degree two or more always costs more.
    candidates = range(1, support_count + 4)
    first = bisect_left(candidates, True, key=is_kernel_cheaper)
    crossover = candidates[first] if first < len(candidates) else None
    phi = np.array([by_phi(p) for p in ps], dtype=float)
    return Costs(np.array(ps), phi, support_count * one, one, crossover)
