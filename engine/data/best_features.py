"""Which one or two of many features are the best to draw."""

from itertools import combinations

import numpy as np

from mlchalk.engine.core.arrays import Array

_SAMPLE_ROWS, _CANDIDATES = 2000, 24  # enough to choose two features to look at
_FEW_VALUES = 6


def best_features(
    X: Array, target: Array | None, count: int, *, has_classes: bool, has_categories: bool
) -> tuple[int, ...]:
    """The `count` columns of X that say most about the target, or with none those that vary most.

    Features are cut at their quartiles and compared by mutual information, so that a curved
    boundary counts as much as a straight one.
    """
    if X.shape[1] == count or len(X) < 4:
        return tuple(range(count))
    rows = np.random.default_rng(0).permutation(len(X))[:_SAMPLE_ROWS]
    X = np.nan_to_num(X[rows], nan=-1)
    if target is None:
        return tuple(sorted(np.argsort(-X.var(axis=0), kind="stable")[:2].tolist()))
    bins = _quartile_bins(X)
    labels = target[rows] if has_classes else _quartile_bins(target[rows])
    alone = np.array([_information(column, labels) for column in bins.T])
    # On features with only a few values, the points would hide each other.
    has_few = (np.diff(np.sort(X, axis=0), axis=0) > 0).sum(axis=0) < min(_FEW_VALUES, len(X) / 4)
    if not has_categories and (~has_few).sum() >= count:
        alone[has_few] = -np.inf
    best = np.argsort(-alone, kind="stable")[:_CANDIDATES]
    candidates = sorted(best[np.isfinite(alone[best])].tolist())
    if count == 1:
        return (int(alone.argmax()),)
    pairs = combinations(candidates, 2)
    return max(pairs, key=lambda pair: _information(bins[:, pair] @ (4, 1), labels))


def _quartile_bins(values: Array) -> Array:
    """Each value's quarter of its column, from 0 to 3. The lowest of two values is always apart."""
    cuts = np.quantile(values, (0.25, 0.5, 0.75), axis=0)
    bins = sum((values > cut).astype(int) for cut in cuts)
    return np.asarray(np.maximum(bins, (values >= cuts[0]) & (values > values.min(axis=0))))


def _information(bins: Array, labels: Array) -> float:
    """The mutual information of bins from 0 to 15 and labels, less the entropy of the labels."""
    counts = np.bincount(labels * 16 + bins, minlength=16 * (labels.max() + 1)).reshape(-1, 16)
    shares = np.where(counts, counts / np.maximum(1, counts.sum(axis=0)), 1)
    return float((counts * np.log(shares)).sum() / len(labels))
