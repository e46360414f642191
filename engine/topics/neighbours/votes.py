"""The votes of many points at once. Each line of `labels` (m, k) has the nearest class first."""

import numpy as np

from mlchalk.engine.core.arrays import Array


def tallies(labels: Array, classes: int) -> Array:
    """The votes (m, classes) for each class."""
    cells = labels + classes * np.arange(len(labels))[:, None]
    return np.bincount(cells.ravel(), minlength=classes * len(labels)).reshape(-1, classes)


def winners(labels: Array, classes: int) -> Array:
    """The class (m,) that wins each vote. A tie goes to the nearest of the tied."""
    places = np.take_along_axis(tallies(labels, classes), labels, 1).argmax(axis=1)
    return np.asarray(labels[np.arange(len(labels)), places])


def winners_by_k(labels: Array, classes: int) -> Array:
    """The winners (m, k), where column j is the vote of the first j + 1 neighbours."""
    k, best = labels.shape[1], np.zeros(labels.shape, np.int32)
    for c in range(classes):
        is_member = labels == c
        # One number orders the classes by votes and then by nearness, and ends in the class.
        last_digits = ((k - is_member.argmax(axis=1)) * classes + c).astype(np.int32)
        votes = is_member.cumsum(axis=1, dtype=np.int32)
        np.maximum(best, votes * ((k + 1) * classes) + last_digits[:, None], out=best)
    return best % classes


def without_self(rows: Array, own: Array) -> Array:
    """Each line of `rows` (m, w) without its `own` row (m,), or else without its last."""
    is_dropped = rows == own[:, None]
    is_dropped[:, -1] |= ~is_dropped.any(axis=1)
    return np.asarray(rows[~is_dropped].reshape(len(rows), -1))
