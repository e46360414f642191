"""Whether the log-likelihood has a maximum, decided from the data by comparisons alone.

A concave ℓ has none just when some direction raises it for ever. Along such a direction η changes
by a line in x that is not zero at every point, and that moves each ηᵢ, if at all, the way that
yᵢ likes without limit: up for a Bernoulli 1, and down for a Bernoulli, Poisson or exponential 0.
"""

from typing import Literal, NamedTuple

import numpy as np

from mlchalk.engine.core.arrays import Array


class Escape(NamedTuple):
    """Why there is no maximum."""

    reason: Literal["constant", "separated", "touching", "edge"]
    x: float | None = None  # where the line of escape crosses zero


def escape(family: str, x: Array, y: Array) -> Escape | None:
    if family == "gaussian":
        return None
    if not y.any() or (family == "bernoulli" and y.all()):
        return Escape("constant")
    if x.min() == x.max():
        return None
    zeros, others = x[y == 0], x[y != 0]
    if family != "bernoulli":
        is_at_edge = np.ptp(others) == 0 and others[0] in (x.min(), x.max())
        return Escape("edge", float(others[0])) if is_at_edge else None
    for left, right in ((zeros, others), (others, zeros)):
        if left.max() < right.min():
            return Escape("separated", float(left.max() + right.min()) / 2)
        if left.max() == right.min():
            return Escape("touching", float(left.max()))
    return None
