"""Whether the log-likelihood has a maximum, decided from the data.

A concave ℓ has none exactly when it keeps rising in some direction. In that direction η changes
by a line in x that is not zero at every point, and that moves each ηᵢ, if at all, the way that
always makes yᵢ likelier: up for a Bernoulli 1, and down for a Bernoulli, Poisson or exponential 0.
With one feature, comparisons alone decide that. `numerics.separation` decides it for more.
"""

from typing import Literal, NamedTuple

import numpy as np

from mlchalk.engine.core.arrays import Array


class NoMaximum(NamedTuple):
    """Why there is no maximum."""

    reason: Literal["constant", "separated", "touching", "edge"]
    x: float | None = None  # where that line crosses zero, if there is one feature
    staying: Array | None = None  # (m,), the points whose η it leaves alone, if there are any


def from_escapes(family: str, y: Array, escapes: Array) -> NoMaximum | None:
    """The reason, given which points (m,) can be made likelier without end."""
    if not escapes.any():
        return None
    if escapes.all():
        return NoMaximum("separated" if np.ptp(y) else "constant")
    return NoMaximum("touching" if family == "bernoulli" else "edge", None, ~escapes)


def why_no_maximum(family: str, x: Array, y: Array) -> NoMaximum | None:
    """The reason for one feature x (m,), or None if there is a maximum."""
    if family == "gaussian":
        return None
    if not y.any() or (family == "bernoulli" and y.all()):
        return NoMaximum("constant")
    if x.min() == x.max():
        return None
    zeros, others = x[y == 0], x[y != 0]
    if family != "bernoulli":
        is_at_edge = np.ptp(others) == 0 and others[0] in (x.min(), x.max())
        return NoMaximum("edge", float(others[0]), x == others[0]) if is_at_edge else None
    for left, right in ((zeros, others), (others, zeros)):
        if left.max() < right.min():
            return NoMaximum("separated", float(left.max() + right.min()) / 2)
        if left.max() == right.min():
            return NoMaximum("touching", float(left.max()), x == left.max())
    return None
