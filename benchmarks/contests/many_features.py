"""A fit beside scikit-learn's on the same table, at 60 and at 1,000 features, in processor time."""

import time
import warnings
from collections.abc import Callable, Iterator

from benchmarks.drags import Row
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.data.wide_blobs import wide_blobs


def tables(seed: int) -> Iterator[Dataset]:
    """Two classes that overlap, so that about a tenth of the points cannot be told apart."""
    return (wide_blobs(2000, d, seed, distance=2.4) for d in (60, 1000))


def _least_ms(job: Callable[[], object], repeats: int) -> float:
    times = []
    for _ in range(repeats):
        began = time.process_time()
        job()
        times.append(1000 * (time.process_time() - began))
    return min(times)


def contest(
    name: str,
    data: Dataset,
    theirs: Callable[[], object],
    ours: Callable[[], object],
    repeats: int = 2,
) -> Row:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # scikit-learn's, when it stops before it has converged
        baseline = _least_ms(theirs, repeats)
    mine = _least_ms(ours, repeats)
    return f"{name}, {len(data):,} × {data.d:,}", baseline, mine, baseline / mine
