"""Finding the rule that a program ran, as a sum of a few known terms with fitted coefficients."""

from collections.abc import Mapping
from itertools import combinations

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.numerals import show

Rule = dict[str, float]  # the coefficient of each term, by the term's formula
_MAX_FITTED = 6_000  # entries used in the search. A rule that it finds is tested on them all.


def fit_rule(
    values: Array, terms: Mapping[str, Array], tolerance: Array, most: int = 3
) -> Rule | None:
    """The shortest sum of `terms` that gives every one of `values` to within its `tolerance`.

    Among equally short sums, earlier terms are preferred. There must be more values than
    coefficients, or any rule would fit.
    """
    scale = np.ravel(np.broadcast_to(tolerance, values.shape))
    target = values.ravel() / scale
    if not np.isfinite(target).all():
        return None
    if (np.abs(target) <= 1).all():
        return {}
    columns = {
        name: np.ravel(np.broadcast_to(t, values.shape)) / scale for name, t in terms.items()
    }
    names = [name for name, c in columns.items() if c.any() and np.isfinite(c @ c)]
    if not names:
        return None
    A = np.column_stack([columns[name] for name in names])
    lengths = np.linalg.norm(A, axis=0)
    A /= lengths
    stride = 1 + len(target) // _MAX_FITTED
    # Least squares on any of the columns is the same problem on the small triangle R.
    R = np.asarray(np.linalg.qr(np.column_stack([A[::stride], target[::stride]]), mode="r"))
    for size in range(1, min(most, len(names), int((np.abs(target) > 10).sum()) - 1) + 1):
        subsets = np.array(list(combinations(range(len(names)), size)))
        Q = np.linalg.qr(R[:, subsets].transpose(1, 0, 2))[0]
        left = R[:, -1] - (Q @ (R[:, -1] @ Q)[..., None])[..., 0]
        for subset in subsets[(left**2).sum(axis=1) <= len(target[::stride])][:20]:
            coefficients = np.linalg.lstsq(A[:, subset], target)[0]
            if (np.abs(A[:, subset] @ coefficients - target) <= 2).all():
                found = coefficients / lengths[subset]
                return {names[j]: float(c) for j, c in zip(subset, found, strict=True)}
    return None


def written(start: str, rule: Rule) -> str:
    """A rule as a formula that follows on from `start`, such as `w ← w − 0.01·g`."""
    text = start
    for term, coefficient in rule.items():
        size = show(abs(coefficient))
        product = size if term == "1" else term if size == "1" else f"{size}·{term}"
        if text.endswith("="):
            text += f" −{product}" if coefficient < 0 else f" {product}"
        else:
            text += f" {'−' if coefficient < 0 else '+'} {product}"
    return f"{text} 0" if text.endswith("=") else text


def is_near(value: float, wanted: float) -> bool:
    """Whether a fitted coefficient is `wanted`, as far as four digits show."""
    return abs(value - wanted) <= 5e-4 * abs(wanted)
